// The live view and the reports in headless Chromium, against real servers with real clients.
// Each function that a file of tests/ exports is a test.
// Usage: node browser_test.js FOLDER-OF-THE-PROGRAMS [PATTERN-OF-TEST-NAMES]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { chromium } from "playwright-core";
import { Fixture } from "./tests/fixture.js";

const programs = resolve(process.argv[2]);
const pattern = new RegExp(process.argv[3] ?? "");

const tests = [];
for (const file of readdirSync(new URL("tests", import.meta.url))) {
  if (file.endsWith("_test.js")) tests.push(...Object.entries(await import(`./tests/${file}`)));
}
const chosen = tests.filter(([name]) => pattern.test(name));
assert.ok(chosen.length > 0, "no test has such a name");

const executablePath = process.env.CHROMIUM ??
  execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const args = ["--disable-gpu", "--disable-quic"];
const browser = await chromium.launch({ executablePath, args });
for (const [name, test] of chosen) {
  const fixture = new Fixture(browser, programs);
  const start = performance.now();
  try {
    await test(fixture);
    assert.deepEqual(fixture.faults, []);
    console.log(`ok ${name} (${Math.round(performance.now() - start)} ms)`);
  } catch (error) {
    console.log(`FAILED ${name}`, error, fixture.faults);
    process.exitCode = 1;
  } finally {
    await fixture.close();
  }
}
await browser.close();
