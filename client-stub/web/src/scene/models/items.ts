// Packs, grenades, other projectiles, and the egg that hangs over a coop.

import { GOLD, HEALING } from "../color";
import { smoothstep, TAU } from "../noise";
import { GLOW, TEAM } from "./mesh_builder";
import type { MeshBuilder, Point } from "./mesh_builder";
import type { Bone, Model, Rig } from "./model";

const ROOT = 0;
const LAMP = 1;
const ONE_BONE: Bone[] = [{ pivot: [0, 0, 0] }];

const PACK_SINKING = 1;
const PACK_SINK_SECONDS = 4;

/** A cross that goes through a part, to show on both sides: `deep` along X and `wide` along Y. */
export function addCross(
  mesh: MeshBuilder,
  paint: number,
  centre: Point,
  size: number,
  deep: number,
  wide: number,
): void {
  for (const [across, up] of [[size, size / 3], [size / 3, size]]) {
    if (deep > 0) mesh.box(paint, centre, [deep, across, up]);
    if (wide > 0) mesh.box(paint, centre, [across, wide, up]);
  }
}

export const PACK: Model = {
  bones: ONE_BONE,
  size: { setting: "medic.pack_size", built: 20 },
  shadowRadius: 17,
  groundOffset: 10,
  strideUnits: 300,
  build(mesh) {
    mesh.box(0xf7f4ec, [0, 0, -1.5], [19, 19, 17], 2);
    mesh.box(TEAM + 0xffffff, [0, 0, -8.2], [20, 20, 3.6], 1.2);
    addCross(mesh, GLOW + HEALING, [0, 0, -0.6], 9.5, 19.6, 19.6);
    mesh.box(GLOW + HEALING, [0, 0, 7], [11, 3.6, 0.6]);
    mesh.box(GLOW + HEALING, [0, 0, 7], [3.6, 11, 0.6]);
    for (const y of [-6.6, 6.6]) mesh.box(0x63432c, [0, y, 8], [2, 1.4, 3]);
    mesh.box(0x63432c, [0, 0, 9.6], [2, 14.6, 1.2]);
  },
  animate(pose, actor, now) {
    pose.turn(ROOT, 0, 0, actor.stride);
    if (actor.state === PACK_SINKING) {
      pose.move(ROOT, 0, 0, (-21 * actor.stateAge) / PACK_SINK_SECONDS);
    } else {
      pose.scale(ROOT, (0.4 + 0.6 * smoothstep(0, 0.2, actor.age)) * (1 + Math.sin(4 * now) / 50));
    }
  },
};

export const GRENADE: Model = {
  bones: [...ONE_BONE, { parent: ROOT, pivot: [0, 0, 5.6] }],
  size: { setting: "combat.grenade_size", built: 8 },
  shadowRadius: 7,
  groundOffset: 4,
  strideUnits: 110,
  build(mesh) {
    mesh.ball(0x3f4a38, [0, 0, 0], [4, 4, 4.4]);
    mesh.tube(GLOW + TEAM + 0xffffff, [0, 0, -0.9], [0, 0, 0.9], [4.2, 4.2], 8);
    mesh.tube(0x9aa2aa, [0, 0, 3.5], [0, 0, 5.4], [1.6, 1.4]);
    mesh.tube(0x9aa2aa, [1, 0, 5], [4.6, 0, 1.8], [0.6, 0.5], 4);
    mesh.bone = LAMP;
    mesh.ball(GLOW + 0xffe08a, [0, 0, 6], 1.6, 6);
  },
  animate(pose, actor) {
    pose.turn(ROOT, 0.4, actor.stride, 0);
    // It blinks faster as the fuse burns down.
    pose.scale(LAMP, Math.sin(TAU * 2.5 * actor.age * (1 + actor.age)) > 0 ? 1.3 : 0.5);
  },
};

export const ROCKET: Model = {
  bones: [...ONE_BONE, { parent: ROOT, pivot: [-8, 0, 0] }],
  shadowRadius: 0,
  strideUnits: 400,
  build(mesh) {
    mesh.tube(0xd8d8d0, [-8, 0, 0], [4, 0, 0], [2.2, 2.2], 8);
    mesh.tube(GLOW + TEAM + 0xffffff, [4, 0, 0], [10, 0, 0], [2.4, 1.8, 0.2], 8);
    mesh.box(0x3c424b, [-6.5, 0, 0], [3.5, 9, 0.5]);
    mesh.box(0x3c424b, [-6.5, 0, 0], [3.5, 0.5, 9]);
    mesh.bone = LAMP;
    mesh.tube(GLOW + 0xffc24a, [-8, 0, 0], [-22, 0, 0], [1.6, 3, 1.6, 0], 5);
  },
  animate(pose, actor, now) {
    pose.turn(ROOT, actor.stride, actor.pitch, 0);
    pose.scale(LAMP, 1 + 0.25 * Math.sin(70 * now));
  },
};

export const COOP_EGG: Rig = {
  bones: ONE_BONE,
  build(mesh) {
    mesh.tube(GOLD, [0, 0, -12], [0, 0, 15], [3, 7.6, 9.6, 10, 9.6, 8.6, 7, 4.8, 1.6], 10);
    const onRing = (link: number): Point => {
      const [x, y] = [16 * Math.cos((link * TAU) / 12), 16 * Math.sin((link * TAU) / 12)];
      return [x, y, x / 4];
    };
    for (let link = 0; link < 12; link++) {
      mesh.tube(GLOW + TEAM + 0xffffff, onRing(link), onRing(link + 1), [1.5, 1.5], 4);
    }
  },
};
