// The level from above: a canvas of ground, redrawn when the camera moves, under one of actors.

import { Camera } from "./camera.js";
import { byId, find, freshContext, setText } from "./dom.js";
import { FOX_STATE_NAMES } from "./enums.js";
import { drawZones, markerLabels } from "./hud.js";
import { Labels } from "./labels.js";
import { Legend } from "./legend.js";
import { drawMover } from "./movers.js";
import { drawHeightMark, FOX_COLOURS, SPRITES } from "./sprites.js";

/** @import {HudItem, Level, Player} from "./api.js" */
/** @import {Label} from "./labels.js" */
/** @import {Actor, Moment} from "./motion.js" */

/**
 * @typedef {object} Subjects Whom the labels name.
 * @property {Map<number, Player>} players By slot.
 * @property {Player} [selected]
 * @property {Set<number>} found The slots that the search finds.
 */

const ZOOM_STEP = 1.5;
const PICK_PIXELS = 20;
/** With more of them in view than this, their labels would hide the level. */
const MAX_LABELS = { found: 16, foxes: 48 };
/** Names show while the map has this much room for each player in view. */
const SQUARE_PIXELS_PER_NAME = 3000;
/** Higher than a jump. */
const STOREY_UNITS = 64;

/** The height that most players and animals are near. @param {Actor[]} actors */
function medianHeight(actors) {
  const heights = actors.flatMap(({ z }) => z ?? []).sort((a, b) => a - b);
  return heights[Math.floor((heights.length - 1) / 2)] ?? 0;
}

/** The plan's (x, y) is the world's (x, -y). @param {string} plan SVG. */
async function loadPlan(plan) {
  const viewBox = plan.match(/viewBox="(.*?)"/)?.[1] ?? "";
  const [left, y, width, height] = viewBox.split(" ").map(Number);
  // Firefox draws no SVG that lacks a size.
  const sized = plan.replace("<svg", `<svg width="${width}" height="${height}"`);
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([sized], { type: "image/svg+xml" }));
  await image.decode();
  return { image, bounds: { left, top: -y, width, height } };
}

export class MapView {
  #ground = find("ground", HTMLCanvasElement);
  #canvas = find("actors", HTMLCanvasElement);
  #showNames = find("show-names", HTMLInputElement);
  #showPaths = find("show-paths", HTMLInputElement);
  #showNavmesh = find("show-navmesh", HTMLInputElement);
  #labels = new Labels();
  #legend = new Legend();
  #camera;
  /** @type {(Level & Awaited<ReturnType<typeof loadPlan>>) | undefined} */
  #level;
  /** @type {Actor[]} */
  #actors = [];

