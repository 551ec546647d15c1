// A small histogram for each column. Dragging across one, or clicking a bar, filters by it.

import { drag, element, stepped, withCommas } from "./dom.js";
import { maskWhere } from "./layers.js";

// Up to so many classes have room for their names.
const NAMED = 4;

class Histogram {
  constructor(column, parent, owner) {
    Object.assign(this, { column, owner, at: -1 });
    const { name, labels, counts, ends } = column;
    const root = element("div", "histogram", parent);
    element("div", "title", root, { textContent: name, title: name });
    const about = { tabIndex: 0, role: "application", ariaLabel: `Histogram of ${name}. Arrow keys move, Enter filters.` };
    this.plot = element("div", "bars", root, about);
    this.bars = labels.map(() => element("div", "bar", this.plot));
    this.tallest = Math.max(...counts);
    this.bars.forEach((bar, k) => {
      element("i", "all", bar).style.height = this.height(counts[k]);
      element("i", "some", bar);
    });
    const named = !ends && labels.length <= NAMED;
    const below = element("div", named ? "names" : "ends", root);
    for (const text of named ? labels : (ends ?? [labels[0], labels.at(-1)])) element("span", "", below, { textContent: text, title: text });
    this.plot.onpointerdown = (event) => {
      const span = (path) => [path[0], path.at(-1)].map(([x]) => this.binAt(x));
      const moved = (path) => owner.preview(this.filter(...span(path)).mask, false, `column ${name}`);
      drag(this.plot, event, moved, (path) => owner.narrow(this.filter(...span(path))));
    };
    this.plot.onkeydown = (event) => this.keyed(event) && event.preventDefault();
    this.plot.onblur = () => this.mark(-1, -1);
  }

  height(count) {
    return count ? `max(1px, ${(100 * count) / this.tallest}%)` : "0";
  }

  binAt(x) {
    return Math.min(Math.max(Math.floor((x / this.plot.clientWidth) * this.bars.length), 0), this.bars.length - 1);
  }

  // In the form of session/filters.py.
  filter(one, other) {
    const { name, bins, labels, ranges } = this.column;
    const [first, last] = [Math.min(one, other), Math.max(one, other)];
    const spec = ranges ? ["range", name, ranges[first][0], ranges[last][1]] : ["values", name, labels.slice(first, last + 1)];
    return { subject: `column ${name}`, spec, mask: maskWhere(bins.length, (i) => bins[i] >= first && bins[i] <= last) };
  }

  mark(one, other) {
    this.bars.forEach((bar, k) => bar.classList.toggle("marked", (k - one) * (k - other) <= 0));
  }

  keyed({ key, shiftKey }) {
    if (key === "Enter" || key === " ") {
      if (this.at >= 0) this.owner.narrow(this.filter(this.anchor, this.at));
      return true;
    }
    const at = stepped(this.at, this.bars.length, key);
    if (at === null) return false;
    this.anchor = shiftKey && this.at >= 0 ? this.anchor : at;
    this.mark(this.anchor, (this.at = at));
    this.plot.ariaDescription = this.bars[at].title;
    return true;
  }

  // `chosen` lists the selected graphs, or is null.
  draw(chosen) {
    const { bins, counts, labels } = this.column;
    const some = new Int32Array(256);
    for (let k = 0; k < (chosen?.length ?? 0); k++) some[bins[chosen[k]]]++;
    this.bars.forEach((bar, k) => {
      bar.lastChild.style.height = this.height(some[k]);
      bar.title = `${labels[k]}: ${chosen ? `${withCommas(some[k])} of ` : ""}${withCommas(counts[k])}`;
    });
  }
}

export class Histograms {
  // `owner` has `narrow(filter)` and `preview(mask, alone, subject)`.
  constructor(owner) {
    Object.assign(this, { owner, root: element("div", "explorer histograms"), each: [] });
  }

  draw(columns, selected) {
    if (columns !== this.columns) {
      this.root.replaceChildren();
      this.columns = columns;
      this.each = columns.map((column) => new Histogram(column, this.root, this.owner));
    }
    let [chosen, count] = [selected && new Int32Array(selected.length), 0];
    for (let i = 0; i < (selected?.length ?? 0); i++) if (selected[i]) chosen[count++] = i;
    chosen &&= chosen.subarray(0, count);
    this.root.classList.toggle("selecting", Boolean(selected));
    for (const histogram of this.each) histogram.draw(chosen);
  }
}
