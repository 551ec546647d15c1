// Graphs as points, on the map or on the line: drawing, zoom, lasso, hover and the keyboard.

import { drag, element, pointIn, shape, stepped } from "./dom.js";
import { maskWhere } from "./layers.js";
import { densityOf, dotsOf, isIn, MAX_DOTS, paintDots, paintMarks, ticksOf } from "./paint.js";

const HELP = "Arrow keys move, Shift with them takes several, Enter picks.";
const MAX_ZOOM = 2000;
// Up to so many graphs, the selection follows a lasso while it is drawn.
const LIVE = 50_000;

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return low < high ? [low, high] : low === high ? [low - 0.5, low + 0.5] : [0, 1];
}

export class Points {
  // `owner` has `pick(mask, alone)`, `preview(mask)`, `hover(graph, x, y)` and `moved()`.
  constructor(name, parent, owner) {
    Object.assign(this, { name, owner, isLine: name === "line", zoom: { k: 1, x: 0, y: 0 } });
    const about = { tabIndex: 0, role: "application", ariaLabel: `Figure: ${name}. ${HELP}` };
    this.root = element("div", `points ${name}`, parent, about);
    this.canvas = element("canvas", "", this.root);
    this.outline = shape("path", {}, shape("svg", { class: "outline" }, this.root));
    this.spoken = element("div", "spoken", this.root, { ariaLive: "polite", textContent: HELP });
    this.canvas.onpointerdown = (event) => this.pressed(event);
    this.canvas.onpointermove = (event) => event.buttons || this.point(this.nearest(...pointIn(this.root, event)));
    this.canvas.onpointerleave = this.root.onblur = () => this.point(-1);
    this.root.onkeydown = (event) => {
      const plain = event.target === this.root && !event.altKey && !event.ctrlKey && !event.metaKey;
      if (plain && this.places && this.keyed(event)) event.preventDefault();
    };
    if (this.isLine) return;
    this.canvas.oncontextmenu = (event) => event.preventDefault();
    this.root.addEventListener("wheel", (event) => this.wheeled(event), { passive: false });
  }

  // `places` has `x`, and unless it is a line, `y`. It may have `axes`, and `hubs` to join points to.
  show(places) {
    if (places === this.places) return;
    if (places?.key !== this.places?.key || places?.of !== this.places?.of) this.zoom = { k: 1, x: 0, y: 0 };
    Object.assign(this, { places, pixels: null, order: null, at: -1 });
    if (!places) return;
    // On a line, height means nothing: it only spreads the points out.
    this.y = places.y ?? Float32Array.from(places.x, (_, i) => ((i + 1) * 0.6180339887498949) % 1);
    this.ranges = [extent(places.x), this.isLine ? [0, 1] : extent(this.y)];
  }

  // The frame that points lie in, and the scale and shift from values to pixels.
  project() {
    const [width, height] = [this.root.clientWidth, this.root.clientHeight];
    const state = [width, height, ...Object.values(this.zoom)].join();
    if (this.pixels?.state === state) return this.pixels;
    const { axes, x } = this.places;
    const frame = { left: axes?.[1] ? 84 : 0, right: width, top: axes?.[1] ? 18 : 0, bottom: height - (axes ? 34 : 0) };
    const margin = this.isLine ? [16, 6] : [18, 18];
    const room = [frame.right - frame.left - 2 * margin[0], frame.bottom - frame.top - 2 * margin[1]];
    let scales = this.ranges.map(([low, high], axis) => room[axis] / (high - low));
    if (!axes) scales = scales.map(() => Math.min(...scales));
    const [sx, sy] = [scales[0] * this.zoom.k, -scales[1] * this.zoom.k];
    const [cx, cy] = this.ranges.map(([low, high]) => (low + high) / 2);
    const dx = (frame.left + frame.right) / 2 + this.zoom.x - cx * sx;
    const dy = (frame.top + frame.bottom) / 2 + this.zoom.y - cy * sy;
    const [xs, ys, shown] = [new Float32Array(x.length), new Float32Array(x.length), new Int32Array(x.length)];
    let count = 0;
    for (let i = 0; i < x.length; i++) {
      xs[i] = x[i] * sx + dx;
      ys[i] = this.y[i] * sy + dy;
      if (isIn(frame, xs[i], ys[i])) shown[count++] = i;
    }
    const radius = (this.isLine ? 3 : 4) * (count < 30 ? 1.5 : count < 500 ? 1 : count < 2500 ? 0.72 : 0.55);
    return (this.pixels = { state, width, height, frame, sx, sy, dx, dy, xs, ys, radius, shown: shown.subarray(0, count) });
  }

