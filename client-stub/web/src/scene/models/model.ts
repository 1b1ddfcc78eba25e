// What a model is: a mesh whose parts follow rigid bones, and a function that poses them.

import type { Actor } from "./actor";
import type { MeshBuilder, Point } from "./mesh_builder";

export interface Bone {
  /** The index of an earlier bone. The first bone has none, and moves the whole model. */
  parent?: number;
  /** What it turns about, in the model's space. */
  pivot: Point;
}

export interface Rig {
  bones: Bone[];
  build(mesh: MeshBuilder): void;
}

export interface Model extends Rig {
  /** The server's setting for its size, and the value that it was built for. */
  size?: { setting: string; built: number };
  /** Of the blob shadow, and how far beneath the entity's position the ground is. */
  shadowRadius: number;
  groundOffset?: number;
  /** How far it goes in one cycle of its legs. */
  strideUnits: number;
  /** Where it holds an animal. */
  grip?: Point;
  /** Where on a player it is carried, and at what size. */
  onBack?: { at: Point; scale: number };
  animate(pose: Pose, actor: Actor, now: number): void;
}

const MAX_BONES = 16;
export const FLOATS_A_JOINT = 7;

/** Each bone's departure from the model as it was built. Turns and moves add up. */
export class Pose {
  /** Roll, pitch, yaw, x, y, z, and scale less 1. */
  readonly joints = new Float32Array(MAX_BONES * FLOATS_A_JOINT);

  reset(): this {
    this.joints.fill(0);
    return this;
  }

  /** In radians. Positive roll lifts the left side, pitch lowers the front, and yaw turns left. */
  turn(bone: number, roll: number, pitch: number, yaw: number): void {
    this.add(bone * FLOATS_A_JOINT, roll, pitch, yaw);
  }

  move(bone: number, x: number, y: number, z: number): void {
    this.add(bone * FLOATS_A_JOINT + 3, x, y, z);
  }

  scale(bone: number, factor: number): void {
    this.joints[bone * FLOATS_A_JOINT + 6] = factor - 1;
  }

  private add(at: number, first: number, second: number, third: number): void {
    this.joints[at] += first;
    this.joints[at + 1] += second;
    this.joints[at + 2] += third;
  }
}
