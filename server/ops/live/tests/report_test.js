// The HTML reports of tallyho-client, on a phone.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PHONE } from "./fixture.js";

/** Runs in the page: the box of each label that each chart shows. */
function chartLabels() {
  return [...document.querySelectorAll(".chart")].map((chart) =>
    [...chart.querySelectorAll("text")].filter((text) => getComputedStyle(text).display !== "none")
      .map((text) => ({ text: text.textContent, ...text.getBoundingClientRect().toJSON() })));
}

const apart = (a, b) =>
  a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;

export async function reportsAreReadableOnAPhone(fixture) {
  const server = await fixture.server();
  writeFileSync(join(fixture.folder, "run.csv"), "ticks,forward\n64,1\n");
  const run = (file, ...words) =>
    fixture.start("tallyho-client", ...words, "--connect", server.address, "--report", file).exited;
  assert.deepEqual(await Promise.all([
    run("bots.html", "bots", "--count", "2", "--seconds", "1"),
    // It fails, and so has the table of differences.
    run("replay.html", "replay", "run.csv", "--set", "movement.speed=321"),
  ]), [0, 1]);

  const page = await fixture.page(PHONE);
  for (const file of ["bots.html", "replay.html"]) {
    await page.goto(pathToFileURL(join(fixture.folder, file)).href);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const charts = await page.evaluate(chartLabels);
    assert.ok(charts.length >= 3);
    for (const labels of charts) {
      assert.ok(labels.length >= 4);
      for (const label of labels) {
        const fits = label.height >= 12 && label.left >= 0 && label.right <= 360;
        assert.ok(fits && labels.every((other) => other === label || apart(label, other)),
          `${file}: ${JSON.stringify(label)}`);
      }
    }
  }
}
