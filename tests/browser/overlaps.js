// Where a page has text over text, or a drawing over text: in HTML, in SVG, or between the two.
() => {
  const elements = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? elements(each.shadowRoot) : [])]);
  const parent = (each) => each.parentElement || each.getRootNode().host;
  const common = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const corners = ({ left, right, top, bottom }) => [[left, top], [right, top], [right, bottom], [left, bottom]];

  // The page and its sidebar scroll, and what lies below the window counts too.
  const isPane = (each) => /auto|scroll/.test(getComputedStyle(each).overflowY) && each.clientHeight > 0.8 * innerHeight;
  const panes = elements(document.body).filter(isPane);
  for (const pane of panes) pane.scrollTo({ top: 0, behavior: "instant" });
  const within = (each) => (each && !panes.includes(each) ? [each, ...within(parent(each))] : []);
  // What is left of a box within the containers that clip it.
  const clipped = (box, element) =>
    within(element).reduce((left, each) => {
      const { overflow, display } = getComputedStyle(each);
      const clips = overflow !== "visible" && !["inline", "contents"].includes(display);
      return clips && each.clientHeight + each.clientWidth ? common(left, each.getBoundingClientRect()) : left;
    }, box);
  // A line's box is taller than its letters.
  const letters = ({ left, right, top, bottom }) => {
    const spare = 0.2 * (bottom - top);
    return { left, right, top: top + spare, bottom: bottom - spare };
  };
  const isEmpty = (box) => box.right - box.left < 2 || box.bottom - box.top < 2;

  // Tooltips are meant to cover the page, and KaTeX sets the parts of a formula into each other.
  const IGNORED = ".hoverlayer, [role=tooltip], .katex *, canvas *, script, style, title";
  const isShown = (each) =>
    each.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && !each.closest(IGNORED);
  const isClear = (each) => {
    const style = getComputedStyle(each);
    return each instanceof SVGElement ? style.fillOpacity === "0" : /^rgba.*, 0\)$/.test(style.color);
  };

  const shapes = [];
  const add = (element, said, box) => isEmpty(box) || shapes.push({ element, said, box, outline: corners(box) });
  for (const element of elements(document.body).filter(isShown)) {
    const whole = element.getBoundingClientRect();
    if (element.matches("img, image")) {
      add(element, null, clipped(whole, element));
    } else if (element.matches(".katex")) {
      for (const part of element.querySelectorAll(".base")) add(element, "a formula", letters(part.getBoundingClientRect()));
    } else if (element instanceof SVGTextElement) {
      if (!element.textContent.trim() || isClear(element) || isEmpty(clipped(whole, element))) continue;
      // It may be slanted, so its own box is turned with it.
      const { x, y, width, height } = element.getBBox();
      const spare = (0.2 * height) / Math.max(1, element.querySelectorAll(".line").length);
      const own = corners({ left: x, right: x + width, top: y + spare, bottom: y + height - spare });
      const outline = own.map(([u, v]) => new DOMPoint(u, v).matrixTransform(element.getScreenCTM())).map((at) => [at.x, at.y]);
      shapes.push({ element, said: element.textContent, box: whole, outline });
    } else if (!(element instanceof SVGElement) && !isClear(element)) {
      for (const node of element.childNodes) {
        if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
        const range = new Range();
        range.selectNode(node);
        for (const line of range.getClientRects()) add(element, node.data.trim(), clipped(letters(line), element));
      }
    }
  }

  // Two rectangles overlap unless the direction of some side parts them.
  const overlap = (a, b) =>
    [a, b].every((shape) =>
      [0, 1].every((side) => {
        const [x, y] = [0, 1].map((k) => shape[side + 1][k] - shape[side][k]);
        const [u, v] = [a, b].map((points) => points.map((at) => (at[0] * x + at[1] * y) / Math.hypot(x, y)));
        return Math.min(Math.max(...u), Math.max(...v)) - Math.max(Math.min(...u), Math.min(...v)) > 1;
      }),
    );
  // The numbers of a table stand on its coloured cells, which Plotly paints as one image.
  const isOnCell = (a, b) =>
    a.element.closest(".scatterlayer") && b.element.closest(".heatmaplayer") && a.element.closest("svg").contains(b.element);
  const name = ({ said }) => (said === null ? "a drawing" : `“${said.slice(0, 40)}”`);
  return shapes.flatMap((a, i) =>
    shapes
      .slice(0, i)
      .filter((b) => a.element !== b.element && (a.said !== null || b.said !== null))
      .filter((b) => !isEmpty(common(a.box, b.box)) && overlap(a.outline, b.outline))
      .filter((b) => !isOnCell(a, b))
      .map((b) => `${name(a)} overlaps ${name(b)}`),
  );
}
