// The land around a level whose grass runs to its edges: a fence that shows where the level ends,
// and fields, woods and farm buildings out to the horizon. All of it is out of bounds.

import { Box3, Mesh, Triangle, Vector3 } from "three";
import type { LevelData } from "../../frame";
import type { Lighting } from "../light/lighting";
import { Instance } from "../models/batch";
import type { Batches } from "../models/batch";
import { MeshBuilder } from "../models/mesh_builder";
import { hash, mix, noise, seededRandom, smoothstep, TAU } from "../noise";
import { GRASS } from "./looks";
import type { Look } from "./looks";
import {
  addBush, addFarmhouse, addFence, addPine, addSilo, addTree, addWindmill, WINDMILL_SAILS,
} from "./props";
import type { SurfaceMesh } from "./surface_mesh";
import { forEachFace, MIN_TURF_NORMAL } from "./voxels";

const MAX_LEVEL_UNITS = 12_000;
const CELL_UNITS = 560;
const CELLS_BEYOND = 16;
const CELLS_A_FIELD = 2;
const DETAILED_TREE_UNITS = 1200;
const SAIL_RADIANS_A_SECOND = 0.3;

const FIELDS: Look[] = [
  GRASS,
  GRASS,
  { pattern: "crops", color: 0xdcbb58, accent: 0xcba548 },
  { pattern: "crops", color: 0x6d9f40, accent: 0x578a3a },
  { pattern: "grass", color: 0x93b04a, accent: 0xaabb54 },
  { pattern: "crops", color: 0x7ba042, accent: 0x94784c },
  { pattern: "grass", color: 0xd3bd62, accent: 0xe0c86a },
];

/** The level's outline at the height of its lowest edge, if its grass reaches all four sides. */
export function findMeadow(level: LevelData, looks: Look[]): Box3 | undefined {
  const meadow = new Box3();
  forEachFace(level, looks, ({ a, b, c }, normal, look) => {
    if (!look.turf || normal.z < MIN_TURF_NORMAL) return;
    meadow.expandByPoint(a).expandByPoint(b).expandByPoint(c);
  });
  const { min, max } = meadow;
  max.z = min.z;
  const gaps = [min.x - level.min.x, min.y - level.min.y, level.max.x - max.x, level.max.y - max.y];
  return Math.max(...gaps) < 128 && min.distanceTo(max) < MAX_LEVEL_UNITS ? meadow : undefined;
}

export class Countryside {
  private readonly props = new MeshBuilder();
  private readonly random = seededRandom(7);
  /** Where no tree may stand: on a building, or in front of one. */
  private readonly plots: Vector3[] = [];
  private readonly sails: Instance[] = [];

  constructor(private readonly meadow: Box3) {}

  /** Adds the land to `surfaces`, and returns all that stands on it. */
  build(surfaces: SurfaceMesh, lighting: Lighting): Mesh {
    this.addBuildings();
    this.addBoundary();
    this.addFields(surfaces);
    return new Mesh(this.props.build(), lighting.material({ vertexShader, fragmentShader }));
  }

  update(now: number, batches: Batches): void {
    for (const sails of this.sails) {
      sails.pose.reset().turn(0, (now * SAIL_RADIANS_A_SECOND + sails.yaw) % TAU, 0, 0);
      batches.add(WINDMILL_SAILS, sails);
    }
  }

  private distanceOut(x: number, y: number): number {
    return this.meadow.distanceToPoint(new Vector3(x, y, this.meadow.min.z));
  }

  private groundAt(x: number, y: number): Vector3 {
    const out = this.distanceOut(x, y);
    const hills = 0.75 * noise(x / 2700 + 3, y / 2700) + 0.25 * noise(x / 1100, y / 1100);
    const height = smoothstep(500, 5500, out) * (1150 * hills + 0.03 * out);
    return new Vector3(x, y, this.meadow.min.z + height);
  }

  private place(x: number, y: number, yaw: number, scale: number, add: () => void): void {
    this.props.placed(this.groundAt(x, y).toArray(), yaw, scale, add);
  }

  private addBuildings(): void {
    const { min, max } = this.meadow;
    const buildings = [
      [addWindmill, mix(min.x, max.x, 0.86), max.y + 900, -2.2],
      [addFarmhouse, mix(min.x, max.x, 0.3), max.y + 560, -1.5],
      [addSilo, max.x + 520, mix(min.y, max.y, 0.72), 0],
      [addSilo, min.x - 520, mix(min.y, max.y, 0.28), 0],
      [addFarmhouse, max.x + 1900, min.y - 300, 2.6],
      [addWindmill, min.x - 1700, min.y - 1200, 0.5],
    ] as const;
    for (const [add, x, y, yaw] of buildings) {
      const plot = this.groundAt(x, y);
      this.plots.push(plot, plot.clone().lerp(this.meadow.getCenter(new Vector3()), 0.25));
      if (add === addWindmill) this.addSails(x, y, yaw);
      this.place(x, y, yaw, 1, () => add(this.props));
    }
  }

