// Chickens: a chick, a hen and an old hen, which share their bones and their ways.

import { fract, smoothstep } from "../noise";
import type { Actor } from "./actor";
import type { MeshBuilder } from "./mesh_builder";
import type { Bone, Model, Pose } from "./model";

const BEAK = 0xf59a23;
const COMB = 0xe5382f;
const EYE = 0x201c20;

const [ROOT, BODY, HEAD, WINGS] = Array(4).keys();
const LEGS = WINGS + 2;
const SIDES = [1, -1];

const BONES: Bone[] = [
  { pivot: [0, 0, 0] },
  { parent: ROOT, pivot: [0, 0, 8] },
  { parent: BODY, pivot: [4, 0, 13] },
  ...SIDES.map((side): Bone => ({ parent: BODY, pivot: [1, 6 * side, 14] })),
  ...SIDES.map((side): Bone => ({ parent: ROOT, pivot: [0, 2.6 * side, 7] })),
];

function addLimbs(mesh: MeshBuilder, wing: number, span: number): void {
  SIDES.forEach((side, index) => {
    const y = 2.6 * side;
    mesh.bone = WINGS + index;
    mesh.ball(wing, [-1, 6.6 * side, 11.2], [span, 1.5, span * 0.66], 6);
    mesh.bone = LEGS + index;
    mesh.tube(BEAK, [0, y, 7], [0, y, 0.5], [0.8, 0.7], 3);
    mesh.tube(BEAK, [-1, y, 0.6], [3.4, y, 0.6], [0.5, 1.5], 3);
  });
}

function addChick(mesh: MeshBuilder): void {
  const [fluff, wing] = [0xffdf4f, 0xf7c62f];
  addLimbs(mesh, wing, 4);
  mesh.bone = BODY;
  mesh.ball(fluff, [0, 0, 10.5], [7.8, 7, 6.8]);
  mesh.tube(wing, [-5, 0, 11.5], [-10.5, 0, 15], [3.2, 0], 5);
  mesh.bone = HEAD;
  mesh.ball(fluff, [4, 0, 18.5], 5.8);
  mesh.tube(BEAK, [8.8, 0, 18], [12.6, 0, 17.6], [1.9, 0], 4);
  for (const side of SIDES) {
    mesh.ball(EYE, [7.9, 3.3 * side, 19.8], 1.1, 5);
    mesh.tube(wing, [4, 0, 23], [3.5 + 1.5 * side, 0, 27], [1.1, 0], 3);
  }
}

function addHen(mesh: MeshBuilder, body: number, wing: number, neck: number, tail: number): void {
  addLimbs(mesh, wing, 6);
  mesh.bone = BODY;
  mesh.ball(body, [0, 0, 11], [9.2, 7, 6.6]);
  mesh.tube(body, [-3, 0, 11], [-10, 0, 16.5], [5.4, 2.6]);
  for (const fan of [-1, 0, 1]) {
    const tip = [-13.5 + 1.5 * Math.abs(fan), 3.4 * fan, 23.5 - 2.5 * Math.abs(fan)] as const;
    mesh.tube(tail, [-8, fan, 14], tip, [1.6, 2.4, 2, 0.4], 4);
  }
  mesh.bone = HEAD;
  mesh.tube(neck, [4, 0, 12.5], [6.4, 0, 20], [5, 3.1]);
  mesh.ball(neck, [6.8, 0, 21], 3.9);
  mesh.tube(BEAK, [10, 0, 21], [13.8, 0, 20.3], [1.6, 0], 4);
  mesh.ball(COMB, [10, 0, 18], [1.2, 1.1, 2.1], 5);
  for (const lobe of [-1, 0, 1]) {
    mesh.ball(COMB, [6.8 + 2.1 * lobe, 0, 25.6 - 0.8 * Math.abs(lobe)], [1.5, 0.9, 2.2], 5);
  }
  for (const side of SIDES) mesh.ball(EYE, [8.8, 2.8 * side, 21.9], 0.9, 5);
}

function animate(pose: Pose, actor: Actor, now: number): void {
  const { stride, held } = actor;
  const clock = now + 40 * actor.seed;
  const aloft = Math.max(actor.airborne, held);
  const walk = Math.min(actor.speed / 40, 1) * (1 - aloft);
  const rest = (1 - walk) * (1 - aloft);

  // At rest it pecks for a while, and then looks about in jerks.
  const cycle = fract(clock / 3.1);
  const peck = rest * smoothstep(0, 0.06, cycle) * smoothstep(0.45, 0.39, cycle);
  const glance = Math.sin(Math.floor(clock * 1.7) * 2.4) * (1 - walk) * (1 - peck);
  pose.turn(BODY, 0.12 * walk * Math.sin(stride), 0.6 * peck - 0.2 * aloft, 0);
  pose.move(BODY, 0, 0, 0.8 * walk * Math.abs(Math.cos(stride)));
  pose.turn(HEAD, 0, peck * (0.75 + 0.3 * Math.sin(clock * 19)), 0.7 * glance);
  pose.move(HEAD, 1.4 * walk * Math.sin(2 * stride), 0, 0);

  // One that is carried flaps in fits.
  const fit = aloft * (1 - held * smoothstep(0.3, 0.4, fract(clock / 1.9)));
  const flap = fit * (1.25 + 0.75 * Math.sin(clock * 34));
  for (let index = 0; index < 2; index++) {
    const side = SIDES[index];
    pose.turn(WINGS + index, side * (flap + 0.1 * walk), 0, 0);
    pose.scale(WINGS + index, 1 + 0.35 * fit);
    const kick = 0.8 * walk * Math.sin(stride) + 0.5 * fit * Math.sin(clock * 17);
    pose.turn(LEGS + index, 0, side * kick + 0.3 * aloft, 0);
  }
}

function chicken(size: number, build: (mesh: MeshBuilder) => void): Model {
  return {
    bones: BONES,
    shadowRadius: 12 * size,
    strideUnits: 22,
    build,
    animate(pose, actor, now) {
      // It swells into each stage of its life.
      pose.scale(ROOT, size * (0.6 + 0.4 * smoothstep(0, 0.25, actor.stateAge)));
      animate(pose, actor, now);
    },
  };
}

/** By stage of growth. */
export const CHICKENS = [
  chicken(0.82, addChick),
  chicken(1, (mesh) => addHen(mesh, 0xfbf8f0, 0xe8e0d0, 0xfbf8f0, 0xf0eadc)),
  chicken(1.12, (mesh) => addHen(mesh, 0x9c6238, 0x74452a, 0xe0ac58, 0x2f4a48)),
];
