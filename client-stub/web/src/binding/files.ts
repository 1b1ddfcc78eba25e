// The module's file imports, which keep the player's identity and levels in the browser's storage.

import { LEVEL_FOLDER, type LevelStore } from "../level_store";
import { load, save } from "../storage";
import { type BytesAt, decodeText } from "./layout";

const NO_FILE = -1;

const isLevel = (name: string) => name.startsWith(`${LEVEL_FOLDER}/`);

function loadText(name: string): Uint8Array | undefined {
  const text = load(name);
  return text === null ? undefined : new TextEncoder().encode(text);
}

export function fileImports(bytesAt: BytesAt, levels: LevelStore): WebAssembly.ModuleImports {
  const textAt = (at: number, length: number) => decodeText(bytesAt(at, length));
  return {
    file_read(name: number, nameLength: number, buffer: number, capacity: number) {
      const file = textAt(name, nameLength);
      const bytes = isLevel(file) ? levels.read(file) : loadText(file);
      if (!bytes) return NO_FILE;
      if (bytes.length <= capacity) bytesAt(buffer, capacity).set(bytes);
      return bytes.length;
    },
    file_create(name: number, nameLength: number, bytes: number, length: number) {
      const file = textAt(name, nameLength);
      if (isLevel(file)) levels.write(file, bytesAt(bytes, length).slice());
      else save(file, textAt(bytes, length));
      return 0;
    },
  };
}
