// The items that lie about a level for players to take: health, ammunition and weapons.

import { byStyle } from "../../game/weapons";
import { HEALING } from "../color";
import { smoothstep, TAU } from "../noise";
import { GLOW } from "./mesh_builder";
import type { MeshBuilder } from "./mesh_builder";
import type { Model } from "./model";
import { BRASS } from "./rifle";
import { addWeapon, OLIVE } from "./weapons";

const ROOT = 0;
const HOVER_UNITS = 22;

/** `build` makes it around the origin. */
function pickup(build: (mesh: MeshBuilder) => void): Model {
  return {
    bones: [{ pivot: [0, 0, 0] }],
    shadowRadius: 12,
    groundOffset: 0,
    strideUnits: Infinity,
    build,
    animate(pose, { seed, age }, now) {
      pose.move(ROOT, 0, 0, HOVER_UNITS + 3 * Math.sin(2.5 * now + TAU * seed));
      pose.turn(ROOT, 0, 0, (1.8 * now + TAU * seed) % TAU);
      pose.scale(ROOT, smoothstep(0, 0.25, age));
    },
  };
}

export const HEALTH_ITEM = pickup((mesh) => {
  mesh.box(GLOW + HEALING, [0, 0, 0], [6, 18, 6], 0.8);
  mesh.box(GLOW + HEALING, [0, 0, 0], [6, 6, 18], 0.8);
  mesh.box(0xf7f4ec, [0, 0, 0], [7, 4, 4]);
});

export const AMMO_ITEM = pickup((mesh) => {
  mesh.box(OLIVE, [0, 0, -4], [10, 18, 9], 1);
  mesh.box(GLOW + 0xffc933, [0, 0, -4], [10.4, 18.4, 2]);
  for (const y of [-5, 0, 5]) mesh.tube(BRASS, [0, y, 0], [0, y, 10], [2, 2, 2, 1.6, 0.3]);
});

export const WEAPON_ITEMS = byStyle((style) =>
  pickup((mesh) => mesh.placed([-7, 0, 0], 0, 1.3, () => addWeapon(mesh, style, true))));
