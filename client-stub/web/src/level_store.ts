// The levels that the browser keeps between visits, in IndexedDB. The library reads files without
// waiting, so all of them are brought into memory first. It checks each against its hash.

/** What the library is given as its cache folder. */
export const LEVEL_FOLDER = "levels";

const MAX_BYTES = 32 * 2 ** 20;
const MAX_LEVELS = 64;
/** A database that is slow to open must not hold up the game. */
const PATIENCE_MS = 1000;
const DATABASE = "tallyho.levels";
const VERSION = 1;
const TABLE = "files";

interface StoredLevel {
  name: string;
  bytes: Uint8Array;
  usedAt: number;
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("IndexedDB has failed"));
  });
}

/** Where the browser refuses to keep them, they last for this visit. */
export class LevelStore {
  private readonly levels = new Map<string, StoredLevel>();
  private database: IDBDatabase | undefined;

  static async open(): Promise<LevelStore> {
    const store = new LevelStore();
    const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    await Promise.race([store.load().catch(() => undefined), timeout]);
    return store;
  }

  read(name: string): Uint8Array | undefined {
    const level = this.levels.get(name);
    // The library asks for a file's length just before its bytes.
    if (level && Date.now() - level.usedAt > PATIENCE_MS) this.write(name, level.bytes);
    return level?.bytes;
  }

  /** Past the limits, those that were used longest ago go. */
  write(name: string, bytes: Uint8Array): void {
    const level = { name, bytes, usedAt: Date.now() };
    this.levels.set(name, level);
    this.change((table) => table.put(level));
    let total = 0;
    [...this.levels.values()].sort((a, b) => b.usedAt - a.usedAt).forEach((kept, rank) => {
      total += kept.bytes.length;
      if (total <= MAX_BYTES && rank < MAX_LEVELS) return;
      this.levels.delete(kept.name);
      this.change((table) => table.delete(kept.name));
    });
  }

  private async load(): Promise<void> {
    const request = indexedDB.open(DATABASE, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: "name" });
    this.database = await resultOf(request);
    const all = await resultOf(this.database.transaction(TABLE).objectStore(TABLE).getAll());
    for (const level of all as StoredLevel[]) this.levels.set(level.name, level);
  }

  private change(apply: (table: IDBObjectStore) => void): void {
    try {
      if (this.database) apply(this.database.transaction(TABLE, "readwrite").objectStore(TABLE));
    } catch {
      this.database = undefined;
    }
  }
}
