// Colours, as 0xRRGGBB in the display's gamma. Shaders square them to light them.

import { TEAM_BLUE, TEAM_RED } from "../binding/tallyho";
import { mix } from "./noise";

export const GOLD = 0xffc933;
export const HEALING = 0x3fd46a;
export const WHITE = 0xffffff;

export function teamColor(team: number): number {
  if (team === TEAM_RED) return 0xff4a3c;
  return team === TEAM_BLUE ? 0x3690ff : 0xd8d2c4;
}

export function red(color: number): number {
  return (color >> 16) & 255;
}

export function green(color: number): number {
  return (color >> 8) & 255;
}

export function blue(color: number): number {
  return color & 255;
}

export function mixColors(from: number, to: number, share: number): number {
  return (
    (mix(red(from), red(to), share) << 16) |
    (mix(green(from), green(to), share) << 8) |
    mix(blue(from), blue(to), share)
  );
}
