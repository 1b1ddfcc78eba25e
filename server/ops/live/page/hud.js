// What the mode shows to every player: its lines of text, and its zones and markers on the map.

import { byId, make } from "./dom.js";
import { TEAM_COLOURS } from "./sprites.js";

/** @import {HudItem} from "./api.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Actor} from "./motion.js" */
/** @import {Label} from "./labels.js" */

/** @param {HudItem} item */
function textOf({ text, progress }) {
  return progress === null ? text : `${text} ${Math.round(100 * progress)}%`.trim();
}

/** @param {HudItem[]} items */
export function showLines(items) {
  const lines = items.filter(({ kind }) => kind === "text");
  byId("hud").replaceChildren(...lines.map((item) => make("li", item.team, textOf(item))));
}

/** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {HudItem[]} items */
export function drawZones(context, camera, items) {
  context.lineWidth = 2;
  for (const { kind, team, box } of items) {
    if (kind !== "zone") continue;
    const [left, bottom] = camera.toScreen(box[0], box[1]);
    const [right, top] = camera.toScreen(box[2], box[3]);
    context.fillStyle = `${TEAM_COLOURS[team]}40`;
    context.strokeStyle = TEAM_COLOURS[team];
    context.fillRect(left, top, right - left, bottom - top);
    context.strokeRect(left, top, right - left, bottom - top);
  }
}

/**
 * @param {Camera} camera
 * @param {HudItem[]} items
 * @param {Actor[]} actors
 * @param {number} clearance Between an actor and its label, in pixels.
 * @returns {Label[]}
 */
export function markerLabels(camera, items, actors, clearance) {
  return items.filter(({ kind }) => kind !== "text").map((item, index) => {
    const { kind, entity, team, box } = item;
    const actor = kind === "marker" ? actors.find(({ id }) => id === entity) : undefined;
    const place = actor ?? { x: (box[0] + box[2]) / 2, y: (box[1] + box[3]) / 2 };
    const [x, y] = camera.toScreen(place.x, place.y);
    const text = `◆ ${textOf(item)}`.trim();
    return { key: `marker ${index}`, text, colour: TEAM_COLOURS[team], x, y, clearance };
  });
}
