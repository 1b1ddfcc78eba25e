// What a mode puts in the world for players to touch and carry: a flag, a crate or a ball.

import { SHAPE_BALL, SHAPE_CRATE, SHAPE_FLAG } from "../../binding/tallyho";
import { GOLD } from "../color";
import { TAU } from "../noise";
import { GLOW, TEAM } from "./mesh_builder";
import type { Bone, Model } from "./model";

const ROOT = 0;
const COLORS = TEAM + 0xffffff;
const POLE_UNITS = 70;
/** The cloth is a chain of strips, each a bone, which trails behind the pole. */
const STRIPS = 5;
const STRIP_UNITS = 7;

const FLAG: Model = {
  bones: [
    { pivot: [0, 0, 0] },
    ...Array.from({ length: STRIPS }, (_, strip): Bone =>
      ({ parent: strip, pivot: [-STRIP_UNITS * strip, 0, 0] })),
  ],
  shadowRadius: 12,
  groundOffset: 0,
  strideUnits: Infinity,
  onBack: { at: [-15, 0, 18], scale: 0.9 },
  build(mesh) {
    mesh.tube(0xe8e0d0, [0, 0, 0], [0, 0, POLE_UNITS], [1.3, 1]);
    mesh.ball(GOLD, [0, 0, POLE_UNITS + 1.5], 2.6);
    for (let strip = 0; strip < STRIPS; strip++) {
      mesh.bone = strip + 1;
      const centre = [-STRIP_UNITS * (strip + 0.5), 0, POLE_UNITS - 14] as const;
      mesh.box(GLOW + TEAM + 0xd0d0d0, centre, [STRIP_UNITS + 0.4, 0.8, 24]);
      if (strip === 1 || strip === 2) mesh.box(0xffffff, centre, [STRIP_UNITS + 0.4, 1.2, 6]);
    }
  },
  animate(pose, { held, seed }, now) {
    // Standing, it swings round, so that it is never edge on for long.
    pose.turn(ROOT, 0, -0.2 * held, (1 - held) * Math.sin(0.7 * now + TAU * seed));
    for (let strip = 0; strip < STRIPS; strip++) {
      pose.turn(strip + 1, 0, 0, 0.3 * Math.sin(6 * now - 1.3 * strip));
    }
  },
};

const RIGID: Omit<Model, "build"> = {
  bones: [{ pivot: [0, 0, 0] }],
  shadowRadius: 16,
  groundOffset: 0,
  strideUnits: Infinity,
  onBack: { at: [-22, 0, 24], scale: 0.75 },
  animate: () => undefined,
};

const CRATE: Model = {
  ...RIGID,
  build(mesh) {
    mesh.box(0xb9854a, [0, 0, 12], [23, 23, 23], 1);
    for (const z of [2.5, 21.5]) mesh.box(COLORS, [0, 0, z], [24.5, 24.5, 5], 0.8);
  },
};

const BALL: Model = {
  ...RIGID,
  build(mesh) {
    mesh.ball(COLORS, [0, 0, 12], 12, 12);
    mesh.tube(GLOW + 0xffffff, [0, 0, 10.5], [0, 0, 13.5], [12.2, 12.2], 12);
  },
};

const BY_SHAPE: Record<number, Model | undefined> = {
  [SHAPE_FLAG]: FLAG, [SHAPE_CRATE]: CRATE, [SHAPE_BALL]: BALL,
};

export const objectModel = (shape: number) => BY_SHAPE[shape] ?? CRATE;
