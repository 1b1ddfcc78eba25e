// The game's rules, played with real key and mouse events against a real server.

import assert from "node:assert/strict";
import c from "./harness/constants.js";
import { FENCE_X } from "./harness/levels.js";
import { suite } from "./harness/suite.js";
import { eventually } from "./harness/wait.js";

const CHEST_HEIGHT = 32;
/** Three jumps in a row reach 137. */
const ABOVE_ANY_JUMP = 200;
const MIN_TICKS_COMPARED = 300;

const onGround = ({ flags }) => (flags & c.FLAG_ON_GROUND) !== 0;

async function vault(tab) {
  await tab.hold("KeyW", "the fence", ({ position }) => position.x > FENCE_X - 20);
  await tab.sees(".prompt", "Vault");
  await tab.press("Space");
  await tab.until("the far side", (player) => player.position.x > FENCE_X && onGround(player));
}

async function deliverAChicken(tab, server) {
  await tab.hold("KeyW", "the far wall", ({ position }) => position.x > 300);
  await tab.sees(".prompt", "Pick up the chicken");
  await tab.press("KeyE");
  await tab.sees(".marker.goal .label", "Your coop");
  await tab.hold("KeyA", "the coop", ({ carrying }) => carrying === c.NO_ENTITY);
  await tab.shows("Tallyho!+7 for Red");
  await tab.sees(".team-score.red", "7");
  assert.equal((await server.standing("ada")).score, 7);
}

async function fly(tab) {
  await tab.face(180, -60);
  await eventually("flight", async () => {
    await tab.press(onGround(await tab.player()) ? "Space" : "KeyF");
    await tab.nextFrame();
    return (await tab.player()).flags & c.FLAG_FLYING;
  });
  await tab.sees(".ability.fly .running");
  await tab.hold("KeyW", "the climb", ({ position }) => position.z > ABOVE_ANY_JUMP);
}

async function addDelay(tab, delayMs) {
  await tab.press("KeyN");
  await tab.page.getByLabel("Added delay").fill(`${delayMs}`);
  await eventually("the delay to show", async () => (await tab.stats()).round_trip_ms >= delayMs);
}

/** Half of the snapshots should go missing, so a fifth cannot be bad luck. */
async function addLoss(tab) {
  await tab.page.getByLabel("Added loss").fill("50");
  const before = await tab.stats();
  const after = await eventually("more snapshots", async () => {
    const stats = await tab.stats();
    return stats.snapshots >= before.snapshots + 48 && stats;
  });
  assert.ok(after.missed_snapshots >= before.missed_snapshots + 12);
}

async function assertPredictedExactly(tab, ticks = MIN_TICKS_COMPARED) {
  await eventually("enough ticks to be compared", async () =>
    (await tab.stats()).ticks_compared >= ticks);
  assert.equal((await tab.stats()).mispredictions, 0);
}

/** Runs in the page. */
async function keptLevels() {
  const resultOf = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await resultOf(indexedDB.open("tallyho.levels"));
  return resultOf(database.transaction("files").objectStore("files").getAllKeys());
}

const playersOf = async (tab, team) =>
  (await tab.entities()).filter((other) => other.kind === c.KIND_PLAYER && other.team === team);

/** Tracks the first player of `team`, firing, until `isDone()`. */
async function shootUntil(tab, team, what, isDone) {
  await tab.page.mouse.down();
  await eventually(what, async () => {
    const [target] = await playersOf(tab, team);
    if (target) await tab.aimAt({ ...target.position, z: target.position.z + CHEST_HEIGHT });
    return isDone();
  });
  await tab.page.mouse.up();
}

const COURSE_SETTINGS = {
  "server.maps": "course.map",
  "animals.chickens": 1,
  "animals.chicken_speed": 0,
  "animals.reach": 160,
  "animals.delivery_score": 7,
  "abilities.fly.duration_ms": 60000,
};

