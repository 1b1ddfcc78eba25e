// Bundles the page into a flat folder of gzip files, which the server embeds.
// Usage: npm run build -- WASM_FILE OUT_DIR [NOTICES_DIR]
// NOTICES_DIR holds the licences, as NAME.txt, of what is compiled into the module.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const MAX_TOTAL_BYTES = 1_500_000;

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const files = new Map();

/** Browsers keep these for good, so a name must change whenever its content does. */
function addHashed(stem, extension, content) {
  const hash = createHash("sha256").update(content).digest("hex").slice(0, 12);
  const name = `${stem}-${hash}.${extension}`;
  files.set(name, content);
  return name;
}

function bundle(entry, options) {
  return buildSync({
    entryPoints: [inPackage(entry)],
    bundle: true,
    minify: true,
    legalComments: "none",
    write: false,
    ...options,
  }).outputFiles[0].contents;
}

function licences(folder) {
  const others = folder ? readdirSync(folder).filter((name) => name.endsWith(".txt")).sort() : [];
  return [
    ["Tallyho", inPackage("../../LICENSE")],
    ["three.js", inPackage("node_modules/three/LICENSE")],
    ...others.map((name) => [basename(name, ".txt"), join(folder, name)]),
  ].map(([name, path]) => `==== ${name} ====\n\n${readFileSync(path)}`).join("\n\n");
}

if (![4, 5].includes(process.argv.length)) {
  console.error("usage: npm run build -- WASM_FILE OUT_DIR [NOTICES_DIR]");
  process.exit(2);
}
// npm runs a script in the package's folder, wherever it was called from.
const [wasmFile, outDir, noticesDir] = process.argv.slice(2).map((path) =>
  resolve(process.env.INIT_CWD ?? ".", path));

const wasm = addHashed("tallyho", "wasm", readFileSync(wasmFile));
const names = {
  script: addHashed("game", "js", bundle("src/main.ts", {
    format: "esm",
    target: "es2022",
    define: { WASM_URL: JSON.stringify(wasm) },
  })),
  style: addHashed("game", "css", bundle("src/page/style.css", { loader: { ".svg": "dataurl" } })),
  icon: addHashed("icon", "svg", readFileSync(inPackage("src/page/icon.svg"))),
};
const page = readFileSync(inPackage("src/page/index.html"), "utf8");
files.set("index.html", page.replace(/\{\{(\w+)\}\}/g, (_, key) => names[key]));
files.set("licences.txt", licences(noticesDir));

const packed = [...files].map(([name, content]) => [name, gzipSync(content, { level: 9 })]);
const total = packed.reduce((sum, [, bytes]) => sum + bytes.length, 0);
if (total > MAX_TOTAL_BYTES) throw new Error(`the page is ${total} bytes, over ${MAX_TOTAL_BYTES}`);

mkdirSync(outDir, { recursive: true });
// An earlier build's files have other names. Only gzip files go, in case the folder was mistyped.
for (const name of readdirSync(outDir)) {
  if (name.endsWith(".gz")) rmSync(join(outDir, name));
}
for (const [name, bytes] of packed) writeFileSync(join(outDir, `${name}.gz`), bytes);
console.log(`The web client is ${Math.round(total / 1000)} kB, compressed, in ${outDir}`);
