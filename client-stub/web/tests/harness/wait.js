// Waiting for a condition, which is the only kind of waiting that the tests do.

import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

export const PATIENCE_MS = 45_000;
const POLL_MS = 25;

/** The first truthy result of `probe`. */
export async function eventually(what, probe) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(POLL_MS)) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}
