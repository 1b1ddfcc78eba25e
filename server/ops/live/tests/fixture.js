// One test's servers, clients and pages, which all end with it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** Set it lower to see a failure sooner. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

/** A small level, which loads faster than the farm. */
export const YARD = fileURLToPath(new URL("../../../../tests/scenarios/yard.map", import.meta.url));
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export async function eventually(what, probe) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(50)) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** Waits until the page has shown this many more scenes. */
export async function scenes(page, count) {
  for (let i = 0; i <= count; i++) await page.waitForRequest("**/live/scene");
}

/** Passes each real answer of a route through `edit`, for what a server does not do on demand. */
export function editAnswers(page, path, edit) {
  return page.route(`**/${path}`, async (route) => {
    const response = await route.fetch();
    const json = await response.json();
    edit(json);
    await route.fulfill({ response, json });
  });
}

export class Fixture {
  /** Uncaught errors, breaches of the content policy, and requests that leave this machine. */
  faults = [];
  folder = mkdtempSync(join(tmpdir(), "tallyho-"));

  #browser;
  #programs;
  #processes = [];
  #pages = [];

  constructor(browser, programs) {
    this.#browser = browser;
    this.#programs = programs;
    writeFileSync(join(this.folder, "stand.csv"), "ticks\n30000\n");
  }

  start(program, ...words) {
    const child = spawn(join(this.#programs, program), words, {
      cwd: this.folder,
      stdio: ["ignore", "ignore", "pipe"],
      env: { ...process.env, XDG_CACHE_HOME: this.folder },
    });
    const exited = new Promise((resolve) => child.on("close", resolve));
    const started = { log: "", exited, signal: (name) => child.kill(name) };
    child.stderr.on("data", (text) => (started.log += text));
    this.#processes.push(started);
    return started;
  }

  async server(...flags) {
    const http = flags.includes("--http") ? [] : ["--http", "127.0.0.1:0"];
    const level = flags.includes("--map") ? [] : ["--map", YARD];
    const server = this.start("tallyho-server", "--bind", "127.0.0.1", "--port", "0",
      ...http, ...level, ...flags);
    const logged = (pattern) => eventually(`the log to match ${pattern}`,
      () => server.log.match(pattern));
    const [, address] = await logged(/listening on (\S+) /);
    const [link, origin, token] = await logged(/(http:\S+?\/)(?:#token=(\w+))?(?=["\s])/);
    const call = async (action, body) => {
      const response = await fetch(`${origin}api/v1/admin/${action}`, {
        method: body ? "POST" : "GET",
        headers: { Authorization: `Bearer ${token}` },
        body: JSON.stringify(body),
      });
      assert.ok(response.ok, `${action}: status ${response.status}`);
      return response.json();
    };
    return Object.assign(server, { address, link, origin, token, call, logged });
  }

  /** One who stands still. */
  player(server, name) {
    return this.start("tallyho-client", "replay", "stand.csv", "--connect", server.address,
      "--name", name);
  }

  bots(server, count, ...flags) {
    return this.start("tallyho-client", "bots", "--connect", server.address,
      "--count", String(count), "--seconds", "300", ...flags);
  }

  async page(options = { viewport: { width: 1200, height: 700 } }) {
    const page = await this.#browser.newPage(options);
    this.#pages.push(page);
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("dialog", (dialog) => {
      if (dialog.type() !== "confirm") this.faults.push(dialog.message());
      dialog.accept();
    });
    page.on("request", (sent) =>
      /^(file:|(blob:)?http:\/\/127\.0\.0\.1:)/.test(sent.url()) || this.faults.push(sent.url()));
    page.on("console", (line) => {
      // Tests bring about refusals and lost connections, which the browser logs.
      const expected = /^Failed to load resource: (net::|.* status of (40[013]|503))/;
      if (line.type() === "error" && !expected.test(line.text())) this.faults.push(line.text());
    });
    return page;
  }

  /** A page that shows this server. */
  async watch(server, options) {
    const page = await this.page(options);
    await page.goto(server.link);
    await page.locator("#view").waitFor();
    return page;
  }

  async close() {
    for (const page of this.#pages) {
      await page.unrouteAll({ behavior: "ignoreErrors" });
      await page.close();
    }
    for (const started of this.#processes) started.signal("SIGKILL");
    await Promise.all(this.#processes.map((started) => started.exited));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
