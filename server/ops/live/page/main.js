// Asks the server for the scene ten times a second, and hands it to each part of the page.

import { showRotation, wireAdmin } from "./admin.js";
import * as api from "./api.js";
import { byId, find, setText } from "./dom.js";
import { Feed } from "./feed.js";
import { showLines } from "./hud.js";
import { MapView } from "./map.js";
import { Motion } from "./motion.js";
import { Plots } from "./plots.js";
import { Scoreboard } from "./scoreboard.js";

const POLL_MS = 100;
const RETRY_MS = 1000;

/** By slot. @type {Map<number, api.Player>} */
let players = new Map();
/** Of the level that the map shows. @type {number | undefined} */
let epoch;
/** @type {api.HudItem[]} */
let hud = [];

const motion = new Motion();
const feed = new Feed();
const plots = new Plots();
const scoreboard = new Scoreboard();
const map = new MapView((slot) => scoreboard.select(players.get(slot ?? -1)));

const seconds = () => performance.now() / 1000;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} state */
function showState(state) {
  setText(byId("state"), state);
  byId("state").dataset.state = state;
}

/** @param {number | null} left In seconds. */
function clockText(left) {
  return left === null ? "–:––" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
}

/** @param {api.Scene} scene */
function showHeader(scene) {
  document.title = `${scene.name} · ${scene.map}`;
  setText(byId("name"), scene.name);
  const game = scene.mode === scene.map ? scene.map : `${scene.mode} on ${scene.map}`;
  setText(byId("summary"), `${game} · ${scene.tick_rate} Hz · v${scene.version}`);
  setText(byId("red-score"), scene.teams.red);
  setText(byId("blue-score"), scene.teams.blue);
  setText(byId("clock"), clockText(scene.seconds_left));
  setText(byId("phase"), scene.phase.replace("_", "-"));
  const bots = scene.players.filter((player) => player.bot).length;
  const people = `${scene.players.length - bots} of ${scene.max_players}`;
  setText(byId("player-count"), bots > 0 ? `${people}, and bots: ${bots}` : people);
  showState(scene.state === "open" ? "live" : scene.state);
}

async function refresh() {
  const scene = await api.fetchScene();
  byId("view").hidden = false;
  players = new Map(scene.players.map((player) => [player.slot, player]));
  motion.add(scene, seconds());
  showHeader(scene);
  hud = scene.hud;
  showLines(hud);
  showRotation(scene.rotation);
  scoreboard.show(scene.players);
  feed.show(scene.feed, players);
  plots.show(scene);
  if (scene.epoch === epoch) return;
  const level = await api.fetchLevel();
  await map.setLevel(level);
  epoch = level.epoch;
}

/** Returns once a token has been given, in the form or by a link. @param {string} hint */
async function askForToken(hint) {
  const form = byId("login");
  showState("locked");
  setText(byId("login-hint"), hint);
  byId("view").hidden = true;
  form.hidden = false;
  await new Promise((resolve) => {
    onhashchange = () => resolve(api.adoptLinkedToken());
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(api.setToken(find("token", HTMLInputElement).value));
    };
  });
  form.hidden = true;
}

async function poll() {
  api.adoptLinkedToken();
  if (!api.hasToken()) await askForToken("Enter http.admin_token, or open the link in the log.");
  for (;;) {
    // A hidden tab gets no frames, and so costs the server nothing.
    await new Promise(requestAnimationFrame);
    try {
      await Promise.all([refresh(), pause(POLL_MS)]);
    } catch (error) {
      epoch = undefined;
      if (error instanceof api.Unauthorized) {
        await askForToken("The server refused that token. One that it made lasts until it stops.");
      } else {
        showState("no answer");
        await pause(RETRY_MS);
      }
    }
  }
}

function animate() {
  map.draw(motion.at(seconds()), hud, players, scoreboard.selected);
  requestAnimationFrame(animate);
}

wireAdmin(() => scoreboard.selected);
animate();
poll();
