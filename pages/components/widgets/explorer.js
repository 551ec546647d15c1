// The exploring component in the app. See explorer.py.

import { Explorer } from "../../../mfd_core/plots/explorer/explorer.js";

const shared = (globalThis.mfdExploring ??= { waiting: [], places: { map: new Set(), columns: new Set() } });

// The milliseconds for which the page's answer to a gesture is awaited.
const PATIENCE = 20_000;

// The page hears of a gesture once it is on the screen. Until it has, what it says is outdated.
function tell(message) {
  const token = (shared.token = crypto.getRandomValues(new Uint32Array(1))[0]);
  shared.toldAt = performance.now();
  const send = () => token === shared.token && shared.send("changed", { ...message(), token });
  requestAnimationFrame(() => setTimeout(send));
  // Of messages that arrive in a burst, Streamlit can drop the last. So an idle page is told again.
  const repeat = setInterval(() => {
    if (token !== shared.token || !shared.view.root.isConnected || performance.now() - shared.toldAt > PATIENCE) clearInterval(repeat);
    else if (document.querySelector("[data-test-script-state=notRunning]")) send();
  }, 2000);
}

// The map takes the height that the window has left. A tall window also has room for histograms.
function fit({ root, map }) {
  if (!root.isConnected) return;
  const top = map.root.getBoundingClientRect().top + document.querySelector("[data-testid=stMain]").scrollTop;
  root.style.setProperty("--map-height", `${Math.max(260, Math.round(innerHeight - top - (innerHeight > 880 ? 150 : 58)))}px`);
}

// While a page is redrawn, an outdated place can appear after the new one and vanish again.
function settle() {
  const { view, places, waiting } = shared;
  for (const [name, root] of [["map", view.root], ["columns", view.histograms.root]]) {
    const place = [...places[name]].findLast((each) => each.isConnected);
    if (place && root.parentElement !== place) place.append(root);
  }
  if (shared.focused?.isConnected && document.activeElement === document.body) shared.focused.focus({ preventScroll: true });
  for (const layer of waiting.splice(0)) view.feed(...layer);
  fit(view);
  shared.resizing.observe(document.querySelector("[data-testid=stMainBlockContainer]"));
}

function start() {
  shared.view = new Explorer(tell, (...given) => globalThis.mfdPeek?.(...given));
  shared.settle = settle;
  shared.resizing = new ResizeObserver(() => requestAnimationFrame(() => fit(shared.view)));
  addEventListener("resize", () => fit(shared.view));
  document.addEventListener("pointerdown", () => (shared.focused = null));
  document.addEventListener("focusin", ({ target }) => (shared.focused = target.closest(".explorer") && target));
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!shared.view) start();
  shared.send = setTriggerValue;
  // A message can be lost with the connection, so none is awaited for long.
  if (data.heard === shared.token || performance.now() - shared.toldAt > PATIENCE || !shared.view.root.isConnected) shared.token = null;
  shared.view.follow(data, Boolean(shared.token));
  shared.view.root.style.setProperty("--line-height", `${data.line}px`);
  shared.places.map.add(parentElement);
  shared.settle();
  return () => {
    shared.places.map.delete(parentElement);
    shared.settle();
  };
}
