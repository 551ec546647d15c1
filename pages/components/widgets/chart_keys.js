// The keyboard on a figure: it does what the pointer can. Runs as one script with chart.js.

const PICKING = "Arrow keys move, Shift with them takes several, Enter picks.";
const PLAYING = "Enter plays, and the arrow keys go step by step.";

// Everything that a click could pick, with its place in the data and in pixels.
function marksOf(plot) {
  const marks = plot._fullData.flatMap((trace) => {
    const [across, up] = [trace.xaxis, trace.yaxis].map((id) => plot._fullLayout[`${id[0]}axis${id.slice(1)}`]);
    const mark = (x, y, row, words) => {
      const [left, top] = [across._offset + across.d2p(x), up._offset + up.d2p(y)];
      return { x, y, left, top, row, words, across, up };
    };
    const rows = trace.visible === true ? Array.from(trace.customdata ?? []) : [];
    if (trace.type !== "heatmap") return rows.map((row, i) => mark(trace.x[i], trace.y[i], row, trace.hovertext?.[i]));
    const name = (k) => up.ticktext?.[up.tickvals.indexOf(k)] ?? `row ${k + 1}`;
    return rows.flatMap((cells, i) =>
      cells.map((row, j) => {
        const words = trace.hovertext?.[i]?.[j] ?? `${name(i)} and ${name(j)}: ${trace.z[i][j]?.toPrecision(4)}`;
        return mark(trace.x?.[j] ?? j, trace.y?.[i] ?? i, row, words);
      }),
    );
  });
  return marks.filter((mark) => mark.row != null && Number.isFinite(mark.left + mark.top));
}

// Left and Right go through the marks in order, so that none is out of reach.
function moved(marks, at, key) {
  const tenth = Math.ceil(marks.length / 10);
  const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -tenth, PageDown: tenth, Home: -Infinity, End: Infinity }[key];
  if (step) return Math.min(Math.max(at + step, 0), marks.length - 1);
  const way = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!way) return null;
  const from = marks[Math.max(at, 0)];
  const costs = marks.map(({ left, top }) => {
    const ahead = (top - from.top) * way;
    return ahead > 0 ? ahead + 2 * Math.abs(left - from.left) : Infinity;
  });
  return costs.reduce((best, cost, k) => (cost < costs[best] ? k : best), Math.max(at, 0));
}

function showCursor(plot, first, last) {
  const cursor = plot.querySelector(".cursor");
  const tops = [first.top, last.top];
  Object.assign(cursor.style, {
    left: `${Math.min(first.left, last.left)}px`,
    top: `${Math.min(...tops)}px`,
    width: `${Math.abs(first.left - last.left)}px`,
    height: `${Math.abs(tops[0] - tops[1])}px`,
  });
  cursor.hidden = false;
  const markup = (last.words ?? "").replaceAll("<br>", ", ");
  const words = new DOMParser().parseFromString(markup, "text/html").body.textContent;
  plot.querySelector(".spoken").textContent = words || PICKING;
}

// Returns whether the key meant something.
function pickByKey(plot, { key, shiftKey }) {
  const { tell } = plot.wanted;
  const marks = marksOf(plot);
  if (!marks.length) return false;
  const within = (k) => Math.min(k ?? -1, marks.length - 1);
  let [anchor, at] = [within(plot.anchor), within(plot.at)];
  if (key === "Enter" || key === " ") {
    if (at < 0) return true;
    tell("picked", marks.slice(Math.min(anchor, at), Math.max(anchor, at) + 1).map((mark) => asRow(mark.row)));
    return true;
  }
  at = moved(marks, at, key);
  if (at === null) return false;
  if (!shiftKey || anchor < 0) anchor = at;
  Object.assign(plot, { anchor, at });
  showCursor(plot, marks[anchor], marks[at]);
  return true;
}

function playByKey(plot, { key }) {
  const { updatemenus, sliders } = plot._fullLayout;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const playing = key === "Enter" || key === " ";
  const action = playing ? updatemenus[0].buttons[0] : sliders[0].steps[sliders[0].active + step];
  // A later key interrupts the animation, which Plotly reports as a rejection.
  if (action) globalThis.Plotly.animate(plot, ...action.args).catch(() => {});
  return playing || Boolean(step);
}

// Call it after each drawing: a figure's marks may have changed, and Plotly may have emptied it.
export function listenToKeys(plot) {
  const { tell, name } = plot.wanted;
  if (!tell && !plot.animated) return;
  const [help, act] = plot.animated ? [PLAYING, playByKey] : [PICKING, pickByKey];
  Object.assign(plot, { tabIndex: 0, role: "application", ariaLabel: `Figure: ${name}. ${help}` });
  const add = (look) => plot.querySelector(`.${look.className}`) ?? plot.appendChild(Object.assign(document.createElement("div"), look));
  const [cursor, spoken] = [add({ className: "cursor" }), add({ className: "spoken", ariaLive: "polite" })];
  const rest = () => {
    cursor.hidden = true;
    spoken.textContent = help;
  };
  if (plot.keyed !== plot.drawn) rest();
  plot.keyed = plot.drawn;
  plot.onblur = rest;
  plot.onkeydown = (event) => {
    const plain = event.target === plot && !event.altKey && !event.ctrlKey && !event.metaKey;
    if (plain && act(plot, event)) event.preventDefault();
  };
  // A figure that moves to a new place on the page loses the focus on the way.
  if (shared.focused === plot && document.activeElement === document.body) plot.focus({ preventScroll: true });
}

document.addEventListener("pointerdown", () => (shared.focused = null));
document.addEventListener("focusin", ({ target }) => (shared.focused = target));
