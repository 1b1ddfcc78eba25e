// A model for each style of weapon. All have the rifle's trigger, fore-end and muzzle, so the same
// hands and the same flash fit them.

import type { WeaponStyle } from "../../game/weapons";
import { TEAM } from "./mesh_builder";
import type { MeshBuilder } from "./mesh_builder";
import { addRifle, BRASS, DARK_STEEL, MUZZLE, STEEL } from "./rifle";

const MAHOGANY = 0x6e3524;
export const OLIVE = 0x5d6b3f;

function addShotgun(mesh: MeshBuilder, closeUp: boolean): void {
  const [bevel, sides] = closeUp ? [0.5, 8] : [0, 5];
  const [x, , z] = MUZZLE;
  mesh.slab(MAHOGANY, [[-3, -0.4], [-3, 2.2], [-12, 1], [-12, -3.8], [-5, -1.4]], 0, 2.2);
  mesh.box(STEEL, [0.5, 0, 1.2], [7.5, 3.6, 3.4], bevel);
  mesh.box(MAHOGANY, [10.5, 0, 0.4], [9, 3.4, 2.2], bevel * 1.5);
  for (const y of [-1, 1]) mesh.tube(DARK_STEEL, [4, y, z], [x - 1, y, z], [1.15, 1.1], sides);
  if (!closeUp) return;
  mesh.box(TEAM + 0xffffff, [16.5, 0, z], [1.3, 4.6, 2.7], 0.6);
  mesh.box(BRASS, [0.8, 0, 1.1], [4, 3.75, 1.4]);
  mesh.ball(BRASS, [x - 2, 0, z + 1.2], 0.4);
  for (const y of [-0.9, 0.9]) mesh.tube(DARK_STEEL, [-1.5, y, 2.6], [-2.6, y, 4], [0.4, 0.3]);
}

function addLauncher(mesh: MeshBuilder, closeUp: boolean): void {
  const sides = closeUp ? 10 : 6;
  const [x, z] = [MUZZLE[0], MUZZLE[2] + 1];
  mesh.tube(OLIVE, [-9, 0, z], [x - 3, 0, z], [2.3, 2.3], sides);
  mesh.tube(DARK_STEEL, [x - 4, 0, z], [x, 0, z], [2.5, 3.2], sides);
  mesh.tube(DARK_STEEL, [-12, 0, z], [-8, 0, z], [3, 2.4], sides);
  mesh.tube(TEAM + 0xffffff, [13, 0, z], [15.5, 0, z], [2.5, 2.5], sides);
  mesh.slab(DARK_STEEL, [[-3.5, 1], [-1, 1], [-1.8, -3.6], [-4.2, -3.6]], 0, 1.5);
  if (!closeUp) return;
  mesh.tube(BRASS, [3, 0, z], [3.8, 0, z], [2.45, 2.45], sides);
  mesh.box(STEEL, [7, 1.6, z + 2.6], [4, 1.1, 1.5], 0.3);
}

const BUILDERS = { rifle: addRifle, shotgun: addShotgun, launcher: addLauncher };

export function addWeapon(mesh: MeshBuilder, style: WeaponStyle, closeUp: boolean): void {
  BUILDERS[style](mesh, closeUp);
}
