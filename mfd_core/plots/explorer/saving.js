// The line and the map as they are shown, with the legend and the labels, as an SVG or PNG file.

import { FADED, GREY, shape } from "./dom.js";

const LEGEND = 26;

function addPoints(svg, points, top) {
  const group = shape("g", { transform: `translate(0 ${top})` }, svg);
  const { marks, dots, density } = points.drawn;
  shape("path", { d: marks.lines.map(([a, b, c, d]) => `M${a} ${b}L${c} ${d}`).join(""), stroke: FADED }, group);
  for (const { text, x, y, anchor } of marks.words) shape("text", { x, y: y + 4, fill: GREY, "text-anchor": anchor }, group, text);
  if (density) shape("image", { href: density.canvas.toDataURL(), width: density.width, height: density.height }, group);
  for (const { x, y, radius, colour, square } of dots ?? []) {
    const place = { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius, rx: square ? 0 : radius };
    shape("rect", { ...place, fill: colour, opacity: 0.85 }, group);
  }
  return group;
}

// A text's lines as the browser broke them, each with its box.
function linesOf(node) {
  const [lines, range] = [[], new Range()];
  for (let at = 0; at < node.length; at++) {
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    const box = range.getBoundingClientRect();
    if (!lines.length || box.top > lines.at(-1).box.top + 4) lines.push({ text: "", box });
    lines.at(-1).text += node.data[at];
  }
  return lines;
}

function addLabels(group, { shown }, origin) {
  for (const { label, leader } of shown) {
    shape("path", { d: leader, stroke: GREY }, group);
    const picture = label.querySelector("img");
    const { left, top, width, height } = picture?.getBoundingClientRect() ?? {};
    if (width) shape("image", { href: picture.src, x: left - origin.left, y: top - origin.top, width, height }, group);
    for (const { text, box } of linesOf(label.lastChild.firstChild))
      shape("text", { x: box.left - origin.left, y: box.bottom - origin.top - 3, "font-size": 10 }, group, text);
  }
}

function addLegend(svg, { title, names, colours, ends }, width) {
  let [x, y] = [0, 16];
  const write = (text) => {
    shape("text", { x, y }, svg, text);
    x += 6.5 * text.length + 14;
  };
  write(names ? title : `${title}  ${ends[0]}`);
  (names ?? colours.slice(0, -1)).forEach((name, k) => {
    if (names && x + 6.5 * name.length + 14 > width) [x, y] = [0, y + 18];
    shape("rect", { x, y: y - 10, width: names ? 10 : 4, height: 10, fill: colours[k] }, svg);
    x += names ? 14 : 4;
    if (names) write(name);
  });
  if (!names) write(`\u00a0${ends[1]}`);
  return y + LEGEND - 16;
}

export async function save(format, { line, map, labels }, colouring) {
  const width = map.root.clientWidth;
  const svg = shape("svg", { width, "font-family": "Arial, sans-serif", "font-size": 12, fill: "#222" });
  shape("rect", { width: "100%", height: "100%", fill: "white" }, svg);
  let height = addLegend(svg, colouring, width);
  for (const points of [line, map].filter(({ drawn }) => drawn)) {
    const group = addPoints(svg, points, height);
    if (points === map) addLabels(group, labels, map.root.getBoundingClientRect());
    height += points.root.clientHeight;
  }
  svg.setAttribute("height", height);
  let href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  if (format === "PNG") {
    const picture = Object.assign(new Image(), { src: href });
    await picture.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height });
    canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  Object.assign(document.createElement("a"), { href, download: `map.${format.toLowerCase()}` }).click();
}
