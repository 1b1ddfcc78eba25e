// Gathers patterned triangles into meshes, and shades them.

import {
  BufferAttribute, BufferGeometry, DoubleSide, FrontSide, Group, Mesh, Vector3,
} from "three";
import type { Texture, Triangle } from "three";
import { blue, green, red } from "../color";
import type { Lighting } from "../light/lighting";
import type { Detail } from "../quality";
import type { Look } from "./looks";
import { paintPatterns, PATTERNS } from "./patterns";
import type { PatternName } from "./patterns";

/** A level is cut into chunks, to skip those out of view and to draw the nearest first. */
const MIN_CHUNK_TRIANGLES = 600;
/** A large level has from this many chunks to about twice as many. */
const CHUNKS = 24;

export class SurfaceMesh {
  private readonly corners: number[] = [];
  private readonly normals: number[] = [];
  private readonly looks: Look[] = [];
  /** The triangles that share a material, by whether they are turf and whether two-sided. */
  private readonly groups = [false, true].flatMap((turf) =>
    [false, true].map((twoSided) => ({ turf, twoSided, triangles: new Array<number>() })),
  );
  /** The triangles of each mover. */
  private readonly movers: number[][] = [];

  /** What is added from now on belongs to another mover. */
  startMover(): void {
    this.movers.push([]);
  }

  add({ a, b, c }: Triangle, normal: Vector3, look: Look, twoSided = false): void {
    const group = this.groups[(look.turf ? 2 : 0) + (twoSided ? 1 : 0)];
    (this.movers.at(-1) ?? group.triangles).push(this.looks.length);
    this.corners.push(a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z);
    this.normals.push(normal.x, normal.y, normal.z);
    this.looks.push(look);
  }

  /** The owner of the meshes must dispose of `patterns` with them. */
  build(lighting: Lighting, wear: Texture, detail: Detail) {
    const names = [...new Set<PatternName>(["plain", ...this.looks.map((look) => look.pattern)])];
    const patterns = paintPatterns(names, detail);
    const materialFor = (turf: boolean, twoSided: boolean) => lighting.material({
      uniforms: { patterns: { value: patterns }, wear: { value: wear } },
      defines: { TURF: turf, FULL_SHADOWS: detail.fullShadows },
      side: twoSided ? DoubleSide : FrontSide,
      vertexShader,
      fragmentShader,
    });
    const fixed = new Group();
    for (const { turf, twoSided, triangles } of this.groups) {
      if (triangles.length === 0) continue;
      const material = materialFor(turf, twoSided);
      for (const chunk of this.split(triangles)) {
        fixed.add(new Mesh(this.geometry(chunk, names), material));
      }
    }
    const moving = materialFor(false, false);
    const movers = this.movers.map((own) => new Mesh(this.geometry(own, names), moving));
    return { fixed, movers, patterns };
  }

  /** Halves the triangles across their longest axis, as a k-d tree does. */
  private split(triangles: number[]): number[][] {
    const limit = Math.max(2 * MIN_CHUNK_TRIANGLES, this.looks.length / CHUNKS);
    if (triangles.length <= limit) return [triangles];
    const extents = [0, 1, 2].map((axis) => {
      let [least, most] = [Infinity, -Infinity];
      for (const i of triangles) {
        least = Math.min(least, this.corners[i * 9 + axis]);
        most = Math.max(most, this.corners[i * 9 + axis]);
      }
      return most - least;
    });
    const longest = extents.indexOf(Math.max(...extents));
    triangles.sort((i, j) => this.corners[i * 9 + longest] - this.corners[j * 9 + longest]);
    const middle = triangles.length >> 1;
    const halves = [triangles.slice(0, middle), triangles.slice(middle)];
    return halves.flatMap((half) => this.split(half));
  }

