// The drawing of the graph under the pointer. See peek.py.

const peek = (globalThis.mfdPeeking ??= { pictures: new Map(), graph: null });

function show() {
  peek.image ??= document.body.appendChild(Object.assign(new Image(), { className: "peek", alt: "" }));
  const picture = peek.pictures.get(peek.graph);
  peek.image.hidden = !picture;
  if (!picture) return;
  peek.image.src = picture;
  const above = peek.y > innerHeight - 200;
  Object.assign(peek.image.style, { left: `${peek.x - 80}px`, top: `${peek.y + (above ? -170 : 26)}px` });
}

export default function ({ data, setTriggerValue }) {
  if (data.of !== peek.of) peek.pictures.clear();
  peek.of = data.of;
  if (data.picture) peek.pictures.set(data.graph, data.picture);
  globalThis.mfdPeek = (graph, event) => {
    Object.assign(peek, { graph, x: event?.clientX, y: event?.clientY });
    clearTimeout(peek.timer);
    if (graph != null && !peek.pictures.has(graph)) peek.timer = setTimeout(() => setTriggerValue("asked", { graph }), 150);
    show();
  };
  show();
  document.onpointerdown = () => globalThis.mfdPeek(null);
}
