// libtallyho's WebAssembly module: loading it, and moving structs and text through its memory.

import { LevelStore } from "../level_store";
import { fileImports } from "./files";
import { type Layout, readText } from "./layout";
import type { Sockets } from "./sockets";
import { type Functions, NONE } from "./tallyho";
import { wasiImports } from "./wasi";

interface Exports extends Functions {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(bytes: number): number;
  free(at: number): void;
}

const encoder = new TextEncoder();

export class Library {
  private cachedView: DataView;

  private constructor(readonly api: Exports) {
    this.cachedView = new DataView(api.memory.buffer);
  }

  static async load(url: string, sockets: Sockets): Promise<Library> {
    const [response, levels] = await Promise.all([fetch(url), LevelStore.open()]);
    if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
    const bytesAt = (at: number, length: number): Uint8Array<ArrayBuffer> =>
      new Uint8Array(api.memory.buffer, at, length);
    const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), {
      wasi_snapshot_preview1: wasiImports(bytesAt),
      tallyho: { ...sockets.imports(bytesAt), ...fileImports(bytesAt, levels) },
    });
    const api = instance.exports as unknown as Exports;
    api._initialize();
    return new Library(api);
  }

  /** Valid until the next call into the module, which may grow the memory and so detach it. */
  get view(): DataView {
    const { buffer } = this.api.memory;
    if (this.cachedView.buffer !== buffer) this.cachedView = new DataView(buffer);
    return this.cachedView;
  }

  /** Throws on an error, and otherwise passes the result on. */
  check(result: number): number {
    if (result >= 0) return result;
    const at = this.api.tallyho_last_error();
    throw new Error(readText(this.view, at, Infinity));
  }

  withMemory<R>(bytes: number, use: (at: number) => R): R {
    const at = this.api.malloc(bytes) >>> 0;
    if (at === 0) throw new Error("out of memory");
    try {
      return use(at);
    } finally {
      this.api.free(at);
    }
  }

  /** Lends each text as a C string. An empty one is a null pointer. */
  withTexts<R>(texts: string[], use: (pointers: number[]) => R): R {
    const encoded = texts.map((text) => encoder.encode(`${text}\0`));
    return this.withMemory(encoded.reduce((sum, text) => sum + text.length, 0), (start) => {
      let end = start;
      return use(encoded.map((text) => {
        new Uint8Array(this.view.buffer).set(text, end);
        end += text.length;
        return text.length > 1 ? end - text.length : 0;
      }));
    });
  }

  /** Lends room for `count` structs, with the `size` of the first set. */
  withStructs<R>(layout: Layout<unknown>, count: number, use: (at: number) => R): R {
    return this.withMemory(layout.bytes * count, (at) => {
      this.view.setUint32(at, layout.bytes, true);
      return use(at);
    });
  }

  /** The struct that `call` fills, or null if it has none to give. */
  readOne<T>(layout: Layout<T>, call: (at: number) => number): T | null {
    return this.withStructs(layout, 1, (at) =>
      this.check(call(at)) === NONE ? null : layout.read(this.view, at));
  }

  /** The array that `call` fills. It is called twice, first to learn the length. */
  readAll<T>(
    layout: Layout<T>,
    call: (at: number, capacity: number, countAt: number) => number,
  ): T[] {
    return this.withMemory(4, (countAt) => {
      if (this.check(call(0, 0, countAt)) === NONE) return [];
      const count = this.view.getUint32(countAt, true);
      if (count === 0) return [];
      return this.withStructs(layout, count, (at) => {
        this.check(call(at, count, countAt));
        const { view } = this;
        const items: T[] = [];
        for (let i = 0; i < count; i++) items.push(layout.read(view, at + i * layout.bytes));
        return items;
      });
    });
  }
}
