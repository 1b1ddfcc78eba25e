// The sky: its gradient, the sun, drifting clouds, mountains on the horizon and a sea below it.

import {
  BufferAttribute, BufferGeometry, DataTexture, DoubleSide, Group, LinearFilter, Mesh,
  RepeatWrapping, RGFormat,
} from "three";
import type { Lighting } from "./light/lighting";
import { clamp, mix, noise, seededRandom } from "./noise";

/** The clouds' panorama goes all the way round, and from the horizon up to this gradient. */
const WIDTH = 2048;
const HEIGHT = 384;
const TOP_GRADIENT = 1.15;
const CLOUDS = 34;

export function createSky(lighting: Lighting): Group {
  const uniforms = { clouds: { value: paintClouds() } };
  const shared = { uniforms, vertexShader, side: DoubleSide, depthWrite: false };
  const sky = new Group();
  for (const [edge, fragmentShader] of [[1, skyShader], [-1, seaShader]] as const) {
    // The camera never rolls, so each is a rectangle from an edge of the screen to the horizon.
    const corners = new Float32Array([-1, 0, 0, 1, 0, 0, 1, edge, 0, -1, edge, 0]);
    const rectangle = new BufferGeometry().setIndex([0, 1, 2, 0, 2, 3]);
    rectangle.setAttribute("position", new BufferAttribute(corners, 3));
    const half = new Mesh(rectangle, lighting.material({ ...shared, fragmentShader }));
    half.frustumCulled = false;
    sky.add(half);
  }
  // After all that is solid, so that it is shaded only where it shows.
  sky.renderOrder = 1;
  return sky;
}

/** Red is a distance field, which keeps edges sharp when magnified. Green is how lit it is. */
function paintClouds(): DataTexture {
  const texels = new Uint8Array(WIDTH * HEIGHT * 2);
  const random = seededRandom(3);
  for (let cloud = 0; cloud < CLOUDS; cloud++) {
    // The low ones are far away: small, many, and painted first.
    const nearness = (cloud / CLOUDS) ** 2;
    const centre = (cloud * 0.382 + random(0, 0.03)) * WIDTH;
    const base = mix(30, 270, nearness);
    const length = mix(34, 105, Math.sqrt(nearness)) * random(0.7, 1.25);
    for (let puff = 0; puff < 22; puff++) {
      const along = random(-1, 1);
      const bulk = 1 - 0.75 * Math.abs(along);
      const radius = length * bulk * random(0.16, 0.3);
      const rise = length * bulk * bulk * 0.42 * (1 - puff / 22) + radius * 0.25;
      paintPuff(texels, centre + along * length, base, rise, radius, length * 0.6);
    }
  }
  const texture = new DataTexture(texels, WIDTH, HEIGHT, RGFormat);
  texture.wrapS = RepeatWrapping;
  texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

function paintPuff(
  texels: Uint8Array,
  centre: number,
  base: number,
  rise: number,
  radius: number,
  cloudHeight: number,
): void {
  const reach = radius * 1.25 + 6;
  for (let y = Math.floor(base - 6); y < Math.min(base + rise + reach, HEIGHT - 1); y++) {
    for (let x = Math.floor(centre - reach); x < centre + reach; x++) {
      const above = y - base - rise;
      const edge = radius - Math.hypot((x - centre) / 1.25, above) + 2.4 * noise(x / 4, y / 4) - 1;
      const inside = Math.min(edge, (y - base) * 0.7 + 2 * noise(x / 14, base));
      const light = clamp(0.2 + (1.1 * (y - base)) / cloudHeight + (0.24 * above) / radius, 0, 1);
      const at = (y * WIDTH + ((x + WIDTH) % WIDTH)) * 2;
      const cover = texels[at] < 110 && inside > -4 ? 1 : clamp(inside / 3, 0, 1);
      texels[at + 1] = mix(texels[at + 1], light * 255, cover);
      texels[at] = Math.max(texels[at], clamp(0.5 + inside / 8, 0, 1) * 255);
    }
  }
}

const vertexShader = /* glsl */ `
out vec3 vDirection;

void main() {
  vec2 zoom = vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  float horizon = clamp(zoom.y * viewMatrix[2].z / max(viewMatrix[2].y, 0.0001), -1.0, 1.0);
  vec2 corner = vec2(position.x, position.y == 0.0 ? horizon : position.y);
  vDirection = vec3(corner / zoom, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(corner, 1.0, 1.0);
}`;

const seaShader = /* glsl */ `
in vec3 vDirection;

void main() {
  vec3 direction = normalize(vDirection);
  vec2 sea = direction.xy / min(direction.z, -0.001) * vec2(4000.0, 9000.0);
  float waves = swell(sea + time * 50.0) + swell(mat2(2.1, 0.9, -0.9, 2.1) * sea - time * 80.0);
  vec3 water = mix(vec3(0.2, 0.48, 0.66), vec3(0.235, 0.52, 0.69), smoothstep(0.7, 1.7, waves));
  water = mix(water, HAZE, pow(max(1.0 + direction.z, 0.0), 5.0));
  gl_FragColor = vec4(throughMurk(water, 2000.0), 1.0);
}`;

const skyShader = /* glsl */ `
uniform sampler2D clouds;
in vec3 vDirection;

// A range of mountains: its gradient above the horizon, at a share of a turn.
float ridge(float turn) {
  vec4 peaks = abs(fract(turn * vec4(5.0, 13.0, 31.0, 73.0) + vec4(0.1, 0.4, 0.7, 0.2)) - 0.5);
  return dot(peaks, vec4(0.11, 0.075, 0.035, 0.012));
}

void main() {
  vec3 direction = normalize(vDirection);
  float gradient = direction.z / max(length(direction.xy), 0.001);
  float turn = atan(direction.y, direction.x) / 6.2831853;

  float low = 1.0 - abs(direction.z);
  vec3 color = mix(vec3(0.2, 0.46, 0.86), vec3(0.42, 0.7, 0.96), low);
  low *= low * low;
  color = mix(color, HAZE, low * low);

  float fromSun = 1.0 - dot(direction, SUN);
  color = mix(color, vec3(1.0, 0.97, 0.86), min(1.0, 0.8 / (1.0 + 70.0 * fromSun)));
  color += 1.0 - smoothstep(0.0007, 0.0011, fromSun);

  vec2 cloud = textureLod(clouds, vec2(turn + time * 0.0005, gradient / ${TOP_GRADIENT}), 0.0).rg;
  vec3 lit = mix(vec3(0.76, 0.83, 0.94), vec3(1.0, 0.99, 0.96), smoothstep(0.0, 0.75, cloud.g));
  color = mix(color, lit, smoothstep(0.42, 0.6, cloud.r) * min(0.96, 0.35 + gradient * 3.0));

  float far = smoothstep(0.0, 0.0015, ridge(turn) + 0.035 - gradient);
  float near = smoothstep(0.0, 0.0015, ridge(turn + 0.37) * 0.9 + 0.005 - gradient);
  color = mix(color, mix(HAZE, vec3(0.62, 0.74, 0.89), min(1.0, gradient * 8.0)), far);
  color = mix(color, mix(HAZE, vec3(0.52, 0.67, 0.8), min(1.0, gradient * 11.0)), near);
  gl_FragColor = vec4(throughMurk(color, 600.0), 1.0);
}`;
