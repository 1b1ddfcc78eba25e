// Strips along the outlines of faces: the white boards at a barn's corners and around its doors.

import { type Box3, Triangle, Vector3 } from "three";
import { NO_MOVER, STOPS_SIGHT } from "../../binding/tallyho";
import type { LevelData } from "../../frame";
import type { Look } from "./looks";
import type { SurfaceMesh } from "./surface_mesh";

/** An edge is tested in pieces of about this length, as only part of it may be on the outline. */
const PIECE_UNITS = 16;
/** Enough for the depth buffer to tell the strip from its face, across a level. */
const RAISE_UNITS = 0.5;
/** Bounds the time that a level takes to load. Faces after that go without. */
const MAX_TRACES = 20_000;

export class Trim {
  private tracesLeft = MAX_TRACES;

  constructor(
    private readonly level: LevelData,
    private readonly mesh: SurfaceMesh,
  ) {}

  /** With a `box`, the outline is where the face reaches its sides, whatever lies there. */
  add(face: Triangle, normal: Vector3, { trim }: Look, box?: Box3): void {
    if (!trim) return;
    const look: Look = { pattern: "plain", color: trim.color, accent: trim.color };
    const corners = [face.a, face.b, face.c];
    corners.forEach((from, index) => {
      const to = corners[(index + 1) % 3];
      const length = from.distanceTo(to);
      // A strip would stick out of a face that is narrower than itself.
      const width = Math.min(trim.units, (2 * face.getArea()) / length);
      const inward = normal.clone().cross(to.clone().sub(from)).normalize();
      const pieces = Math.ceil(length / PIECE_UNITS);
      if (length < 2 * trim.units || pieces > this.tracesLeft) return;
      this.tracesLeft -= pieces;

      const at = (piece: number) => from.clone().lerp(to, piece / pieces);
      const endsAt = (point: Vector3) => (box
        ? box.distanceToPoint(point.addScaledVector(inward, -1)) > 0.5
        : this.endsAt(point, inward, normal));
      let start = 0;
      for (let piece = 0; piece <= pieces; piece++) {
        if (piece < pieces && endsAt(at(piece + 0.5))) continue;
        if (piece > start) this.addStrip(at(start), at(piece), inward, width, normal, look);
        start = piece + 1;
      }
    });
  }

  /** Whether a face is in the open at this point of its edge, and does not go on beyond it. */
  private endsAt(point: Vector3, inward: Vector3, normal: Vector3): boolean {
    const beyond = point.clone().addScaledVector(inward, -1);
    const above = beyond.clone().add(normal);
    const trace = this.level.traceRay(above, beyond.sub(normal), STOPS_SIGHT);
    if (trace.mover !== NO_MOVER) return true;
    if (trace.startedSolid) return normal.z > -0.5 && inward.z < -0.5;
    return trace.fraction === 1 || normal.dot(trace.normal) < 0.99;
  }

  private addStrip(
    from: Vector3,
    to: Vector3,
    inward: Vector3,
    width: number,
    normal: Vector3,
    look: Look,
  ): void {
    const corner = (end: Vector3, inset: number) =>
      end.clone().addScaledVector(inward, inset).addScaledVector(normal, RAISE_UNITS);
    // It overhangs by as much as it is raised, to meet the strip around the corner.
    const [a, b] = [corner(from, -RAISE_UNITS), corner(to, -RAISE_UNITS)];
    const [c, d] = [corner(to, width), corner(from, width)];
    this.mesh.add(new Triangle(a, b, c), normal, look);
    this.mesh.add(new Triangle(a, c, d), normal, look);
  }
}
