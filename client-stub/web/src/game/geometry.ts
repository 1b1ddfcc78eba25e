// The little arithmetic on points and angles that the controls and the HUD need.

import type { Vec3, Volume } from "../binding/tallyho";
import type { Camera } from "../frame";

export const DEGREES_PER_RADIAN = 180 / Math.PI;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function distance(a: Vec3, b: Vec3): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2);
}

export function raised(point: Vec3, height: number): Vec3 {
  return { x: point.x, y: point.y, z: point.z + height };
}

export function centreOf({ min, max }: Volume): Vec3 {
  return { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2, z: (min.z + max.z) / 2 };
}

/** Where `point` lies around the camera, in degrees clockwise from straight ahead. */
export function bearing({ eye, yaw }: Camera, point: Vec3): number {
  return yaw - Math.atan2(point.y - eye.y, point.x - eye.x) * DEGREES_PER_RADIAN;
}

/** Up to `count` of the items, nearest first. */
export function nearest<T extends { position: Vec3 }>(items: T[], to: Vec3, count: number): T[] {
  return items
    .map((item) => ({ item, away: distance(item.position, to) }))
    .sort((a, b) => a.away - b.away)
    .slice(0, count)
    .map(({ item }) => item);
}
