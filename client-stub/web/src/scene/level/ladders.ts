// Rails and rungs for ladders, of which a level gives only the space to climb in.

import { Box3, Triangle, Vector3 } from "three";
import { STOPS_SIGHT, VOLUME_LADDER } from "../../binding/tallyho";
import type { LevelData } from "../../frame";
import type { Look } from "./looks";
import type { SurfaceMesh } from "./surface_mesh";

type Axis = "x" | "y";

const TIMBER: Look = { pattern: "plain", color: 0xd9b877, accent: 0xd9b877 };
const RUNG_SPACING = 14;
const RAIL_UNITS = 3;
const RUNG_UNITS = 2;
/** How far beyond a ladder its wall is looked for. */
const WALL_REACH = 16;
/** About a ladder's middle, and close enough together to meet a rung. */
const PROBE_HEIGHTS = Array.from({ length: 17 }, (_, index) => 2 * index - 15.5);
/** Bounds the time that a level takes to load. Ladders after that go without. */
const MAX_RUNGS = 4000;

export function addLadders(level: LevelData, surfaces: SurfaceMesh): void {
  let rungsLeft = MAX_RUNGS;
  for (const { min, max } of level.volumes.filter(({ kind }) => kind === VOLUME_LADDER)) {
    const box = new Box3(new Vector3().copy(min), new Vector3().copy(max));
    rungsLeft -= 1 + (max.z - min.z) / RUNG_SPACING;
    if (rungsLeft < 0) return;
    const depth: Axis = max.x - min.x < max.y - min.y ? "x" : "y";
    const at = findPlane(level, box, depth);
    if (at === undefined) continue;

    const across: Axis = depth === "x" ? "y" : "x";
    const addBar = (from: number, to: number, bottom: number, top: number, thickness: number) => {
      const bar = new Box3();
      [bar.min[across], bar.max[across], bar.min.z, bar.max.z] = [from, to, bottom, top];
      [bar.min[depth], bar.max[depth]] = [at - thickness / 2, at + thickness / 2];
      addBox(surfaces, bar);
    };
    const [left, right] = [min[across] + RAIL_UNITS, max[across] - RAIL_UNITS];
    addBar(min[across], left, min.z, max.z, RAIL_UNITS);
    addBar(right, max[across], min.z, max.z, RAIL_UNITS);
    for (let z = min.z + RUNG_SPACING; z < max.z - RUNG_UNITS; z += RUNG_SPACING) {
      addBar(left, right, z, z + RUNG_UNITS, RUNG_UNITS);
    }
  }
}

/**
 * Where along `depth` the rungs go: before the wall, or else in the middle. Nowhere if what is
 * there is uneven, as it is when the level has built rungs of its own.
 */
function findPlane(level: LevelData, box: Box3, depth: Axis): number | undefined {
  const centre = box.getCenter(new Vector3());
  const half = box.max[depth] - centre[depth];
  for (const side of [1, -1]) {
    const traces = PROBE_HEIGHTS.map((rise) => {
      const [from, to] = [half + RAIL_UNITS, -half - WALL_REACH].map((out) =>
        centre.clone().add({ x: 0, y: 0, z: rise, [depth]: side * out }));
      return level.traceRay(from, to, STOPS_SIGHT);
    });
    if (traces.some((it) => it.startedSolid) || traces.every((it) => it.fraction === 1)) continue;
    const wall = traces[0].end[depth];
    const isEven = traces.every(({ end }) => Math.abs(end[depth] - wall) < 1);
    return isEven ? wall + side * RAIL_UNITS : undefined;
  }
  return centre[depth];
}

function addBox(surfaces: SurfaceMesh, { min, max }: Box3): void {
  for (let axis = 0; axis < 3; axis++) {
    for (const [side, own] of [[-1, min], [1, max]] as const) {
      const [u, v] = side > 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
      const [a, b, c, d] = [[min, min], [max, min], [max, max], [min, max]].map(([atU, atV]) =>
        own.clone().setComponent(u, atU.getComponent(u)).setComponent(v, atV.getComponent(v)));
      const normal = new Vector3().setComponent(axis, side);
      surfaces.add(new Triangle(a, b, c), normal, TIMBER);
      surfaces.add(new Triangle(a, c, d), normal, TIMBER);
    }
  }
}