  // Grid lines, the lines that join a unit's graphs, and words.
  marks() {
    const { frame, sx, sy, dx, dy, xs, ys, shown, height } = this.project();
    const [lines, words, { axes = [], hubs }] = [[], [], this.places];
    const [across, up] = axes ?? [];
    if (across) {
      const ticks = across.ticks ?? ticksOf((frame.left + 14 - dx) / sx, (frame.right - 14 - dx) / sx, frame.right / 110);
      for (const [value, text] of ticks.filter(([value]) => isIn(frame, value * sx + dx, frame.top))) {
        lines.push([value * sx + dx, frame.top, value * sx + dx, frame.bottom]);
        words.push({ text, x: value * sx + dx, y: frame.bottom + 9, anchor: "middle" });
      }
      words.push({ text: across.title, x: (frame.left + frame.right) / 2, y: height - 8, anchor: "middle" });
    }
    if (up) {
      const ticks = up.ticks ?? ticksOf((frame.bottom - dy) / sy, (frame.top - dy) / sy, frame.bottom / 60);
      for (const [value, text] of ticks.filter(([value]) => isIn(frame, frame.left, value * sy + dy))) {
        lines.push([frame.left, value * sy + dy, frame.right, value * sy + dy]);
        words.push({ text, x: frame.left - 6, y: value * sy + dy, anchor: "end" });
      }
      words.push({ text: up.title, x: 0, y: 7, anchor: "start" });
    }
    for (const i of hubs && shown.length <= MAX_DOTS ? shown : []) lines.push([xs[i], ys[i], xs[hubs[i]], ys[hubs[i]]]);
    return { lines, words };
  }

  draw(colouring, selected) {
    const [width, height, sharp] = [this.root.clientWidth, this.root.clientHeight, devicePixelRatio];
    Object.assign(this.canvas, { width: width * sharp, height: height * sharp });
    this.drawn = null;
    if (!this.places || !width) return;
    const [pixels, context] = [this.project(), this.canvas.getContext("2d")];
    context.scale(sharp, sharp);
    const marks = this.marks();
    paintMarks(context, marks, getComputedStyle(this.root).fontFamily);
    if (pixels.shown.length <= MAX_DOTS) {
      this.drawn = { marks, dots: dotsOf(pixels, colouring, selected, pixels.radius) };
      paintDots(context, this.drawn.dots);
    } else {
      const density = densityOf(pixels, colouring, selected, width, height);
      context.drawImage(density.canvas, 0, 0, density.width, density.height);
      this.drawn = { marks, density };
    }
  }

  nearest(x, y) {
    if (!this.places) return -1;
    const { xs, ys, shown } = this.project();
    let [best, least] = [-1, 12 ** 2];
    for (let k = 0; k < shown.length; k++) {
      const gap = (xs[shown[k]] - x) ** 2 + (ys[shown[k]] - y) ** 2;
      if (gap < least) [best, least] = [shown[k], gap];
    }
    return best;
  }

  // The graphs at the very place of one.
  twins(graph) {
    const [{ x }, y] = [this.places, this.y];
    return maskWhere(x.length, (i) => x[i] === x[graph] && y[i] === y[graph]);
  }

  point(graph) {
    if (graph < 0) {
      this.outline.setAttribute("d", "");
      this.spoken.textContent = HELP;
      return this.owner.hover(null);
    }
    const { xs, ys } = this.project();
    const box = this.root.getBoundingClientRect();
    this.outline.setAttribute("d", `M${xs[graph] - 7} ${ys[graph]}a7 7 0 1 0 14 0a7 7 0 1 0-14 0`);
    this.spoken.textContent = this.owner.hover(graph, box.left + xs[graph], box.top + ys[graph], this);
  }

  // A path's inside, by painting it and looking each point up: the time does not grow with the path.
  within(path) {
    const { xs, ys, shown, width, height } = this.project();
    const context = new OffscreenCanvas(width + 1, height + 1).getContext("2d", { willReadFrequently: true });
    context.fill(new Path2D(`M${path.join("L")}Z`), "evenodd");
    const { data } = context.getImageData(0, 0, width + 1, height + 1);
    const mask = new Uint8Array(xs.length);
    for (let k = 0; k < shown.length; k++) {
      const i = shown[k];
      mask[i] = data[4 * ((ys[i] | 0) * (width + 1) + (xs[i] | 0)) + 3] >> 7;
    }
    return mask;
  }