  private geometry(triangles: number[], names: PatternName[]): BufferGeometry {
    const count = triangles.length * 3;
    const position = new BufferAttribute(new Float32Array(count * 3), 3);
    const normal = new BufferAttribute(new Float32Array(count * 3), 3);
    const uv = new BufferAttribute(new Float32Array(count * 2), 2);
    const paint = new BufferAttribute(new Uint8Array(count * 4), 4);
    const accent = new BufferAttribute(new Uint8Array(count * 4), 4);
    const [point, facing, across, up] = Array.from({ length: 4 }, () => new Vector3());
    triangles.forEach((triangle, index) => {
      const { pattern, color, accent: second, glow = 0 } = this.looks[triangle];
      // Patterns lie level along walls and roofs, and unstretched on any slope.
      facing.fromArray(this.normals, triangle * 3);
      if (Math.abs(facing.z) > 0.85) across.set(1, 0, 0).projectOnPlane(facing);
      else across.set(-facing.y, facing.x, 0);
      across.setLength(1 / PATTERNS[pattern].units);
      up.crossVectors(facing, across);
      for (let corner = 0; corner < 3; corner++) {
        const vertex = index * 3 + corner;
        point.fromArray(this.corners, triangle * 9 + corner * 3);
        position.setXYZ(vertex, point.x, point.y, point.z);
        normal.setXYZ(vertex, facing.x, facing.y, facing.z);
        uv.setXY(vertex, point.dot(across), point.dot(up));
        paint.setXYZW(vertex, red(color), green(color), blue(color), glow * 255);
        accent.setXYZW(vertex, red(second), green(second), blue(second), names.indexOf(pattern));
      }
    });
    const geometry = new BufferGeometry();
    geometry.attributes = { position, normal, uv, paint, accent };
    return geometry;
  }
}

const vertexShader = /* glsl */ `
in vec4 paint, accent;
out vec3 vPoint;
out vec2 vUv;
flat out vec3 vNormal;
flat out vec4 vPaint, vAccent;

void main() {
  // Movers slide, and never turn.
  vPoint = position + modelMatrix[3].xyz;
  vUv = uv;
  // The triangles of meshes are seen from both sides.
  vNormal = faceforward(normal, vPoint - cameraPosition, normal);
  vPaint = paint / 255.0;
  vAccent = vec4(accent.rgb / 255.0, accent.a);
  gl_Position = projectionMatrix * viewMatrix * vec4(vPoint, 1.0);
}`;

const fragmentShader = /* glsl */ `
uniform sampler2DArray patterns;
uniform sampler2D wear;
in vec3 vPoint;
in vec2 vUv;
flat in vec3 vNormal;
flat in vec4 vPaint, vAccent;

#ifdef TURF
const vec3 EARTH = vec3(0.70, 0.58, 0.41);
const vec3 STRAW = vec3(0.80, 0.67, 0.36);

// Patches of dry and lush grass, and bare earth with the ragged edge of the pattern.
vec3 turf(vec2 texel, float daylight) {
  vec3 color = mix(vPaint.rgb, vAccent.rgb, 0.35 * texel.g + 0.8 * swell(vPoint.xy) - 0.1);
  float worn = textureLod(wear, (vPoint.xy - volumeOrigin.xy) / volumeSize.xy, 0.0).r;
  float bare = worn * (1.45 - 0.9 * texel.g);
  vec3 earth = EARTH * (0.88 + 0.1 * bare + 0.08 * texel.g) * (0.6 + 0.8 * texel.r);
  // Under a roof it is strewn with straw.
  float strewn = smoothstep(0.1, 0.5, 1.0 - daylight) * smoothstep(0.42, 0.62, texel.g);
  earth = mix(earth, STRAW * (3.4 * texel.r - 0.75), 0.8 * strewn);
  color = mix(color, vAccent.rgb * vec3(1.12, 1.0, 1.0), min(bare * 1.6, 1.0)) * 2.0 * texel.r;
  return mix(color, earth, smoothstep(0.44, 0.52, bare));
}
#endif

void main() {
  // Far enough out to clear the steps that the grid makes of a slope.
  float clearance = 1.1 * volumeCell * dot(abs(vNormal), vec3(1.0));
  vec4 space = sampleVolume(vPoint + vNormal * clearance);

  vec2 texel = texture(patterns, vec3(vUv, vAccent.a)).rg;
#ifdef TURF
  vec3 color = turf(texel, space.a);
#else
  vec3 color = mix(vPaint.rgb, vAccent.rgb, texel.g) * 2.0 * texel.r;
#endif

  float open = dot(space.rgb, vNormal * vNormal);
  vec3 light = ambientLight(vPoint, vNormal, space.a) * (0.22 + 0.78 * open * open);
  float facing = dot(vNormal, SUN);
  if (facing > 0.0) {
    float sun = levelShadow(vPoint, vNormal) * actorShadow(vPoint);
    light += SUNLIGHT * facing * sun * (0.5 + 0.5 * open);
  }
  light = mix(light + flashLight(vPoint, vNormal), vec3(1.25), vPaint.a);
  gl_FragColor = display(color * color * light, distance(vPoint, cameraPosition));
}`;
