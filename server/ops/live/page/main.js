// Asks the server for the scene ten times a second, and hands it to each part of the page.

import { RotationList, wireAdmin } from "./admin.js";
import * as api from "./api.js";
import { BanForm, wireBanList } from "./bans.js";
import { ignoreDoubleClicks } from "./commands.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { Feed } from "./feed.js";
import { showHeader } from "./header.js";
import { showLines } from "./hud.js";
import { MapView } from "./map.js";
import { Motion } from "./motion.js";
import { PlayerPanel } from "./player_panel.js";
import { Plots } from "./plots.js";
import { Scoreboard } from "./scoreboard.js";
import { askForToken, currentToken, noteAccepted, wasAccepted, wireToken } from "./token.js";

const POLL_MS = 100;
const RETRY_MS = 1000;
/** A scene that takes longer leaves a picture that is no longer live. */
const OVERDUE_MS = 2500;

const HINTS = {
  first: "Enter http.admin_token, or open the link in the server's log.",
  wrong: "The server refused that token. Enter http.admin_token, or open the latest link in the " +
    "server's log: a token that the server makes lasts only until it stops.",
  expired: "The server has restarted with a new token, or its token was changed. Open the latest " +
    "link in its log, or enter the new token. Set http.admin_token to keep one across restarts.",
};

/** @type {api.Scene | undefined} */
let latest;
/** By slot. @type {Map<number, api.Player>} */
let players = new Map();
/** The run and the epoch of the level that the map shows. */
let shownLevel = "";
let loadingLevel = false;
let motion = new Motion();
let plots = new Plots();

const connection = new Connection();
const feed = new Feed();
const rotation = new RotationList();
const panel = new PlayerPanel(new BanForm());
const scoreboard = new Scoreboard(panel);
const map = new MapView((slot) => scoreboard.pick(players.get(slot ?? -1)));

const seconds = () => performance.now() / 1000;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Scenes keep coming meanwhile, as a large level takes long to draw. @param {api.Scene} scene */
async function loadLevel({ run, epoch }) {
  if (loadingLevel || shownLevel === `${run} ${epoch}`) return;
  loadingLevel = true;
  map.showLoading("Drawing the level…");
  try {
    const level = await api.fetchLevel();
    await map.setLevel(level);
    shownLevel = `${run} ${level.epoch}`;
  } catch (error) {
    map.showLoading(`The level cannot be shown: ${/** @type {Error} */ (error).message}`);
    // A later scene tries again, or tells what became of the server.
    await pause(RETRY_MS);
  }
  loadingLevel = false;
}

/** @param {api.Scene} scene */
function show(scene) {
  if (latest && latest.run !== scene.run) {
    [motion, plots] = [new Motion(), new Plots()];
    connection.restarted();
    feed.restarted();
  }
  latest = scene;
  connection.answered(scene.state);
  byId("view").hidden = false;
  const earlier = players;
  players = new Map(scene.players.map((player) => [player.slot, player]));
  motion.add(scene, seconds());
  showHeader(scene);
  showLines(scene.hud);
  rotation.show(scene);
  panel.show(scene);
  scoreboard.show(scene);
  // Whoever speaks and leaves at once is only in the scene before.
  feed.show(scene.feed, new Map([...earlier, ...players]));
  plots.show(scene);
  loadLevel(scene);
}

async function refresh() {
  const timer = setTimeout(() => connection.overdue(), OVERDUE_MS);
  const scene = await api.fetchScene().finally(() => clearTimeout(timer));
  noteAccepted();
  show(scene);
}

/** @param {string} hint */
function lock(hint) {
  connection.locked();
  return askForToken(hint);
}

async function poll() {
  if (currentToken() === null) await lock(HINTS.first);
  for (;;) {
    // A hidden tab gets no frames, and so costs the server nothing.
    await new Promise(requestAnimationFrame);
    try {
      await Promise.all([refresh(), pause(POLL_MS)]);
    } catch (error) {
      if (error instanceof api.Unauthorized) {
        await lock(wasAccepted() ? HINTS.expired : HINTS.wrong);
      } else {
        connection.failed(/** @type {Error} */ (error));
        await pause(RETRY_MS);
      }
    }
  }
}

function animate() {
  requestAnimationFrame(animate);
  const subjects = { players, selected: panel.player, found: scoreboard.found };
  map.draw(motion.at(seconds()), latest?.hud ?? [], subjects);
}

ignoreDoubleClicks();
wireToken();
wireAdmin(() => connection.drainAccepted());
wireBanList();
animate();
poll();
