// Small helpers for elements. Users' text only ever goes into textContent and attributes.

export const GREY = "#8A8F98";
export const FADED = "rgba(138,143,152,0.25)";

export function element(tag, className, parent, more = {}) {
  const made = Object.assign(document.createElement(tag), { className }, more);
  parent?.append(made);
  return made;
}

export function shape(tag, attributes, parent, text) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  if (text) made.textContent = text;
  parent?.append(made);
  return made;
}

export const withCommas = (count) => count.toLocaleString("en-US");

export function pointIn(target, { clientX, clientY }) {
  const box = target.getBoundingClientRect();
  return [clientX - box.left, clientY - box.top];
}

// Calls `moved` at most once a frame while the pointer is down, and then `ended`.
export function drag(target, start, moved, ended) {
  let frame = 0;
  const path = [pointIn(target, start)];
  const isClick = () => path.every(([x, y]) => Math.hypot(x - path[0][0], y - path[0][1]) < 4);
  const watching = new AbortController();
  const on = (kind, act) => target.addEventListener(kind, act, { signal: watching.signal });
  target.setPointerCapture(start.pointerId);
  on("pointermove", (event) => {
    path.push(pointIn(target, event));
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      if (!isClick()) moved(path);
    });
  });
  for (const kind of ["pointerup", "pointercancel"]) {
    on(kind, () => {
      watching.abort();
      cancelAnimationFrame(frame);
      ended(path, isClick());
    });
  }
}

// Left and Right go through the items in order, so that none is out of reach.
export function stepped(at, count, key) {
  const tenth = Math.ceil(count / 10);
  const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -tenth, PageDown: tenth, Home: -Infinity, End: Infinity }[key];
  return step ? Math.min(Math.max(at + step, 0), count - 1) : null;
}
