// From points in pixels to a picture: as dots while they are few, and else as their density.

import { FADED, GREY } from "./dom.js";

export const MAX_DOTS = 6000;
const GRAIN = 2;

export const isIn = (frame, x, y) => x >= frame.left && x <= frame.right && y >= frame.top && y <= frame.bottom;

// The faded ones come first. Graphs of one colour at one place are one larger dot.
export function dotsOf({ xs, ys, shown }, colouring, selected, radius) {
  const dots = new Map();
  for (const i of shown) {
    const code = selected && !selected[i] ? -1 : colouring.codes[i];
    const key = (Math.round(xs[i] * 16) * 65536 + Math.round(ys[i] * 16)) * 256 + code + 1;
    const dot = dots.get(key) ?? dots.set(key, { x: xs[i], y: ys[i], code, count: 0 }).get(key);
    dot.count++;
  }
  const sized = [...dots.values()].map((dot) => ({
    ...dot,
    radius: Math.min(radius * dot.count ** 0.25, 3 * radius),
    colour: dot.code < 0 ? FADED : colouring.colours[dot.code],
    // The palette has twelve colours, so later groups differ by shape.
    square: Boolean(colouring.names) && Math.floor(dot.code / 12) % 2 === 1,
  }));
  return sized.sort((a, b) => (a.code >= 0) - (b.code >= 0) || b.count - a.count);
}

export function paintDots(context, dots) {
  context.globalAlpha = 0.85;
  for (const { x, y, radius, colour, square } of dots) {
    context.fillStyle = colour;
    context.beginPath();
    if (square) context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
  context.globalAlpha = 1;
}

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

// Each cell has the mean colour of its selected points, and is the more opaque the more it holds.
export function densityOf({ xs, ys, shown }, colouring, selected, width, height) {
  const [across, down] = [Math.ceil(width / GRAIN) + 1, Math.ceil(height / GRAIN) + 1];
  const sums = new Uint32Array(5 * across * down);
  const palette = Uint8Array.from(colouring.colours.flatMap(channels));
  const { codes } = colouring;
  for (let k = 0; k < shown.length; k++) {
    const i = shown[k];
    const cell = 5 * (((ys[i] / GRAIN) | 0) * across + ((xs[i] / GRAIN) | 0));
    sums[cell + 4]++;
    if (selected && !selected[i]) continue;
    const tint = 3 * codes[i];
    sums[cell] += palette[tint];
    sums[cell + 1] += palette[tint + 1];
    sums[cell + 2] += palette[tint + 2];
    sums[cell + 3]++;
  }
  const [picture, grey] = [new ImageData(across, down), channels(GREY)];
  for (let cell = 0; cell < across * down; cell++) {
    const [lit, all] = [sums[5 * cell + 3], sums[5 * cell + 4]];
    if (!all) continue;
    for (let c = 0; c < 3; c++) picture.data[4 * cell + c] = lit ? sums[5 * cell + c] / lit : grey[c];
    picture.data[4 * cell + 3] = (lit ? 255 : 70) * Math.min(0.65 + 0.12 * Math.log(all), 1);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: across, height: down });
  canvas.getContext("2d").putImageData(picture, 0, 0);
  return { canvas, width: across * GRAIN, height: down * GRAIN };
}

// Round values between two ends, about `count` of them.
export function ticksOf(low, high, count) {
  const rough = (high - low) / Math.max(count, 1) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.max(Math.floor(high / step) - first + 1, 0) }, (_, k) => (first + k) * step);
  return values.map((value) => [value, String(Number(value.toPrecision(10)))]);
}

export function paintMarks(context, { lines, words }, font) {
  context.strokeStyle = FADED;
  context.beginPath();
  for (const [x0, y0, x1, y1] of lines) {
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
  }
  context.stroke();
  Object.assign(context, { font: `12px ${font}`, fillStyle: GREY, textBaseline: "middle" });
  for (const { text, x, y, anchor } of words) {
    context.textAlign = { start: "left", middle: "center", end: "right" }[anchor];
    context.fillText(text, x, y);
  }
}
