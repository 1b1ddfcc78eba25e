// The top of the page: the server, the score and the clock.

import { byId, setText } from "./dom.js";

/** @import {Scene} from "./api.js" */

/** @param {number | null} left In seconds. */
function clockText(left) {
  return left === null ? "–:––" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
}

/** @param {Scene} scene */
export function showHeader(scene) {
  document.title = `${scene.name} · ${scene.map}`;
  setText(byId("name"), scene.name);
  const game = scene.mode === scene.map ? scene.map : `${scene.mode} on ${scene.map}`;
  setText(byId("summary"), `${game} · ${scene.tick_rate} Hz · v${scene.version}`);
  setText(byId("red-score"), scene.teams.red);
  setText(byId("blue-score"), scene.teams.blue);
  setText(byId("clock"), clockText(scene.seconds_left));
  setText(byId("phase"), scene.phase.replace("_", "-"));
  byId("score").hidden = false;
}
