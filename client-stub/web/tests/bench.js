// The script time and the draw calls of a frame, with 32 players in view, from Chromium's trace.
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
const BOTS = 40;
const WARM_UP_FRAMES = 300;
const FRAMES = 600;
/** Script time does not depend on the number of pixels, but software rendering does. */
const PROFILE = { viewport: { width: 320, height: 180 }, quality: "high" };
const FOV_DEGREES = 90;
const LIMITS = { medianMs: 4, drawCalls: 150 };

/** Runs in the page. After each of the game's frames, puts what it showed into the trace. */
function markFrames({ fovDegrees, playerKind }) {
  function playersInView({ eye, yaw, pitch }) {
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

  window.seenByFrame = [];
  requestAnimationFrame(function mark() {
    requestAnimationFrame(mark);
    const player = window.tallyho.player();
    const seen = player ? playersInView(player) : 0;
    console.timeStamp(JSON.stringify({ seen, drawCalls: window.tallyho.drawCalls() }));
    window.seenByFrame.push(seen);
  });
}

/**
 * Runs in the page. With no GPU, drawing would take the script's own cores and stall its calls. So
 * every call is still made, but draws no vertices.
 */
function drawNothing() {
  const { prototype } = WebGL2RenderingContext;
  const countArguments =
    { drawArrays: 2, drawArraysInstanced: 2, drawElements: 1, drawElementsInstanced: 1 };
  for (const [name, index] of Object.entries(countArguments)) {
    const draw = prototype[name];
    prototype[name] = function (...parameters) {
      parameters[index] = 0;
      draw.apply(this, parameters);
    };
  }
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

/** Plays until `count` frames have had enough players in view. */
async function watchCrowd(tab, count) {
  const take = () => tab.page.evaluate(() => window.seenByFrame.splice(0));
  await take();
  for (let crowded = 0; crowded < count;) {
    crowded += await eventually(`${PLAYERS_IN_VIEW} players to be in view`, async () => {
      await faceThePlayers(tab);
      return (await take()).filter((seen) => seen >= PLAYERS_IN_VIEW).length;
    });
  }
}

/** Each marked frame of a trace, with the time that the game's script took for it. */
function framesOf(traceEvents) {
  const frames = [];
  let frame = { cpuMs: 0, wallMs: 0, betweenMs: 0 };
  let [callbackEnd, lastMark] = [0, 0];
  for (const { name, ts, dur, tdur, args } of traceEvents.sort((a, b) => a.ts - b.ts)) {
    if (name === "FireAnimationFrame") callbackEnd = ts + dur;
    if (name === "FunctionCall" && /game-\w+\.js$/.test(args.data.url)) {
      if (ts < callbackEnd) Object.assign(frame, { cpuMs: tdur / 1000, wallMs: dur / 1000 });
      else frame.betweenMs += (tdur ?? 0) / 1000;
    }
    if (name !== "TimeStamp") continue;
    // Late frames leave the library's updates to socket messages. At 60 frames a second, each frame
    // would do a sixtieth of a second of that work itself.
    const extraMs = frame.betweenMs * Math.min(1e6 / 60 / (ts - lastMark), 1);
    const [cpuMs, wallMs] = [frame.cpuMs + extraMs, frame.wallMs + extraMs];
    if (frame.cpuMs > 0) frames.push({ ...JSON.parse(args.data.message), cpuMs, wallMs });
    [frame, lastMark] = [{ cpuMs: 0, wallMs: 0, betweenMs: 0 }, ts];
  }
  return frames;
}

async function measure(browser, map) {
  const server = new Server();
  try {
    await server.start({ settings: {
      "server.maps": map, "bots.fill": BOTS, "match.score_limit": 1e6, "combat.respawn_ms": 0,
    } });
    const profile = await newProfile(browser, server.link, PROFILE);
    const tab = new Tab(await profile.newPage(), server.link);
    await tab.page.addInitScript(drawNothing);
    await tab.join("name=bench&team=red&class=medic");
    await tab.lockPointer();
    await tab.page.evaluate(markFrames, { fovDegrees: FOV_DEGREES, playerKind: c.KIND_PLAYER });
    await watchCrowd(tab, WARM_UP_FRAMES);
    await browser.startTracing(tab.page, { categories: ["devtools.timeline"] });
    await watchCrowd(tab, FRAMES);
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    assert.deepEqual(tab.faults, []);
    await profile.close();
    return framesOf(traceEvents).filter(({ seen }) => seen >= PLAYERS_IN_VIEW);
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
    const times = (key) => `${of(key, 0.5).toFixed(2)} ms median, ${of(key, 0.99).toFixed(2)} p99`;
    console.log([
      `${basename(map)}: ${frames.length} frames, ${of("seen", 0)} to ${of("seen", 1)} in view`,
      `  script, CPU time   ${times("cpuMs")}`,
      `  script, wall time  ${times("wallMs")}`,
      `  draw calls         ${of("drawCalls", 1)} at most`,
    ].join("\n"));
    const passes = of("cpuMs", 0.5) < LIMITS.medianMs && of("drawCalls", 1) < LIMITS.drawCalls;
    if (!passes) process.exitCode = 1;
  }
} finally {
  await browser.close();
}
