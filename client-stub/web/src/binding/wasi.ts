// The few WASI functions that the module imports. It gets random bytes, and no files or variables.

import { type BytesAt, decodeText } from "./layout";

const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const IOVEC_BYTES = 8;

export function wasiImports(bytesAt: BytesAt): WebAssembly.ModuleImports {
  const wordAt = (at: number) => new DataView(bytesAt(at, 4).buffer, at, 4);
  return {
    random_get(at: number, length: number) {
      crypto.getRandomValues(bytesAt(at, length));
      return SUCCESS;
    },
    environ_sizes_get(countAt: number, bytesNeededAt: number) {
      wordAt(countAt).setUint32(0, 0);
      wordAt(bytesNeededAt).setUint32(0, 0);
      return SUCCESS;
    },
    environ_get: () => SUCCESS,
    // Only the C++ runtime writes, to say why it is about to abort.
    fd_write(_descriptor: number, vectors: number, count: number, writtenAt: number) {
      let written = 0;
      for (let at = vectors; at < vectors + count * IOVEC_BYTES; at += IOVEC_BYTES) {
        const length = wordAt(at + 4).getUint32(0, true);
        if (length > 0) console.error(decodeText(bytesAt(wordAt(at).getUint32(0, true), length)));
        written += length;
      }
      wordAt(writtenAt).setUint32(0, written, true);
      return SUCCESS;
    },
    fd_seek: () => BAD_DESCRIPTOR,
    fd_close: () => BAD_DESCRIPTOR,
    proc_exit(code: number) {
      throw new Error(`libtallyho exited with code ${code}`);
    },
  };
}
