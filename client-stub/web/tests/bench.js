// The script time and the draw calls of a frame, with 32 players in view.
// Usage: npm run bench [MAP...]    With no map: the farm, and oa_thor if it has been unpacked.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { launchBrowser, newProfile, Tab } from "./harness/browser.js";
import c from "./harness/constants.js";
import { programPath, Server } from "./harness/server.js";
import { eventually } from "./harness/wait.js";

const PLAYERS_IN_VIEW = 32;
/** More than must be in view, as they roam. */
const BOTS = 48;
const WARM_UP_FRAMES = 200;
const FRAMES = 300;
/** Script time does not depend on the number of pixels, but software rendering does. */
const PROFILE = { viewport: { width: 320, height: 180 }, quality: "high" };
const FOV_DEGREES = 90;
const LIMITS = { medianMs: 4, drawCalls: 150 };

/** Runs in the page. Times the game's callbacks from outside, so the game carries no timers. */
function installProbe({ fovDegrees, playerKind }) {
  const { requestAnimationFrame } = window;
  const { addEventListener } = WebSocket.prototype;
  const probe = (window.probe = { frames: [], socketMs: 0, lastFrameAt: 0 });
  const timed = (run, note) => (argument) => {
    const start = performance.now();
    run(argument);
    note(performance.now() - start);
  };

  function playersInView() {
    const { eye, yaw, pitch } = window.tallyho.player();
    const [turn, tilt] = [yaw, pitch].map((degrees) => degrees * Math.PI / 180);
    const halfHeight = 0.75 * Math.tan(fovDegrees * Math.PI / 360);
    return window.tallyho.entities().filter(({ kind, position }) => {
      const [x, y, z] = [position.x - eye.x, position.y - eye.y, position.z - eye.z];
      const ahead = x * Math.cos(turn) + y * Math.sin(turn);
      const depth = ahead * Math.cos(tilt) - z * Math.sin(tilt);
      const up = ahead * Math.sin(tilt) + z * Math.cos(tilt);
      const left = y * Math.cos(turn) - x * Math.sin(turn);
      return kind === playerKind && Math.abs(up) < depth * halfHeight &&
        Math.abs(left) < depth * halfHeight * innerWidth / innerHeight;
    }).length;
  }

  function noteFrame(scriptMs) {
    if (!window.tallyho?.player()) return;
    // Slow frames leave the library's updates to socket messages. At 60 frames a second, each frame
    // would do a sixtieth of a second of that work itself.
    const now = performance.now();
    const ms = scriptMs + probe.socketMs * Math.min(1000 / 60 / (now - probe.lastFrameAt), 1);
    probe.frames.push({ ms, drawCalls: window.tallyho.drawCalls(), seen: playersInView() });
    Object.assign(probe, { socketMs: 0, lastFrameAt: now });
  }

  // The harness asks for frames too, but only the game asks twice with one callback.
  const known = new WeakSet();
  window.requestAnimationFrame = (run) => {
    const isTheGame = known.has(run);
    known.add(run);
    return requestAnimationFrame(isTheGame ? timed(run, noteFrame) : run);
  };
  WebSocket.prototype.addEventListener = function (type, run) {
    addEventListener.call(this, type, timed(run, (ms) => (probe.socketMs += ms)));
  };
}

function percentile(values, share) {
  return [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

/** Faces the middle of the crowd. */
async function faceThePlayers(tab) {
  const players = (await tab.entities()).filter(({ kind }) => kind === c.KIND_PLAYER);
  const [x, y, z] = ["x", "y", "z"].map((axis) =>
    percentile(players.map(({ position }) => position[axis]), 0.5));
  await tab.aimAt({ x, y, z });
}

/** The frames that had enough players in view. */
async function sampleFrames(tab) {
  const take = () => tab.page.evaluate(() => window.probe.frames.splice(0));
  const frames = [];
  while (frames.length < WARM_UP_FRAMES + FRAMES) {
    frames.push(...await eventually(`${PLAYERS_IN_VIEW} players to be in view`, async () => {
      await faceThePlayers(tab);
      const crowded = (await take()).filter(({ seen }) => seen >= PLAYERS_IN_VIEW);
      return crowded.length > 0 && crowded;
    }));
  }
  return frames.slice(WARM_UP_FRAMES);
}

async function measure(browser, map) {
  const server = new Server();
  try {
    await server.start({ settings: {
      "server.maps": map, "bots.fill": BOTS, "match.score_limit": 1e6, "combat.respawn_ms": 0,
    } });
    const profile = await newProfile(browser, server.link, PROFILE);
    const tab = new Tab(await profile.newPage(), server.link);
    const constants = { fovDegrees: FOV_DEGREES, playerKind: c.KIND_PLAYER };
    await tab.page.addInitScript(installProbe, constants);
    await tab.join("name=bench&team=red&class=medic");
    await tab.lockPointer();
    const frames = await sampleFrames(tab);
    assert.deepEqual(tab.faults, []);
    await profile.close();
    return frames;
  } finally {
    await server.close();
  }
}

function chooseMaps() {
  const named = process.argv.slice(2);
  if (named.length > 0) {
    return named.map((map) => (map === "farm" ? map : resolve(process.env.INIT_CWD ?? ".", map)));
  }
  const thor = programPath("../bench-maps/maps/oa_thor.bsp");
  if (existsSync(thor)) return ["farm", thor];
  console.error("Leaving out oa_thor, which ./dev bench --peer ioquake3 unpacks.");
  return ["farm"];
}

const browser = await launchBrowser();
try {
  for (const map of chooseMaps()) {
    const frames = await measure(browser, map);
    const of = (key, share) => percentile(frames.map((frame) => frame[key]), share);
    const [medianMs, drawCalls] = [of("ms", 0.5), of("drawCalls", 1)];
    console.log(`${basename(map)}: script ${medianMs.toFixed(2)} ms median, ` +
      `${of("ms", 0.99).toFixed(2)} ms p99; at most ${drawCalls} draw calls; ` +
      `${frames.length} frames, with ${of("seen", 0)} to ${of("seen", 1)} players in view`);
    if (medianMs >= LIMITS.medianMs || drawCalls >= LIMITS.drawCalls) process.exitCode = 1;
  }
} finally {
  await browser.close();
}
