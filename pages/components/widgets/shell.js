// What every page needs of the browser. See shell.py.

// Buttons that change the data have keys that start with "once". See controls.py.
function guardButtons() {
  let typedAt = -Infinity;
  document.addEventListener("focusout", (event) => {
    if (event.target.matches("input, textarea")) typedAt = performance.now();
  });
  const guard = (event) => {
    const button = event.target.closest('[class*="st-key-once"] button');
    if (!button || !event.isTrusted) return;
    // A typed value is sent a moment after its box is left, and the click must not overtake it.
    const early = performance.now() - typedAt < 300;
    if (event.detail < 2 && !early) return;
    event.stopPropagation();
    if (event.detail > 1) return;
    const name = [...button.closest('[class*="st-key-once"]').classList].find((x) => x.startsWith("st-key-once"));
    setTimeout(() => document.querySelector(`.${CSS.escape(name)} button`)?.click(), 300);
  };
  document.addEventListener("click", guard, { capture: true });
}

// After a restart or a long sleep the server knows none of the widgets, and would lose the first
// click. So the page runs once as soon as the connection is back.
function watchConnection() {
  const app = document.querySelector("[data-testid=stApp]");
  const changed = () => app.dataset.testConnectionState === "CONNECTED" && globalThis.mfdTell("reconnected", true);
  new MutationObserver(changed).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// A pattern's card selects graphs, and the answer to that stands at the top of the page.
function riseToAnswer() {
  document.addEventListener("click", ({ target }) => {
    if (target.closest('[class*="st-key-pattern-"] button')) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  });
}

// Streamlit adds an entry to the history at every change of address, often several for one click, and
// ignores Back. Here each thing that the user does adds at most one, and Back tells the server.
function followHistory() {
  let acted = false;
  for (const kind of ["pointerup", "keydown", "change", "drop"])
    document.addEventListener(kind, ({ isTrusted }) => (acted ||= isTrusted), { capture: true });
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const address = new URL(url, location.href);
    // A link to the same page drops the view from the address, only for it to be put back.
    if (address.pathname === location.pathname && (!address.search || address.search === location.search)) return;
    if (acted) push(state, title, url);
    else history.replaceState(state, title, url);
    acted = false;
  };
  addEventListener("popstate", () => {
    acted = false;
    const went = { page: location.pathname.split("/").pop(), query: location.search };
    setTimeout(() => globalThis.mfdTell("went", went), 50);
  });
}

export default function ({ setTriggerValue }) {
  globalThis.mfdTell = setTriggerValue;
  if (globalThis.mfdWatching) return;
  globalThis.mfdWatching = true;
  guardButtons();
  watchConnection();
  riseToAnswer();
  followHistory();
}
