// Refusals, and connections that end or go quiet.

import assert from "node:assert/strict";
import { suite } from "./harness/suite.js";
import { eventually } from "./harness/wait.js";

const ROOMY = { viewport: { width: 800, height: 520 } };

suite("a refusal", (test) => {
  const locked = { settings: { "auth.password": "sesame" }, profile: ROOMY };
  test("for a password asks for it", locked, async ({ server, tab }) => {
    await tab.page.goto(`${server.link}?name=ada`);
    for (const [note, password] of [["needs a password", "guess"], ["is wrong", "sesame"]]) {
      await tab.sees(".note", note);
      await tab.page.getByLabel("Password").fill(password);
      await tab.press("Enter");
    }
    await tab.playing();
  });

  test("for a join token is mended by one in the link", {}, async ({ server, tab, restart }) => {
    const signer = server.run("keygen", "signing.key");
    await server.stop();
    await restart({ settings: { "server.maps": "pen.map", "auth.require_token": true,
      "auth.token_keys": signer } });
    await tab.page.goto(`${server.link}?name=ada`);
    await tab.sees(".notice", "needs a join token");
    const [key] = (await tab.page.textContent(".notice .detail")).match(/\w{64}/);
    const token =
      server.run("token", "--key", "signing.key", "--subject", "7", "--client-key", key);

    await tab.page.goto(`${server.link}?name=ada#token=forged`);
    await tab.choose("button", "Try again");
    await tab.sees(".notice", "token was refused");
    await tab.page.goto(`${server.link}?name=ada#token=${token}`);
    await tab.choose("button", "Try again");
    await tab.playing();
    assert.equal((await server.standing("ada")).account, "token:7");
  });

  const strict = { settings: { "net.exempt_loopback": false, "net.max_per_address": 1 } };
  test("for too many connections says so", strict, async ({ server, tab }) => {
    await server.addNative("native", "blue");
    await tab.page.goto(`${server.link}?name=ada`);
    await tab.sees(".notice", "Too many players from your address");
  });

  const oneSlot = { settings: { "server.max_players": 1 } };
  test("says that the server is full, or why it expelled", oneSlot, async ({ server, tab }) => {
    await server.addNative("native", "blue");
    await tab.page.goto(`${server.link}?name=ada`);
    await tab.sees(".notice", "The server is full");
    await server.admin("kick", { player: "native" });
    await tab.choose("button", "Try again");
    await tab.playing();

    await server.admin("kick", { player: "ada", reason: "<i>no hats</i>" });
    await tab.sees(".notice", /You were kicked.*<i>no hats<\/i>/);
    await tab.choose("button", "Rejoin");
    await tab.playing();
    await server.admin("ban", { player: "ada" });
    await tab.sees(".notice", "You are banned");
    assert.equal(await tab.player(), null);
  });
});

/** Runs in the page. Headless Chromium never hides a tab, so this does what hiding would. */
function allowHiding() {
  const { requestAnimationFrame, setInterval } = window;
  const held = [];
  let hidden = false;
  Object.defineProperty(document, "hidden", { get: () => hidden });
  window.requestAnimationFrame = (run) =>
    requestAnimationFrame((now) => (hidden ? held.push(run) : run(now)));
  window.setInterval = (run, ms) => setInterval(() => hidden || run(), ms);
  window.setHidden = (value) => {
    hidden = value;
    document.dispatchEvent(new Event("visibilitychange"));
    held.splice(0).forEach(window.requestAnimationFrame);
  };
}

suite("a connection", (test) => {
  test("that is lost can be made again", {}, async ({ server, tab, restart }) => {
    await tab.join("name=ada&team=red");
    await server.stop("SIGKILL");
    await tab.sees(".interruption");
    await tab.sees(".notice", "Connection lost");
    await restart();
    await tab.choose("button", "Rejoin");
    await tab.playing();
    await server.stop();
    await tab.sees(".notice", "The server is restarting");
  });

  test("passes to a second tab, and back", {}, async ({ server, tab, openTab }) => {
    await tab.join("name=ada&team=red");
    const second = await openTab();
    await second.join("name=ada&team=red");
    await tab.sees(".notice", "You are playing somewhere else");
    await tab.choose("button", "Rejoin");
    await second.sees(".notice", "You are playing somewhere else");
    await tab.playing();
    assert.equal((await server.admin("status")).players.length, 1);
  });

  test("lasts in a hidden tab, which presses nothing", {}, async ({ server, tab }) => {
    await tab.page.addInitScript(allowHiding);
    await tab.join("name=ada&team=spectator");
    await tab.page.keyboard.down("KeyW");
    await tab.until("movement", ({ velocity }) => velocity.x !== 0);
    await tab.page.evaluate(() => window.setHidden(true));
    await tab.until("a stop", ({ velocity }) => velocity.x === 0);
    await server.admin("say", { text: "while you were away" });

    const before = await tab.stats();
    await eventually("prediction to go on", async () =>
      (await tab.stats()).ticks_compared > before.ticks_compared + 2 * before.tick_rate);
    assert.ok(!(await tab.hasShown("while you were away")), "no frame was drawn");
    await tab.page.evaluate(() => window.setHidden(false));
    await tab.shows("while you were away");
    assert.equal((await tab.stats()).mispredictions, 0);
  });
});
