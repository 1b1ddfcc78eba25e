// Builds low-poly models from boxes, balls and tubes. A model faces +X, with +Y to its left.
// There are no normals: shaders take each facet's from screen-space derivatives.

import { BufferAttribute, BufferGeometry, Matrix4, Vector3 } from "three";
import { blue, green, red } from "../color";
import { TAU } from "../noise";

export type Point = readonly [x: number, y: number, z: number];

/** Added to a colour: it is multiplied by the team's, or it needs no light. */
export const TEAM = 1 << 24;
export const GLOW = 2 << 24;

export class MeshBuilder {
  /** The bone that moves what is added from now on. */
  bone = 0;
  private transform = new Matrix4();
  private readonly positions: number[] = [];
  private readonly paints: number[] = [];
  private readonly bones: number[] = [];
  private readonly indices: number[] = [];

  /** Whatever `build` adds is scaled, turned about Z, and then moved. */
  placed(at: Point, yaw: number, scale: number, build: () => void): void {
    const outer = this.transform;
    const inner = new Matrix4().makeRotationZ(yaw).scale(new Vector3(scale, scale, scale));
    this.transform = outer.clone().multiply(inner.setPosition(...at));
    build();
    this.transform = outer;
  }

  box(paint: number, [x, y, z]: Point, size: Point, bevel = 0): void {
    const [halfX, halfY, halfZ] = size.map((side) => side / 2);
    const ring = (height: number, inset: number) => {
      const [long, wide] = [halfX - inset, halfY - inset];
      const cut = bevel - inset / 2;
      const half = bevel > 0
        ? [[long, cut - wide], [long, wide - cut], [long - cut, wide], [cut - long, wide]]
        : [[long, -wide], [long, wide]];
      return [1, -1].flatMap((sign) =>
        half.map(([dx, dy]) => new Vector3(x + sign * dx, y + sign * dy, z + height)),
      );
    };
    const sides = [ring(bevel - halfZ, 0), ring(halfZ - bevel, 0)];
    this.loft(paint, bevel > 0 ? [ring(-halfZ, bevel), ...sides, ring(halfZ, bevel)] : sides);
  }

  ball(paint: number, centre: Point, radii: Point | number, sides = 8): void {
    const [x, y, z] = typeof radii === "number" ? [radii, radii, radii] : radii;
    const count = Math.ceil(sides / 2);
    const rings = Array.from({ length: count }, (_, ring) => {
      const latitude = (Math.PI * (ring + 0.5)) / count;
      const girth = Math.sin(latitude);
      return around(sides, (cos, sin) =>
        new Vector3(x * cos * girth, y * sin * girth, -z * Math.cos(latitude)).add(vector(centre)),
      );
    });
    this.loft(paint, rings);
  }

  /** With a radius at each of some evenly spaced stations: a cylinder, a cone or a spindle. */
  tube(paint: number, from: Point, to: Point, radii: number[], sides = 6): void {
    const along = vector(to).sub(vector(from)).normalize();
    const across = new Vector3(0, 1, 0).projectOnPlane(along);
    if (across.lengthSq() < 0.01) across.set(1, 0, 0).projectOnPlane(along);
    const third = along.clone().cross(across.normalize());
    const rings = radii.map((radius, station) =>
      around(sides, (cos, sin) =>
        vector(from)
          .lerp(vector(to), station / (radii.length - 1))
          .addScaledVector(across, cos * radius)
          .addScaledVector(third, sin * radius),
      ),
    );
    this.loft(paint, rings);
  }

  /** An outline in X and Z, extruded across Y. Its first corner must see all of the others. */
  slab(paint: number, outline: [x: number, z: number][], y: number, thickness: number): void {
    const area = outline.reduce((sum, [x, z], i) => {
      const [nextX, nextZ] = outline[(i + 1) % outline.length];
      return sum + z * nextX - x * nextZ;
    }, 0);
    const faces = [-1, 1].map((side) =>
      outline.map(([x, z]) => new Vector3(x, y + (side * Math.sign(area) * thickness) / 2, z)),
    );
    this.loft(paint, faces);
  }

  /** One triangle, with a paint at each corner. */
  triangle(paints: number[], corners: Point[]): void {
    this.indices.push(...corners.map((corner, i) => this.addVertex(paints[i], vector(corner))));
  }

  build(): BufferGeometry {
    const geometry = new BufferGeometry().setIndex(this.indices);
    geometry.attributes = {
      position: new BufferAttribute(new Float32Array(this.positions), 3),
      paint: new BufferAttribute(new Uint8Array(this.paints), 4),
      bone: new BufferAttribute(new Float32Array(this.bones), 1),
    };
    return geometry;
  }

  /** Joins rings that run anticlockwise about the way from the first to the last, and caps them. */
  private loft(paint: number, rings: Vector3[][]): void {
    const vertices = rings.map((ring) => ring.map((point) => this.addVertex(paint, point)));
    const [first, last] = [vertices[0], vertices[vertices.length - 1]];
    for (let i = 0; i < first.length; i++) {
      const j = (i + 1) % first.length;
      for (let ring = 1; ring < vertices.length; ring++) {
        const [low, high] = [vertices[ring - 1], vertices[ring]];
        this.indices.push(low[i], low[j], high[j], low[i], high[j], high[i]);
      }
      if (i > 0 && j > 0) {
        this.indices.push(first[0], first[j], first[i], last[0], last[i], last[j]);
      }
    }
  }

  private addVertex(paint: number, point: Vector3): number {
    point.applyMatrix4(this.transform);
    this.positions.push(point.x, point.y, point.z);
    this.paints.push(red(paint), green(paint), blue(paint), paint >> 24);
    return this.bones.push(this.bone) - 1;
  }
}

function vector(point: Point): Vector3 {
  return new Vector3(...point);
}

function around(sides: number, at: (cos: number, sin: number) => Vector3): Vector3[] {
  return Array.from({ length: sides }, (_, side) => {
    const angle = (TAU * (side + 0.5)) / sides;
    return at(Math.cos(angle), Math.sin(angle));
  });
}
