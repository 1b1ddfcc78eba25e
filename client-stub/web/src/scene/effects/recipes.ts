// The table of particle effects. An effect's emitters are drawn in order, the last on top.

import { GOLD, HEALING, WHITE } from "../color";
import { effect } from "./particles";
import type { Emitter } from "./particles";
import { Shape } from "./sprites";

const DUST: Emitter = {
  shape: Shape.Puff, count: 3, seconds: 0.5, radii: [2, 8], colors: [0xd8c8a8, 0xcfc6b4],
  opacity: 0.55, thrust: 45, burst: 40, drag: 5, spin: 2,
};
const SPARKS: Emitter = {
  shape: Shape.Streak, count: 5, seconds: 0.28, radii: [0.9, 0.5], colors: [0xfff2b0, 0xff9030],
  glow: 0.5, facing: "velocity", thrust: 130, burst: 190, gravity: 600,
};
const BULLET_HOLE: Emitter = {
  shape: Shape.Puff, count: 1, seconds: 4, radii: [1.7, 1.7], colors: [0x241c16, 0x241c16],
  opacity: 0.7, facing: "surface", offset: 0.3, spin: 1,
};
const FEATHERS: Emitter = {
  shape: Shape.Feather, count: 9, seconds: 1.5, radii: [3.6, 3.2], colors: [WHITE, 0xf7ecd0],
  offset: 14, scatter: 6, thrust: 70, burst: 130, gravity: 110, drag: 4, spin: 5,
};
const GROUND_RING: Emitter = {
  shape: Shape.Ring, count: 1, seconds: 0.6, radii: [8, 44], glow: 0.4, facing: "surface",
  offset: 1.5,
};
const CONFETTI: Emitter = {
  shape: Shape.Square, count: 28, seconds: 2, radii: [2.2, 1.8], offset: 30, scatter: 12,
  thrust: 330, burst: 300, gravity: 260, drag: 2.6, spin: 10,
};
const STARS: Emitter = {
  shape: Shape.Star, count: 7, seconds: 0.8, radii: [7, 3], colors: [0xfff0a0, GOLD], offset: 36,
  thrust: 70, burst: 110, gravity: 160, drag: 2, spin: 5,
};

export const EFFECTS = {
  tracer: effect({
    shape: Shape.Streak, count: 1, seconds: 1, radii: [0.9, 2.4], colors: [0xfff0a0, 0xffc850],
    glow: 0.1, facing: "velocity", offset: 45, thrust: 6500,
  }),
  impact: effect(BULLET_HOLE, DUST, SPARKS),
  pellet: effect(BULLET_HOLE, { ...DUST, count: 1 }),
  ricochet: effect(DUST, SPARKS),
  splash: effect({ ...GROUND_RING, seconds: 0.9, radii: [10, 60], opacity: 0.7 }, {
    shape: Shape.Puff, count: 14, seconds: 0.6, radii: [2.5, 1.5], colors: [WHITE, 0xcfeaf5],
    opacity: 0.8, scatter: 10, thrust: 170, burst: 110, gravity: 600,
  }),
  hit: effect(
    { shape: Shape.Puff, count: 5, seconds: 0.35, radii: [3.5, 1], burst: 120, drag: 4, spin: 3 },
    { shape: Shape.Star, count: 1, seconds: 0.12, radii: [7, 13], colors: [WHITE, GOLD], spin: 1 },
  ),
  explosion: effect(
    {
      shape: Shape.Ring, count: 1, seconds: 0.35, radii: [20, 250], colors: [0xfff0c8, 0xe8d8b8],
      opacity: 0.7, facing: "surface", offset: 2,
    },
    {
      shape: Shape.Puff, count: 12, seconds: 1.2, radii: [20, 52], colors: [0x4a4038, 0xb8b4b0],
      opacity: 0.4, scatter: 24, thrust: 220, burst: 300, gravity: -70, drag: 4, spin: 1,
    },
    {
      shape: Shape.Puff, count: 12, seconds: 0.5, radii: [28, 50], colors: [0xffb030, 0xd8401a],
      glow: 0.15, scatter: 16, thrust: 240, burst: 420, drag: 6, spin: 2,
    },
    {
      shape: Shape.Puff, count: 6, seconds: 0.32, radii: [34, 26], colors: [0xfffbe0, 0xffc838],
      glow: 0.3, scatter: 14, thrust: 180, burst: 240, drag: 6, spin: 2,
    },
    { ...SPARKS, count: 22, seconds: 0.8, radii: [2, 1], thrust: 260, burst: 620 },
    {
      shape: Shape.Glow, count: 1, seconds: 0.16, radii: [90, 170], colors: [0xfff0c0, 0xff9030],
      glow: 1,
    },
  ),
  trail: effect({
    ...DUST, count: 1, seconds: 0.6, radii: [2.5, 7], colors: [0xfff0d8, 0xe0e4e8], thrust: -10,
    burst: 16,
  }),
  landing: effect({ ...DUST, count: 6, radii: [4, 10], offset: 3, thrust: 14, burst: 110 }),
  airJump: effect({ ...GROUND_RING, seconds: 0.35, radii: [8, 30], opacity: 0.7 }),
  feathers: effect(FEATHERS),
  heal: effect(
    { ...GROUND_RING, colors: [HEALING, HEALING] },
    {
      shape: Shape.Cross, count: 9, seconds: 1, radii: [4.5, 2.5], colors: [0x9cffb4, HEALING],
      offset: 26, scatter: 26, thrust: 42,
    },
  ),
  spawn: effect(GROUND_RING, {
    shape: Shape.Streak, count: 16, seconds: 0.7, radii: [1.6, 0.8], glow: 0.4, facing: "velocity",
    offset: 18, scatter: 24, thrust: 70, gravity: -220,
  }),
  pickUp: effect({ ...GROUND_RING, seconds: 0.4, radii: [8, 34], colors: [GOLD, GOLD] }),
  knockOut: effect(STARS),
  delivery: effect(
    { ...GROUND_RING, radii: [20, 90] },
    CONFETTI,
    { ...CONFETTI, count: 18, colors: [GOLD, GOLD] },
    FEATHERS,
    { ...STARS, burst: 220 },
  ),
  levelUp: effect({ ...GROUND_RING, radii: [20, 90], colors: [GOLD, GOLD] }, STARS),
};
