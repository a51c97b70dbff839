// Links that hold a whole problem. It is in the fragment, which a browser sends to no server.

const PREFIX = "#1.";

const through = (bytes, filter) => new Response(new Blob([bytes]).stream().pipeThrough(filter));

/** `shared` is {files, method, timeout}, and the first file is the problem. */
export async function link(shared) {
  const packed = await through(JSON.stringify(shared), new CompressionStream("deflate")).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const address = location.href.split("#")[0];
  return address + PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unlink(fragment) {
  if (!fragment.startsWith(PREFIX)) throw new Error("This link is not one that this release of Cavil knows.");
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(binary, (it) => it.charCodeAt(0));
    const shared = await through(packed, new DecompressionStream("deflate")).json();
    if (shared.files.every((it) => typeof it.name === "string" && typeof it.text === "string")) return shared;
  } catch {
    // Any of these steps fails for the same reason.
  }
  throw new Error("This link is damaged. Perhaps only a part of it was copied.");
}
