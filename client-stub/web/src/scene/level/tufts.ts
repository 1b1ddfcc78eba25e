// Tufts and flowers on grass. They are ankle high, so they hide nothing.

import { Box3, DoubleSide, Group, Mesh, Vector3 } from "three";
import type { LevelData } from "../../frame";
import { mixColors } from "../color";
import type { Lighting } from "../light/lighting";
import { MeshBuilder } from "../models/mesh_builder";
import type { Point } from "../models/mesh_builder";
import { hash, noise, seededRandom, TAU } from "../noise";
import type { Random } from "../noise";
import type { Look } from "./looks";
import { forEachFace, MIN_TURF_NORMAL } from "./voxels";
import type { Wear } from "./wear";

const MIN_SPACING_UNITS = 26;
/** A larger level spreads its tufts more thinly. */
const MAX_SITES = 20_000;
const FLOWERS = [0xffffff, 0xffdd55, 0xffffff, 0xd9b8ff];
/** Added to a colour, for a vertex that the wind moves. */
const SWAYING = 1 << 24;

export function growTufts(
  level: LevelData,
  looks: Look[],
  bounds: Box3,
  wear: Wear,
  lighting: Lighting,
): Group {
  const size = bounds.getSize(new Vector3());
  const spacing = Math.max(MIN_SPACING_UNITS, Math.sqrt((size.x * size.y) / MAX_SITES));
  const random = seededRandom(1);
  // A mesh for each cell of a 4 by 3 grid, so that those out of view are skipped.
  const chunks = new Map<number, MeshBuilder>();
  const chunkAt = ({ x, y }: Vector3) => {
    const row = Math.floor((3 * (y - bounds.min.y)) / size.y);
    const key = 4 * row + Math.floor((4 * (x - bounds.min.x)) / size.x);
    const chunk = chunks.get(key) ?? new MeshBuilder();
    chunks.set(key, chunk);
    return chunk;
  };

  let sitesLeft = 2 * MAX_SITES;
  forEachFace(level, looks, (face, normal, look) => {
    if (!look.turf || normal.z < MIN_TURF_NORMAL) return;
    const { min, max } = new Box3().setFromPoints([face.a, face.b, face.c]).intersect(bounds);
    for (let j = Math.floor(min.y / spacing); j * spacing < max.y; j++) {
      for (let i = Math.floor(min.x / spacing); i * spacing < max.x && sitesLeft > 0; i++) {
        const site = new Vector3(i + hash(i, j), j + hash(j, i + 9), 0).multiplyScalar(spacing);
        site.z = normal.dot(face.a.clone().sub(site)) / normal.z;
        if (!face.containsPoint(site)) continue;
        sitesLeft--;
        const lushness = noise(site.x / 150, site.y / 150) - 2 * wear.at(site.x, site.y);
        if (lushness < random(0.05, 0.75)) continue;
        const mesh = chunkAt(site);
        const flowering = noise(site.y / 330, site.x / 330) > random(0.55, 1.25);
        mesh.placed(site.toArray(), random(0, TAU), random(0.7, 1.15), () => {
          addTuft(mesh, look, random);
          if (flowering) addFlower(mesh, look, FLOWERS[Math.floor(4 * noise(i / 9, j / 9))]);
        });
      }
    }
  });

  const defines = { FULL_SHADOWS: true };
  const material = lighting.material({ defines, side: DoubleSide, vertexShader, fragmentShader });
  const group = new Group();
  for (const chunk of chunks.values()) group.add(new Mesh(chunk.build(), material));
  return group;
}

function addTuft(mesh: MeshBuilder, look: Look, random: Random): void {
  const root = mixColors(look.color, look.accent, 0.25);
  const tip = mixColors(look.accent, 0xd8e070, random(0, 0.45));
  for (let blade = 0; blade < 5; blade++) {
    const [x, y] = [Math.cos(blade * 1.3), Math.sin(blade * 1.3)];
    const lean = random(2.5, 6);
    const corners: Point[] = [
      [1.5 * x - y, 1.5 * y + x, -1],
      [1.5 * x + y, 1.5 * y - x, -1],
      [x * lean, y * lean, random(4, 8)],
    ];
    mesh.triangle([root, root, tip + SWAYING], corners);
  }
}

function addFlower(mesh: MeshBuilder, { color: stem }: Look, color: number): void {
  mesh.triangle([stem, stem, stem + SWAYING], [[-0.5, 0, -1], [0.5, 0, -1], [0, 0, 6.4]]);
  const [heart, petal] = [0xffc933 + SWAYING, color + SWAYING];
  const rim = (angle: number): Point => [2.3 * Math.cos(angle), 2.3 * Math.sin(angle), 7.5];
  for (let angle = 0; angle < TAU - 0.1; angle += TAU / 5) {
    mesh.triangle([heart, petal, petal], [[0, 0, 6.2], rim(angle), rim(angle + 1.1)]);
  }
}

// Lit as the ground is, and at the corners alone, as a blade covers few pixels.
const vertexShader = /* glsl */ `
in vec4 paint;
out vec3 vColor;

void main() {
  const vec3 UP = vec3(0.0, 0.0, 1.0);
  vec3 point = position;
  point.xy += paint.a * sin(time * 1.9 + dot(position.xy, vec2(0.013, 0.021)));
  // They sink away with distance, before they are small enough to flicker.
  float range = distance(point, cameraPosition);
  point.z -= paint.a * 9.0 * smoothstep(700.0, 1500.0, range);

  vec4 space = sampleVolume(position + UP * volumeCell);
  vec3 light = ambientLight(position, UP, space.a) * (0.22 + 0.78 * space.b * space.b);
  light += SUNLIGHT * SUN.z * levelShadow(position, UP) * actorShadow(position);
  vec3 color = paint.rgb / 255.0;
  vColor = display(color * color * light, range).rgb;
  gl_Position = projectionMatrix * viewMatrix * vec4(point, 1.0);
}`;

const fragmentShader = /* glsl */ `
in vec3 vColor;

void main() {
  gl_FragColor = vec4(vColor, 1.0);
}`;
