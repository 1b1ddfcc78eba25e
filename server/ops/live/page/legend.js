// The key to the map: what moves on it, what is marked on its plan, and the shades of its floors.

import { byId, find, make } from "./dom.js";
import { FOX_STATE_NAMES } from "./enums.js";
import { drawHeightMark, FOX_COLOURS, SPRITES } from "./sprites.js";

/** @import {Level} from "./api.js" */
/** @import {Actor} from "./motion.js" */

const ICON = { width: 26, height: 18, scale: 0.7 };

/** @type {[string, Pick<Actor, "kind"> & Partial<Actor>][]} */
const ACTORS = [
  ["Player", { kind: "player" }],
  ["Medic", { kind: "player", state: 1 }],
  ["Down", { kind: "player", health: 0 }],
  ["Chicken", { kind: "chicken", state: 1 }],
  ["Grenade", { kind: "grenade" }],
  ["Health pack", { kind: "pack" }],
  ["Projectile", { kind: "projectile" }],
  ["Objective", { kind: "object" }],
  ["Health", { kind: "health_item" }],
  ["Ammunition", { kind: "ammo_item" }],
  ["Weapon", { kind: "weapon_item" }],
];

/**
 * The marks that the level's own legend lacks, and how each is known in the plan that
 * shared/map_svg draws. The first is the mark's name and its class in the style sheet.
 * @type {[string, RegExp][]}
 */
const PLAN_MARKS = [
  ["Spawn", /<path d="M7 0L-5 4.5/],
  ["Coop", /<rect [^>]*fill="#(d63b30|2470d6)"/],
  ["Den", /fill="#5c3a21"/],
  ["Vault", /fill="#f2b705"/],
  ["Jump pad", /fill="#00a3b4"/],
  ["Teleporter", /fill="#9147d1"/],
  ["Deadly", /fill="#6e2a26"/],
];

/** @param {(context: CanvasRenderingContext2D) => void} draw Around the origin. */
function makeIcon(draw) {
  const canvas = document.createElement("canvas");
  canvas.width = ICON.width * devicePixelRatio;
  canvas.height = ICON.height * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(ICON.scale * devicePixelRatio, ICON.scale * devicePixelRatio);
  context.lineJoin = "round";
  draw(context);
  return canvas;
}

/** @param {Pick<Actor, "kind"> & Partial<Actor>} traits */
function spriteIcon(traits) {
  const actor = /** @type {Actor} */ ({ team: "red", state: 0, health: 1, yaw: 0, ...traits });
  return makeIcon((context) => SPRITES[actor.kind](context, actor));
}

/** @param {string} colour */
function swatch(colour) {
  const made = make("i");
  made.style.background = colour;
  return made;
}

/** @param {Node} icon @param {string} name */
const entry = (icon, name) => make("li", "", icon, name);

export class Legend {
  /** @type {HTMLElement[]} */
  #levelEntries = [];
  /** What has been seen on this level. @type {Set<Actor["kind"] | "height">} */
  #seen = new Set();

  constructor() {
    const shown = find("show-legend", HTMLInputElement);
    shown.onchange = () => (byId("legend").hidden = !shown.checked);
  }

  /** @param {Level} level */
  setLevel({ plan, legend }) {
    this.#levelEntries = [
      ...PLAN_MARKS.filter(([, pattern]) => pattern.test(plan))
        .map(([name]) => entry(make("i", name.toLowerCase().replace(" ", "-")), name)),
      ...legend.map(({ name, colour }) => entry(swatch(colour), name)),
      entry(make("i", "heights"), "Floor, low to high"),
    ];
    this.#seen = new Set(["player"]);
    this.#draw();
  }

  /** @param {Actor[]} actors */
  note(actors) {
    const before = this.#seen.size;
    for (const { kind, z } of actors) {
      this.#seen.add(kind);
      if (z !== undefined) this.#seen.add("height");
    }
    if (this.#seen.size > before) this.#draw();
  }

  #draw() {
    const entries = ACTORS.filter(([, { kind }]) => this.#seen.has(kind))
      .map(([name, traits]) => entry(spriteIcon(traits), name));
    if (this.#seen.has("fox")) {
      entries.push(entry(spriteIcon({ kind: "fox" }), "Fox:"),
        ...FOX_STATE_NAMES.map((state) => entry(swatch(FOX_COLOURS[state]), state)));
    }
    if (this.#seen.has("height")) {
      entries.push(entry(makeIcon((context) => drawHeightMark(context, 1)), "Above the rest"),
        entry(makeIcon((context) => drawHeightMark(context, -1)), "Below"));
    }
    byId("legend").replaceChildren(...entries, ...this.#levelEntries);
  }
}
