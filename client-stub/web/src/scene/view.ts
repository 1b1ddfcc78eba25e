// The game's camera as three.js needs it, with its axes and what it can see.

import { PerspectiveCamera, Vector3 } from "three";
import type { Vec3 } from "../binding/tallyho";
import type { Camera } from "../frame";
import { RADIANS_PER_DEGREE } from "./noise";

/** The near plane's corners stay inside a player's hull at the widest field of view. */
const NEAR = 4;
const FAR = 200_000;

export class View {
  readonly camera = new PerspectiveCamera(90, 1, NEAR, FAR);
  readonly eye = this.camera.position;
  readonly forward = new Vector3(1, 0, 0);
  readonly right = new Vector3(0, -1, 0);
  readonly up = new Vector3(0, 0, 1);
  /** In radians. */
  yaw = 0;
  pitch = 0;
  /** The tangent of half the vertical field of view. */
  slope = 1;
  private readonly scratch = new Vector3();

  update(source: Camera, aspect: number): void {
    const { camera, forward, right, up } = this;
    this.yaw = source.yaw * RADIANS_PER_DEGREE;
    this.pitch = source.pitch * RADIANS_PER_DEGREE;
    this.slope = 0.75 * Math.tan((source.fovDegrees * RADIANS_PER_DEGREE) / 2);
    aim(forward, this.yaw, this.pitch);
    right.set(Math.sin(this.yaw), -Math.cos(this.yaw), 0);
    up.crossVectors(right, forward);

    this.eye.copy(source.eye);
    camera.matrix.makeBasis(right, up, this.scratch.copy(forward).negate());
    camera.quaternion.setFromRotationMatrix(camera.matrix);
    camera.fov = (2 * Math.atan(this.slope)) / RADIANS_PER_DEGREE;
    camera.aspect = aspect;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Whether any of a sphere may be on the screen. */
  sees(centre: Vec3, radius: number): boolean {
    const offset = this.scratch.subVectors(centre, this.eye);
    const reach = (offset.dot(this.forward) + radius) * this.slope;
    return (
      Math.abs(offset.dot(this.right)) < reach * this.camera.aspect + radius &&
      Math.abs(offset.dot(this.up)) < reach + radius
    );
  }

  /** In pixels from the top left. A point behind the eye keeps its side of the screen. */
  project(point: Vec3, width: number, height: number): { x: number; y: number; behind: boolean } {
    const offset = this.scratch.subVectors(point, this.eye);
    const depth = offset.dot(this.forward);
    const pixelsPerUnit = height / (2 * this.slope * Math.max(Math.abs(depth), 0.001));
    return {
      x: width / 2 + offset.dot(this.right) * pixelsPerUnit,
      y: height / 2 - offset.dot(this.up) * pixelsPerUnit,
      behind: depth <= 0,
    };
  }
}

/** The direction of a yaw and a pitch in radians. */
export function aim(out: Vector3, yaw: number, pitch: number): Vector3 {
  const level = Math.cos(pitch);
  return out.set(Math.cos(yaw) * level, Math.sin(yaw) * level, -Math.sin(pitch));
}
