// The menu, chat, spectating, the end of a match and playback.

import assert from "node:assert/strict";
import c from "./harness/constants.js";
import { suite } from "./harness/suite.js";
import { eventually } from "./harness/wait.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const ROOMY = { viewport: { width: 800, height: 520 } };

suite("the menu", (test) => {
  test("joins, changes side and keeps its choices", { profile: ROOMY }, async ({ server, tab }) => {
    const { page } = tab;
    await page.goto(server.link);
    await tab.sees(".menu", "How to win");
    assert.equal(await tab.player(), null);
    assert.match(await (await page.request.get(`${server.link}licences.txt`)).text(), /three\.js/);
    await page.getByLabel("Name").fill("ada");
    await tab.choose("radio", "Blue");
    await tab.choose("radio", "Medic");
    await tab.choose("button", "Forward: W");
    await tab.press("ControlLeft");
    await tab.choose("button", "Forward: W");
    await tab.press("KeyS");
    await tab.choose("button", "Settings");
    await page.getByLabel("Field of view").fill("110");

    await page.reload();
    await page.getByRole("button", { name: "Back: W" }).waitFor();
    assert.equal(await page.getByLabel("Field of view").inputValue(), "110");
    await tab.choose("button", /^Play/);
    await tab.playing();
    const { team, class: playerClass } = await server.standing("ada");
    assert.deepEqual([team, playerClass], ["blue", "medic"]);
    await tab.hold("KeyS", "the new key to go forward", ({ position }) => position.x < 0);

    await tab.press("Escape");
    await tab.choose("radio", "Red");
    await tab.choose("button", "Change");
    await tab.until("the new team", (player) => player.team === c.TEAM_RED);
    await eventually("the pointer lock", tab.hasPointer);
    await tab.press("Escape");
    await tab.choose("button", "Leave");
    await eventually("the player to leave", async () => !(await server.standing("ada")));

    await tab.choose("radio", "Watch");
    await tab.choose("button", /^Play/);
    await tab.until("a side other than the one left", (player) => player.team === c.TEAM_SPECTATOR);
  });
});

suite("text from others", (test) => {
  const settings = { "server.name": MARKUP };
  test("is never markup, and typing is not playing", { settings }, async ({ server, tab }) => {
    await tab.join(`name=${encodeURIComponent("<b>ada</b>")}&team=red`);
    await server.addNative(MARKUP, "blue");
    await tab.shows(`${MARKUP} joined`);
    await tab.say(MARKUP);
    await tab.shows(`<b>ada</b>: ${MARKUP}`);
    await server.admin("say", { text: MARKUP });
    await tab.shows(`Server: ${MARKUP}`);

    const { position } = await tab.player();
    await tab.press("KeyY");
    await tab.page.keyboard.type("was dwa");
    await tab.press("Enter");
    await tab.shows("(team) <b>ada</b>: was dwa");
    assert.deepEqual((await tab.player()).position, position);

    await tab.page.keyboard.down("Tab");
    await tab.sees(".scoreboard h2", MARKUP);
    await tab.sees(".scoreboard td", MARKUP);
    assert.equal(await tab.page.locator("img, .name b").count(), 0);
  });
});

suite("watching", (test) => {
  test("a spectator flies, follows and lets go", {}, async ({ server, tab }) => {
    await server.addNative("native", "blue");
    await tab.join("name=ada&team=spectator");
    await tab.sees(".spectator-bar", "Free camera");
    await tab.hold("Space", "the climb", ({ position }) => position.z > 200);
    await tab.lockPointer();
    await tab.click();
    await tab.sees(".spectator-bar .subject", "native");
    assert.equal(Math.round((await tab.player()).position.x), 30);
    await tab.press("KeyE");
    await tab.until("the free camera", ({ following }) => following === c.NO_ENTITY);
  });

  const brief = {
    "server.maps": "pen.map,course.map", "match.score_limit": 1, "match.scoreboard_ms": 3000,
    "combat.rifle_damage": 100,
  };
  test("a match ends, and the next map loads", { settings: brief }, async ({ server, tab }) => {
    await server.addNative("native", "blue");
    await tab.join("name=ada&team=red");
    await tab.lockPointer();
    await tab.click();
    await tab.shows("Red wins");
    await tab.until("the next map's spawn point", ({ position }) => position.x === -160);
    await tab.sees(".team-score.red", "0");
    await tab.hold("KeyW", "the next map's fence", ({ position }) => position.x > -20);
    await tab.sees(".prompt", "Vault");
  });

  const recorded = { settings: { "record.path": "match.rec" }, profile: ROOMY };
  test("the playback bar pauses, seeks and sets the speed", recorded, async (scene) => {
    const { server, tab, restart } = scene;
    await server.addNative("native", "blue");
    await eventually("four seconds of play", async () =>
      (await server.admin("status")).seconds_left <= 595);
    await server.stop();
    await restart({ command: ["playback", "match.rec"], settings: {} });

    await tab.join("name=ada");
    const pressed = (name) => tab.page.getByRole("button", { name, pressed: true }).waitFor();
    await tab.choose("button", "0.25×");
    await pressed("0.25×");
    await tab.page.getByLabel("Position").fill("0");
    await tab.choose("button", "Pause");
    await tab.page.getByRole("button", { name: "Play" }).waitFor();
    await tab.page.getByLabel("Position").fill("3");
    // A new page knows only what the server reports.
    await tab.join("name=ada");
    await tab.sees(".playback-bar", "0:03 / 0:0");
    await tab.sees(".spectator-bar");
  });
});
