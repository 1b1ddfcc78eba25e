// Smooth movement from scenes that come a few times a second, by showing a moment just past.

/** @import {EntityRow, Scene} from "./api.js" */
/** @import {EntityKind, Team} from "./enums.js" */

/**
 * @typedef {object} Actor
 * @property {number} id
 * @property {EntityKind} kind
 * @property {number} life Changes when it teleports, or the id passes to another.
 * @property {Team} team
 * @property {number} state A player's class, a fox's state, a chicken's stage, an object's shape.
 * @property {number} health
 * @property {number} yaw In degrees.
 * @property {boolean} firing
 * @property {number} x
 * @property {number} y
 * @property {number} [z]
 * @property {number[]} path
 *
 * @typedef {{time: number, lag: number, actors: Map<number, Actor>, movers: number[][]}} Frame
 * @typedef {{actors: Actor[], movers: number[][]}} Moment
 */

const DELAY_SECONDS = 0.2;
const KEPT_FRAMES = 12;

/** @param {EntityRow} row @param {Scene["paths"]} paths @returns {Actor} */
function actorOf([id, kind, life, team, state, health, yaw, firing, x, y, z], paths) {
  return { id, kind, life, team, state, health, yaw, firing, x, y, z, path: paths[id] ?? [] };
}

/** @param {Actor} from @param {Actor | undefined} to @param {number} share */
function between(from, to, share) {
  if (to?.life !== from.life) return from;
  const turn = ((to.yaw - from.yaw + 540) % 360) - 180;
  return {
    ...to,
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
    yaw: from.yaw + turn * share,
  };
}

export class Motion {
  /** @type {Frame[]} */
  #frames = [];

  /** @param {Scene} scene @param {number} now In seconds. */
  add(scene, now) {
    const time = scene.tick / scene.tick_rate;
    const actors = new Map(scene.entities.map((row) => [row[0], actorOf(row, scene.paths)]));
    const earlier = this.#frames.filter((frame) => frame.time < time).slice(1 - KEPT_FRAMES);
    this.#frames = [...earlier, { time, lag: now - time, actors, movers: scene.movers }];
  }

  /** @param {number} now @returns {Moment} */
  at(now) {
    const frames = this.#frames;
    if (frames.length === 0) return { actors: [], movers: [] };
    // The scene that came fastest tells best how the two clocks differ.
    const time = now - Math.min(...frames.map((frame) => frame.lag)) - DELAY_SECONDS;
    const next = frames.findIndex((frame) => frame.time > time);
    if (next <= 0) {
      const { actors, movers } = frames[next === 0 ? 0 : frames.length - 1];
      return { actors: [...actors.values()], movers };
    }
    const [from, to] = frames.slice(next - 1);
    const share = (time - from.time) / (to.time - from.time);
    return {
      actors: [...from.actors.values()].map((it) => between(it, to.actors.get(it.id), share)),
      movers: to.movers.map((offset, id) =>
        offset.map((end, axis) => end + ((from.movers[id]?.[axis] ?? end) - end) * (1 - share))),
    };
  }
}
