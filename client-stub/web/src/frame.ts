// What the game hands to the scene and the sounds: a level once, and then a frame at a time.
// Everything is in the server's space: units of about an inch, Z up, and angles in degrees. Yaw 0
// faces +X, yaw 90 faces +Y, and positive pitch looks down.

import type {
  Entity, GameEvent, HudItem, Mover, Player, Surface, Trace, Vec3, Volume, Weapon,
} from "./binding/tallyho";

export interface Faces {
  /** Nine floats a triangle, in order of surface, wound anticlockwise seen from outside. */
  positions: Float32Array;
  /** Nine floats a triangle: its normal, once for each corner. */
  normals: Float32Array;
  /** One for each triangle: an index into the level's surfaces. */
  surfaceIds: Uint16Array;
}

/** Its own faces are those that never move. */
export interface LevelData extends Faces {
  name: string;
  hash: string;
  min: Vec3;
  max: Vec3;
  surfaces: Surface[];
  volumes: Volume[];
  /** Each at an offset of zero. */
  movers: Faces[];
  /** Where each meets the air. The kind is a VOLUME_*. */
  liquids: { kind: number; faces: Faces }[];
  /**
   * Against the solids and movers that have any of the STOPS_*, by default those of movement. It
   * meets nothing once the level is gone.
   */
  traceRay(from: Vec3, to: Vec3, stops?: number): Trace;
  /** A MEDIUM_*. */
  liquidAt(point: Vec3): number;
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
  movers: Mover[];
  /** All of the server's, carried or not. */
  weapons: Weapon[];
  /** What the server's mode and plugins show. */
  hudItems: HudItem[];
  /** The MEDIUM_* that the camera is in. */
  eyeMedium: number;
  /** Where players have gone into a liquid since the frame before. */
  splashes: Vec3[];
  /** What has happened since the frame before. */
  events: GameEvent[];
  /** The BUTTON_* that are held. */
  buttons: number;
}
