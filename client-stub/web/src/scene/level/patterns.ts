// The procedural textures of surfaces. Each tiles, and has no colour of its own: a texel says how
// light it is, and how much of it takes the surface's accent colour.

import {
  DataArrayTexture, LinearFilter, LinearMipmapLinearFilter, LinearMipmapNearestFilter,
  RepeatWrapping, RGFormat,
} from "three";
import { clamp, fract, hash, mix, smoothstep } from "../noise";
import type { Detail } from "../quality";

interface Texel {
  /** A multiple of the colour, from 0 to 2. */
  shade: number;
  accent: number;
}

interface Pattern {
  /** The side of the tile, in the world's units. */
  units: number;
  /** `u` runs across a wall and `v` up it, each from 0 to 1. */
  paint(texel: Texel, u: number, v: number): void;
}

/** Half the width of an edge, as a share of the tile. */
const BLUR = 0.002;

const LATTICE = Float32Array.from({ length: 256 * 256 }, (_, i) => hash(i) - 0.5);

/** Value noise from -0.5 to 0.5 that tiles, with up to 256 cells across the tile and up it. */
function grain(u: number, v: number, across: number, up = across): number {
  const x = fract(u) * across;
  const y = fract(v) * up;
  const left = x | 0;
  const low = y | 0;
  const right = left + 1 < across ? left + 1 : 0;
  const high = low + 1 < up ? low + 1 : 0;
  const share = smoothstep(0, 1, x - left);
  return mix(
    mix(LATTICE[low * 256 + left], LATTICE[low * 256 + right], share),
    mix(LATTICE[high * 256 + left], LATTICE[high * 256 + right], share),
    smoothstep(0, 1, y - low),
  );
}

/** 1 within `half` of 0 and 0 elsewhere, with a soft edge. */
function band(offset: number, half: number): number {
  return smoothstep(half + BLUR, half - BLUR, Math.abs(offset));
}

/** Rows of blocks with bevelled edges, each of its own tone. Returns how far inside one it is. */
function courses(texel: Texel, u: number, v: number, across: number, up: number, shift: number) {
  const row = Math.floor(fract(v) * up);
  const along = fract(u + (row * shift) / across) * across;
  const x = fract(along);
  const y = fract(v * up);
  const inside = Math.min(Math.min(x, 1 - x) / across, Math.min(y, 1 - y) / up);
  const bevel = smoothstep(0.014, 0.004, inside) * (y > 0.5 ? 0.1 : -0.12);
  texel.shade = 0.92 + 0.16 * hash(Math.floor(along), row) + bevel;
  texel.accent = hash(row + 50, Math.floor(along)) ** 2;
  return inside;
}

/** Boards that run along `u`. */
function boards(texel: Texel, u: number, v: number, lengths: number, count: number): void {
  const inside = courses(texel, u, v, lengths, count, 0.375);
  const offset = hash(Math.floor(v * count));
  texel.shade += 0.11 * grain(u + offset, v, 4, 128) + 0.06 * grain(u, v, 12, 256);
  texel.shade *= 1 - 0.36 * band(inside, 0.0025);
}

function masonry(texel: Texel, u: number, v: number, across: number, up: number, rough: number) {
  const bentV = v + rough * 0.6 * grain(v, u, 14);
  const row = Math.floor(fract(bentV) * up);
  const bentU = u + rough * (9 * grain(u, row / up, 4, up) + 0.4 * grain(u, v, 24));
  const inside = courses(texel, bentU, bentV, across, up, 0.5);
  texel.shade += 0.1 * grain(u, v, 20) + 0.06 * grain(u, v, 90);
  texel.shade *= 1 - 0.32 * band(inside, 0.0035);
}

