// Bans, typed text, chat and the list of maps.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { editAnswers, eventually, scenes, YARD } from "./fixture.js";

const bansOf = async (server) => (await server.call("bans")).bans;

async function confirmBan(page) {
  await page.click("#confirm-ban");
  await page.locator("#ban-dialog").waitFor({ state: "hidden" });
}

export async function bansAPlayerWhoHasLeftAndAnAddress(fixture) {
  const server = await fixture.server();
  const player = fixture.player(server, "quitter");
  const page = await fixture.watch(server);
  await page.locator("#players").getByText("quitter").waitFor();
  const [{ account }] = (await server.call("status")).players;
  player.signal("SIGINT");
  await page.click("#show-recent");
  await page.locator("#recent").getByText("quitter").click();
  await page.fill("#reason", "griefing");
  await page.click("#ban");
  await page.fill("#ban-minutes", "");
  await confirmBan(page);
  const [ban] = await bansOf(server);
  assert.deepEqual([ban.target, ban.reason, ban.expires_at], [account, "griefing", null]);

  await page.click("#ban");
  await page.selectOption("#ban-choice", { label: "Everybody at 127.0.0.1" });
  await confirmBan(page);
  await page.click("#new-ban");
  await page.fill("#ban-target", "203.0.113.0/24 ");
  await confirmBan(page);
  const timed = (await bansOf(server)).filter((it) => it.expires_at !== null);
  assert.deepEqual(timed.map((it) => it.target.replace("/32", "")).sort(),
    ["127.0.0.1", "203.0.113.0/24"]);

  await page.click("#show-bans");
  const key = page.locator("#bans").getByText(account);
  await page.locator("#bans").getByText("203.0.113.0/24").waitFor();
  assert.ok(await key.isHidden());
  await page.locator("#bans").getByText("quitter").click();
  assert.ok(await key.isVisible());
}

export async function aDoubleClickLiftsOneBan(fixture) {
  const server = await fixture.server();
  for (const last of [1, 2, 3]) await server.call("ban", { target: `203.0.113.${last}` });
  const page = await fixture.watch(server);
  let requests = 0;
  page.on("request", (sent) => (requests += sent.url().endsWith("/unban")));
  await page.click("#show-bans");
  // The second click comes before the answer, and then after it.
  for (const [lifted, delay] of [[1, 0], [2, 150]]) {
    await page.getByRole("button", { name: "Unban" }).first().dblclick({ delay });
    await eventually("the answer", async () => (await page.locator(".lifted").count()) === lifted);
    assert.match(await page.textContent("#bans-answer"), /^unbanned/);
    assert.equal(requests, lifted);
  }
  assert.equal((await bansOf(server)).length, 1);
}

export async function keepsTypedTextThroughErrorsAndCancel(fixture) {
  const server = await fixture.server("--set", "http.admin_tokens=ada:full:act,guest:read:look");
  fixture.player(server, "ada");
  const page = await fixture.watch({ link: `${server.origin}#token=act` });
  const tooLong = "é".repeat(150);
  await page.fill("#say-text", tooLong);
  await page.click("#say button");
  await page.locator("#toast").getByText("longer than 200 bytes").waitFor();
  assert.equal(await page.inputValue("#say-text"), tooLong);
  await page.fill("#say-text", "hello");
  await page.press("#say-text", "Enter");
  await eventually("sent text to go", async () => (await page.inputValue("#say-text")) === "");

  const typed = { "#ban-target": "203.0.113", "#ban-minutes": "5", "#ban-reason": "spam" };
  await page.click("#new-ban");
  for (const [field, text] of Object.entries(typed)) await page.fill(field, text);
  await page.click("#confirm-ban");
  await page.locator("#ban-error").getByText("is not an account").waitFor();
  await page.click("#cancel-ban");
  await page.click("#new-ban");
  for (const field in typed) assert.equal(await page.inputValue(field), typed[field]);
  await page.keyboard.press("Escape");

  await page.locator("#players").getByText("ada").click();
  await page.fill("#reason", "camping");
  await page.click("#ban");
  await page.click("#cancel-ban");
  await page.goto(`${server.origin}#token=look`);
  await page.click("#kick");
  await page.locator("#toast").getByText("the token 'guest' may only read").waitFor();
  await scenes(page, 1);
  assert.ok(await page.isHidden("#login"));
  assert.equal(await page.inputValue("#reason"), "camping");
}

export async function keepsChatThroughAFloodOfEvents(fixture) {
  const server = await fixture.server();
  const page = await fixture.watch(server);
  await server.call("say", { text: "remember me" });
  const chat = page.locator("#feed").getByText("Server: remember me");
  await chat.waitFor();
  let number = 0;
  await editAnswers(page, "live/scene", (scene) => {
    const [said] = scene.feed.filter((event) => event.type === "chat");
    number ||= said.number;
    scene.feed = Array.from({ length: 60 }, () =>
      ({ ...said, number: ++number, type: "killed", line: "{target} went down" }));
  });
  await eventually("the flood", () => number > 300);
  const kills = page.locator("#feed li", { hasText: "went down" });
  assert.equal(await kills.count(), 100);
  await page.check("#chat-only");
  assert.ok(await chat.isVisible());
  assert.ok(await kills.first().isHidden());
}

export async function theMapListFollowsTheMap(fixture) {
  for (const name of ["east", "west"]) copyFileSync(YARD, join(fixture.folder, `${name}.map`));
  const server = await fixture.server("--map", `${YARD},east.map,west.map`);
  const page = await fixture.watch(server);
  assert.equal(await page.inputValue("#maps"), "yard");
  await server.call("map", { map: "west" });
  await eventually("the list to follow", async () => (await page.inputValue("#maps")) === "west");
  await page.selectOption("#maps", "east");
  await scenes(page, 2);
  assert.equal(await page.inputValue("#maps"), "east", "a choice is left alone");
  await page.click("#change-map");
  await page.locator("#maps option:checked", { hasText: "east (now)" })
    .waitFor({ state: "attached" });
  await page.locator("#summary").getByText("east").waitFor();
}
