// The constants of tallyho.h, by their names without TALLYHO_, from the generated binding.

import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const binding = fileURLToPath(new URL("../../src/binding/tallyho.ts", import.meta.url));
const [{ text }] =
  buildSync({ entryPoints: [binding], bundle: true, format: "esm", write: false }).outputFiles;

export default await import(`data:text/javascript,${encodeURIComponent(text)}`);
