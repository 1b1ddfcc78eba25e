// Gathers patterned triangles into meshes, and shades them.

import { BufferAttribute, BufferGeometry, DoubleSide, Group, Mesh, Vector3 } from "three";
import type { ShaderMaterial, Texture, Triangle } from "three";
import { blue, green, red } from "../color";
import type { Lighting } from "../light/lighting";
import type { Look } from "./looks";
import { paintPatterns, PATTERNS } from "./patterns";
import type { PatternName } from "./patterns";

/** A level is cut into chunks, to skip those out of view and to draw the nearest first. */
const MAX_CHUNKS = 32;
const MIN_CHUNK_TRIANGLES = 600;

export class SurfaceMesh {
  private readonly corners: number[] = [];
  private readonly normals: number[] = [];
  private readonly looks: Look[] = [];

  add({ a, b, c }: Triangle, normal: Vector3, look: Look): void {
    this.corners.push(a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z);
    this.normals.push(normal.x, normal.y, normal.z);
    this.looks.push(look);
  }

  /** Returns the meshes, and the texture that their owner must dispose of with them. */
  build(lighting: Lighting, wear: Texture, anisotropy: number): [Group, Texture] {
    const names = [...new Set<PatternName>(["plain", ...this.looks.map((look) => look.pattern)])];
    const patterns = paintPatterns(names, anisotropy);
    const group = new Group();
    for (const turf of [false, true]) {
      const triangles = [...this.looks.keys()].filter((i) => Boolean(this.looks[i].turf) === turf);
      if (triangles.length === 0) continue;
      const material = surfaceMaterial(lighting, patterns, wear, turf);
      for (const chunk of this.split(triangles, MAX_CHUNKS / (turf ? 4 : 1))) {
        group.add(new Mesh(this.geometry(chunk, names), material));
      }
    }
    return [group, patterns];
  }

  /** Halves the triangles across their longest axis, as a k-d tree does. */
  private split(triangles: number[], chunks: number): number[][] {
    if (chunks < 2 || triangles.length < 2 * MIN_CHUNK_TRIANGLES) return [triangles];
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
    return halves.flatMap((half) => this.split(half, chunks / 2));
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

function surfaceMaterial(
  lighting: Lighting,
  patterns: Texture,
  wear: Texture,
  turf: boolean,
): ShaderMaterial {
  return lighting.material({
    uniforms: { patterns: { value: patterns }, wear: { value: wear } },
    defines: { TURF: turf },
    side: DoubleSide,
    vertexShader: VERTEX_SHADER,
    fragmentShader: FRAGMENT_SHADER,
  });
}

const VERTEX_SHADER = /* glsl */ `
in vec4 paint, accent;
out vec3 vPoint;
out vec2 vUv;
flat out vec3 vNormal;
flat out vec4 vPaint, vAccent;

void main() {
  vPoint = position;
  vUv = uv;
  // The triangles of meshes are seen from both sides.
  vNormal = faceforward(normal, position - cameraPosition, normal);
  vPaint = paint / 255.0;
  vAccent = vec4(accent.rgb / 255.0, accent.a);
  gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
}`;

const FRAGMENT_SHADER = /* glsl */ `
uniform sampler2DArray patterns;
uniform sampler2D wear;
in vec3 vPoint;
in vec2 vUv;
flat in vec3 vNormal;
flat in vec4 vPaint, vAccent;

#ifdef TURF
const vec3 EARTH = vec3(0.72, 0.58, 0.38);

// Patches of dry and lush grass, and bare earth with the ragged edge of the pattern.
vec3 turf(vec2 texel) {
  vec3 color = mix(vPaint.rgb, vAccent.rgb, 0.35 * texel.g + 0.8 * swell(vPoint.xy) - 0.1);
  float worn = textureLod(wear, (vPoint.xy - volumeOrigin.xy) / volumeSize.xy, 0.0).r;
  float bare = worn * (1.45 - 0.9 * texel.g);
  vec3 earth = EARTH * (0.88 + 0.1 * bare + 0.08 * texel.g) * (0.6 + 0.8 * texel.r);
  color = mix(color, vAccent.rgb * vec3(1.12, 1.0, 1.0), min(bare * 1.6, 1.0)) * 2.0 * texel.r;
  return mix(color, earth, smoothstep(0.44, 0.52, bare));
}
#endif

void main() {
  vec2 texel = texture(patterns, vec3(vUv, vAccent.a)).rg;
#ifdef TURF
  vec3 color = turf(texel);
#else
  vec3 color = mix(vPaint.rgb, vAccent.rgb, texel.g) * 2.0 * texel.r;
#endif

  // Far enough out to clear the steps that the grid makes of a slope.
  float clearance = 1.1 * volumeCell * dot(abs(vNormal), vec3(1.0));
  vec4 space = sampleVolume(vPoint + vNormal * clearance);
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
