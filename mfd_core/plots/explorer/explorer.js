// The exploring component: the line, the map, the legend and the histograms, over one selection.
// Every gesture is answered here. `tell` then hears the filters and the colour, and may be absent.

import { element, withCommas } from "./dom.js";
import { Histograms } from "./histograms.js";
import { Labels } from "./labels.js";
import { bitsOfMask, countOf, idOf, maskOfBits, maskWhere, namesOf, unpack } from "./layers.js";
import { Points } from "./points.js";
import { save } from "./saving.js";

const PICKED = "picked";
// A legend of more groups than this would take the room of the points. Hovering names them.
const MAX_KEYED = 12;

function passing(filters) {
  if (!filters.length) return null;
  const mask = filters[0].mask.slice();
  for (const other of filters.slice(1)) for (let i = 0; i < mask.length; i++) mask[i] &= other.mask[i];
  return mask;
}

export class Explorer {
  constructor(tell, peek) {
    Object.assign(this, { tell, peek, layers: new Map(), filters: [], selected: null, colour: "cluster" });
    this.root = element("div", "explorer");
    const bar = element("div", "keys", this.root);
    this.chooser = element("select", "", element("label", "", bar, { textContent: "Colour by " }), { ariaLabel: "Colour by" });
    this.chooser.onchange = () => this.commit(this.filters, this.chooser.value);
    this.legend = element("div", "legend", bar);
    this.line = new Points("line", this.root, this);
    this.map = new Points("map", this.root, this);
    this.labels = new Labels(this.map, this);
    this.histograms = new Histograms(this);
    for (const root of [this.root, this.histograms.root]) root.addEventListener("keydown", ({ key }) => key === "Escape" && this.selected && this.commit([]));
    this.addTools(element("div", "tools", this.root));
    this.tip = element("div", "tip", this.root, { hidden: true });
    new ResizeObserver(() => this.moved()).observe(this.map.root);
  }

  addTools(bar) {
    this.count = element("span", "count", bar, { role: "status" });
    const tool = (textContent, title, onclick) => element("button", "", bar, { textContent, title, ariaLabel: title, onclick, type: "button" });
    this.clear = tool("×", "Select nothing", () => this.commit([]));
    element("span", "gap", bar);
    const move = tool("Move", "Drag to move the map, as with Shift, and not to select", () => {
      move.ariaPressed = this.map.moving = !this.map.moving;
    });
    tool("+", "Zoom in", () => this.map.zoomBy(1.8));
    tool("−", "Zoom out", () => this.map.zoomBy(1 / 1.8));
    tool("Fit", "Show the whole map", () => this.map.zoomBy(0));
    for (const format of ["SVG", "PNG"]) tool(format, `Save as ${format}`, () => save(format, this, this.colouring));
  }

  // A layer counts only while it is of the collection that is shown.
  layer(name) {
    const layer = this.layers.get(name);
    return layer?.of === this.of ? layer : undefined;
  }

  // A passing layer, such as a map so far, can arrive after the finished one, which then stays.
  feed(name, bytes, passing = false) {
    const held = this.layers.get(name);
    if (held?.id === idOf(bytes)) return (held.passing &&= passing);
    const layer = { ...unpack(bytes), passing };
    if (!passing || !held || held.passing || held.of !== layer.of || held.key !== layer.key) this.set(name, layer);
  }

  set(name, layer) {
    this.layers.set(name, layer);
    this.later();
  }

  // What the page wants: which collection and map, and unless a gesture is newer, the selection.
  follow({ of, count, key, filters, colour }, isOutdated) {
    const isNew = of !== this.of;
    Object.assign(this, { of, total: count, key });
    const said = JSON.stringify([filters, colour]);
    if (isNew || (!isOutdated && said !== this.said)) {
      this.filters = filters.map((filter) => ({ ...filter, mask: maskOfBits(filter.bits, count) }));
      Object.assign(this, { said, colour, selected: passing(this.filters), previewed: null });
    }
    this.later();
  }

