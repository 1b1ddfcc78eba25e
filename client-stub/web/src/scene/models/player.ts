// Soldiers and medics, built to the default hull: 30 wide, 56 tall, and 40 when crouched.
// A soldier has a helmet in the team's colour. A medic is white above, with green crosses.

import { byStyle } from "../../game/weapons";
import type { WeaponStyle } from "../../game/weapons";
import { HEALING } from "../color";
import { clamp } from "../noise";
import { wrapAngle } from "./actor";
import type { Actor } from "./actor";
import { addCross } from "./items";
import { GLOW, TEAM } from "./mesh_builder";
import type { MeshBuilder, Point } from "./mesh_builder";
import type { Bone, Model, Pose } from "./model";
import { addMuzzleFlash, FLASH_SECONDS, MUZZLE } from "./rifle";
import { addWeapon } from "./weapons";

export const SKIN = 0xf2b98e;
export const SHIRT = TEAM + 0xffffff;
export const LINEN = 0xf7f4ec;
const TROUSERS = TEAM + 0xc0c0c0;
const LEATHER = 0x63432c;
const INK = 0x26222a;

const RIFLE_AT: Point = [12, -5, 31];

const [ROOT, HIPS, TORSO, HEAD, ARMS, LEFT_ARM, FLASH, JETS, THIGHS] = Array(9).keys();
/** The left thigh, the right thigh, and then their shins. */
const SHINS = THIGHS + 2;
const SIDES = [1, -1];

const BONES: Bone[] = [
  { pivot: [0, 0, 20] },
  { parent: ROOT, pivot: [0, 0, 20] },
  { parent: ROOT, pivot: [0, 0, 21] },
  { parent: TORSO, pivot: [0, 0, 39] },
  { parent: TORSO, pivot: [0, 0, 34] },
  { parent: ARMS, pivot: [0, 10, 34] },
  { parent: ARMS, pivot: [RIFLE_AT[0] + MUZZLE[0], RIFLE_AT[1], RIFLE_AT[2] + MUZZLE[2]] },
  { parent: TORSO, pivot: [-11, 0, 21] },
  ...SIDES.map((side): Bone => ({ parent: HIPS, pivot: [0, 5 * side, 20] })),
  ...SIDES.map((side, leg): Bone => ({ parent: THIGHS + leg, pivot: [0, 5 * side, 11] })),
];

function addBody(mesh: MeshBuilder, coat: number, style: WeaponStyle): void {
  mesh.bone = HIPS;
  mesh.box(TROUSERS, [0, 0, 20], [12.5, 18, 6], 2);
  SIDES.forEach((side, leg) => {
    mesh.bone = THIGHS + leg;
    mesh.tube(TROUSERS, [0, 5 * side, 20], [0, 5 * side, 9.5], [4.7, 4]);
    mesh.bone = SHINS + leg;
    mesh.tube(LEATHER, [0, 5 * side, 11], [0, 5 * side, 3], [4.2, 3.6]);
    mesh.box(LEATHER, [2, 5 * side, 2.3], [11.5, 7, 4.6], 1.4);
  });

  mesh.bone = TORSO;
  mesh.box(coat, [0, 0, 30], [14, 20, 17], 3.5);
  mesh.box(LEATHER, [0, 0, 23], [14.4, 19.6, 2.8], 1);
  mesh.box(0xe8c35a, [7.1, 0, 23], [1, 3.6, 3.2]);

  mesh.bone = HEAD;
  mesh.box(SKIN, [0.5, 0, 44.5], [14, 14.5, 13], 3.2);
  mesh.ball(0xe89c78, [8, 0, 43.4], 1.9, 6);
  for (const side of SIDES) mesh.box(INK, [7.3, 3.3 * side, 45.8], [0.8, 1.7, 2.8]);

  mesh.bone = ARMS;
  addArm(mesh, [0, -10.5, 34.5], [2.5, -11.5, 27], [10, -5.6, 29.5]);
  mesh.placed(RIFLE_AT, 0, 1, () => {
    addWeapon(mesh, style, false);
    mesh.bone = FLASH;
    addMuzzleFlash(mesh);
  });
  mesh.bone = LEFT_ARM;
  addArm(mesh, [0, 10.5, 34.5], [8.5, 8.5, 28.5], [18, -2.6, 30]);

  mesh.bone = JETS;
  for (const side of SIDES) {
    mesh.tube(GLOW + 0xffc24a, [-11, 4.5 * side, 21], [-12, 4.5 * side, 3], [1.8, 3, 1.8, 0], 5);
  }
}

function addArm(mesh: MeshBuilder, shoulder: Point, elbow: Point, hand: Point): void {
  mesh.ball(SHIRT, shoulder, 4.4, 6);
  mesh.tube(SHIRT, shoulder, elbow, [3.6, 3.3]);
  mesh.tube(SHIRT, elbow, hand, [3.3, 2.4]);
  mesh.ball(SKIN, hand, 3, 6);
}

function addSoldier(mesh: MeshBuilder, style: WeaponStyle): void {
  addBody(mesh, SHIRT, style);
  mesh.bone = HEAD;
  mesh.tube(SHIRT, [0, 0, 48.5], [0, 0, 56], [9.4, 9, 7.4, 3.6], 10);
  mesh.tube(TEAM + 0xb8b8b8, [0.6, 0, 47.8], [0.6, 0, 49.4], [11.6, 9.8], 10);
  mesh.box(0x5a3a26, [7.7, 0, 41.2], [1.6, 7.5, 1.8]);
  mesh.box(0x5a3a26, [-4.2, 0, 45.5], [5.6, 15, 6], 1.5);
  mesh.bone = TORSO;
  for (const side of SIDES) {
    mesh.box(LEATHER, [0, 4.8 * side, 31.4], [14.6, 2.6, 14.8]);
    mesh.ball(0x55683c, [8, 4.8 * side, 28.5], [2, 2, 2.7], 6);
    mesh.tube(0x9aa2aa, [-10.5, 4.5 * side, 21], [-10.5, 4.5 * side, 35], [2.4, 4, 4, 4, 4]);
    mesh.tube(SHIRT, [-10.5, 4.5 * side, 35], [-10.5, 4.5 * side, 39.5], [4.2, 3.4, 1.2]);
  }
}

