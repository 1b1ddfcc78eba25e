// The fox, whose body fills the box that shots hit: 32 across and 28 tall.

import { mix, smoothstep } from "../noise";
import { FOX_HUNTING } from "./actor";
import type { Actor } from "./actor";
import type { MeshBuilder } from "./mesh_builder";
import type { Bone, Model, Pose } from "./model";

const FUR = 0xee7424;
const BIB = 0xfcf3e4;
const SOCKS = 0x3a2a28;

const [BODY, HEAD, TAIL, LEGS] = Array(4).keys();
/** Front left, front right, hind left and hind right. */
const FEET = [[6, 3.4], [6, -3.4], [-8.5, 3.6], [-8.5, -3.6]];

const BONES: Bone[] = [
  { pivot: [0, 0, 13] },
  { parent: BODY, pivot: [8, 0, 17] },
  { parent: BODY, pivot: [-11, 0, 15] },
  ...FEET.map(([x, y]): Bone => ({ parent: BODY, pivot: [x, y, 13] })),
];

function build(mesh: MeshBuilder): void {
  mesh.bone = BODY;
  mesh.tube(FUR, [-12.5, 0, 14], [10, 0, 14.6], [3.4, 5.6, 5.2, 5.8, 6.2, 4.2], 8);
  mesh.ball(BIB, [8.2, 0, 13.6], [4.4, 4.4, 5.6], 6);

  mesh.bone = HEAD;
  mesh.ball(FUR, [11.5, 0, 20.5], [5.6, 6, 5]);
  mesh.tube(FUR, [14, 0, 20.2], [21.4, 0, 18.9], [3.2, 1.1]);
  mesh.tube(BIB, [12, 0, 18.2], [20.8, 0, 18], [3.7, 0.9]);
  mesh.ball(SOCKS, [21.5, 0, 19.1], 1.35, 5);
  for (const side of [1, -1]) {
    mesh.tube(BIB, [12.4, 2.5 * side, 18.8], [9.8, 8.6 * side, 17.8], [3, 0], 4);
    mesh.ball(SOCKS, [15.5, 2.9 * side, 22], [0.9, 0.9, 1.1], 5);
    mesh.tube(FUR, [10.4, 3.2 * side, 23], [10.2, 4.4 * side, 27.5], [3.1, 1.5], 4);
    mesh.tube(SOCKS, [10.2, 4.4 * side, 27.5], [10, 5.1 * side, 30.4], [1.5, 0], 4);
  }

  mesh.bone = TAIL;
  mesh.tube(FUR, [-11, 0, 15], [-24, 0, 16], [1.8, 3.8, 4.8, 4.4], 7);
  mesh.tube(BIB, [-24, 0, 16], [-31, 0, 16.5], [4.4, 3, 0], 7);

  FEET.forEach(([x, y], leg) => {
    mesh.bone = LEGS + leg;
    mesh.tube(FUR, [x, y, 14], [x, y, 6], [3, 1.6], 5);
    mesh.tube(SOCKS, [x, y, 6], [x + 0.6, y, 0], [1.6, 1.4, 1.9], 5);
  });
}

function animate(pose: Pose, actor: Actor, now: number): void {
  const { stride, held } = actor;
  const clock = now + 40 * actor.seed;
  const moving = Math.min(actor.speed / 60, 1) * (1 - held);
  const gallop = smoothstep(110, 190, actor.speed) * (1 - held);
  const stalk = actor.state === FOX_HUNTING ? smoothstep(0, 0.2, actor.stateAge) : 0;

  pose.turn(BODY, 0, 0.14 * gallop * Math.cos(stride) - 0.6 * held, 0);
  pose.move(BODY, 0, 0, 1.8 * gallop * (1 + Math.sin(stride)) - 1.5 * stalk);
  const glance = (1 - moving) * 0.55 * Math.sin(clock * 0.9);
  pose.turn(HEAD, 0.2 * glance, 0.2 * stalk + 0.55 * held - 0.15 * actor.carrying, glance);
  pose.move(HEAD, 2 * stalk, 0, -3 * stalk);
  const wag = Math.sin(clock * 4) * (0.4 - 0.3 * gallop);
  pose.turn(TAIL, 0, 0.45 * (1 - gallop - held) + 0.25 * moving * Math.sin(stride), wag);

  for (let leg = 0; leg < FEET.length; leg++) {
    // A trot moves diagonal legs together, and a gallop the front pair and then the hind.
    const trot = leg === 0 || leg === 3 ? 0 : Math.PI;
    const bound = (leg < 2 ? Math.PI : 0) + 0.5 * (leg % 2);
    const swing = mix(0.6 * Math.sin(stride + trot), Math.sin(stride + bound), gallop);
    pose.turn(LEGS + leg, 0, moving * swing + held * 0.3 * Math.sin(clock * 9 + trot), 0);
  }
}

export const FOX: Model = {
  bones: BONES,
  shadowRadius: 18,
  strideUnits: 58,
  grip: [22, 0, 4],
  build,
  animate,
};