  private addSails(x: number, y: number, yaw: number): void {
    const sails = new Instance();
    sails.position.copy(this.groundAt(x, y));
    sails.litAt.copy(sails.position);
    sails.yaw = yaw;
    this.sails.push(sails);
  }

  private addBoundary(): void {
    const { props, random } = this;
    const { min, max } = this.meadow;
    const corners = [[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]];
    corners.forEach(([x, y], side) => {
      const length = side % 2 === 0 ? max.x - min.x : max.y - min.y;
      const yaw = (side * TAU) / 4;
      const beside = (along: number, out: number) => [
        x + along * Math.cos(yaw) + out * Math.sin(yaw),
        y + along * Math.sin(yaw) - out * Math.cos(yaw),
      ] as const;
      this.place(x, y, yaw, 1, () => addFence(props, length));
      for (let along = 0; along < length; along += random(60, 260)) {
        const at = beside(along, random(70, 110));
        this.place(...at, random(0, TAU), random(0.7, 1.3), () => addBush(props, random));
      }
      for (let along = 0; along < length; along += random(120, 520)) {
        this.plant(...beside(along, random(200, 520)));
      }
    });
  }

  private plant(x: number, y: number): void {
    const { props, random } = this;
    if (this.plots.some((plot) => Math.hypot(plot.x - x, plot.y - y) < 400)) return;
    const near = this.distanceOut(x, y) < DETAILED_TREE_UNITS;
    const add = noise(x / 1500, y / 1500) > random(0.45, 0.85) ? addPine : addTree;
    this.place(x, y, random(0, TAU), random(0.8, 1.35), () => add(props, random, near));
  }

  private addFields(surfaces: SurfaceMesh): void {
    const { min, max } = this.meadow;
    const [xs, ys] = [gridLines(min.x, max.x), gridLines(min.y, max.y)];
    for (let j = 0; j + 1 < ys.length; j++) {
      for (let i = 0; i + 1 < xs.length; i++) {
        const out = this.distanceOut((xs[i] + xs[i + 1]) / 2, (ys[j] + ys[j + 1]) / 2);
        if (out === 0) continue;
        const field = hash(Math.floor(i / CELLS_A_FIELD), Math.floor(j / CELLS_A_FIELD));
        const look = out < CELL_UNITS ? GRASS : FIELDS[Math.floor(field * FIELDS.length)];
        const [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([di, dj]) =>
          this.groundAt(xs[i + di], ys[j + dj]),
        );
        for (const face of [new Triangle(a, b, c), new Triangle(a, c, d)]) {
          surfaces.add(face, face.getNormal(new Vector3()), look);
        }
        if (out < CELL_UNITS || out > 6500) continue;
        if (i % CELLS_A_FIELD === 0) this.addHedgerow(a, d);
        if (j % CELLS_A_FIELD === 0) this.addHedgerow(a, b);
      }
    }
  }

  private addHedgerow(from: Vector3, to: Vector3): void {
    if (this.random(0, 1) > 0.2) return;
    for (let along = 0; along < 1; along += this.random(0.2, 0.5)) {
      this.plant(mix(from.x, to.x, along), mix(from.y, to.y, along));
    }
  }
}

/** Cells' edges along one axis, two of which are the level's own. */
function gridLines(least: number, most: number): number[] {
  const inside = Math.max(1, Math.round((most - least) / CELL_UNITS));
  return Array.from({ length: inside + 1 + 2 * CELLS_BEYOND }, (_, line) => {
    const index = line - CELLS_BEYOND;
    const within = Math.min(Math.max(index, 0), inside);
    return mix(least, most, within / inside) + (index - within) * CELL_UNITS;
  });
}

const vertexShader = /* glsl */ `
in vec4 paint;
out vec3 vOffset;
flat out vec3 vColor;

void main() {
  vOffset = position - cameraPosition;
  vColor = paint.rgb / 255.0;
  gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
}`;

const fragmentShader = /* glsl */ `
in vec3 vOffset;
flat in vec3 vColor;

void main() {
  vec3 normal = normalize(cross(dFdx(vOffset), dFdy(vOffset)));
  vec3 light = mix(GROUNDLIGHT * 0.85, SKYLIGHT, 0.5 + 0.5 * normal.z);
  light += SUNLIGHT * max(0.0, 0.15 + 0.85 * dot(normal, SUN));
  gl_FragColor = display(vColor * vColor * light, length(vOffset));
}`;
