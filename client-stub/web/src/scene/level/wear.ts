// Where grass has worn to bare earth: under roofs, in coops, and along paths that join the coops,
// pads and teleporters. It is a map seen from above, with a texel for each column of voxels.

import { DataTexture, LinearFilter, RedFormat, Vector2 } from "three";
import { VOLUME_COOP, VOLUME_PAD, VOLUME_TELEPORTER } from "../../binding/tallyho";
import type { Volume } from "../../binding/tallyho";
import { noise, smoothstep } from "../noise";
import { blur, SOLID, STEEP_TURF, TURF } from "./voxels";
import type { Voxels } from "./voxels";

const DESTINATIONS = [VOLUME_COOP, VOLUME_PAD, VOLUME_TELEPORTER];
const MAX_PATHS = 8;
const PATH_HALF_WIDTH_UNITS = 46;

export class Wear {
  private readonly width: number;
  private readonly values: Float32Array;
  /** What it costs a path to cross each column. */
  private readonly costs: Float32Array;

  constructor(
    private readonly voxels: Voxels,
    volumes: Volume[],
  ) {
    this.width = voxels.counts[0];
    this.values = new Float32Array(voxels.strides[2]);
    this.costs = new Float32Array(voxels.strides[2]);
    this.survey();

    const network: number[] = [];
    const places = volumes.filter(({ kind }) => DESTINATIONS.includes(kind));
    for (const { min, max } of places.sort((a, b) => a.kind - b.kind).slice(0, MAX_PATHS + 1)) {
      const column = this.columnAt((min.x + max.x) / 2, (min.y + max.y) / 2);
      if (!Number.isFinite(this.costs[column])) continue;
      this.stamp(this.pointOf(column), 0.62 * Math.min(max.x - min.x, max.y - min.y, 400) + 30);
      const path = network.length > 0 ? this.findPath(column, new Set(network)) : [column];
      this.stampPath(path);
      network.push(...path);
    }
    blur(this.values, 1);
    blur(this.values, this.width);
  }

  /** From 0 for long grass to 1 for bare earth. */
  at(x: number, y: number): number {
    return this.values[this.columnAt(x, y)] ?? 0;
  }

  texture(): DataTexture {
    const texels = Uint8Array.from(this.values, (value) => value * 255);
    const texture = new DataTexture(texels, this.width, this.voxels.counts[1], RedFormat);
    texture.minFilter = texture.magFilter = LinearFilter;
    texture.needsUpdate = true;
    return texture;
  }

  private columnAt(x: number, y: number): number {
    const { origin, cellUnits } = this.voxels;
    const row = Math.floor((y - origin.y) / cellUnits);
    return row * this.width + Math.floor((x - origin.x) / cellUnits);
  }

  private pointOf(column: number): Vector2 {
    return new Vector2(column % this.width, Math.floor(column / this.width));
  }

  /** Finds the grass that can be walked on, and wears away all that has something over it. */
  private survey(): void {
    const { cells, strides, cellUnits } = this.voxels;
    const layer = strides[2];
    const blocked = this.values.map((_, column) => {
      let ground = cells.length - layer + column;
      for (; ground >= 0 && cells[ground] !== TURF; ground -= layer) {
        if (cells[ground] === STEEP_TURF) return 1;
        if (cells[ground] === SOLID) this.values[column] = 0.8;
      }
      if (ground < 0) return 1;
      return cells[ground + layer] === SOLID || cells[ground + 2 * layer] === SOLID ? 1 : 0;
    });
    // Paths keep clear of walls, and wander a little.
    const nearWall = blocked.slice();
    for (let pass = 0; pass < 24; pass++) blur(nearWall, pass % 2 === 0 ? 1 : this.width);
    blocked.forEach((isBlocked, column) => {
      const { x, y } = this.pointOf(column).multiplyScalar(cellUnits / 260);
      this.costs[column] = isBlocked ? Infinity : 1 + 30 * nearWall[column] + 2 * noise(x, y);
    });
  }

  /** The cheapest way to any of `goals`, by the queue-based form of Bellman-Ford. */
  private findPath(start: number, goals: Set<number>): number[] {
    const { costs, width } = this;
    const totals = new Float64Array(costs.length).fill(Infinity);
    const next = new Int32Array(costs.length).fill(-1);
    const steps = [1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width];
    for (const goal of goals) totals[goal] = 0;
    for (let frontier = goals; frontier.size > 0; ) {
      const improved = new Set<number>();
      for (const column of frontier) {
        steps.forEach((step, index) => {
          const total = totals[column] + costs[column + step] * (index < 4 ? 1 : Math.SQRT2);
          if (!(total < Math.min(totals[column + step], totals[start]))) return;
          totals[column + step] = total;
          next[column + step] = column;
          improved.add(column + step);
        });
      }
      frontier = improved;
    }
    const path = [];
    for (let column = start; column >= 0; column = next[column]) path.push(column);
    return path;
  }

  private stampPath(path: number[]): void {
    const points = path.map((column) => this.pointOf(column));
    for (let pass = 0; pass < 12; pass++) {
      for (let i = 1; i < points.length - 1; i++) {
        points[i].addVectors(points[i - 1], points[i + 1]).divideScalar(2);
      }
    }
    points.forEach((point, i) => {
      this.stamp(point, PATH_HALF_WIDTH_UNITS * (0.8 + 0.4 * noise(i / 7, path.length)));
    });
  }

  /** A disc that is half worn at its radius. */
  private stamp(centre: Vector2, radiusUnits: number): void {
    const radius = radiusUnits / this.voxels.cellUnits;
    const reach = Math.ceil(radius * 1.5);
    for (let y = Math.round(centre.y) - reach; y <= centre.y + reach; y++) {
      for (let x = Math.round(centre.x) - reach; x <= centre.x + reach; x++) {
        const column = y * this.width + x;
        if (!Number.isFinite(this.costs[column])) continue;
        const worn = smoothstep(1.5, 0.5, Math.hypot(x - centre.x, y - centre.y) / radius);
        this.values[column] = Math.max(this.values[column], worn);
      }
    }
  }
}
