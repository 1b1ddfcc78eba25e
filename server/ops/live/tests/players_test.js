// Finding a player in a crowd, and acting on them, on a desktop and on a phone.

import assert from "node:assert/strict";
import { editAnswers, eventually, PHONE, scenes } from "./fixture.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const WIDE_NAME = "WWWWWWWWWWWWWWWWWWWWWWWWWWW Zoë";

const names = (page) => page.locator("#players td:first-child").allTextContents();

/** Runs in the page: the text of each visible cell that is cut off or runs into the next. */
function crowdedCells() {
  return [...document.querySelectorAll("#tables :is(td, th, button)")]
    .filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent);
}

async function assertOnScreen(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  const screen = page.viewportSize();
  assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height, selector);
}

export async function findsOnePlayerAmongAHundred(fixture) {
  const server = await fixture.server("--max-players", "128", "--set", "bots.fill=100");
  fixture.player(server, WIDE_NAME);
  const page = await fixture.watch(server);
  await eventually("a hundred players", async () => {
    const shown = await names(page);
    return shown.length === 100 && shown.includes(WIDE_NAME);
  });
  assert.deepEqual(await page.evaluate(crowdedCells), []);
  for (const query of ["ZOE", "127.0.0."]) {
    await page.fill("#search", query);
    assert.deepEqual(await names(page), [WIDE_NAME]);
  }
  await page.fill("#search", "nobody at all");
  await page.getByText("Nobody here matches").waitFor();
  await page.fill("#search", "");

  const byName = await names(page);
  assert.deepEqual(byName, [...byName].sort(new Intl.Collator("en", { numeric: true }).compare));
  let sign = 1;
  await editAnswers(page, "live/scene", ({ players }) => {
    for (const player of players) player.score = sign * player.slot;
  });
  const scores = async () =>
    (await page.locator("#players td:nth-child(2)").allTextContents()).map(Number);
  await scenes(page, 2);
  assert.deepEqual(await names(page), byName);
  await page.getByRole("button", { name: "Score" }).click();
  const sorted = await scores();
  assert.deepEqual(sorted, [...sorted].sort((a, b) => b - a));
  const byScore = await names(page);
  await page.mouse.move(0, 0);
  sign = -1;
  await eventually("the scores to turn round", async () => (await scores())[0] < 0);
  assert.deepEqual(await names(page), byScore, "play does not move a row");
}

export async function showsMarkupAsTextAndKicks(fixture) {
  const server = await fixture.server();
  fixture.player(server, MARKUP);
  const page = await fixture.watch(server);
  await page.locator("#players").getByText(MARKUP, { exact: true }).click();
  assert.equal(await page.textContent("#selected-name"), MARKUP);
  await page.fill("#say-text", MARKUP);
  await page.click("#say button");
  await page.locator("#feed").getByText(`Server: ${MARKUP}`).waitFor();

  await page.fill("#reason", "spam");
  await page.dblclick("#mute", { delay: 150 });
  await page.getByRole("button", { name: "Unmute" }).waitFor();
  await page.click("#kick");
  await page.locator("#feed").getByText(`${MARKUP} left`).waitFor();
  await server.logged(/kicked \d+ .*spam/);
  assert.doesNotMatch(server.log, /unmuted/);
  assert.deepEqual(await names(page), []);
  assert.ok(await page.isDisabled("#kick"));
  await page.click("#show-recent");
  await page.locator("#recent").getByText(MARKUP).waitFor();
  await page.click("#ban");
  assert.equal(await page.locator("img").count(), 1, "the only image is the icon");
}

export async function worksOnAPhone(fixture) {
  const server = await fixture.server("--set", "bots.fill=20");
  fixture.player(server, WIDE_NAME);
  const page = await fixture.watch(server, PHONE);
  const name = page.locator("#players").getByText(WIDE_NAME);
  await name.waitFor();
  assert.ok((await name.boundingBox()).width > 150);
  assert.deepEqual(await page.evaluate(crowdedCells), []);
  await name.tap();
  for (const scroll of [0, 10_000]) {
    await page.evaluate((top) => scrollTo(0, top), scroll);
    for (const part of ["#selected-name", "#mute", "#ban"]) await assertOnScreen(page, part);
  }
  await page.tap("#ban");
  for (const part of ["#ban-choice", "#confirm-ban"]) await assertOnScreen(page, part);
  await page.tap("#confirm-ban");
  await page.locator("#toast").getByText("banned").waitFor();
  await assertOnScreen(page, "#toast span");
  await page.tap("#show-recent");
  await page.locator("#recent").getByText(WIDE_NAME).waitFor();
  assert.deepEqual(await page.evaluate(crowdedCells), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
}
