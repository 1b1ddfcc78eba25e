// The trees and buildings of the countryside. Each stands at the origin, and reaches a little below
// it so that it can stand on a slope.

import { mixColors } from "../color";
import type { MeshBuilder, Point } from "../models/mesh_builder";
import type { Rig } from "../models/model";
import { TAU } from "../noise";
import type { Random } from "../noise";

const BARK = 0x6f5238;
const CREAM = 0xf3ead6;
const TILES = 0xb5603f;
const WINDOW = 0x3d4c5c;
const HUB: Point = [160, 0, 560];

function leaves(random: Random): number {
  if (random(0, 1) < 0.08) return mixColors(0xd9a53c, 0xd07f34, random(0, 1));
  return mixColors(0x3f7d3a, 0x86ab3e, random(0, 1));
}

export function addTree(mesh: MeshBuilder, random: Random, near: boolean): void {
  const color = leaves(random);
  mesh.tube(BARK, [0, 0, -40], [4, 0, 130], [17, 9], near ? 6 : 3);
  if (!near) return mesh.ball(color, [0, 0, 145], [105, 95, 110], 6);
  mesh.ball(color, [0, 0, 215], [85, 85, 80], 7);
  for (let angle = 0; angle < TAU; angle += TAU / 3) {
    const centre = [58 * Math.cos(angle), 58 * Math.sin(angle), random(130, 175)] as const;
    mesh.ball(mixColors(color, 0x2f6636, random(0, 0.35)), centre, random(52, 70), 7);
  }
}

export function addPine(mesh: MeshBuilder, random: Random, near: boolean): void {
  const color = mixColors(0x2c6244, 0x447c42, random(0, 1));
  if (!near) return mesh.tube(color, [0, 0, -10], [0, 0, 320], [88, 0], 5);
  mesh.tube(BARK, [0, 0, -40], [0, 0, 70], [14, 10], 5);
  for (let tier = 0; tier < 4; tier++) {
    mesh.tube(color, [0, 0, 50 + 62 * tier], [0, 0, 190 + 56 * tier], [92 - 18 * tier, 0], 7);
  }
}

export function addBush(mesh: MeshBuilder, random: Random): void {
  const color = mixColors(0x3a7438, 0x6c9c3c, random(0, 1));
  mesh.ball(color, [0, 0, 18], [44, 38, 38], 7);
  mesh.ball(mixColors(color, 0x9ab848, 0.25), [36, 10, 10], 27, 6);
}

/** Post and rail, from the origin along X. */
export function addFence(mesh: MeshBuilder, length: number): void {
  const spans = Math.ceil(length / 128);
  for (let post = 0; post < spans; post++) {
    mesh.box(CREAM, [(post * length) / spans, 0, 26], [8, 8, 60]);
  }
  for (const height of [16, 31, 46]) mesh.box(CREAM, [length / 2, 0, height], [length, 3, 6]);
}

export function addSilo(mesh: MeshBuilder): void {
  for (const [y, height, radius] of [[-90, 520, 100], [110, 380, 82]]) {
    mesh.tube(0xcfd2cf, [0, y, -40], [0, y, height], [radius, radius], 12);
    mesh.ball(TILES, [0, y, height], [radius + 6, radius + 6, radius * 0.8], 12);
    for (let z = 60; z < height; z += 90) {
      mesh.tube(0x9aa0a4, [0, y, z], [0, y, z + 8], [radius + 3, radius + 3], 12);
    }
  }
}

export function addFarmhouse(mesh: MeshBuilder): void {
  mesh.slab(CREAM, [[-130, -60], [130, -60], [130, 190], [0, 300], [-130, 190]], 0, 420);
  mesh.slab(TILES, [[0, 302], [158, 168], [158, 184], [0, 322], [-158, 184], [-158, 168]], 0, 456);
  mesh.box(0xa5624a, [-30, 140, 310], [44, 44, 110]);
  mesh.box(0x4f7a58, [131, 0, 42], [6, 50, 92]);
  mesh.slab(TILES, [[130, 96], [190, 90], [190, 98], [130, 122]], 0, 100);
  for (const y of [-150, -75, 0, 75, 150]) {
    for (const z of y === 0 ? [148] : [62, 148]) {
      mesh.box(WINDOW, [0, y, z], [266, 30, 42]);
      mesh.box(0x4f7a58, [0, y, z], [263, 54, 42]);
    }
  }
  for (const z of [62, 148]) mesh.box(WINDOW, [0, 0, z], [36, 426, 42]);
}

export function addWindmill(mesh: MeshBuilder): void {
  mesh.tube(CREAM, [0, 0, -60], [0, 0, 520], [150, 88], 8);
  mesh.tube(BARK, [0, 0, 170], [0, 0, 184], [165, 165], 8);
  mesh.tube(TILES, [0, 0, 510], [0, 0, 660], [108, 92, 56, 0], 8);
  mesh.tube(BARK, [0, 0, HUB[2]], HUB, [18, 14]);
  for (const z of [280, 400]) mesh.box(WINDOW, [0, 0, z], [268 - z * 0.19, 26, 40]);
}

export const WINDMILL_SAILS: Rig = {
  bones: [{ pivot: HUB }],
  build(mesh) {
    const [x, , z] = HUB;
    for (const way of [1, -1]) {
      mesh.box(0xe8dcc0, [x, 225 * way, z + 45 * way], [5, 290, 76]);
      mesh.box(0xe8dcc0, [x, -45 * way, z + 225 * way], [5, 76, 290]);
    }
    mesh.box(BARK, HUB, [14, 750, 14]);
    mesh.box(BARK, HUB, [14, 14, 750]);
  },
};
