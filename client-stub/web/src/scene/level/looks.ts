// How a surface looks, from the words in its name. Levels bring no images, only names.

import { mixColors } from "../color";
import { hashText } from "../noise";
import type { PatternName } from "./patterns";

export interface Look {
  pattern: PatternName;
  color: number;
  /** What the pattern mixes into `color`. */
  accent: number;
  /** From 0 to 1: how much of its light is its own. */
  glow?: number;
  /** Whether it is grass, which gets paths, tufts and a countryside. */
  turf?: boolean;
  /** A strip along the outline of each face of a brush. */
  trim?: { color: number; units: number };
}

const CREAM = 0xf3ead6;

export const GRASS: Look = { pattern: "grass", color: 0x4e8640, accent: 0x88aa46, turf: true };

export const EARTH_BANK: Look = {
  pattern: "rock",
  color: 0xc09f72,
  accent: 0xa8906e,
  trim: { color: 0x6c9c44, units: 12 },
};

/** The first row with a word in the name wins, so the particular come before the general. */
const MATERIALS: [RegExp, Look][] = [
  [/lava|magma/, { pattern: "ripples", color: 0xd8400f, accent: 0xffc23d, glow: 1 }],
  [/slime|acid/, { pattern: "ripples", color: 0x4f9a26, accent: 0xb5e550, glow: 0.5 }],
  [/water|pond|river/, { pattern: "ripples", color: 0x3583b5, accent: 0x8fd0e6 }],
  [/light|lamp|glow|neon/, { pattern: "plain", color: 0xffeec2, accent: 0xffeec2, glow: 0.9 }],
  [/grass|lawn|turf|meadow|moss/, GRASS],
  [/hedge|bush|leaf|leaves|foliage/, { pattern: "grass", color: 0x35692f, accent: 0x5c9138 }],
  [/hay|straw|thatch/, { pattern: "hay", color: 0xe6c058, accent: 0xc8953a }],
  // Dark and brownish, so that a red player shows against it.
  [/barn/, { pattern: "barn", color: 0x7d342c, accent: CREAM, trim: { color: CREAM, units: 10 } }],
  [
    /fence|rails|picket/,
    { pattern: "fence", color: 0xa9835a, accent: CREAM, trim: { color: CREAM, units: 3 } },
  ],
  [
    /shingle|slate/,
    { pattern: "shingles", color: 0x58687a, accent: 0x6f7680, trim: { color: CREAM, units: 7 } },
  ],
  [/roof/, { pattern: "shingles", color: 0xb9664a, accent: 0x9c5a48 }],
  [
    /crate/,
    { pattern: "planks", color: 0xb98f58, accent: 0xa37643, trim: { color: 0x7d5a35, units: 5 } },
  ],
  [/plank|siding/, { pattern: "planks", color: 0xa87c58, accent: 0x8a664e }],
  [/wood|(?<!base)board|timber|bark/, { pattern: "boards", color: 0xcfab78, accent: 0xb48c5e }],
  [/brick|brk|chimney/, { pattern: "bricks", color: 0xad7358, accent: 0x8a6a5c }],
  [/grate|grill|vent/, { pattern: "grate", color: 0x8a8f94, accent: 0x6f6a66 }],
  [/rust|copper|cop\d|bronze/, { pattern: "panels", color: 0x9c6c4c, accent: 0x7b7562 }],
  [/sand|desert/, { pattern: "dirt", color: 0xdcc48e, accent: 0xcbab72 }],
  [/dirt|mud|soil|ground|path|gravel/, { pattern: "dirt", color: 0xa58257, accent: 0x8a6a48 }],
  [/snow|\bice/, { pattern: "dirt", color: 0xeef3f8, accent: 0xcfdff0 }],
  [/rock|cliff|cave|boulder/, { pattern: "rock", color: 0xb3ada2, accent: 0x989c94 }],
  [/stone|block|castle|cobble/, { pattern: "blocks", color: 0xbfb29c, accent: 0x9a9890 }],
  [/glass|window/, { pattern: "tiles", color: 0x9cc8dc, accent: 0xbfe0ea, glow: 0.25 }],
  [/asphalt|road|tire|tyre|rubber/, { pattern: "dirt", color: 0x55575c, accent: 0x494a50 }],
  [/cement|concrete/, { pattern: "plain", color: 0xa9a7a0, accent: 0xa9a7a0 }],
  [/plaster|stucco|paint|house/, { pattern: "plain", color: CREAM, accent: CREAM }],
  [
    /metal|\bmet|steel|iron|rivet|pipe|tech|clang/,
    { pattern: "panels", color: 0x8b9bb0, accent: 0x958d88 },
  ],
  [/floor|tile|pave|marble/, { pattern: "tiles", color: 0xb0a692, accent: 0x938f88 }],
  [/wall|arch|column|pillar/, { pattern: "blocks", color: 0xb5a184, accent: 0x9a8d7c }],
];

/** Words that tint any material. "red" must not match "armored". */
const TINTS: [RegExp, number][] = [
  [/(?<![a-z])(dk)?red/, 0xd04a3c],
  [/blue/, 0x4a84d4],
  [/green/, 0x58a04c],
  [/yellow|gold/, 0xe8bf45],
  [/brown|brn/, 0x8c6644],
  [/white/, CREAM],
  [/black|dark/, 0x45474e],
];

/** For names that say nothing. They go with each other, and none is a team's. */
const PALETTE = [
  0xcdb891, 0xa9b79a, 0xc49a78, 0x97a9b0, 0xd6c9ad, 0xa79bab, 0x8fa58c, 0xbfa468, 0xb58d80,
  0x86a3a0,
];

export function lookOf(surfaceName: string): Look {
  const path = surfaceName.toLowerCase();
  const file = path.slice(path.lastIndexOf("/") + 1);
  const own = PALETTE[Math.floor(hashText(path) * PALETTE.length)];
  // A folder such as "gothic_floor" is only asked when the rest says nothing.
  const material = lookUp(MATERIALS, file) ?? lookUp(MATERIALS, path);
  let look = material ?? { pattern: "plain", color: own, accent: own };
  // Numbered variants of one material would otherwise merge into one mass.
  if (/\d/.test(file) && !look.glow) look = tinted(look, own, 0.36);
  const tint = lookUp(TINTS, file);
  return tint === undefined ? look : tinted(look, tint, material && !look.glow ? 0.55 : 0.9);
}

export function tinted(look: Look, tint: number, share: number): Look {
  return {
    ...look,
    color: mixColors(look.color, tint, share),
    accent: mixColors(look.accent, tint, share * 0.8),
  };
}

function lookUp<T>(table: [RegExp, T][], name: string): T | undefined {
  return table.find(([words]) => words.test(name))?.[1];
}

/** For the walls of a coop, before they take their team's colour. */
export const PAINTED_PLANKS: Look = {
  pattern: "planks",
  color: 0x8a8078,
  accent: 0x403a38,
  trim: { color: CREAM, units: 8 },
};
