// Loads tallyho.wasm in a host that has no sockets, tries to connect, and prints what it exports,
// what it asked for and what it said. The web client's tests play with it.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1" });
const asked = [];
const refuse = () => -1;
function socketOpen(url, length) {
  asked.push(new TextDecoder().decode(new Uint8Array(api.memory.buffer, url, length)));
  return refuse();
}
const host = new Proxy({}, { get: (_, name) => (name === "socket_open" ? socketOpen : refuse) });
const imports = { wasi_snapshot_preview1: wasi.wasiImport, tallyho: host };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), imports);
wasi.initialize(instance);
const api = instance.exports;

function copyIn(bytes) {
  const at = api.malloc(bytes.byteLength);
  new Uint8Array(api.memory.buffer, at).set(new Uint8Array(bytes.buffer));
  return at;
}

function textAt(at) {
  const bytes = new Uint8Array(api.memory.buffer, at);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

// A tallyho_options as far as its address, which is the seventh word.
const address = copyIn(new TextEncoder().encode("ws://127.0.0.1:1/socket\0"));
const options = copyIn(Uint32Array.of(28, 0, 0, 0, 0, 0, address));
const result = api.tallyho_connect(options, api.malloc(8));
const error = textAt(api.tallyho_last_error());
console.log(JSON.stringify({ exports: Object.keys(api), asked, result, error }));
