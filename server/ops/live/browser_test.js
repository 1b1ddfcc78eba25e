// The live view in headless Chromium, against a real server with real bots.
// Usage: node browser_test.js FOLDER-OF-THE-PROGRAMS

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE_MS = 90_000;
const MARKUP = "<img src=x onerror=alert(1)>";

const programs = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "tallyho-"));
const children = [];

function start(program, ...words) {
  const stdio = ["ignore", "ignore", "pipe"];
  const env = { ...process.env, XDG_CACHE_HOME: folder };
  const child = spawn(join(programs, program), words, { cwd: folder, stdio, env });
  children.push(child);
  const started = { log: "" };
  child.stderr.on("data", (text) => (started.log += text));
  return started;
}

async function eventually(what, probe) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(50)) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

async function startMatch() {
  const server = start("tallyho-server", "--bind", "127.0.0.1", "--port", "0",
    "--http", "127.0.0.1:0", "--set", "animals.foxes=1");
  const [, address] = await eventually("the server", () => server.log.match(/listening on (\S+) /));
  writeFileSync(join(folder, "stand.csv"), "ticks\n30000\n");
  start("tallyho-client", "replay", "stand.csv", "--connect", address, "--name", MARKUP);
  start("tallyho-client", "bots", "--connect", address, "--count", "2", "--seconds", "500");
  return server;
}

/** Runs in the page: the middle of the pixels that have a fox's colour. */
function findFox() {
  const canvas = document.querySelector("#actors");
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let [x, y, count] = [0, 0, 0];
  for (let i = 0; i < data.length / 4; i++) {
    if (data[4 * i] !== 0xf0 || data[4 * i + 1] !== 0x74 || data[4 * i + 2] !== 0x16) continue;
    [x, y, count] = [x + (i % width), y + Math.floor(i / width), count + 1];
  }
  return count > 0 && { x: x / count, y: y / count };
}

async function asksForTheToken(page, link) {
  await page.goto(link.split("#")[0]);
  await page.fill("#token", "wrong");
  await page.click("#login button");
  await page.getByText("refused that token").waitFor();
  assert.ok(await page.isHidden("#view"));
  await page.goto(link);
  await page.locator("#view").waitFor();
  assert.ok(!page.url().includes("token"), "the token leaves the address bar");
}

async function showsMovement(page) {
  const first = await eventually("a fox", () => page.evaluate(findFox));
  await eventually("the fox to move", async () => {
    const now = await page.evaluate(findFox);
    return now && Math.hypot(now.x - first.x, now.y - first.y) > 15;
  });
}

/** Runs in the page: whether any pixel has the colour of a door's outline. */
function hasDoor() {
  const canvas = document.querySelector("#actors");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((red, i) => red === 0xc2 && data[i + 1] === 0x33 && data[i + 2] === 0x8f);
}

async function showsTheLevelsParts(page) {
  await eventually("the gate", () => page.evaluate(hasDoor));
  assert.deepEqual(await page.locator("#legend li").allTextContents(),
    ["Water", "Ladder", "Door", "Lift"]);
}

async function redrawsTheGround(page) {
  const ground = () => page.locator("#ground").evaluate((canvas) => canvas.toDataURL());
  for (const control of ["#show-navmesh", "#zoom-in"]) {
    const before = await ground();
    await page.click(control);
    await eventually(`${control} to show`, async () => (await ground()) !== before);
  }
}

async function showsMarkupAsText(page) {
  await page.locator("#players").getByText(MARKUP, { exact: true }).click();
  assert.equal(await page.textContent("#selected-name"), MARKUP);
  await page.fill("#say-text", MARKUP);
  await page.click("#say button");
  await page.locator("#feed").getByText(`Server: ${MARKUP}`).waitFor();
  assert.equal(await page.locator("img").count(), 1, "the only image is the icon");
}

async function kicksABot(page, server) {
  const rows = page.locator("#players tr");
  await eventually("three players", async () => (await rows.count()) === 3);
  await rows.filter({ hasNotText: MARKUP }).first().locator("button").click();
  const name = await page.textContent("#selected-name");
  await page.click("#kick");
  await page.locator("#feed").getByText(`${name} left`).waitFor();
  await eventually("the log to tell", () => server.log.includes(`"${name}" (kicked)`));
  assert.equal(await rows.count(), 2);
}

async function fitsAPhone(page) {
  await page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
}

/** Runs in the page: whether any pixel has the blue team's colour. */
function hasBlue() {
  const canvas = document.querySelector("#actors");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((red, i) => red === 0x24 && data[i + 1] === 0x70 && data[i + 2] === 0xd6);
}

/** With no players, all that is blue is the flag and its marker. */
async function showsAnotherMode(browser, farmPage) {
  const server = start("tallyho-server", "--bind", "127.0.0.1", "--port", "0",
    "--http", "127.0.0.1:0", "--mode", "ctf", "--db", "ctf.db");
  const [link] = await eventually("the link", () => server.log.match(/http:\S+\/#token=\w+/));
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(link);
  await page.locator("#summary").getByText("ctf on farm").waitFor();
  await page.locator("#hud .blue").getByText("Blue flag: at base").waitFor();
  await eventually("the blue flag", () => page.evaluate(hasBlue));
  const [plain, withCoops] = await Promise.all([page, farmPage].map((it) =>
    it.evaluate(async () => (await (await import("./live/api.js")).fetchLevel()).plan)));
  assert.ok(plain.length < withCoops.length, "the plan leaves out the coops and dens");
}

async function check(browser) {
  const server = await startMatch();
  const [link, origin] = server.log.match(/(http:\S+\/)#token=\w+/);
  const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => dialog.dismiss().then(() => faults.push(dialog.message())));
  page.on("request", (sent) => sent.url().includes(origin) || faults.push(sent.url()));

  await asksForTheToken(page, link);
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  await showsMovement(page);
  await showsTheLevelsParts(page);
  await showsMarkupAsText(page);
  await kicksABot(page, server);
  await redrawsTheGround(page);
  await fitsAPhone(page);
  await showsAnotherMode(browser, page);
  assert.deepEqual(faults, []);
}

let browser;
try {
  const executablePath = process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  await check(browser);
} finally {
  await browser?.close();
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true });
}
