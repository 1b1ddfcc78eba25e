// Headless Chromium, and a tab of the game that is worked with real key and mouse events.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { eventually, PATIENCE_MS } from "./wait.js";

/** Software rendering is slow, so the tests draw few pixels, plainly. */
const SMALL = { viewport: { width: 480, height: 300 }, quality: "low" };
const DEGREES_PER_PIXEL = 0.022 * 5;
const DEGREES_PER_RADIAN = 180 / Math.PI;

/** Chromium's own window costs a second of CPU for each profile. This replaces Playwright's. */
const UNWANTED_FEATURES = [
  "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "WebUIReloadButton",
  "AutofillServerCommunication", "MediaRouter", "OptimizationHints", "PaintHolding", "Translate",
];
const CHROMIUM_FLAGS = [
  "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--mute-audio",
  `--disable-features=${UNWANTED_FEATURES.join()}`,
];

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
}

/** One person's browser, with storage of its own. Other options are Playwright's. */
export async function newProfile(browser, link, options = {}) {
  const { quality, ...rest } = { ...SMALL, ...options };
  const localStorage = [{ name: "tallyho.preferences", value: JSON.stringify({ quality }) }];
  const origins = [{ origin: new URL(link).origin, localStorage }];
  const context = await browser.newContext({ storageState: { cookies: [], origins }, ...rest });
  context.setDefaultTimeout(PATIENCE_MS);
  return context;
}

export class Tab {
  /** Uncaught errors, dialogs, refusals by the content policy, and requests to other origins. */
  faults = [];
  #mouse = { x: 0, y: 0 };

  constructor(page, link) {
    Object.assign(this, { page, link });
    const checkOrigin = (url) => {
      const isOwn = url.startsWith("data:") || new URL(url).host === new URL(link).host;
      if (!isOwn) this.faults.push(`a request to ${url}`);
    };
    page.on("request", (request) => checkOrigin(request.url()));
    page.on("websocket", (socket) => checkOrigin(socket.url()));
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("dialog", (dialog) => dialog.dismiss().then(() => this.faults.push(dialog.message())));
    page.on("console", (line) => {
      if (line.text().includes("Content Security Policy")) this.faults.push(line.text());
    });
  }

  /** Opens the link with `query`, such as "name=ada&team=red", and waits until it is playing. */
  async join(query) {
    await this.page.goto(`${this.link}?${query}`);
    await this.playing();
    await this.recordLines();
  }

  async playing() {
    await eventually("the player to be in the match", () => this.player());
    await this.page.locator(".notice").waitFor({ state: "hidden" });
  }

  player = () => this.page.evaluate(() => window.tallyho.player());
  entities = () => this.page.evaluate(() => window.tallyho.entities());
  movers = () => this.page.evaluate(() => window.tallyho.movers());
  stats = () => this.page.evaluate(() => window.tallyho.stats());
  hasPointer = () => this.page.evaluate(() => document.pointerLockElement !== null);

  /** Waits until something that matches `selector` is on screen, holding `text` if it is given. */
  async sees(selector, text) {
    const matches = this.page.locator(selector, { hasText: text });
    await matches.filter({ visible: true }).first().waitFor();
  }

  /** Notes each line that the HUD shows from now on, as a slow test could miss a brief one. */
  async recordLines() {
    await this.page.evaluate(() => {
      window.shownLines = [];
      const observer = new MutationObserver((changes) => window.shownLines.push(
        ...changes.flatMap(({ addedNodes }) => [...addedNodes].map((line) => line.textContent))));
      for (const list of document.querySelectorAll(".timed, .log, .scoreboard h2")) {
        observer.observe(list, { childList: true });
      }
    });
  }

  async hasShown(text) {
    return (await this.page.evaluate(() => window.shownLines)).some((line) => line.includes(text));
  }

  async shows(text) {
    await eventually(`the HUD to show "${text}"`, () => this.hasShown(text));
  }

  /** Waits until `holds(player)`, and returns the player. */
  until(what, holds) {
    return eventually(what, async () => {
      const player = await this.player();
      return player && holds(player) && player;
    });
  }

  async lockPointer() {
    const { width, height } = this.page.viewportSize();
    this.#mouse = { x: width / 2, y: height / 2 };
    await this.page.mouse.click(this.#mouse.x, this.#mouse.y);
    await eventually("the pointer lock", this.hasPointer);
  }

  /** Moves the locked mouse until the view has these angles. */
  async face(yaw, pitch) {
    await eventually(`the view to turn to ${yaw}, ${pitch}`, async () => {
      const player = await this.player();
      const right = ((player.yaw - yaw) % 360 + 540) % 360 - 180;
      const down = pitch - player.pitch;
      if (Math.hypot(right, down) < 2 * DEGREES_PER_PIXEL) return true;
      this.#mouse.x += Math.round(right / DEGREES_PER_PIXEL);
      this.#mouse.y += Math.round(down / DEGREES_PER_PIXEL);
      await this.page.mouse.move(this.#mouse.x, this.#mouse.y);
      await this.nextFrame();
      return false;
    });
  }

  async aimAt({ x, y, z }) {
    const { eye } = await this.player();
    const [dx, dy, dz] = [x - eye.x, y - eye.y, z - eye.z];
    await this.face(Math.atan2(dy, dx) * DEGREES_PER_RADIAN,
      Math.atan2(-dz, Math.hypot(dx, dy)) * DEGREES_PER_RADIAN);
  }

  /** Presses and lets go where the mouse is. */
  async click(button = "left") {
    await this.page.mouse.down({ button });
    await this.page.mouse.up({ button });
  }

  press = (key) => this.page.keyboard.press(key);
  choose = (role, name) => this.page.getByRole(role, { name }).click();

  async nextFrame() {
    await this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
  }

  /** Holds a key until `holds(player)`. */
  async hold(key, what, holds) {
    await this.page.keyboard.down(key);
    const player = await this.until(what, holds);
    await this.page.keyboard.up(key);
    return player;
  }

  async say(text, key = "KeyT") {
    await this.page.keyboard.press(key);
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press("Enter");
  }
}