  // On the line, a drag takes all between its ends.
  outlineOf(path) {
    if (!this.isLine) return path;
    const [left, right] = extent(path.map(([x]) => x));
    const bottom = this.project().frame.bottom + 1;
    return [[left, -1], [right, -1], [right, bottom], [left, bottom]];
  }

  pressed(event, clicked) {
    if (!this.places) return;
    this.point(-1);
    if (!this.isLine && (event.shiftKey || event.button || this.moving)) {
      const from = { ...this.zoom };
      const pan = (path) => this.zoomTo(from.k, from.x + path.at(-1)[0] - path[0][0], from.y + path.at(-1)[1] - path[0][1]);
      return drag(this.canvas, event, pan, pan);
    }
    const moved = (path) => {
      this.outline.setAttribute("d", `M${this.outlineOf(path).join("L")}Z`);
      if (this.places.x.length <= LIVE) this.owner.preview(this.within(this.outlineOf(path)));
    };
    drag(this.canvas, event, moved, (path, isClick) => {
      this.outline.setAttribute("d", "");
      if (!isClick) return this.owner.pick(this.within(this.outlineOf(path)), false);
      if (clicked) return clicked();
      const graph = this.nearest(...path[0]);
      if (graph >= 0) this.owner.pick(this.twins(graph), true);
    });
  }

  // With the whole map in sight, turning on down scrolls the page.
  wheeled(event) {
    if (!this.places || (event.deltaY > 0 && this.zoom.k === 1)) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), pointIn(this.root, event));
  }

  zoomBy(factor, around) {
    if (!this.places) return;
    const { frame } = this.project();
    const middle = [(frame.left + frame.right) / 2, (frame.top + frame.bottom) / 2];
    const [x, y] = (around ?? middle).map((value, axis) => value - middle[axis]);
    const k = Math.min(Math.max(this.zoom.k * factor, 1), MAX_ZOOM);
    const by = k / this.zoom.k;
    this.zoomTo(k, k > 1 ? x + (this.zoom.x - x) * by : 0, k > 1 ? y + (this.zoom.y - y) * by : 0);
  }

  zoomTo(k, x, y) {
    this.zoom = { k, x, y };
    this.point(-1);
    this.owner.moved();
  }

  // Returns whether the key meant something.
  keyed({ key, shiftKey }) {
    const { x } = this.places;
    this.order ??= Int32Array.from(x.keys()).filter((i) => Number.isFinite(x[i] + this.y[i])).sort((a, b) => x[a] - x[b]);
    const factor = this.isLine ? undefined : { "+": 2, "=": 2, "-": 0.5, 0: 0 }[key];
    if (factor !== undefined) {
      const { xs, ys } = this.project();
      const graph = this.order[this.at];
      this.zoomBy(factor, graph === undefined ? undefined : [xs[graph], ys[graph]]);
    } else if (key === "Enter" || key === " ") {
      if (this.at >= 0) this.owner.pick(this.taken(), this.anchor === this.at);
      this.point(-1);
    } else {
      const at = stepped(this.at, this.order.length, key) ?? this.upOrDown({ ArrowUp: -1, ArrowDown: 1 }[key]);
      if (at === null) return false;
      this.anchor = shiftKey && this.at >= 0 ? this.anchor : at;
      this.at = at;
      const { frame, xs, ys } = this.project();
      const graph = this.order[at];
      if (!isIn(frame, xs[graph], ys[graph])) this.zoomBy(0);
      this.point(graph);
      if (this.anchor !== at) this.owner.preview(this.taken());
    }
    return true;
  }

  upOrDown(way) {
    if (!way) return null;
    const [{ xs, ys }, start] = [this.project(), Math.max(this.at, 0)];
    const from = this.order[start];
    let [best, least] = [start, Infinity];
    this.order.forEach((i, k) => {
      const ahead = (ys[i] - ys[from]) * way;
      const cost = ahead + 2 * Math.abs(xs[i] - xs[from]);
      if (ahead > 0 && cost < least) [best, least] = [k, cost];
    });
    return best;
  }

  // The graphs in the box between the keyboard's first place and its present one.
  taken() {
    const ends = [this.order[this.anchor], this.order[this.at]];
    if (ends[0] === ends[1]) return this.twins(ends[0]);
    const between = (values, i) => (values[i] - values[ends[0]]) * (values[i] - values[ends[1]]) <= 0;
    return maskWhere(this.y.length, (i) => between(this.places.x, i) && (this.isLine || between(this.y, i)));
  }
}
