// What is drawn on the map.

import assert from "node:assert/strict";
import { editAnswers, eventually, scenes } from "./fixture.js";

/** Runs in the page: the middle of the pixels that have this colour, if any has. */
function findColour([red, green, blue]) {
  const canvas = document.querySelector("#actors");
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let [x, y, count] = [0, 0, 0];
  for (let i = 0; i < data.length / 4; i++) {
    if (data[4 * i] !== red || data[4 * i + 1] !== green || data[4 * i + 2] !== blue) continue;
    [x, y, count] = [x + (i % width), y + Math.floor(i / width), count + 1];
  }
  return count > 0 && { x: x / count, y: y / count };
}

const FOX = [0xf0, 0x74, 0x16];
const DOOR = [0xc2, 0x33, 0x8f];
const BLUE = [0x24, 0x70, 0xd6];

const legendOf = (page) => page.locator("#legend li").allTextContents();

/** Runs in the page: what each of the next frames draws, in order. */
function recordFrames(count) {
  const context = document.querySelector("#actors").getContext("2d");
  const frames = [];
  return new Promise((resolve) => {
    const spy = (method, note) => (context[method] = (...values) => {
      note(...values);
      CanvasRenderingContext2D.prototype[method].apply(context, values);
    });
    spy("clearRect", () => frames.push([]) > count && resolve(frames.slice(0, count)));
    spy("fill", (shape) => shape && frames.at(-1).push({ sprite: true }));
    spy("fillText", (text, x, y) =>
      frames.at(-1).push({ text, x, y, width: context.measureText(text).width }));
  });
}

export async function showsTheFarmMoving(fixture) {
  const server = await fixture.server("--map", "farm", "--set", "animals.foxes=1");
  fixture.player(server, "ada");
  const page = await fixture.watch(server);
  const first = await eventually("a fox", () => page.evaluate(findColour, FOX));
  await eventually("the fox to move", async () => {
    const now = await page.evaluate(findColour, FOX);
    return now && Math.hypot(now.x - first.x, now.y - first.y) > 15;
  });
  await eventually("the gate", () => page.evaluate(findColour, DOOR));

  const legend = await legendOf(page);
  for (const name of ["Player", "Medic", "Down", "Chicken", "wander", "hunt", "carry", "held",
    "Spawn", "Coop", "Den", "Vault", "Jump pad", "Teleporter", "Water", "Ladder", "Door", "Lift",
    "Floor, low to high"]) assert.ok(legend.includes(name), name);

  const ground = () => page.locator("#ground").evaluate((canvas) => canvas.toDataURL());
  for (const control of ["#show-navmesh", "#zoom-in"]) {
    const before = await ground();
    await page.click(control);
    await eventually(`${control} to show`, async () => (await ground()) !== before);
  }
}

/** With no players, all that is blue is the flag and its marker. */
export async function showsAnotherMode(fixture) {
  const page = await fixture.watch(await fixture.server("--map", "farm", "--mode", "ctf"));
  await page.locator("#summary").getByText("ctf on farm").waitFor();
  await page.locator("#hud .blue").getByText("Blue flag: at base").waitFor();
  await eventually("the blue flag", () => page.evaluate(findColour, BLUE));
  const legend = await legendOf(page);
  assert.deepEqual(["Spawn", "Coop", "Den"].filter((name) => legend.includes(name)), ["Spawn"]);
}

export async function labelsEveryFoxInACrowdAndMarksHeight(fixture) {
  const foxes = 6;
  const server = await fixture.server("--map", "farm", "--set", `animals.foxes=${foxes}`);
  fixture.bots(server, 4);
  const page = await fixture.watch(server);
  // The worst case: everybody on one spot.
  await editAnswers(page, "live/scene", (scene) => {
    scene.entities = scene.entities.filter(([, kind]) => kind === "fox" || kind === "player");
    for (const row of scene.entities) row.splice(8, 3, 0, 0, 0);
  });
  await page.locator("#legend").getByText("Above the rest").waitFor();
  await page.uncheck("#show-paths");
  await scenes(page, 3);
  for (const frame of await page.evaluate(recordFrames, 20)) {
    const labels = frame.filter(({ text }) => text);
    const states = labels.filter(({ text }) => /^(wander|hunt|carry|held)$/.test(text));
    assert.equal(states.length, foxes);
    assert.ok(frame.findLastIndex(({ sprite }) => sprite) < frame.indexOf(labels[0]));
    for (const a of labels) {
      assert.ok(labels.every((b) => a === b || Math.abs(a.y - b.y) >= 16 ||
        Math.abs(a.x - b.x) >= (a.width + b.width) / 2), `${a.text} is covered`);
    }
  }

  let height = 0;
  await editAnswers(page, "live/scene", (scene) => {
    for (const row of scene.entities) assert.equal(row.length, 11, "the server sends a height");
    scene.entities = [0, 0, height].map((z, id) =>
      [id, "player", 0, "red", 0, 100, 0, false, 200 * id, 0, z]);
  });
  const shapes = async () =>
    (await page.evaluate(recordFrames, 1))[0].filter(({ sprite }) => sprite).length;
  await eventually("three players of two shapes each", async () => (await shapes()) === 6);
  height = 128;
  await eventually("a mark on the one upstairs", async () => (await shapes()) === 7);
}