function addMedic(mesh: MeshBuilder, style: WeaponStyle): void {
  addBody(mesh, LINEN, style);
  mesh.bone = HEAD;
  mesh.box(LINEN, [0, 0, 52.6], [16.5, 17, 6.8], 2);
  mesh.box(SHIRT, [0.2, 0, 49.2], [16.2, 16.4, 2.2], 0.8);
  mesh.box(0xc9803a, [-3.6, 0, 44.5], [7.5, 15.6, 9], 2);
  mesh.box(0xb5604e, [7.3, 0, 40.8], [0.7, 3.6, 0.8]);
  addCross(mesh, HEALING, [0, 0, 52.9], 4.2, 17.1, 17.6);
  mesh.bone = TORSO;
  mesh.tube(SHIRT, [0, 0, 36.5], [0, 0, 39.5], [9, 7.4], 8);
  mesh.box(SHIRT, [-11, 0, 30], [8, 18.5, 18], 2);
  mesh.box(LINEN, [-12, 0, 30], [7, 13, 13], 1);
  addCross(mesh, HEALING, [-4.2, 0, 30.4], 8.5, 23.4, 0);
}

function animateLegs(pose: Pose, actor: Actor): void {
  const { airborne, crouched, flying, vaulting, stride } = actor;
  const upright = 1 - actor.down;
  const run = Math.min(actor.speed / 200, 1) * (1 - airborne) * upright;
  // The hips turn the way that the player goes, and the legs run in reverse to go backwards.
  const backwards = Math.abs(actor.heading) > 1.9;
  const turn = backwards ? wrapAngle(actor.heading + Math.PI) : actor.heading;
  pose.turn(HIPS, 0, 0, clamp(turn, -1.1, 1.1) * run);
  pose.move(ROOT, 0, 0, run * (1 - crouched) * (1.6 * Math.abs(Math.sin(stride)) - 1.2));
  pose.turn(TORSO, 0.05 * run * Math.sin(stride), 0, 0);

  const jump = airborne * (1 - flying) * (1 - crouched) * upright;
  for (let leg = 0; leg < 2; leg++) {
    const side = SIDES[leg];
    const phase = (backwards ? -stride : stride) + leg * Math.PI;
    const swing = run * (1 - 0.55 * crouched);
    const squat = crouched * upright;
    const thigh = swing * (0.9 * Math.sin(phase) - 0.2) - 1.4 * squat - jump * (0.4 + 0.5 * side);
    const shin = swing * (0.65 - 0.65 * Math.cos(phase + 2.4)) + 2.1 * squat + 0.9 * jump;
    pose.turn(THIGHS + leg, 0.25 * side * actor.down, thigh + 0.2 * flying - 0.7 * vaulting, 0);
    pose.turn(SHINS + leg, 0, shin + flying * (0.45 + 0.2 * side) - 0.5 * vaulting, 0);
  }
}

function animate(pose: Pose, actor: Actor, now: number): void {
  const { down, flying, vaulting, carrying } = actor;
  const upright = 1 - down;
  const crouched = actor.crouched * upright;
  animateLegs(pose, actor);

  const forwards = Math.cos(actor.heading) * Math.min(actor.speed / 320, 1);
  const lean = (0.5 * crouched + forwards * (0.12 + 0.25 * flying)) * upright;
  const pitch = clamp(actor.pitch, -1.3, 1.3) * upright;
  const kick = Math.max(0, 1 - actor.sinceShot / 0.12);
  pose.move(ROOT, -4 * crouched, 0, -11.5 * crouched - 10 * down);
  pose.turn(ROOT, 0.75 * vaulting, -1.5 * down, 0);
  pose.move(TORSO, 0, 0, 0.3 * Math.sin(2.2 * now + 9 * actor.seed) - 1.5 * crouched);
  pose.turn(TORSO, 0, lean + 0.25 * pitch, 0);
  pose.turn(HEAD, 0, 0.4 * pitch - lean, 0.6 * down);
  pose.turn(ARMS, 0, 0.75 * pitch - lean - 0.1 * kick + 1.25 * down, 0);
  pose.move(ARMS, -2 * kick, 0, 0);
  // One who is down waves for a medic.
  const wave = down * (0.9 + 0.35 * Math.sin(7 * now));
  pose.turn(LEFT_ARM, 0, (0.3 - 0.75 * pitch) * carrying - 1.3 * down, 0.6 * carrying + wave);
  pose.scale(FLASH, actor.sinceShot < FLASH_SECONDS ? 1.4 : 0);
  pose.scale(JETS, flying * (1 + 0.15 * Math.sin(60 * now)));
}

const PLAYER: Omit<Model, "build"> = {
  bones: BONES,
  size: { setting: "movement.hull_height", built: 56 },
  shadowRadius: 20,
  strideUnits: 125,
  grip: [12, 11, 20],
  animate,
};

const armed = (build: typeof addSoldier) =>
  byStyle((style): Model => ({ ...PLAYER, build: (mesh) => build(mesh, style) }));

/** By the weapon in hand. A class that a config adds looks like a soldier. */
export const SOLDIERS = armed(addSoldier);
export const MEDICS = armed(addMedic);