/** Voronoi cells with cracks between them, each lighter towards its top. */
function boulders(texel: Texel, u: number, v: number, across: number, up: number): void {
  const x = fract(u) * across;
  const y = fract(v) * up;
  let nearest = Infinity;
  let second = Infinity;
  for (let j = Math.floor(y) - 1; j < y + 1; j++) {
    for (let i = Math.floor(x) - 1; i < x + 1; i++) {
      const cell = (((j + up) % up) * across + ((i + across) % across)) * 3;
      const aside = x - i - 0.5 - 0.8 * LATTICE[cell];
      const above = y - j - 0.5 - 0.8 * LATTICE[cell + 1];
      const distance = Math.sqrt(aside * aside + above * above);
      second = Math.min(second, Math.max(nearest, distance));
      if (distance >= nearest) continue;
      nearest = distance;
      texel.shade = 1 + 0.12 * above + 0.1 * LATTICE[cell + 2];
      texel.accent = 0.5 + LATTICE[cell + 2];
    }
  }
  texel.shade *= mix(0.74, 1, smoothstep(0.01, 0.07, second - nearest));
}

/** Overlapping blades: how far up the one in front this point is, or 0 between them. */
function blades(u: number, v: number, across: number, up: number): number {
  const column = Math.floor(fract(u) * across);
  const along = (fract(v) + hash(column)) * up;
  const seed = hash(column, Math.floor(along) % up);
  const rise = fract(along);
  const offCentre = Math.abs(fract(u * across) - 0.5 - (seed - 0.5) * rise * 0.8);
  return smoothstep(0.08, -0.08, offCentre - 0.45 * (1 - rise)) * (0.3 + rise) * seed;
}

function barnWindow(texel: Texel, u: number, v: number): void {
  const x = Math.min(u, 1 - u);
  const y = v - 0.765;
  const frame = band(x, 0.085) * band(y, 0.095);
  const pane = band(x - 0.036, 0.03) * band(Math.abs(y) - 0.041, 0.035);
  texel.shade *= 1 - 0.3 * band(x, 0.085) * band(y + 0.012, 0.095);
  texel.shade = mix(mix(texel.shade, 1, frame), 0.26 + y, pane);
  texel.accent = Math.max(texel.accent * 0.07, frame);
}