suite("moving", (test) => {
  for (const delayMs of [0, 150]) {
    const name = `a player vaults, delivers a chicken and flies, with ${delayMs} ms added`;
    test(name, { settings: COURSE_SETTINGS }, async ({ server, tab }) => {
      await server.addNative("native", "blue");
      await tab.join("name=ada&team=red");
      await addDelay(tab, delayMs);
      await vault(tab);
      await tab.lockPointer();
      await deliverAChicken(tab, server);
      await fly(tab);
      await assertPredictedExactly(tab);
      await tab.sees(".net-graph", "Mispredictions0 in");
      assert.equal((await playersOf(tab, c.TEAM_BLUE)).length, 1, "the native client is in view");
      await addLoss(tab);
    });
  }

  const onTheFarm = { settings: { "server.maps": "lookout.map" } };
  test("a player passes the farm's gate and rides its lift", onTheFarm, async ({ tab }) => {
    await tab.join("name=ada&team=red");
    await addDelay(tab, 150);
    await tab.hold("KeyW", "the lift", ({ mover }) => mover !== c.NO_MOVER);
    const { mover } = await tab.until("the top", ({ position }) => position.z > 250);
    const lift = (await tab.movers())[mover];
    assert.equal(lift.kind, c.MOVER_LIFT);
    assert.ok(lift.max.z > 250);
    const { ticks_compared: compared, pending_ticks: pending } = await tab.stats();
    await assertPredictedExactly(tab, compared + pending);
    assert.match((await tab.page.evaluate(keptLevels)).join(), /^levels\/[0-9a-f]{64}\.level$/);
  });
});

suite("bots", (test) => {
  const unarmed = { "bots.fill": 2, "classes.soldier.abilities": "walk", "movement.speed": 30 };
  test("a player shoots one", { settings: unarmed }, async ({ server, tab }) => {
    await tab.join("name=ada&team=red&class=medic");
    await tab.lockPointer();
    await shootUntil(tab, c.TEAM_BLUE, "a kill", () => tab.hasShown("Took down Bot"));
    assert.equal((await server.standing("ada")).kills, 1);
    await tab.page.keyboard.down("Tab");
    await tab.sees(".scoreboard .blue .bot");
    assert.equal(await tab.page.locator(".scoreboard .red .bot").count(), 0);
    await assertPredictedExactly(tab);
  });

  // Only a wound from an enemy earns XP, so the blue bots must scratch the red one.
  const skirmish = {
    "bots.fill": 4, "bots.skill": 5, "combat.rifle_damage": 1, "combat.max_health": 200,
    "combat.blast_damage": 0, "combat.blast_knockback": 0, "combat.respawn_ms": 0,
    "medic.pack_reach": 256, "medic.pack_cost_percent": 0, "medic.pack_thrower_wait_ms": 60000,
    "medic.pack_life_ms": 500, "medic.level_1_xp": 1, "net.resume_ms": 0,
  };
  test("a medic heals one, and keeps the XP", { settings: skirmish }, async ({ server, tab }) => {
    await tab.join("name=ada&team=red&class=medic");
    await tab.lockPointer();
    await tab.sees(".damage-directions .arc");
    await eventually("a bot to be healed", async () => {
      await tab.click("right");
      return tab.hasShown("Healed Bot");
    });
    await tab.shows("First Aid level 1");
    assert.equal((await tab.stats()).mispredictions, 0);

    const earned = (await server.standing("ada")).first_aid_xp;
    assert.ok(earned > 0);
    await tab.page.reload();
    await tab.playing();
    const kept = await server.standing("ada");
    assert.equal(kept.score, 0, "this is a new stay, so the XP can only come from the account");
    assert.ok(kept.first_aid_xp >= earned);
    await tab.sees(".gauge.xp", `First Aid 1${kept.first_aid_xp} / 50 XP`);
  });
});

suite("going down", (test) => {
  const settings = {
    "combat.friendly_fire": true, "combat.rifle_damage": 100, "combat.respawn_ms": 600000,
    "combat.blast_damage": 1000, "combat.grenade_fuse_ms": 100,
  };
  test("a medic is led to a teammate, and revives them", { settings }, async ({ server, tab }) => {
    await server.addNative("patient", "red");
    await tab.join("name=ada&team=red&class=medic");
    await tab.lockPointer();
    await tab.hold("KeyS", "the back wall", ({ position }) => position.x < -170);
    await tab.sees(".marker.tag .label", "patient");
    await shootUntil(tab, c.TEAM_RED, "a fall", () => tab.hasShown("adapatient"));
    await tab.sees(".marker.heal .label", "patient");
    await eventually("the prompt", async () => {
      await tab.press("KeyW");
      await tab.nextFrame();
      return tab.page.locator(".prompt", { hasText: "Revive patient" }).isVisible();
    });
    await tab.press("KeyR");
    await tab.shows("Revivedpatient");
  });

  test("a soldier's own grenade starts the respawn timer", { settings }, async ({ tab }) => {
    await tab.join("name=ada&team=red");
    await tab.lockPointer();
    await tab.face(0, 85);
    await tab.click("right");
    await tab.sees(".respawn", /You are downRespawn in [56]\d\d/);
    assert.equal((await tab.player()).health, 0);
  });
});
