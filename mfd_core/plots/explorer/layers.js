// Layers as they come from Python: an id, a JSON header, and typed arrays. See layers.py.

const KINDS = { f4: Float32Array, i4: Int32Array, u1: Uint8Array };
const ID = 32;
const decoder = new TextDecoder();

export const idOf = (bytes) => decoder.decode(bytes.subarray(0, ID));

export function unpack(bytes) {
  const { buffer } = new Uint8Array(bytes); // A copy, since typed arrays must be aligned.
  const size = new DataView(buffer).getUint32(ID, true);
  const start = ID + 4 + size;
  const revive = (_, value) => (value?.array ? new KINDS[value.array](buffer, start + value.at, value.length) : value);
  return { id: idOf(bytes), ...JSON.parse(decoder.decode(new Uint8Array(buffer, ID + 4, size)), revive) };
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

// A mask has a byte for each graph. It travels as bits, the first graph's highest.
export function maskOfBits(text, count) {
  const [bits, mask] = [fromBase64(text), new Uint8Array(count)];
  for (let i = 0; i < count; i++) mask[i] = (bits[i >> 3] >> (7 - (i & 7))) & 1;
  return mask;
}

export function bitsOfMask(mask) {
  const bits = new Uint8Array((mask.length + 7) >> 3);
  for (let i = 0; i < mask.length; i++) bits[i >> 3] |= mask[i] << (7 - (i & 7));
  let text = "";
  for (let at = 0; at < bits.length; at += 8192) text += String.fromCharCode(...bits.subarray(at, at + 8192));
  return btoa(text);
}

export function maskWhere(count, holds) {
  const mask = new Uint8Array(count);
  for (let i = 0; i < count; i++) if (holds(i)) mask[i] = 1;
  return mask;
}

export function countOf(mask) {
  let count = 0;
  for (let i = 0; i < mask.length; i++) count += mask[i];
  return count;
}

export function namesOf(graphs) {
  return (graphs.listed ??= graphs.names ? decoder.decode(graphs.names).split("\0") : []);
}
