// The labels on the map. Zooming in brings finer groups. A label stands next to its own points,
// covers none, and overlaps no other; where there is no such place, it is left out.

import { element, GREY, shape, withCommas } from "./dom.js";

const CELL = 4;
// The room in square pixels that the map should have for each label.
const ROOM = 19_000;
const MANY = -2;
const [FEW, HANDFUL] = [3, 8];
// A label may stand so many cells from its own points, and is tried in these forms in turn.
const REACH = 3;
const FORMS = ["whole", "small", "words"];

// For each cell of the frame, the group of the points in it: -1 for none, or MANY.
function ownersOf({ xs, ys, shown, width, height, radius }, dots, labels) {
  const [across, down] = [Math.ceil(width / CELL) + 1, Math.ceil(height / CELL) + 1];
  const owners = new Int32Array(across * down).fill(-1);
  for (let k = 0; k < shown.length; k++) {
    const i = shown[k];
    const cell = ((ys[i] / CELL) | 0) * across + ((xs[i] / CELL) | 0);
    owners[cell] = owners[cell] === -1 || owners[cell] === labels[i] ? labels[i] : MANY;
  }
  const taken = Uint8Array.from(owners, (owner) => owner !== -1);
  for (const { x, y, radius: own } of dots ?? []) {
    const reach = Math.max(own, radius);
    for (let row = Math.max((y - reach) / CELL, 0) | 0; row <= (y + reach) / CELL && row < down; row++)
      taken.fill(1, row * across + (Math.max((x - reach) / CELL, 0) | 0), row * across + Math.min((x + reach) / CELL + 1, across));
  }
  return { across, down, owners, taken };
}

// Returns a function that gives the sum of `value(cell)` over any box of cells.
function summed({ across, down }, value) {
  const table = new Int32Array((across + 1) * (down + 1));
  for (let row = 0; row < down; row++) {
    for (let column = 0, run = 0; column < across; column++) {
      run += value(row * across + column);
      table[(row + 1) * (across + 1) + column + 1] = table[row * (across + 1) + column + 1] + run;
    }
  }
  const at = (x, y) => table[Math.min(Math.max(y, 0), down) * (across + 1) + Math.min(Math.max(x, 0), across)];
  return (left, top, right, bottom) => at(right, bottom) - at(left, bottom) - at(right, top) + at(left, top);
}

// The empty box with most of the group's own points around it, and fewest of the others'.
function placeFor(grid, group, { width, height }, boxes, frame) {
  const [wide, high] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const own = summed(grid, (cell) => grid.owners[cell] === group);
  let [best, most] = [null, 0];
  for (let top = Math.ceil(frame.top / CELL); (top + high) * CELL <= frame.bottom; top++) {
    for (let left = Math.ceil(frame.left / CELL); (left + wide) * CELL <= frame.right; left++) {
      const [right, bottom] = [left + wide, top + high];
      if (grid.covered(left, top, right, bottom)) continue;
      const around = (sum, by) => sum(left - by, top - by, right + by, bottom + by);
      const near = around(own, REACH);
      if (!near) continue;
      const merit = near + around(own, 3 * REACH) / 4 - 2 * (around(grid.filled, REACH) - near);
      const apart = (box) => left > box.right || right < box.left || top > box.bottom || bottom < box.top;
      if (merit > most && boxes.every(apart)) [best, most] = [{ left, top, right, bottom }, merit];
    }
  }
  return best;
}

// The groups of a level that are in sight, largest first.
function inSight(level, shown) {
  const counts = new Int32Array(level.groups.length);
  for (let k = 0; k < shown.length; k++) counts[level.labels[shown[k]]]++;
  const groups = level.groups.map((group, number) => ({ ...group, number, count: counts[number] }));
  const worthy = ({ count, size }) => count >= Math.max(2, size / 5);
  return groups.filter(worthy).sort((a, b) => b.count - a.count);
}