  /** @param {(slot: number | undefined) => void} onPick */
  constructor(onPick) {
    const camera = new Camera(this.#canvas, (x, y) => onPick(this.#playerAt(x, y)?.id));
    this.#camera = camera;
    byId("zoom-in").onclick = () => camera.zoomBy(ZOOM_STEP);
    byId("zoom-out").onclick = () => camera.zoomBy(1 / ZOOM_STEP);
    byId("zoom-fit").onclick = () => camera.fit();
    this.#showNavmesh.onchange = () => (camera.moved = true);
  }

  /** Covers the last level's plan, which may not be the actors' level. @param {string} text */
  showLoading(text) {
    setText(byId("loading"), text);
    byId("loading").hidden = false;
  }

  /** @param {Level} level */
  async setLevel(level) {
    await this.#setPlan(level);
    this.#legend.setLevel(level);
    byId("loading").hidden = true;
  }

  /** Keeps the camera where it is if the plan is the same. @param {Level} level */
  async #setPlan(level) {
    if (level.plan === this.#level?.plan) return void Object.assign(this.#level, level);
    const plan = await loadPlan(level.plan);
    if (this.#level) URL.revokeObjectURL(this.#level.image.src);
    this.#level = { ...level, ...plan };
    this.#camera.fit(plan.bounds);
  }

  /**
   * @param {Moment} moment
   * @param {HudItem[]} hud
   * @param {Subjects} subjects
   */
  draw({ actors, movers }, hud, subjects) {
    if (!this.#level) return;
    if (this.#camera.moved) this.#drawGround();
    this.#actors = actors;
    this.#legend.note(actors);
    const context = freshContext(this.#canvas);
    for (const [id, mover] of this.#level.movers.entries()) {
      drawMover(context, this.#camera, mover, movers[id] ?? mover.start);
    }
    drawZones(context, this.#camera, hud);
    // Larger than life until the level is close enough to show them at their true size.
    const size = Math.max(Math.min(this.#camera.scale * 5, 1.1), this.#camera.scale * 2, 0.6);
    const foxes = this.#showPaths.checked ? actors.filter(({ kind }) => kind === "fox") : [];
    for (const fox of foxes) this.#drawPath(context, fox);
    this.#drawSprites(context, size);
    this.#drawLabels(context, size, hud, subjects);
  }

  /** @param {{x: number, y: number}} point On the canvas. */
  #inView({ x, y }) {
    return x >= 0 && y >= 0 && x <= this.#canvas.clientWidth && y <= this.#canvas.clientHeight;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} size
   * @param {HudItem[]} hud
   * @param {Subjects} subjects
   */
  #drawLabels(context, size, hud, { players, selected, found }) {
    /** @param {Actor["kind"]} kind */
    const visible = (kind) => this.#actors.filter((actor) => actor.kind === kind).map((actor) => {
      const [x, y] = this.#camera.toScreen(actor.x, actor.y);
      return { ...actor, x, y, key: `${kind} ${actor.id}` };
    }).filter((actor) => this.#inView(actor));
    /** @template T @param {T[]} items @param {number} limit */
    const unlessOver = (items, limit) => (items.length > limit ? [] : items);

    const foxes = visible("fox");
    const clearance = 11 * size;
    const people = visible("player").map((actor) =>
      ({ ...actor, text: players.get(actor.id)?.name ?? "", clearance })).filter((it) => it.text);
    const sought = [
      ...people.filter(({ id }) => id === selected?.slot),
      ...unlessOver(people.filter(({ id }) => found.has(id) && id !== selected?.slot),
        MAX_LABELS.found),
    ];
    const standing = people.filter((it) => it.health > 0 && !sought.includes(it));
    const room = this.#canvas.clientWidth * this.#canvas.clientHeight / SQUARE_PIXELS_PER_NAME;
    const named = this.#showNames.checked && people.length <= room ? standing : [];
    /** @type {Label[]} */
    const labels = [
      ...sought.map((it) =>
        ({ ...it, text: `▸ ${it.text}`, colour: it.id === selected?.slot ? "#000" : "#0b5f6a" })),
      ...unlessOver(foxes, MAX_LABELS.foxes).map((fox) => {
        const text = FOX_STATE_NAMES[fox.state];
        return { ...fox, text, colour: FOX_COLOURS[text], clearance: 17 * size };
      }),
      ...markerLabels(this.#camera, hud, this.#actors, 14 * size).filter((it) => this.#inView(it)),
      ...named.map((it) => ({ ...it, colour: "#111512b8", optional: true })),
    ];
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } =
      byId("hud");
    const covered = width > 0 ? [{ x: left + width / 2, y: top + height / 2, width, height }] : [];
    const sprites = [...people, ...foxes]
      .map(({ x, y }) => ({ x, y, width: 16 * size, height: 16 * size }));
    this.#labels.draw(context, labels, covered, sprites);
  }

  #drawGround() {
    if (!this.#level) return;
    const { image, bounds, navmesh } = this.#level;
    const { scale } = this.#camera;
    const context = freshContext(this.#ground);
    const corner = this.#camera.toScreen(bounds.left, bounds.top);
    context.drawImage(image, ...corner, bounds.width * scale, bounds.height * scale);
    this.#camera.moved = false;
    if (!this.#showNavmesh.checked) return;
    context.fillStyle = "#1fb6ff38";
    context.strokeStyle = "#0b5f8a99";
    context.lineWidth = 0.75;
    for (const polygon of navmesh) {
      this.#trace(context, polygon);
      context.closePath();
      context.fill();
      context.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {number} size */
  #drawSprites(context, size) {
    const ground = medianHeight(this.#actors);
    for (const [kind, drawSprite] of Object.entries(SPRITES)) {
      for (const actor of this.#actors) {
        if (actor.kind !== kind) continue;
        context.save();
        context.translate(...this.#camera.toScreen(actor.x, actor.y));
        context.scale(size, size);
        const rise = (actor.z ?? ground) - ground;
        if ((kind === "player" || kind === "fox") && Math.abs(rise) >= STOREY_UNITS) {
          context.save();
          context.translate(13, -7);
          drawHeightMark(context, Math.sign(rise));
          context.restore();
        }
        drawSprite(context, actor);
        context.restore();
      }
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {Actor} fox */
  #drawPath(context, fox) {
    this.#trace(context, [fox.x, fox.y, ...fox.path]);
    context.strokeStyle = FOX_COLOURS[FOX_STATE_NAMES[fox.state]];
    context.lineWidth = 2;
    context.setLineDash([4, 6]);
    context.stroke();
    context.setLineDash([]);
  }

  /** @param {CanvasRenderingContext2D} context @param {number[]} points x, y, x, y... */
  #trace(context, points) {
    context.beginPath();
    for (let i = 0; i < points.length; i += 2) {
      context.lineTo(...this.#camera.toScreen(points[i], points[i + 1]));
    }
  }

  /** @param {number} x @param {number} y */
  #playerAt(x, y) {
    /** @param {Actor} actor */
    const distance = (actor) => {
      const [actorX, actorY] = this.#camera.toScreen(actor.x, actor.y);
      return Math.hypot(actorX - x, actorY - y);
    };
    const near = this.#actors.filter((it) => it.kind === "player" && distance(it) < PICK_PIXELS);
    return near.sort((a, b) => distance(a) - distance(b)).at(0);
  }
}
