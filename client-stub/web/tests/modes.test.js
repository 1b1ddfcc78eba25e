// Modes, weapons and classes that the page has no code for, played against a real server.

import assert from "node:assert/strict";
import c from "./harness/constants.js";
import { suite } from "./harness/suite.js";
import { eventually } from "./harness/wait.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const ROOMY = { viewport: { width: 800, height: 520 } };

const SHOWCASE = `
tallyho.on("start", function()
  local zone = tallyho.add_zone{ position = { x = 120, y = 0, z = 0 }, width = 96 }
  tallyho.hud("zone", { text = "Hill", at = zone, team = "blue" })
  tallyho.hud("line", { text = "${MARKUP}", progress = 0.25 })
  tallyho.add_item{ class = "weapon_shotgun", position = { x = -175, y = 0, z = 0 } }
end)
tallyho.on("item_taken", function()
  tallyho.announce("${MARKUP}")
  tallyho.hud("line", nil)
end)
`;

suite("a mode", (test) => {
  const ctf = { flags: ["--mode", "ctf"], settings: { "server.maps": "bases.map" } };
  test("a player captures the flag", ctf, async ({ server, tab }) => {
    const { page } = tab;
    await tab.join("name=ada&team=red");
    await tab.sees(".mode-lines .blue", "Blue flag: at base");
    await tab.sees(".marker.mode.blue .label", "Blue flag");
    assert.equal(await page.locator(".marker .icon-coop").count(), 0);

    await server.admin("set", { key: "match.score_limit", value: 70 });
    await tab.sees(".score-bar .caption", "First to 70");
    await server.admin("set", { key: "movement.speed", value: 340 });

    await tab.hold("KeyW", "the flag", ({ carrying }) => carrying !== c.NO_ENTITY);
    await tab.shows("ada has the blue flag");
    await tab.sees(".mode-lines .blue", "Blue flag: taken by ada");
    await tab.sees(".prompt", "You have the blue flag");
    await page.locator(".marker.mode.blue:visible").waitFor({ state: "detached" });

    await tab.hold("KeyS", "the capture", ({ carrying }) => carrying === c.NO_ENTITY);
    await tab.shows("ada captured the blue flag");
    await tab.sees(".team-score.red", "10");
    assert.equal((await server.admin("status")).teams.red, 10);
    assert.equal((await tab.stats()).mispredictions, 0);

    await tab.press("Escape");
    await tab.sees(".guide", "The mode is ctf.");
  });

  const showcase = { flags: ["--mode", "showcase.lua"], files: { "showcase.lua": SHOWCASE } };
  test("a script's zone, bar and item show, and its text stays text", showcase, async ({ tab }) => {
    const { page } = tab;
    await tab.join("name=ada&team=red");
    await tab.sees(".marker.mode.blue .label", "Hill");
    await tab.sees(".mode-lines", MARKUP);
    const bar = page.locator(".mode-lines .bar").filter({ visible: true });
    assert.equal(await bar.evaluate(({ style }) => style.getPropertyValue("--fill")), "0.25");
    assert.ok(await page.locator(".weapon").isHidden(), "the rifle alone needs no panel");

    await tab.hold("KeyS", "the item", ({ weapon }) => weapon === c.WEAPON_SHOTGUN);
    await tab.shows("Shotgun");
    await tab.shows(MARKUP);
    await bar.waitFor({ state: "detached" });
    assert.equal(await page.locator("img").count(), 0);
  });
});

suite("a class from the config", (test) => {
  const settings = {
    "abilities.leap.button": "action_2", "abilities.leap.duration_ms": 60000,
    "classes.heavy_gunner.weapons": "shotgun,rocket_launcher",
    "classes.heavy_gunner.abilities": "walk,rifle,leap",
    "weapons.shotgun.damage": 100, "weapons.shotgun.repeat": false,
    "weapons.rocket_launcher.reload_ms": 60000, "weapons.rocket_launcher.magazine": 1,
    "skills.aim.title": "Marksmanship", "skills.aim.kill_xp": 20,
  };
  const options = { settings, profile: ROOMY };
  test("fires, reloads, switches, and has its ability", options, async ({ server, tab }) => {
    await server.addNative("target", "blue");
    await tab.join("name=ada&team=red&class=heavy_gunner");
    await tab.sees(".vitals", "Red Heavy gunner");
    await tab.sees(".weapon", "Shotgun4 / 16");
    await tab.lockPointer();

    await tab.click();
    await tab.shows("adaShotguntarget");
    await tab.shows("Marksmanship level 1");
    await tab.sees(".gauge.xp", "Marksmanship 120 / 50 XP");
    await tab.sees(".weapon", "3 / 16XReload");
    await tab.press("KeyX");
    await tab.sees(".weapon", "4 / 15");

    await tab.press("KeyQ");
    await tab.sees(".weapon", "Rocket launcher1 / 6");
    await tab.face(0, -80);
    await eventually("a rocket", async () => {
      await tab.click();
      return (await tab.entities()).some(({ kind }) => kind === c.KIND_PROJECTILE);
    });
    await tab.sees(".weapon", "0 / 6Reloading");
    await tab.page.mouse.wheel(0, 100);
    await tab.sees(".weapon .title", "Shotgun");

    await tab.sees(".ability.added", "Leap2");
    await tab.press("Digit2");
    await tab.sees(".ability.added .running");
    assert.equal((await tab.stats()).mispredictions, 0);

    await tab.press("Escape");
    await tab.sees(".class", "Heavy gunnerShotgun, rocket launcher");
    await tab.choose("radio", "Medic");
    await tab.choose("button", "Change");
    await eventually("the change", async () => (await server.standing("ada")).class === "medic");
  });
});
