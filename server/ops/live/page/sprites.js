// How each kind of actor looks from above: around the origin, facing right, some 20 pixels across.

import { FOX_STATE_NAMES, OBJECT_SHAPE_NAMES } from "./enums.js";

/** @import {Actor} from "./motion.js" */
/** @typedef {CanvasRenderingContext2D} Context */

const INK = "#20251f";
const FOX = "#f07416";
const MEDIC = 1;
export const TEAM_COLOURS = { red: "#d63b30", blue: "#2470d6", spectator: "#3d4450" };

/** @type {Record<import("./enums.js").FoxState, string>} */
export const FOX_COLOURS = {
  wander: "#6b4a2b", hunt: "#c2480a", carry: "#8a2aa8", held: "#3d4450",
};

/** @param {number} x @param {number} r */
const disc = (x, r) => `M${x - r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

const SHAPES = {
  player: new Path2D(disc(0, 7.5)),
  gaze: new Path2D("M14 0L6 5V-5Z"),
  shot: new Path2D("M15 -2L46 0L15 2Z"),
  cross: new Path2D("M-1.4 -4.4h2.8v3h3v2.8h-3v3h-2.8v-3h-3v-2.8h3Z"),
  pack: new Path2D("M-6 -6h12v12h-12Z"),
  grenade: new Path2D(disc(0, 3.5)),
  rocket: new Path2D("M7 0L3 -2H-4L-7 -4V4L-4 2H3Z"),
  flame: new Path2D("M-7 -1.6L-18 0L-7 1.6Z"),
  flag: new Path2D("M-1 6V-12H15L11.5 -7L15 -2H1V6Z"),
  crate: new Path2D("M-5 -5h10v10h-10Z"),
  ball: new Path2D(disc(0, 5)),
  rounds: new Path2D("M-4 3V-1L-2.5 -4L-1 -1V3ZM1 3V-1L2.5 -4L4 -1V3Z"),
  gun: new Path2D("M-7 -2.5H7V0H-1L-2 3.5H-5L-4.5 0H-7Z"),
  hen: new Path2D("M-8 -2.5L-5 -2C-3 -6 4 -5 5 -2Q8 0 5 2C4 5 -3 6 -5 2L-8 2.5L-7 0Z"),
  beak: new Path2D("M6 -1.8L10 0L6 1.8Z"),
  comb: new Path2D(disc(3.5, 1.6)),
  fox: new Path2D("M15 0L8 -4L4 -7.5L4 -3.5Q-3 -6 -7 -1.5Q-12 -6 -19 0Q-12 6 -7 1.5Q-3 6 4 3.5" +
    "L4 7.5L8 4Z"),
  brush: new Path2D("M-14 -2.8Q-17 -1.8 -19 0Q-17 1.8 -14 2.8L-15 0Z"),
  collar: new Path2D(disc(0, 3.6)),
  arrow: new Path2D("M0 -5L5 4H-5Z"),
  nose: new Path2D(disc(14, 1.3)),
};

/** @param {Context} context @param {Path2D} shape @param {string} fill @param {string} [outline] */
function paint(context, shape, fill, outline, width = 1.6) {
  if (outline) {
    context.strokeStyle = outline;
    context.lineWidth = width;
    context.stroke(shape);
  }
  context.fillStyle = fill;
  context.fill(shape);
}

/** @param {Context} context @param {Actor} actor */
const face = (context, actor) => context.rotate((-actor.yaw * Math.PI) / 180);

/** @param {Context} context @param {Actor} actor */
function drawPlayer(context, actor) {
  const colour = TEAM_COLOURS[actor.team];
  if (actor.health === 0) {
    context.rotate(Math.PI / 4);
    context.scale(1.4, 1.4);
    return paint(context, SHAPES.cross, colour, "#fff");
  }
  context.save();
  face(context, actor);
  if (actor.firing) paint(context, SHAPES.shot, "#fff3a0");
  paint(context, SHAPES.gaze, colour, "#fff", 2);
  context.restore();
  paint(context, SHAPES.player, colour, "#fff", 3);
  if (actor.state === MEDIC) paint(context, SHAPES.cross, "#fff");
}

/** In the order that they are drawn. @type {Record<Actor["kind"], typeof drawPlayer>} */
export const SPRITES = {
  health_item: (context) => paint(context, SHAPES.cross, "#2fb457", "#fff"),
  ammo_item: (context) => paint(context, SHAPES.rounds, "#e0b030", INK),
  weapon_item: (context) => paint(context, SHAPES.gun, INK, "#fff"),
  pack(context, actor) {
    context.scale(0.75, 0.75);
    paint(context, SHAPES.pack, "#fff", INK);
    paint(context, SHAPES.cross, TEAM_COLOURS[actor.team]);
  },
  grenade: (context) => paint(context, SHAPES.grenade, INK, "#ffd23f", 3),
  player: drawPlayer,
  projectile(context, actor) {
    face(context, actor);
    paint(context, SHAPES.flame, "#ffd23f");
    paint(context, SHAPES.rocket, TEAM_COLOURS[actor.team], "#fff");
  },
  object(context, actor) {
    const shape = SHAPES[OBJECT_SHAPE_NAMES[actor.state] ?? "crate"];
    paint(context, shape, TEAM_COLOURS[actor.team], "#fff", 2.4);
  },
  fox(context, actor) {
    face(context, actor);
    paint(context, SHAPES.fox, FOX, INK);
    paint(context, SHAPES.brush, "#fff");
    paint(context, SHAPES.nose, INK);
    paint(context, SHAPES.collar, FOX_COLOURS[FOX_STATE_NAMES[actor.state]], "#fff");
  },
  chicken(context, actor) {
    const size = 0.7 + 0.12 * actor.state;
    face(context, actor);
    context.scale(size, size);
    paint(context, SHAPES.beak, "#f2a005", INK, 1);
    paint(context, SHAPES.hen, actor.state === 0 ? "#ffe066" : "#fff", INK);
    if (actor.state > 0) paint(context, SHAPES.comb, "#e0312b");
  },
};

/** @param {Context} context @param {number} direction 1 for up, and -1 for down. */
export function drawHeightMark(context, direction) {
  context.scale(1, direction);
  paint(context, SHAPES.arrow, "#fff", INK, 2);
}
