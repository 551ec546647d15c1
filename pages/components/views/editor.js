// The graph editor. It keeps its own copy of the sketch, so quick clicks never wait for the
// server, and sends the whole sketch after each edit. A node is [name, x, y]; an edge is
// [node, node, weight], which in a directed sketch points from the first node to the second.
const RADIUS = 12;

export default function ({ data, parentElement, setStateValue }) {
  const svg = parentElement.querySelector("svg");
  const state = (svg.state ??= { ...structuredClone(data.sketch), chosen: null, held: null });
  svg.setAttribute("viewBox", `0 0 ${data.width} ${data.height}`);

  function shape(parent, tag, attributes, text = "") {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  }

  function draw() {
    svg.replaceChildren();
    state.edges.forEach(([u, v, weight], i) => {
      const [[, x1, y1], [, x2, y2]] = [state.nodes[u], state.nodes[v]];
      const group = shape(svg, "g", { class: weight < 0 ? "edge negative" : "edge", "data-edge": i });
      shape(group, "line", { x1, y1, x2, y2, class: "reach" });
      shape(group, "line", { x1, y1, x2, y2 });
      if (!state.directed) return;
      const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
      const transform = `translate(${x2} ${y2}) rotate(${turn})`;
      shape(group, "path", { d: `M${-RADIUS} 0l-13 -6v12z`, transform });
    });
    state.nodes.forEach(([name, x, y], i) => {
      const look = i === state.chosen ? "node chosen" : "node";
      const group = shape(svg, "g", { class: look, "data-node": i });
      shape(group, "circle", { cx: x, cy: y, r: RADIUS });
      shape(group, "text", { x, y }, name.slice(0, 3));
    });
    if (state.chosen !== null && state.nodes.length > 1) {
      const [, nodeX, nodeY] = state.nodes[state.chosen];
      const x = nodeX + (nodeX > data.width - 30 ? -17 : 17);
      const y = nodeY + (nodeY < 30 ? 17 : -17);
      const group = shape(svg, "g", { class: "remove" });
      shape(group, "title", {}, "Delete this node");
      shape(group, "circle", { cx: x, cy: y, r: 9 });
      shape(group, "text", { x, y }, "×");
    }
  }

  function send() {
    state.chosen = null;
    draw();
    setStateValue("sketch", structuredClone({ nodes: state.nodes, edges: state.edges }));
  }

  function spot(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY)
      .matrixTransform(svg.getScreenCTM().inverse());
    const within = (value, size) => Math.round(Math.min(Math.max(value, RADIUS), size - RADIUS));
    return [within(x, data.width), within(y, data.height)];
  }

  function toggleEdge(a, b) {
    const same = (u, v) => (u === a && v === b) || (!state.directed && u === b && v === a);
    const others = state.edges.filter(([u, v]) => !same(u, v));
    state.edges = others.length < state.edges.length ? others : [...others, [a, b, 1]];
  }

  function addNode(place) {
    if (state.nodes.length >= data.most) return;
    let number = 1;
    while (state.nodes.some(([name]) => name === String(number))) number++;
    state.nodes.push([String(number), ...place]);
    if (state.chosen !== null) toggleEdge(state.chosen, state.nodes.length - 1);
  }

  function removeNode(i) {
    state.nodes.splice(i, 1);
    state.edges = state.edges
      .filter(([u, v]) => u !== i && v !== i)
      .map(([u, v, weight]) => [u - (u > i), v - (v > i), weight]);
  }

  svg.onpointerdown = (event) => {
    if (event.button) return;
    const [node, edge, remove] = [".node", ".edge", ".remove"].map((s) => event.target.closest(s));
    if (node) {
      state.held = { node: Number(node.dataset.node), from: spot(event), moved: false };
      return svg.setPointerCapture(event.pointerId);
    }
    if (remove) removeNode(state.chosen);
    else if (edge && event.shiftKey) state.edges[Number(edge.dataset.edge)][2] *= -1;
    else if (edge) state.edges.splice(Number(edge.dataset.edge), 1);
    else addNode(spot(event));
    send();
  };

  svg.onpointermove = (event) => {
    const { held } = state;
    if (!held) return;
    const [x, y] = spot(event);
    held.moved ||= Math.hypot(x - held.from[0], y - held.from[1]) > 5;
    if (held.moved) {
      state.nodes[held.node].splice(1, 2, x, y);
      draw();
    }
  };

  svg.onpointercancel = () => (state.held = null);

  svg.onpointerup = () => {
    const { held, chosen } = state;
    state.held = null;
    if (!held) return;
    if (held.moved) return send();
    if (chosen !== null && chosen !== held.node) {
      toggleEdge(chosen, held.node);
      return send();
    }
    state.chosen = chosen === null ? held.node : null;
    draw();
  };

  if (!svg.firstChild) draw();
}
