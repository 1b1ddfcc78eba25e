// Repeatable randomness, so that a level looks the same to everyone, and the curves that shape it.

export const TAU = 2 * Math.PI;
export const RADIANS_PER_DEGREE = Math.PI / 180;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

export function fract(value: number): number {
  return value - Math.floor(value);
}

/** The share of the way to its target that a value with this half-life covers in `dt` seconds. */
export function damping(halfLife: number, dt: number): number {
  return 1 - 2 ** (-dt / halfLife);
}

/** From 0 up to 1, for a pair of integers. */
export function hash(x: number, y = 0): number {
  let bits = Math.imul(x, 0x2c1b3c6d) ^ Math.imul(y + 0x9e37, 0x297a2d39);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits >>> 8) / 0x1000000;
}

export function hashText(text: string): number {
  let bits = 0;
  for (let i = 0; i < text.length; i++) bits = Math.imul(bits, 31) + text.charCodeAt(i);
  return hash(bits);
}

/** A seeded source of numbers between two bounds. */
export type Random = (least: number, most: number) => number;

export function seededRandom(seed: number): Random {
  let count = 0;
  return (least, most) => mix(least, most, hash(count++, seed));
}

/** Value noise from 0 to 1, with features about 1 across. */
export function noise(x: number, y: number): number {
  const left = Math.floor(x);
  const low = Math.floor(y);
  const across = smoothstep(0, 1, x - left);
  return mix(
    mix(hash(left, low), hash(left + 1, low), across),
    mix(hash(left, low + 1), hash(left + 1, low + 1), across),
    smoothstep(0, 1, y - low),
  );
}
