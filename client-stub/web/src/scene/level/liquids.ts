// Water, slime and lava: their surfaces, and the murk within them.

import { BufferAttribute, BufferGeometry, DoubleSide, Group, Mesh, Vector3, Vector4 } from "three";
import * as c from "../../binding/tallyho";
import type { Faces, LevelData } from "../../frame";
import { blue, green, red } from "../color";
import type { Lighting } from "../light/lighting";

interface Liquid {
  volume: number;
  medium: number;
  color: number;
  /** Of its ripples. */
  crest: number;
  /** Seen from straight above. */
  opacity: number;
  /** From 0 to 1: how much of its light is its own. */
  glow: number;
  /** How fast it ripples. */
  pace: number;
  /** Within it, what is this far off is half hidden. */
  sightUnits: number;
}

const LIQUIDS: Liquid[] = [
  {
    volume: c.VOLUME_WATER, medium: c.MEDIUM_WATER, color: 0x2a76a0, crest: 0xa5dcef,
    opacity: 0.55, glow: 0, pace: 1, sightUnits: 320,
  },
  {
    volume: c.VOLUME_SLIME, medium: c.MEDIUM_SLIME, color: 0x3f8420, crest: 0xb5e550,
    opacity: 0.78, glow: 0.5, pace: 0.4, sightUnits: 130,
  },
  {
    volume: c.VOLUME_LAVA, medium: c.MEDIUM_LAVA, color: 0xd8400f, crest: 0xffc23d,
    opacity: 0.95, glow: 1, pace: 0.25, sightUnits: 45,
  },
];

const rgbOf = (color: number) =>
  new Vector3(red(color), green(color), blue(color)).divideScalar(255);

/** A value for Lighting's `murk`, by MEDIUM_*. */
export const MURKS = new Map(LIQUIDS.map(({ medium, color, sightUnits }) =>
  [medium, new Vector4(...rgbOf(color).toArray(), 1 / sightUnits)]));

export function buildLiquids(level: LevelData, lighting: Lighting): Group {
  const group = new Group();
  for (const { volume, color, crest, opacity, glow, pace } of LIQUIDS) {
    const parts = level.liquids.filter(({ kind }) => kind === volume).map(({ faces }) => faces);
    if (parts.length === 0) continue;
    const geometry = new BufferGeometry();
    geometry.setAttribute("position", joined(parts, "positions"));
    geometry.setAttribute("normal", joined(parts, "normals"));
    const mesh = new Mesh(geometry, lighting.material({
      uniforms: {
        body: { value: rgbOf(color) },
        crest: { value: rgbOf(crest) },
        traits: { value: new Vector3(opacity, glow, pace) },
      },
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
      vertexShader,
      fragmentShader,
    }));
    // Before the sprites, so that a splash shows over it.
    mesh.renderOrder = -1;
    group.add(mesh);
  }
  return group;
}

function joined(parts: Faces[], field: "positions" | "normals"): BufferAttribute {
  return new BufferAttribute(Float32Array.from(parts.flatMap((part) => [...part[field]])), 3);
}

const vertexShader = /* glsl */ `
out vec3 vPoint;
flat out vec3 vNormal;

void main() {
  vPoint = position;
  vNormal = normal;
  gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
}`;

const fragmentShader = /* glsl */ `
uniform vec3 body, crest, traits;
in vec3 vPoint;
flat in vec3 vNormal;

void main() {
  float opacity = traits.x, glow = traits.y, clock = time * traits.z;
  vec3 toEye = cameraPosition - vPoint;
  float range = length(toEye);
  vec2 at = vPoint.xy + vPoint.z;
  at += 9.0 * sin(at.yx * 0.043 + clock * 1.3) + 14.0 * sin(at.yx * 0.017 - clock * 0.7);
  float waves = swell(at * 9.0 + clock * 60.0);
  waves += swell(mat2(11.0, 7.0, -7.0, 11.0) * at - clock * 90.0);
  // Far ripples would only shimmer.
  float ripple = smoothstep(0.16, 0.0, abs(waves - 1.0)) / (1.0 + range * 0.0012);
  float glancing = pow(1.0 - abs(dot(vNormal, toEye)) / range, 3.0);

  float daylight = sampleVolume(vPoint + vNormal * volumeCell).a;
  vec3 light = ambientLight(vPoint, vNormal, daylight) + flashLight(vPoint, vNormal);
  light += SUNLIGHT * max(0.0, dot(vNormal, SUN)) * levelShadow(vPoint, vNormal);
  // From within, it is a bright ceiling.
  float shine = max(glancing * 0.6, murk.a > 0.0 ? 0.45 : 0.0) * (1.0 - glow);
  shine += ripple * (0.3 + 0.6 * glow) + 0.12 * waves * glow;
  vec3 color = mix(body, crest, min(shine, 1.0));
  gl_FragColor = display(color * color * mix(light, vec3(1.25), glow), range);
  gl_FragColor.a = mix(opacity, 1.0, max(0.85 * glancing, 0.3 * ripple));
}`;
