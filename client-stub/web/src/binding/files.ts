// The module's file imports, which keep the player's identity in the browser's storage.

import { load, save } from "../storage";
import { type BytesAt, decodeText } from "./layout";

const NO_FILE = -1;

export function fileImports(bytesAt: BytesAt): WebAssembly.ModuleImports {
  const textAt = (at: number, length: number) => decodeText(bytesAt(at, length));
  return {
    file_read(name: number, nameLength: number, buffer: number, capacity: number) {
      const text = load(textAt(name, nameLength));
      if (text === null) return NO_FILE;
      const bytes = new TextEncoder().encode(text);
      if (bytes.length <= capacity) bytesAt(buffer, capacity).set(bytes);
      return bytes.length;
    },
    file_create(name: number, nameLength: number, bytes: number, length: number) {
      save(textAt(name, nameLength), textAt(bytes, length));
      return 0;
    },
  };
}
