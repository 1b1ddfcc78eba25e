// Runs a WebAssembly program on this process's stdin and stdout.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", returnOnExit: false });
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
wasi.start((await WebAssembly.instantiate(readFileSync(process.argv[2]), imports)).instance);
