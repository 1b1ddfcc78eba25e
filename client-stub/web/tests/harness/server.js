// A real server on loopback, with native clients, from the programs in $TALLYHO_BIN.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { eventually } from "./wait.js";

const ADMIN_TOKEN = "the-tests-own-admin-token";
const LOOPBACK = ["--bind", "127.0.0.1", "--port", "0", "--http", "127.0.0.1:0"];

export function programPath(name) {
  assert.ok(process.env.TALLYHO_BIN, "set TALLYHO_BIN to the folder that holds tallyho-server");
  return resolve(process.env.INIT_CWD ?? ".", process.env.TALLYHO_BIN, name);
}

export class Server {
  /** The working folder of every program, removed by `close`. */
  folder = mkdtempSync(join(tmpdir(), "tallyho-web-"));
  #children = [];

  /** `files` are written to the folder first, by name. `flags` follow the subcommand. */
  async start({ command = ["serve"], flags = [], settings = {}, files = {}, web } = {}) {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.folder, name), text);
    const sets = Object.entries({ "http.admin_token": ADMIN_TOKEN, "server.seed": 1, ...settings })
      .flatMap(([key, value]) => ["--set", `${key}=${value}`]);
    this.process = this.#spawn("tallyho-server",
      [...command, ...LOOPBACK, "--web", web ?? "127.0.0.1:0", ...flags, ...sets]);
    const logged = (pattern) => eventually(`the server to log ${pattern}`, () => {
      assert.equal(this.process.exitCode, null, this.process.log);
      return this.process.log.match(pattern)?.[1];
    });
    this.link = await logged(/play at (http:\S+\/)/);
    this.address = await logged(/listening on (\S+) /);
    this.ops = await logged(/live view: (http:\S+\/)/);
    return this;
  }

  /** Runs tallyho-server to its end, and returns what it printed. */
  run(...words) {
    const options = { cwd: this.folder, encoding: "utf8", stdio: "pipe" };
    return execFileSync(programPath("tallyho-server"), words, options).trim();
  }

  /** A tallyho-client, which lasts until `close`. */
  client(...words) {
    return this.#spawn("tallyho-client", [...words, "--connect", this.address]);
  }

  /** A native player who stands still. */
  async addNative(name, team) {
    writeFileSync(join(this.folder, "stand.csv"), "ticks\n60000\n");
    this.client("replay", "stand.csv", "--name", name, "--team", team);
    await eventually(`${name} to join`, () => this.standing(name));
  }

  async admin(route, body) {
    const response = await fetch(`${this.ops}api/v1/admin/${route}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
      body: body && JSON.stringify(body),
    });
    const answer = await response.json();
    assert.ok(response.ok, answer.error);
    return answer;
  }

  async standing(name) {
    return (await this.admin("status")).players.find((player) => player.name === name);
  }

  /** Ends the server alone, and keeps its files. */
  async stop(signal = "SIGTERM") {
    this.process.kill(signal);
    await this.process.closed;
  }

  async close() {
    for (const child of this.#children) child.kill("SIGKILL");
    await Promise.all(this.#children.map((child) => child.closed));
    rmSync(this.folder, { recursive: true, force: true });
  }

  #spawn(program, words) {
    const stdio = ["ignore", "ignore", "pipe"];
    const env = { ...process.env, XDG_CACHE_HOME: this.folder };
    const child = spawn(programPath(program), words, { cwd: this.folder, stdio, env });
    Object.assign(child, { log: "", closed: once(child, "close") });
    child.stderr.on("data", (text) => (child.log += text));
    this.#children.push(child);
    return child;
  }
}
