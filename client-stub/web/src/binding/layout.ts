// How a C struct lies in the module's memory. tallyho.ts, which is generated, has one for each.

export interface Layout<T> {
  /** The struct's sizeof. */
  readonly bytes: number;
  /** Copies the struct out, so the result stays valid when the memory is reused or grows. */
  read(view: DataView, at: number): T;
}

export interface WritableLayout<T> extends Layout<T> {
  /** Writes every field but `size`. */
  write(view: DataView, at: number, value: T): void;
}

const decoder = new TextDecoder();

/** UTF-8 that ends at a zero byte, or else after `capacity` bytes. */
export function readText(view: DataView, at: number, capacity: number): string {
  let length = 0;
  while (length < capacity && view.getUint8(at + length) !== 0) length++;
  return length === 0 ? "" : decoder.decode(new Uint8Array(view.buffer, at, length));
}

export function readBytes(view: DataView, at: number, length: number): Uint8Array {
  return new Uint8Array(view.buffer, at, length).slice();
}

/** A window onto the module's memory, for an import to read or fill. */
export type BytesAt = (at: number, length: number) => Uint8Array<ArrayBuffer>;

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}
