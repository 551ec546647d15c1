// Shows the frames for the values that the sliders show, without the server. See sliders.py.

// The milliseconds between questions for the frames, and of rest that the hand must have had.
const POLL = 600;
const shared = (globalThis.mfdSliders ??= { reels: new Map(), touched: 0 });

function shown(name) {
  const thumb = document.querySelector(`.st-key-control-${name} :is([role=slider], input[type=range])`);
  return thumb?.getAttribute("aria-valuetext");
}

// The view's frame: null if the server's own picture is right, and undefined if there is none.
function frameFor({ key, own, at }) {
  const wanted = own.map(([name, words]) => ((shown(name) ?? at[name]) === at[name] ? words : shown(name)));
  if (wanted.every((words, i) => words === own[i][1])) return null;
  return shared.reels.get(key)?.get(wanted.join("|"));
}

// Returns whether the server's own line is not the one for the slider.
function moveLine() {
  const view = globalThis.mfdExploring?.view;
  const line = view?.layer("line");
  const frame = line?.follows ? frameFor(line.follows) : null;
  view?.line.root.classList.toggle("behind", frame === undefined);
  if (!line || (frame ?? null) === (line.frame ?? null)) return frame !== null;
  const own = line.own ?? line;
  const values = () => new Float32Array(Uint8Array.from(atob(JSON.parse(frame)), (letter) => letter.charCodeAt(0)).buffer);
  view.set("line", frame ? { ...own, own, frame, x: values() } : own);
  return frame !== null;
}

function update() {
  const moved = Object.entries(shared.page?.at ?? {}).some(([name, words]) => (shown(name) ?? words) !== words);
  document.body.classList.toggle("sliding", moved);
  for (const plot of globalThis.mfdCharts?.plots.values() ?? []) plot.follow();
  const lineMoved = moveLine();
  // The server's answer to an earlier value may come at any time, and replace the line.
  cancelAnimationFrame(shared.next);
  if (shared.page && (moved || lineMoved)) shared.next = requestAnimationFrame(update);
}

// A question for the frames never goes beside the user's own, nor before the page is drawn.
function ask() {
  const { page, reels } = shared;
  const complete = page?.keys.every((key, i) => reels.get(key)?.size >= page.stops[i]);
  const wanted = Boolean(page) && !complete && shared.done !== page.id;
  document.body.dataset.frames = wanted ? "coming" : "here";
  clearTimeout(shared.timer);
  if (!wanted) return;
  shared.timer = setTimeout(() => {
    const { testScriptState, testConnectionState } = document.querySelector(".stApp").dataset;
    const idle = testScriptState === "notRunning" && testConnectionState === "CONNECTED";
    if (idle && !shared.held && performance.now() - shared.touched > POLL) page.tell("asked", { hasSome: shared.some === page.id });
    ask();
  }, POLL);
}

function start() {
  shared.frameFor = frameFor;
  new MutationObserver(update).observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
  for (const kind of ["pointerdown", "pointerup", "pointercancel", "keydown"]) {
    addEventListener(kind, () => Object.assign(shared, { touched: performance.now(), held: kind === "pointerdown" }), true);
  }
}

export default function ({ data, setTriggerValue }) {
  if (!shared.frameFor) start();
  const { at, keys, stops, frames, done } = data;
  const page = (shared.page = { at, keys, stops, id: JSON.stringify([at, keys]), tell: setTriggerValue });
  if (!keys.every((key) => shared.reels.has(key))) shared.done = shared.some = null;
  shared.reels = new Map(keys.map((key) => [key, shared.reels.get(key) ?? new Map()]));
  for (const [key, { pictures, index }] of Object.entries(JSON.parse(frames ?? "{}"))) {
    for (const [stop, i] of Object.entries(index)) shared.reels.get(key).set(stop, pictures[i]);
  }
  if (frames) shared.some = page.id;
  if (done) shared.done = page.id;
  update();
  ask();
  return () => {
    if (shared.page !== page) return;
    shared.page = null;
    update();
  };
}
