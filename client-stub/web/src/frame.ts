// What the game hands to the scene and the sounds: a level once, and then a frame at a time.
// Everything is in the server's space: units of about an inch, Z up, and angles in degrees. Yaw 0
// faces +X, yaw 90 faces +Y, and positive pitch looks down.

import type { Entity, GameEvent, Player, Surface, Trace, Vec3, Volume } from "./binding/tallyho";

export interface LevelData {
  name: string;
  hash: string;
  min: Vec3;
  max: Vec3;
  /** Nine floats a triangle, in order of surface, wound anticlockwise seen from outside. */
  positions: Float32Array;
  /** Nine floats a triangle: its normal, once for each corner. */
  normals: Float32Array;
  surfaces: Surface[];
  volumes: Volume[];
  /** Against the level's solids, sky and clip included. It meets nothing once the level is gone. */
  traceRay(from: Vec3, to: Vec3): Trace;
  /** One of the server's numeric settings, such as "combat.blast_radius"; 0 if it has none. */
  setting(key: string): number;
}

export interface Camera {
  eye: Vec3;
  yaw: number;
  pitch: number;
  /** Horizontal on a 4:3 screen, as in Quake. A wider screen shows more at the sides. */
  fovDegrees: number;
}

export interface Frame {
  /** Seconds, on a clock that keeps real time. */
  now: number;
  /** Seconds since the frame before, and never more than a quarter. */
  dt: number;
  camera: Camera;
  player: Player;
  /** Everything but the local player. A player whom a spectator follows is among them. */
  entities: Entity[];
  /** What has happened since the frame before. */
  events: GameEvent[];
  /** The BUTTON_* that are held. */
  buttons: number;
}
