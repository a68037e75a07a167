// The data come in parts, which a large report compresses. They are unpacked when first needed.

const unpackedParts = new Map();

/** Thrown by a view that needs compressed parts. It is shown again once they are unpacked. */
class StillPacked extends Error {
  constructor(names) {
    super(`Not yet unpacked: ${names}`);
    this.names = names;
  }
}

const partHolder = (name) => document.getElementById(`part-${name}`);

function needParts(names) {
  const packed = names.filter((name) => (
    !unpackedParts.has(name) && partHolder(name).type === "application/gzip"));
  if (packed.length) throw new StillPacked(packed);
}

/** Undefined if the report has no such part. */
function part(name) {
  if (!unpackedParts.has(name) && partHolder(name)) {
    needParts([name]);
    unpackedParts.set(name, JSON.parse(partHolder(name).textContent));
  }
  return unpackedParts.get(name);
}

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

async function unpack(name) {
  const packed = new Response(bytesOf(partHolder(name).textContent)).body;
  const text = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text();
  unpackedParts.set(name, JSON.parse(text));
}

/** Run `task`: at once if it can, or else again when the parts that it lacks are there. */
function withParts(task) {
  try {
    return task();
  } catch (error) {
    if (!(error instanceof StillPacked)) throw error;
    return Promise.all(error.names.map(unpack)).then(() => withParts(task));
  }
}
