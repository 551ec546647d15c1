// Hands the exploring component a layer, or a place for its histograms. Either may come first.

const shared = (globalThis.mfdExploring ??= { waiting: [], places: { map: new Set(), columns: new Set() } });

export default function ({ parentElement, data }) {
  if (data instanceof Uint8Array) {
    const end = data.indexOf(10);
    const [name, passing] = new TextDecoder().decode(data.subarray(0, end)).split(" ");
    shared.waiting.push([name, data.subarray(end + 1), Boolean(passing)]);
  } else shared.places.columns.add(parentElement);
  shared.settle?.();
  return () => {
    if (shared.places.columns.delete(parentElement)) shared.settle?.();
  };
}
