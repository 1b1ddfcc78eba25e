// The one lighting model that every surface shares: its uniforms, and its GLSL.
//
// three.js's own lights are left out. They redraw their shadow maps whole, know nothing of roofs,
// and cost a software renderer several times as much for each pixel.

import { Matrix4, ShaderMaterial, Vector3, Vector4 } from "three";
import type { IUniform, ShaderMaterialParameters, Texture } from "three";

/** Towards the sun. It stands in the south, so that neither of the farm's teams faces it. */
export const SUN = new Vector3(-0.36, -0.66, 0.66).normalize();

function uniform<T>(value: T): IUniform<T> {
  return { value };
}

export class Lighting {
  readonly uniforms = {
    time: uniform(0),
    levelShadowMap: uniform<Texture | null>(null),
    levelShadowMatrix: uniform(new Matrix4()),
    /** A texel's side, in the map's coordinates and in the world's. */
    levelShadowTexel: uniform(0),
    levelShadowBias: uniform(0),
    actorShadowMap: uniform<Texture | null>(null),
    actorShadowMatrix: uniform(new Matrix4()),
    volume: uniform<Texture | null>(null),
    volumeOrigin: uniform(new Vector3()),
    volumeSize: uniform(new Vector3(1, 1, 1)),
    volumeCell: uniform(1),
    /** How bright it is where no sky shows. */
    indoorLight: uniform(1),
    /** The latest muzzle flash or explosion: its place and reach, and its colour. */
    flash: uniform(new Vector4(0, 0, 0, 1)),
    flashColor: uniform(new Vector3()),
    /** The colour of the liquid that the eye is in, and its density, which is 0 in the air. */
    murk: uniform(new Vector4(0, 0, 0, 0)),
    /** Cancels the player's field of view for what is held in first person. */
    viewModelZoom: uniform(1),
  };

  /**
   * Both shaders may use all of LIGHTING. Define FULL_SHADOWS for soft edges and actors' shadows.
   * It is no uniform because a software renderer pays for both sides of every branch.
   */
  material(parameters: ShaderMaterialParameters): ShaderMaterial {
    return new ShaderMaterial({
      ...parameters,
      uniforms: { ...this.uniforms, ...parameters.uniforms },
      vertexShader: LIGHTING + parameters.vertexShader,
      fragmentShader: LIGHTING + parameters.fragmentShader,
    });
  }
}

const LIGHTING = /* glsl */ `
const vec3 SUN = vec3(${SUN.toArray().join(", ")});
const vec3 SUNLIGHT = vec3(1.04, 0.84, 0.52);
const vec3 SKYLIGHT = vec3(0.50, 0.58, 0.80);
const vec3 GROUNDLIGHT = vec3(0.66, 0.61, 0.50);
const vec3 HAZE = vec3(0.80, 0.89, 0.95);

uniform float time;
uniform sampler2DShadow levelShadowMap, actorShadowMap;
uniform mat4 levelShadowMatrix, actorShadowMatrix;
uniform float levelShadowTexel, levelShadowBias;
uniform sampler3D volume;
uniform vec3 volumeOrigin, volumeSize;
uniform float volumeCell, indoorLight, viewModelZoom;
uniform vec4 flash, murk;
uniform vec3 flashColor;

float shadowTap(sampler2DShadow map, vec3 at) {
  return textureLod(map, at, 0.0);
}

float softShadow(sampler2DShadow map, vec3 at, float texel) {
  vec3 along = vec3(0.9, 0.35, 0.0) * texel, across = vec3(-0.35, 0.9, 0.0) * texel;
  return 0.25 * (shadowTap(map, at + along) + shadowTap(map, at - along) +
                 shadowTap(map, at + across) + shadowTap(map, at - across));
}

bool inShadowMap(vec3 at) {
  return all(lessThan(abs(at - 0.5), vec3(0.499)));
}

// How much of the sun the level lets through. The normal offset keeps a face from shading itself.
float levelShadow(vec3 point, vec3 normal) {
  vec3 at = (levelShadowMatrix * vec4(point + normal * levelShadowBias, 1.0)).xyz;
  if (!inShadowMap(at)) return 1.0;
#ifdef FULL_SHADOWS
  return softShadow(levelShadowMap, at, levelShadowTexel);
#else
  return shadowTap(levelShadowMap, at);
#endif
}

float actorShadow(vec3 point) {
#ifdef FULL_SHADOWS
  vec3 at = (actorShadowMatrix * vec4(point, 1.0)).xyz;
  if (!inShadowMap(at)) return 1.0;
  vec2 fromCentre = abs(at.xy - 0.5);
  float fade = smoothstep(0.42, 0.5, max(fromCentre.x, fromCentre.y));
  return max(fade, softShadow(actorShadowMap, at, 0.0004));
#else
  return 1.0;
#endif
}

// How open the space is along each axis, and how much daylight reaches it.
vec4 sampleVolume(vec3 point) {
  return textureLod(volume, (point - volumeOrigin) / volumeSize, 0.0);
}

// Slow swells from 0 to 1, a few hundred units across, which break up anything large and even.
float swell(vec2 point) {
  vec2 wave = abs(fract(point * 0.0011 + abs(fract(point.yx * 0.00073) - 0.5) * 1.3) - 0.5) * 2.0;
  wave *= wave * (3.0 - 2.0 * wave);
  return 0.5 * (wave.x + wave.y);
}

vec3 ambientLight(vec3 point, vec3 normal, float daylight) {
  vec3 outdoors = mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.z) * (1.0 + 0.16 * normal.x);
  // Levels bring no lamps, so indoors has pools of warm and cool light, and a tone for each facing.
  vec3 lamps = mix(vec3(0.56, 0.66, 0.9), vec3(1.4, 1.1, 0.72), swell(point.xy + point.z));
  vec3 indoors = lamps * indoorLight * (0.9 + dot(normal, vec3(0.2, -0.1, 0.3)));
  return mix(indoors, outdoors, daylight);
}

vec3 flashLight(vec3 point, vec3 normal) {
  vec3 toFlash = (flash.xyz - point) / flash.w;
  float near = max(0.0, 1.0 - dot(toFlash, toFlash));
  return flashColor * near * near * (dot(normal, toFlash) > 0.0 ? 1.0 : 0.15);
}

float hazeAt(float range) {
  float depth = range * 0.00011;
  return depth * depth / (0.55 + depth * depth) + min(depth, 0.1) * 0.35;
}

// Even what is nearest is tinted.
vec3 throughMurk(vec3 color, float range) {
  color *= murk.a > 0.0 ? 0.3 + 1.3 * murk.rgb : vec3(1.0);
  return mix(murk.rgb, color, 1.0 / (1.0 + murk.a * (range + 130.0)));
}

// Rolls off the highlights, applies the display's gamma, and adds the haze.
vec4 display(vec3 light, float range) {
  vec3 over = max(light - 0.7, 0.0);
  vec3 color = sqrt(min(light, 0.7) + over / (1.0 + 3.0 * over));
  return vec4(throughMurk(mix(color, HAZE, min(hazeAt(range), 1.0)), range), 1.0);
}
`;
