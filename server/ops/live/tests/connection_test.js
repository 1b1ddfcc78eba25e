// The token, and what the page says when its server stalls, stops, restarts or drains.

import assert from "node:assert/strict";
import { eventually, scenes } from "./fixture.js";

const state = (page, name) => page.locator(`#state[data-state="${name}"]`).waitFor();
const sameHttp = (server) => ["--http", new URL(server.origin).host];

export async function takesATokenHoweverItIsGiven(fixture) {
  const server = await fixture.server();
  const page = await fixture.page();
  await page.goto(server.origin);
  for (const [wrong, right] of [["wrong", ` ${server.token} `], ["“wrong”", server.link]]) {
    await page.fill("#token", wrong);
    await page.click("#login button");
    await page.getByText("refused that token").waitFor();
    assert.ok(await page.isHidden("#view"));
    assert.equal(await page.inputValue("#token"), wrong);
    await page.fill("#token", right);
    await page.click("#login button");
    await state(page, "live");
    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
  }
  // From the form, into a page that is live already, with a space, and as a query.
  const { link, origin, token } = server;
  for (const address of [link, link, `${link}%20`, `${origin}?token=${token}`]) {
    await page.goto(address);
    await eventually("the token to leave the address bar", async () =>
      (await page.evaluate(() => location.href)) === origin);
    await scenes(page, 1);
    await state(page, "live");
  }
}

export async function tellsOfAStallAStopAndARestart(fixture) {
  const first = await fixture.server();
  const page = await fixture.watch(first);
  await first.call("say", { text: "before" });
  await page.locator("#feed").getByText("Server: before").waitFor();
  await page.fill("#say-text", "half a sentence");

  first.signal("SIGSTOP");
  await state(page, "no answer");
  first.signal("SIGCONT");
  await state(page, "live");
  await page.locator("#notice").waitFor({ state: "hidden" });

  first.signal("SIGKILL");
  await state(page, "offline");
  assert.match(await page.textContent("#notice"), /has stopped.*start it again.*as of \d\d:/);
  assert.notEqual(await page.locator(".stage").evaluate((it) => getComputedStyle(it).filter),
    "none");

  const second = await fixture.server(...sameHttp(first));
  await page.locator("#login").getByText("restarted with a new token").waitFor();
  await page.goto(second.link);
  await page.locator("#notice").getByText("has restarted").waitFor();
  // Its number is one that the first server used.
  await second.call("say", { text: "after" });
  await page.locator("#feed").getByText("Server: after").waitFor();
  assert.equal(await page.inputValue("#say-text"), "half a sentence");
  await page.click("#dismiss");
  await page.locator("#notice").waitFor({ state: "hidden" });

  second.signal("SIGTERM");
  await second.exited;
  await fixture.server(...sameHttp(first), "--set", `http.admin_token=${second.token}`,
    "--mode", "ctf");
  await page.locator("#notice").getByText("has restarted").waitFor();
  await page.locator("#summary").getByText("ctf on yard").waitFor();
}

export async function tellsOfAFinishedDrain(fixture) {
  const server = await fixture.server();
  const player = fixture.player(server, "ada");
  const page = await fixture.watch(server);
  await page.locator("#players").getByText("ada").waitFor();
  await server.call("drain", {});
  await page.locator("#notice").getByText("refuses new players").waitFor();
  player.signal("SIGINT");
  await state(page, "drained");
  assert.match(await page.textContent("#notice"), /drain has finished.*Start it again/);

  const empty = await fixture.server(...sameHttp(server));
  await page.goto(empty.link);
  await state(page, "live");
  await page.click("#drain");
  await state(page, "drained");
}
