// One Plotly figure that stays mounted and is updated in place. See chart.py.

const shared = (globalThis.mfdCharts ??= { queue: Promise.resolve(), plots: new Map() });

const asVectors = (traces) =>
  traces.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));

function drawable(traces) {
  if (!traces.some((trace) => trace.type === "scattergl")) return traces;
  shared.webgl ??= Boolean(document.createElement("canvas").getContext("webgl"));
  return shared.webgl ? traces : asVectors(traces);
}

function loadPlotly(url) {
  return (shared.plotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url, onerror: reject });
    script.onload = () => resolve(globalThis.Plotly);
    document.head.append(script);
  }));
}

function template(element) {
  const style = getComputedStyle(element);
  const [text, background, family] = ["text-color", "background-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  const faint = "rgba(138,143,152,0.22)";
  const axis = { gridcolor: faint, zerolinecolor: faint, ticks: "", automargin: true };
  return {
    layout: {
      font: { color: text, family, size: 12 },
      paper_bgcolor: background,
      plot_bgcolor: background,
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "#8A8F98", activecolor: text },
      hoverlabel: { bgcolor: background, font: { color: text, family } },
      legend: { bgcolor: "rgba(0,0,0,0)", itemsizing: "constant" },
      xaxis: { ...axis, showgrid: false },
      yaxis: axis,
    },
  };
}

function download(plot, format) {
  const data = format === "SVG" ? asVectors(plot.data) : plot.data;
  const file = { format: format.toLowerCase(), filename: plot.wanted.name };
  const size = { width: plot.clientWidth, height: plot.clientHeight, scale: 2 };
  // The page's own font is not on other machines.
  const layout = { ...plot.layout, font: { ...plot.layout.font, family: "Arial, sans-serif" } };
  globalThis.Plotly.downloadImage({ data, layout }, { ...file, ...size });
}

function offerDownload(plot) {
  if (plot.querySelector(".save")) return;
  const onclick = () => download(plot, "SVG");
  plot.append(Object.assign(document.createElement("button"), { className: "save", textContent: "Download SVG", onclick }));
}

function config(Plotly) {
  const save = (format, icon) => ({ name: format, title: `Save as ${format}`, icon, click: (plot) => download(plot, format) });
  return {
    displaylogo: false,
    showSendToCloud: false,
    modeBarButtonsToRemove: ["toImage", "sendChartToCloud", "autoScale2d", "zoomIn2d", "zoomOut2d"],
    modeBarButtonsToAdd: [save("PNG", Plotly.Icons.camera), save("SVG", Plotly.Icons.disk)],
  };
}

const asRow = (row) => (typeof row === "object" ? Array.from(row) : [row]);

// What to show in place of the figure while a slider is dragged. See sliders.js.
const frameOf = ({ wanted }) => (wanted.follows && globalThis.mfdSliders?.frameFor ? globalThis.mfdSliders.frameFor(wanted.follows) : null);

async function draw(plot) {
  const { figure, library, tell, saving } = plot.wanted;
  const Plotly = await loadPlotly(library);
  if (!plot.isConnected || !plot.clientWidth) return;
  const look = template(plot);
  const frame = frameOf(plot);
  const state = [plot.clientWidth, plot.clientHeight, look.layout.font.color, figure, frame].join();
  if (state !== plot.drawn) {
    if (plot.drawn && plot.animated) Plotly.purge(plot);
    // Giving Plotly its configuration again would make it start from nothing.
    const once = plot.data ? {} : { config: config(Plotly) };
    plot.drawn = state;
    const { data, layout, frames } = { ...JSON.parse(figure), ...(frame && JSON.parse(frame)[plot.wanted.name]) };
    // Zoom lasts for as long as the axes' own ranges stay the same.
    const ranges = [layout.xaxis?.range, layout.yaxis?.range];
    const kept = ranges.every(Boolean) ? JSON.stringify(ranges) : state;
    const own = { template: look, width: plot.clientWidth, height: plot.clientHeight, uirevision: kept, selectionrevision: state };
    plot.animated = Boolean(frames);
    await Plotly.react(plot, { data: drawable(data), layout: { ...layout, ...own }, frames, ...once });
  }
  plot.classList.toggle("behind", frame === undefined);
  if (saving) offerDownload(plot);
  listenToKeys(plot);
  const report = (event) => {
    const rows = (event?.points ?? []).map((point) => point.customdata).filter((row) => row != null);
    if (tell && rows.length) tell("picked", rows.map(asRow));
  };
  for (const kind of ["plotly_click", "plotly_selected"]) {
    plot.removeAllListeners(kind);
    plot.on(kind, report);
  }
}

// Figures are drawn in the order in which they came. After a slow one, the browser gets to show it.
function schedule(plot) {
  if (plot.dataset.waiting) return;
  plot.dataset.waiting = "true";
  shared.queue = shared.queue.then(async () => {
    await loadPlotly(plot.wanted.library);
    delete plot.dataset.waiting;
    const start = performance.now();
    await draw(plot).catch(console.error);
    if (performance.now() - start > 80) await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
  });
}

// A figure outlives its place on the page by a moment. Its successor of the same name takes it over,
// which spares a flicker and a new WebGL context; a browser allows only a few of those.
function create(name) {
  const plot = Object.assign(document.createElement("div"), { className: "chart", places: new Map() });
  const release = () => {
    if (plot.isConnected || shared.plots.get(name) !== plot) return;
    shared.plots.delete(name);
    watchers.forEach((watcher) => watcher.disconnect());
    removeEventListener("resize", follow);
    const canvases = plot.querySelectorAll(".gl-canvas-context, .gl-canvas-focus");
    globalThis.Plotly?.purge(plot);
    canvases.forEach((canvas) => canvas.getContext("webgl")?.getExtension("WEBGL_lose_context")?.loseContext());
  };
  const follow = () => (plot.isConnected ? schedule(plot) : setTimeout(release, 2000));
  const watchers = [new ResizeObserver(follow), new MutationObserver(follow)];
  plot.follow = () => {
    const frame = frameOf(plot);
    if (frame !== plot.frame && plot.isConnected) schedule(plot);
    plot.frame = frame;
  };
  watchers[0].observe(plot);
  watchers[1].observe(document.querySelector(".stApp"), { attributeFilter: ["class"] }); // the theme
  addEventListener("resize", follow);
  shared.plots.set(name, plot);
  return plot;
}

function showAt(plot, place) {
  if (plot.parentElement !== place) place.append(plot);
  plot.wanted = plot.places.get(place);
  plot.classList.toggle("follows", Boolean(plot.wanted.follows));
  plot.frame = frameOf(plot);
  plot.style.height = `${plot.wanted.height}px`;
  schedule(plot);
}

// While a page is redrawn, an outdated place can appear after the new one, take the figure and vanish.
function leave(plot, place) {
  plot.places.delete(place);
  const other = [...plot.places.keys()].findLast((each) => each.isConnected);
  if (other && plot.parentElement === place) showAt(plot, other);
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!data.figure) return void loadPlotly(data.library);
  const plot = shared.plots.get(data.name) ?? create(data.name);
  plot.places.set(parentElement, { ...data, tell: data.picks && setTriggerValue });
  showAt(plot, parentElement);
  return () => leave(plot, parentElement);
}
