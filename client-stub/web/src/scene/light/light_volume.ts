// Ambient occlusion and daylight for a whole level, baked into a 3D texture as it loads. Unlike a
// lightmap it needs no unwrapping, and it lights whatever moves through it too.
//
// Red, green and blue say how open a cell is for a face that points along X, Y or Z, and alpha how
// much daylight gets there. One channel serves both ways along an axis: next to a wall only the way
// out of it is open, so the more open way is the one that is wanted.

import { Data3DTexture, LinearFilter } from "three";
import { blur, EMPTY } from "../level/voxels";
import type { Voxels } from "../level/voxels";

/** The distances over which an occluder's effect, and daylight under a roof, fall by half. */
const OCCLUSION_HALF_UNITS = 56;
const DAYLIGHT_HALF_UNITS = 80;
/** Of the 26 directions to a cell's neighbours, how many point out of each of its sides. */
const RAYS_A_SIDE = 9;
const NEGLIGIBLE = 0.03;

export function bakeLightVolume(voxels: Voxels): Data3DTexture {
  const [width, height, depth] = voxels.counts;
  const texels = new Uint8Array(voxels.cells.length * 4).fill(255);
  [...openness(voxels), daylight(voxels)].forEach((values, channel) => {
    for (const stride of voxels.strides) blur(values, stride);
    // The outermost cells stay open, since everything beyond the grid takes their values.
    for (let z = 1; z < depth - 1; z++) {
      for (let y = 1; y < height - 1; y++) {
        const row = (z * height + y) * width;
        for (let i = row + 1; i < row + width - 1; i++) texels[i * 4 + channel] = values[i] * 255;
      }
    }
  });
  const texture = new Data3DTexture(texels, width, height, depth);
  texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

function openness({ cells, strides, cellUnits }: Voxels): Float32Array[] {
  const sides = Array.from({ length: 6 }, () => new Float32Array(cells.length));
  const occlusion = new Float32Array(cells.length);
  for (let ray = 0; ray < 27; ray++) {
    const direction = [1, 3, 9].map((place) => (Math.floor(ray / place) % 3) - 1);
    const step = direction.reduce((sum, along, axis) => sum + along * strides[axis], 0);
    if (step === 0) continue;
    const falloff = 2 ** ((-Math.hypot(...direction) * cellUnits) / OCCLUSION_HALF_UNITS);
    const sums = direction.flatMap((along, axis) =>
      along === 0 ? [] : [sides[axis * 2 + (along > 0 ? 1 : 0)]],
    );
    sweepOcclusion(cells, step, falloff, occlusion.fill(0), sums);
  }
  return [0, 2, 4].map((side) => {
    const [back, front] = [sides[side], sides[side + 1]];
    for (let i = 0; i < back.length; i++) {
      back[i] = Math.max(0, 1 - Math.min(back[i], front[i]) / RAYS_A_SIDE);
    }
    return back;
  });
}

/**
 * Traces one direction from every cell in one pass, as each ray goes on as its neighbour's did, and
 * adds the result to each of `sums`.
 */
function sweepOcclusion(
  cells: Uint8Array,
  step: number,
  falloff: number,
  occlusion: Float32Array,
  sums: Float32Array[],
): void {
  const order = step > 0 ? -1 : 1;
  let i = step > 0 ? cells.length - 1 - step : -step;
  for (let left = cells.length - Math.abs(step); left > 0; left--, i += order) {
    const blocked = cells[i + step] === EMPTY ? occlusion[i + step] * falloff : 1;
    if (blocked < NEGLIGIBLE) continue;
    occlusion[i] = blocked;
    for (let side = 0; side < sums.length; side++) sums[side][i] += blocked;
  }
}

/** Falls straight down at full strength, and then spreads sideways and fades. */
function daylight({ cells, strides, cellUnits }: Voxels): Float32Array {
  const light = new Float32Array(cells.length).fill(1, -strides[2]);
  const spread = (step: number, falloff: number) => {
    const order = step > 0 ? -1 : 1;
    let i = step > 0 ? cells.length - 1 - step : -step;
    for (let left = cells.length - Math.abs(step); left > 0; left--, i += order) {
      if (cells[i + step] === EMPTY) light[i] = Math.max(light[i], light[i + step] * falloff);
    }
  };
  spread(strides[2], 1);
  for (const stride of strides) {
    spread(stride, 2 ** (-cellUnits / DAYLIGHT_HALF_UNITS));
    spread(-stride, 2 ** (-cellUnits / DAYLIGHT_HALF_UNITS));
  }
  return light;
}
