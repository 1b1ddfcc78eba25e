// The rifle, as others see it and in first person. The origin is at its trigger.

import { GLOW, TEAM } from "./mesh_builder";
import type { MeshBuilder, Point } from "./mesh_builder";

const WALNUT = 0x9a5f33;
export const STEEL = 0x5c646e;
export const DARK_STEEL = 0x3c424b;
export const BRASS = 0xd9ab4a;

export const MUZZLE: Point = [23, 0, 1.9];
/** How long a muzzle flash shows. */
export const FLASH_SECONDS = 0.05;

export function addRifle(mesh: MeshBuilder, closeUp: boolean): void {
  const bevel = closeUp ? 0.45 : 0;
  mesh.slab(WALNUT, [[-3, 0], [-3, 2], [-12, 1.2], [-12, -3.2], [-5, -1]], 0, 1.8);
  mesh.box(STEEL, [1.2, 0, 1.3], [9, 2.2, 3], bevel);
  mesh.box(WALNUT, [11, 0, 0.9], [10.6, 2.3, 2.3], bevel * 1.5);
  mesh.tube(DARK_STEEL, [5, 0, 1.9], MUZZLE, [0.72, 0.6], closeUp ? 8 : 4);
  mesh.slab(DARK_STEEL, [[2, 0], [4.6, 0], [5.6, -4.2], [3.2, -4.8]], 0, 1.4);
  if (!closeUp) return;

  mesh.tube(STEEL, [20.6, 0, 1.9], [23.2, 0, 1.9], [0.95, 0.95], 8);
  mesh.box(TEAM + 0xffffff, [14.2, 0, 1.2], [1.3, 2.55, 3.1], 0.6);
  mesh.box(BRASS, [6.1, 0, 1.15], [0.7, 2.5, 3.1], 0.5);
  mesh.box(BRASS, [1.4, 0, 1.2], [4.4, 2.32, 1.2]);
  mesh.tube(DARK_STEEL, [-3, 0, 2.6], [4.6, 0, 2.6], [0.7, 0.7], 8);
  mesh.slab(BRASS, [[21, 2.6], [22.4, 2.6], [22.2, 3.8], [21.7, 3.8]], 0, 0.25);
  for (const y of [-0.45, 0.45]) mesh.box(DARK_STEEL, [3.8, y, 3.5], [0.5, 0.35, 0.9]);
  mesh.tube(STEEL, [-1, 0, 2.6], [-1.2, -2, 2.3], [0.25, 0.25]);
  mesh.ball(BRASS, [-1.2, -2.2, 2.3], 0.55);
}

export function addMuzzleFlash(mesh: MeshBuilder): void {
  const [x, y, z] = MUZZLE;
  mesh.tube(GLOW + 0xfffbe0, MUZZLE, [x + 12, y, z], [1.9, 1.7, 0.9, 0], 5);
  for (let spike = 0; spike < 9; spike++) {
    const reach = spike % 3 === 0 ? 6 : 3.6;
    const angle = spike * 0.7;
    const tip: Point = [x + 5, y + reach * Math.cos(angle), z + reach * Math.sin(angle)];
    mesh.tube(GLOW + (spike % 3 === 0 ? 0xffc850 : 0xff9030), [x + 2, y, z], tip, [1.5, 0], 3);
  }
}