// A short line from just inside a label to the nearest of its own points.
function leaderOf({ offsetLeft, offsetTop, offsetWidth, offsetHeight }, { xs, ys, shown }, isOwn) {
  const within = (value, low, size) => Math.min(Math.max(value, low), low + size);
  let [path, least] = ["", Infinity];
  for (const i of shown) {
    if (!isOwn(i)) continue;
    const [x, y] = [within(xs[i], offsetLeft + 2, offsetWidth - 4), within(ys[i], offsetTop + 2, offsetHeight - 4)];
    const gap = Math.hypot(xs[i] - x, ys[i] - y);
    if (gap < least) [path, least] = [`M${x} ${y}L${xs[i]} ${ys[i]}`, gap];
  }
  return path;
}

// Islands are named as wholes before they are cut up, unless few of them are in sight.
function finest(levels) {
  const kinds = ({ groups }) => groups.filter(({ kind }) => kind).length;
  const most = Math.max(...levels.map(kinds));
  return most >= FEW ? levels.findLast((level) => kinds(level) === most) : (levels.findLast(({ groups }) => groups.length <= HANDFUL) ?? levels[0]);
}

export class Labels {
  // `owner` has `pick(mask, alone)` and `preview(mask)`.
  constructor(map, owner) {
    Object.assign(this, { map, owner, root: element("div", "labels", map.root), shown: [] });
  }

  clear() {
    this.root.replaceChildren();
    this.shown = [];
  }

  layOut(levels) {
    this.clear();
    if (!levels?.length || !this.map.drawn) return;
    const pixels = this.map.project();
    const most = Math.max(6, (pixels.width * pixels.height) / ROOM);
    const seen = levels.map((level) => ({ level, groups: inSight(level, pixels.shown) })).filter(({ groups }) => groups.length);
    const { level, groups } = finest(seen.filter(({ groups }) => groups.length <= most)) ?? seen[0] ?? {};
    if (!level) return;
    const grid = ownersOf(pixels, this.map.drawn.dots, level.labels);
    grid.covered = summed(grid, (cell) => grid.taken[cell]);
    grid.filled = summed(grid, (cell) => grid.owners[cell] !== -1);
    const [boxes, leaders] = [[], shape("svg", { width: "100%", height: "100%" }, this.root)];
    for (const group of groups.slice(0, most)) {
      const label = this.labelFor(group, level);
      const box = FORMS.filter((form) => form !== "words" || group.telling).reduce((found, form) => {
        if (!found) label.className = `label ${form}`;
        return found ?? placeFor(grid, group.number, label.getBoundingClientRect(), boxes, pixels.frame);
      }, null);
      if (!box) {
        label.remove();
        continue;
      }
      boxes.push(box);
      Object.assign(label.style, { left: `${box.left * CELL}px`, top: `${box.top * CELL}px` });
      const leader = leaderOf(label, pixels, (i) => level.labels[i] === group.number);
      shape("path", { d: leader, stroke: GREY }, leaders);
      this.shown.push({ label, group, leader });
    }
  }

  labelFor({ number, words, picture, size }, { labels }) {
    const members = () => Uint8Array.from(labels, (label) => label === number);
    const title = `Select these ${withCommas(size)} graphs`;
    const label = element("button", "label", this.root, { title, ariaLabel: `${words} ${title}`, type: "button" });
    element("img", "", label, { src: picture, alt: "", draggable: false });
    element("span", "", label, { textContent: words });
    const pick = () => this.owner.pick(members(), true);
    label.onclick = ({ detail }) => detail || pick(); // By the keyboard. A drag from here is a lasso.
    label.onpointerdown = (event) => this.map.pressed(event, pick);
    label.onpointerenter = label.onfocus = () => this.owner.preview(members(), true);
    label.onpointerleave = label.onblur = () => this.owner.preview(null);
    return label;
  }
}
