// The level from above: a canvas of ground, redrawn when the camera moves, under one of actors.

import { Camera } from "./camera.js";
import { byId, find, freshContext, make } from "./dom.js";
import { FOX_STATE_NAMES } from "./enums.js";
import { drawMarkers, drawZones } from "./hud.js";
import { drawMover } from "./movers.js";
import { FOX_COLOURS, Labels, SPRITES } from "./sprites.js";

/** @import {HudItem, Level, Player} from "./api.js" */
/** @import {Actor, Moment} from "./motion.js" */

const ZOOM_STEP = 1.5;
const PICK_PIXELS = 20;
/** With more players than this, their names would hide the level. */
const MAX_NAMES = 64;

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

  /** @param {Level} level */
  async setLevel(level) {
    byId("legend").replaceChildren(...level.legend.map(({ name, colour }) => {
      const swatch = make("i", "");
      swatch.style.background = colour;
      return make("li", "", swatch, name);
    }));
    if (level.plan === this.#level?.plan) return void Object.assign(this.#level, level);
    const plan = await loadPlan(level.plan);
    if (this.#level) URL.revokeObjectURL(this.#level.image.src);
    this.#level = { ...level, ...plan };
    this.#camera.fit(plan.bounds);
  }

  /**
   * @param {Moment} moment
   * @param {HudItem[]} hud
   * @param {Map<number, Player>} players
   * @param {Player} [selected]
   */
  draw({ actors, movers }, hud, players, selected) {
    if (!this.#level) return;
    if (this.#camera.moved) this.#drawGround();
    this.#actors = actors;
    const context = freshContext(this.#canvas);
    for (const [id, mover] of this.#level.movers.entries()) {
      drawMover(context, this.#camera, mover, movers[id] ?? mover.start);
    }
    drawZones(context, this.#camera, hud);
    // Larger than life until the level is close enough to show them at their true size.
    const size = Math.max(Math.min(this.#camera.scale * 5, 1.1), this.#camera.scale * 2, 0.6);
    const foxes = this.#showPaths.checked ? actors.filter(({ kind }) => kind === "fox") : [];
    for (const fox of foxes) this.#drawPath(context, fox);

    const labels = new Labels(context);
    /** @param {Actor} actor @param {string} text @param {string} colour */
    const label = (actor, text, colour) => {
      const [x, y] = this.#camera.toScreen(actor.x, actor.y);
      labels.draw(text, colour, x, y - 9 - (actor.kind === "fox" ? 18 : 12) * size);
    };
    const chosen = actors.find(({ id }) => id === selected?.slot);
    if (chosen) label(chosen, `▸ ${selected?.name}`, "#000");
    drawMarkers(labels, this.#camera, hud, actors, 9 + 10 * size);
    for (const fox of foxes) {
      const state = FOX_STATE_NAMES[fox.state];
      label(fox, state, FOX_COLOURS[state]);
    }
    if (this.#showNames.checked && players.size <= MAX_NAMES) {
      const standing = actors.filter(({ kind, health }) => kind === "player" && health > 0);
      for (const { x, y } of standing) labels.keepClear(...this.#camera.toScreen(x, y), 20 * size);
      for (const actor of standing) label(actor, players.get(actor.id)?.name ?? "", "#111512a8");
    }
    this.#drawSprites(context, size);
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
    for (const [kind, drawSprite] of Object.entries(SPRITES)) {
      for (const actor of this.#actors) {
        if (actor.kind !== kind) continue;
        context.save();
        context.translate(...this.#camera.toScreen(actor.x, actor.y));
        context.scale(size, size);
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
