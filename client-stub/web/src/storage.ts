// Text that the browser keeps between visits. Where it refuses to, the text lasts for this visit.

const PREFIX = "tallyho.";
const unsaved = new Map<string, string>();

export function load(key: string): string | null {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function save(key: string, text: string): void {
  try {
    localStorage.setItem(PREFIX + key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
}

/** Whether all that was saved will still be there on the next visit. */
export function isPersistent(): boolean {
  return unsaved.size === 0;
}