export const PATTERNS = {
  plain: {
    units: 256,
    paint(texel, u, v) {
      texel.shade = 1 + 0.05 * grain(u, v, 6) + 0.035 * grain(u, v, 40) + 0.03 * grain(u, v, 170);
    },
  },
  grass: {
    units: 224,
    paint(texel, u, v) {
      // Bent by noise, or the blades would line up like a weave.
      const bend = grain(u, v, 22);
      const leaves = blades(u + 0.03 * bend, v + 0.03 * grain(v, u, 19), 84, 44);
      texel.shade = 0.965 + 0.15 * leaves + 0.06 * bend;
      texel.accent = 0.5 + 0.55 * grain(u, v, 7) + 0.35 * grain(u, v, 26) + 0.3 * leaves;
    },
  },
  dirt: {
    units: 192,
    paint(texel, u, v) {
      const pebble = smoothstep(0.36, 0.42, grain(u, v, 70) + 0.2 * grain(u, v, 9));
      texel.shade = 1 + 0.1 * grain(u, v, 12) + 0.07 * grain(u, v, 110) + 0.12 * pebble;
      texel.accent = 0.4 + grain(u, v, 5);
    },
  },
  crops: {
    units: 512,
    paint(texel, u, v) {
      texel.shade = 1 + 0.1 * grain(u, v, 60);
      texel.accent = smoothstep(0.15, 0.4, Math.abs(fract(u * 6) - 0.5) + 0.2 * grain(u, v, 40));
    },
  },
  boards: { units: 128, paint: (texel, u, v) => boards(texel, u, v, 1, 8) },
  planks: { units: 128, paint: (texel, u, v) => boards(texel, v, u, 1, 8) },
  barn: {
    units: 256,
    paint(texel, u, v) {
      boards(texel, v, u, 1, 16);
      barnWindow(texel, u, v);
    },
  },
  fence: {
    units: 80,
    paint(texel, u, v) {
      boards(texel, v, u, 1, 10);
      const height = fract(v * 2) / 2;
      const rail = band(Math.abs(height - 0.24) - 0.11, 0.035);
      const post = band(u - 0.5, 0.05);
      const shadow = Math.max(band(Math.abs(height - 0.225) - 0.11, 0.04), band(u - 0.5, 0.062));
      texel.accent = Math.max(rail * (1 - band(u - 0.5, 0.056) * 0.4), post);
      texel.shade = mix(texel.shade * (1 - 0.3 * shadow), 1, Math.max(rail, post));
    },
  },
  shingles: {
    units: 192,
    paint(texel, u, v) {
      const inside = courses(texel, u, v, 8, 8, 0.5);
      texel.shade *= mix(1.1, 0.78, fract(v * 8) ** 2.5) * (1 - 0.25 * band(inside, 0.002));
      texel.shade += 0.06 * grain(u, v, 128, 8);
    },
  },
  hay: {
    units: 64,
    paint(texel, u, v) {
      const bent = v + 0.05 * grain(u, v, 8, 12);
      const straw = grain(u, bent, 7, 110) + 0.6 * grain(u, bent + u, 9, 70);
      const seam = Math.abs(fract(v * 2 + 0.5) - 0.5) / 2 + 0.02 * straw;
      const twine = band(Math.abs(u - 0.5) - 0.25, 0.007);
      texel.shade = (1.02 + 0.2 * straw) * mix(0.72, 1, smoothstep(-0.01, 0.05, seam));
      texel.shade *= 1 - 0.38 * twine - 0.07 * smoothstep(0.05, 0, Math.abs(fract(u * 2) - 0.5));
      texel.accent = 0.4 - straw;
    },
  },
  bricks: { units: 128, paint: (texel, u, v) => masonry(texel, u, v, 6, 14, 0.002) },
  blocks: { units: 160, paint: (texel, u, v) => masonry(texel, u, v, 4, 8, 0.014) },
  tiles: {
    units: 128,
    paint(texel, u, v) {
      const inside = courses(texel, u, v, 4, 4, 0);
      texel.shade = (texel.shade + 0.07 * grain(u, v, 24)) * (1 - 0.3 * band(inside, 0.003));
    },
  },
  rock: {
    units: 256,
    paint(texel, u, v) {
      boulders(texel, u + 0.012 * grain(u, v, 30), v + 0.012 * grain(v, u, 30), 5, 8);
      texel.shade += 0.07 * grain(u, v, 100);
    },
  },
  panels: {
    units: 128,
    paint(texel, u, v) {
      const inside = courses(texel, u, v, 2, 2, 0.5);
      const x = Math.abs(fract(u * 8) - 0.5) / 8;
      const y = Math.abs(fract(v * 2) - 0.5) / 2 - 0.215;
      texel.shade += 0.07 * grain(u, v, 8) + 0.04 * grain(u, v, 120, 6);
      texel.shade += 0.36 * band(Math.hypot(x, y), 0.008);
      texel.shade -= 0.2 * band(Math.hypot(x, y + 0.003), 0.011) + 0.35 * band(inside, 0.003);
    },
  },
  grate: {
    units: 64,
    paint(texel, u, v) {
      texel.shade = mix(1.08, 0.55, smoothstep(0.014, 0.02, courses(texel, u, v, 8, 8, 0)));
      texel.accent = 0.3;
    },
  },
  ripples: {
    units: 256,
    paint(texel, u, v) {
      const crest = Math.abs(grain(u, v, 7) + 0.5 * grain(v, u, 16));
      texel.shade = 1 + 0.2 * grain(u, v, 4);
      texel.accent = smoothstep(0.12, 0, crest);
    },
  },
} satisfies Record<string, Pattern>;

export type PatternName = keyof typeof PATTERNS;

/** A layer for each name, in order. */
export function paintPatterns(names: PatternName[], detail: Detail): DataArrayTexture {
  const { patternSize: size, anisotropy } = detail;
  const texels = new Uint8Array(size * size * 2 * names.length);
  const texel = { shade: 0.5, accent: 0.5 };
  let at = 0;
  for (const name of names) {
    const pattern: Pattern = PATTERNS[name];
    for (let y = 0.5; y < size; y++) {
      for (let x = 0.5; x < size; x++) {
        texel.accent = 0;
        pattern.paint(texel, x / size, y / size);
        texels[at++] = clamp(texel.shade / 2, 0, 1) * 255;
        texels[at++] = clamp(texel.accent, 0, 1) * 255;
      }
    }
  }
  const texture = new DataArrayTexture(texels, size, size, names.length);
  texture.format = RGFormat;
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = anisotropy > 1 ? LinearMipmapLinearFilter : LinearMipmapNearestFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = anisotropy;
  texture.needsUpdate = true;
  return texture;
}
