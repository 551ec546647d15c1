// Draws a report's figures and maps, each from the data that follows its place.

import { Explorer } from "../../plots/explorer/explorer.js";
import { fromBase64 } from "../../plots/explorer/layers.js";

const dataOf = (place) => JSON.parse(place.nextElementSibling.textContent);

function drawFigure(place) {
  const { data, layout, frames } = dataOf(place);
  const axis = { gridcolor: "#8a8f9838", zerolinecolor: "#8a8f9838", automargin: true };
  const font = { color: "#22252b", family: "system-ui, sans-serif", size: 12 };
  const template = { layout: { font, xaxis: { ...axis, showgrid: false }, yaxis: axis } };
  const config = { responsive: true, displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["sendChartToCloud"] };
  // WebGL does not reach the paper.
  const flat = data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
  place.style.height = `${layout.height ?? 420}px`;
  globalThis.Plotly.newPlot(place, { data: flat, layout: { ...layout, dragmode: "zoom", template }, frames, config });
}

function drawMap(place) {
  const { state, layers } = dataOf(place);
  const view = new Explorer();
  place.append(view.root, view.histograms.root);
  view.follow(state);
  for (const [name, packed] of Object.entries(layers)) view.feed(name, fromBase64(packed));
}

document.querySelectorAll(".exploring").forEach(drawMap);
document.querySelectorAll(".figure").forEach(drawFigure);