  later() {
    this.root.dataset.waiting = "true";
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  moved() {
    this.labels.clear();
    this.labelled = null;
    this.later();
  }

  // With `alone`, the other filters do not count.
  preview(mask, alone, subject = PICKED) {
    const others = alone ? [] : this.filters.filter((filter) => filter.subject !== subject);
    this.previewed = mask && passing([...others, { mask }]);
    this.later();
  }

  // A lasso works within the other filters, unless that would leave nothing.
  pick(mask, alone) {
    if (!countOf(mask)) return this.preview(null);
    const filter = { subject: PICKED, mask };
    const within = [...this.filters.filter(({ subject }) => subject !== PICKED), filter];
    this.commit(alone || !countOf(passing(within)) ? [filter] : within);
  }

  narrow(filter) {
    this.commit([...this.filters.filter(({ subject }) => subject !== filter.subject), filter]);
  }

  commit(filters, colour = this.colour) {
    Object.assign(this, { filters, colour, selected: passing(filters), previewed: null, said: null });
    this.draw();
    // The server hears of it once the picture is on the screen.
    const specs = () => filters.map((filter) => (filter.spec ??= ["bits", bitsOfMask(filter.mask)]));
    this.tell?.(() => ({ of: this.of, filters: specs(), colour }));
  }

  colourings() {
    const own = this.layer("graphs")?.colourings ?? [];
    return [this.layer("clusters"), ...own, this.layer("trust")].filter(Boolean);
  }

  hover(graph, x, y, points) {
    this.tip.hidden = graph === null;
    this.peek?.(graph, { clientX: x, clientY: y });
    if (graph === null) return "";
    const name = namesOf(this.layer("graphs") ?? {})[graph] ?? `graph ${withCommas(graph + 1)}`;
    const more = countOf(points.twins(graph)) - 1;
    const group = this.colouring?.names?.[this.colouring.codes[graph]];
    this.tip.textContent = [name, more && `and ${withCommas(more)} more here`, group].filter(Boolean).join(" · ");
    const left = Math.min(Math.max(x - this.tip.offsetWidth / 2, 0), innerWidth - this.tip.offsetWidth);
    Object.assign(this.tip.style, { left: `${left}px`, top: `${y > innerHeight - 200 ? y + 12 : y - 34}px` });
    return this.tip.textContent;
  }

  draw() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const [every, selected] = [this.colourings(), this.previewed ?? this.selected];
    const colouring = every.find(({ name }) => name === this.colour) ?? every[0];
    const [map, levels] = [this.layer("map"), this.layer("levels")];
    this.line.show(colouring && this.layer("line"));
    this.map.show(colouring && map?.x && map);
    this.root.classList.toggle("mapless", Boolean(map) && !map.x);
    this.map.root.classList.toggle("outdated", Boolean(map) && map.key !== this.key);
    this.map.root.classList.toggle("empty", !map);
    if (colouring) this.drawKeys(every, colouring);
    for (const points of [this.line, this.map]) {
      const state = [points.places, points.places && points.project(), colouring, selected];
      if (state.some((part, k) => part !== points.state?.[k])) points.draw(colouring, selected);
      points.state = state;
    }
    const columns = this.layer("graphs")?.columns;
    if (columns && (columns !== this.histograms.columns || selected !== this.counted)) this.histograms.draw(columns, selected);
    this.counted = selected;
    const total = withCommas(this.total ?? 0);
    this.count.textContent = selected ? `${withCommas(countOf(selected))} of ${total} selected` : `${total} graphs. Drag around some, or zoom in.`;
    this.clear.hidden = !this.selected;
    this.drawLabels(map, map?.key === levels?.key && !map?.partial ? levels : undefined);
  }

  // Labels are laid out once the map has come to rest.
  drawLabels(map, levels) {
    if (this.labelled?.map !== map || this.labelled?.levels !== levels || !this.labelled) {
      this.labels.clear();
      this.labelled = { map, levels };
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        this.timer = 0;
        this.labels.layOut(levels?.levels);
        if (!this.frame) delete this.root.dataset.waiting;
      }, 120);
    } else if (!this.timer) delete this.root.dataset.waiting;
  }

  drawKeys(every, colouring) {
    const titles = JSON.stringify(every.map(({ name, title }) => [name, title]));
    if (titles !== this.titles) this.chooser.replaceChildren(...every.map(({ name, title }) => new Option(title, name)));
    Object.assign(this, { titles }).chooser.value = colouring.name;
    if (colouring === this.colouring) return;
    this.colouring = colouring;
    const { names, colours, codes, ends, column } = colouring;
    this.legend.replaceChildren();
    if (!names) {
      element("span", "", this.legend, { textContent: ends[0] });
      element("span", "scale", this.legend).style.background = `linear-gradient(to right, ${colours.slice(0, -1)})`;
      element("span", "", this.legend, { textContent: ends[1] });
    }
    const used = new Uint8Array(256);
    for (let i = 0; names?.length <= MAX_KEYED && i < codes.length; i++) used[codes[i]] = 1;
    names?.forEach((name, code) => {
      if (!used[code]) return;
      const key = element("button", "", this.legend, { title: `Select ${name}`, type: "button" });
      element("i", "", key).style.background = colours[code];
      element("span", "", key, { textContent: name });
      key.onclick = () => {
        const mask = maskWhere(codes.length, (i) => codes[i] === code);
        if (column) this.narrow({ subject: `column ${column}`, spec: ["values", column, [name]], mask });
        else this.pick(mask, true);
      };
    });
    if (names?.length > MAX_KEYED) element("span", "", this.legend, { textContent: `${names.length} groups; hover to tell them` });
  }
}
