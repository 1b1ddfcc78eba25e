// The level's faces as a coarse grid of cells, from which its ambient light and paths are made.

import { Box3, Triangle, Vector3 } from "three";
import type { Faces, LevelData } from "../../frame";
import type { Look } from "./looks";

/** What a cell holds. One that holds several counts as the greatest. */
export const EMPTY = 0;
export const TURF = 1;
export const STEEP_TURF = 2;
export const SOLID = 3;

const MIN_CELL_UNITS = 12;
const MAX_CELLS_A_SIDE = 500;
/** Empty cells on each side. */
const MARGIN = 3;
/** Up to this size, all of a level gets shadows. */
const MAX_WHOLE_UNITS = 9000;

/** The least z of the normal of ground on which grass is worn or grows tall. */
export const MIN_TURF_NORMAL = 0.8;

/** Calls `visit` with each of the triangles, in objects that it reuses. */
export function forEachFace(
  { positions, normals, surfaceIds }: Faces,
  looks: Look[],
  visit: (face: Triangle, normal: Vector3, look: Look) => void,
): void {
  const face = new Triangle();
  const normal = new Vector3();
  surfaceIds.forEach((surface, index) => {
    face.a.fromArray(positions, 9 * index);
    face.b.fromArray(positions, 9 * index + 3);
    face.c.fromArray(positions, 9 * index + 6);
    visit(face, normal.fromArray(normals, 9 * index), looks[surface]);
  });
}

/** Where the detail is. A town on a vast plain gets the town, and not the plain. */
export function detailedBounds(positions: Float32Array): Box3 {
  if (positions.length === 0) return new Box3().setFromArray([0, 0, 0, 1, 1, 1]);
  const bounds = new Box3().setFromArray(positions);
  for (const [index, axis] of (["x", "y", "z"] as const).entries()) {
    if (bounds.max[axis] - bounds.min[axis] <= MAX_WHOLE_UNITS) continue;
    const values = positions.filter((_, at) => at % 3 === index).sort();
    const outliers = Math.floor(values.length / 100);
    bounds.min[axis] = Math.max(bounds.min[axis], values[outliers] - 512);
    bounds.max[axis] = Math.min(bounds.max[axis], values[values.length - 1 - outliers] + 512);
  }
  return bounds;
}

export class Voxels {
  readonly cellUnits: number;
  /** The least corner of the first cell. */
  readonly origin: Vector3;
  /** How many cells there are along each axis, and how far apart neighbours are in `cells`. */
  readonly counts: number[];
  readonly strides: number[];
  readonly cells: Uint8Array;

  constructor(level: LevelData, looks: Look[], bounds: Box3, maxCells: number) {
    const size = bounds.getSize(new Vector3()).toArray();
    const countsFor = (units: number) => size.map((side) => Math.ceil(side / units) + 2 * MARGIN);
    let units = Math.max(MIN_CELL_UNITS, Math.max(...size) / MAX_CELLS_A_SIDE);
    while (countsFor(units).reduce((a, b) => a * b) > maxCells) units *= 1.05;

    this.cellUnits = units;
    this.origin = bounds.min.clone().subScalar(MARGIN * units);
    this.counts = countsFor(units);
    this.strides = [1, this.counts[0], this.counts[0] * this.counts[1]];
    this.cells = new Uint8Array(this.strides[2] * this.counts[2]);
    forEachFace(level, looks, (face, normal, look) => {
      const turf = normal.z > MIN_TURF_NORMAL ? TURF : STEEP_TURF;
      this.fill(face, normal, look.turf ? turf : SOLID);
    });
  }

  /** Rasterises a triangle along the axis that it most nearly faces. */
  private fill(face: Triangle, normal: Vector3, content: number): void {
    const { cells, counts, strides } = this;
    const n = normal.toArray();
    const lengths = n.map(Math.abs);
    const w = lengths.indexOf(Math.max(...lengths));
    const [u, v] = [(w + 1) % 3, (w + 2) % 3];
    // A little behind the face, so that the cells in front of it stay empty.
    const corners = [face.a, face.b, face.c].map(({ x, y, z }) =>
      [x, y, z].map((at, i) => (at - this.origin.getComponent(i)) / this.cellUnits - n[i] / 4),
    );
    const [a, b, c] = corners;
    const span = (i: number) => [
      Math.max(0, Math.floor(Math.min(a[i], b[i], c[i]))),
      Math.min(counts[i] - 1, Math.floor(Math.max(a[i], b[i], c[i]))),
    ];
    const [[firstU, lastU], [firstV, lastV], [firstW, lastW]] = [span(u), span(v), span(w)];
    const touches = (from: number[], to: number[], atU: number, atV: number) => {
      const alongU = to[u] - from[u];
      const alongV = to[v] - from[v];
      const inside = (alongU * (atV - from[v]) - alongV * (atU - from[u])) * Math.sign(n[w]);
      return inside > -0.4 * (Math.abs(alongU) + Math.abs(alongV));
    };
    if (firstW > lastW) return;
    for (let j = firstV + 0.5; j < lastV + 1; j++) {
      for (let i = firstU + 0.5; i < lastU + 1; i++) {
        if (!touches(a, b, i, j) || !touches(b, c, i, j) || !touches(c, a, i, j)) continue;
        const depth = a[w] - (n[u] * (i - a[u]) + n[v] * (j - a[v])) / n[w];
        const k = Math.min(Math.max(Math.floor(depth), firstW), lastW);
        const cell = (i - 0.5) * strides[u] + (j - 0.5) * strides[v] + k * strides[w];
        cells[cell] = Math.max(cells[cell], content);
      }
    }
  }
}

/** A 1-2-1 blur in place, between the values that are `stride` apart. */
export function blur(values: Float32Array, stride: number): void {
  const count = values.length - stride;
  for (let i = 0; i < count; i++) values[i] = (values[i] + values[i + stride]) / 2;
  for (let i = values.length - 1; i >= stride; i--) {
    values[i] = (values[i] + values[i - stride]) / 2;
  }
}
