// Every translucent quad of a frame in one draw call: particles, markers and blob shadows. Shapes
// are drawn by the shader. Premultiplied alpha lets one that adds light share the call with smoke.

import {
  BufferAttribute, DoubleSide, DynamicDrawUsage, InstancedBufferGeometry,
  InstancedInterleavedBuffer, InterleavedBufferAttribute, Mesh, Vector3,
} from "three";
import type { Vec3 } from "../../binding/tallyho";
import { blue, green, red } from "../color";
import type { Lighting } from "../light/lighting";
import type { View } from "../view";

export const UP = new Vector3(0, 0, 1);

/** Each shape's opacity in GLSL, at `p` from -1 to 1 on both axes, which is `r` from the centre. */
const OPACITIES = {
  Glow: "smoothstep(0.0, 1.0, 1.0 - r)",
  Puff: "fill(r - 0.86 - 0.1 * sin(p.x * 5.0) * sin(p.y * 5.0 + 1.0))",
  Ring: "fill(r - 0.97) * smoothstep(0.62, 0.95, r)",
  Star: "fill(sqrt(abs(p.x)) + sqrt(abs(p.y)) - 1.0)",
  Cross: "fill(max(min(abs(p.x), abs(p.y)) - 0.3, max(abs(p.x), abs(p.y)) - 0.9))",
  Feather: "fill(abs(p.y + 0.25 * p.x * p.x) - 0.36 * (1.0 - p.x * p.x))",
  Streak: "clamp(1.5 * (1.0 - p.y * p.y - abs(p.x)), 0.0, 1.0)",
  Square: "1.0",
  Chevron: "fill(max(abs(p.x + 0.9 * abs(p.y) - 0.45) - 0.32, abs(p.y) - 0.95))",
  Pennant: "fill(abs(p.x) - 0.5 - 0.5 * p.y)",
  Curtain: "0.25 * (1.0 - p.y) * (1.0 - p.y)",
  Beam: "smoothstep(0.0, 0.8, 1.0 - abs(p.x)) * (0.5 - 0.5 * p.y) * smoothstep(-1.0, -0.9, p.y)",
};

export const Shape = Object.fromEntries(
  Object.keys(OPACITIES).map((name, index) => [name, index]),
) as Record<keyof typeof OPACITIES, number>;

const MAX_SPRITES = 4096;
const FLOATS_A_SPRITE = 16;

export class Sprites {
  readonly mesh: Mesh;
  private readonly geometry = new InstancedBufferGeometry();
  private readonly floats = new Float32Array(MAX_SPRITES * FLOATS_A_SPRITE);
  private readonly buffer = new InstancedInterleavedBuffer(this.floats, FLOATS_A_SPRITE);
  private readonly range = { start: 0, count: 0 };
  private readonly across = new Vector3();
  private readonly along = new Vector3();
  private count = 0;
  private shape = 0;
  private color = 0;
  private opacity = 0;
  private glow = 0;

  constructor(
    private readonly view: View,
    lighting: Lighting,
  ) {
    const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
    this.geometry.setIndex([0, 1, 2, 0, 2, 3]);
    this.geometry.setAttribute("position", new BufferAttribute(corners, 3));
    this.buffer.setUsage(DynamicDrawUsage);
    ["centre", "axisX", "axisY", "paint"].forEach((name, index) => {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, index * 4));
    });
    const blended = { transparent: true, premultipliedAlpha: true, depthWrite: false };
    const twoSided = { side: DoubleSide, forceSinglePass: true };
    const material = lighting.material({ ...blended, ...twoSided, vertexShader, fragmentShader });
    this.mesh = new Mesh(this.geometry, material);
    this.mesh.frustumCulled = false;
  }

  /** For the sprites that follow. At a `glow` of 1 they only add light, and at 0 they cover. */
  paint(shape: number, color: number, opacity: number, glow: number): void {
    this.shape = shape;
    this.color = color;
    this.opacity = opacity;
    this.glow = glow;
  }

  /** The axes reach from the centre to two sides. It is depth-tested as if `bias` nearer. */
  quad(centre: Vec3, axisX: Vector3, axisY: Vector3, bias = 0): void {
    if (this.count === MAX_SPRITES) return;
    const { floats } = this;
    const at = this.count++ * FLOATS_A_SPRITE;
    floats[at] = centre.x;
    floats[at + 1] = centre.y;
    floats[at + 2] = centre.z;
    floats[at + 3] = this.shape;
    axisX.toArray(floats, at + 4);
    floats[at + 7] = this.glow;
    axisY.toArray(floats, at + 8);
    floats[at + 11] = bias;
    floats[at + 12] = red(this.color) / 255;
    floats[at + 13] = green(this.color) / 255;
    floats[at + 14] = blue(this.color) / 255;
    floats[at + 15] = this.opacity;
  }

  /** Facing the camera. */
  billboard(centre: Vec3, radius: number, angle: number): void {
    const { right, up } = this.view;
    const cos = radius * Math.cos(angle);
    const sin = radius * Math.sin(angle);
    this.across.copy(right).multiplyScalar(cos).addScaledVector(up, sin);
    this.along.copy(up).multiplyScalar(cos).addScaledVector(right, -sin);
    this.quad(centre, this.across, this.along, Math.min(radius / 2, 12));
  }

  /** Lying on a surface. On a floor, `angle` is the yaw of its X axis. */
  flat(centre: Vec3, normal: Vector3, radius: number, angle: number): void {
    if (Math.abs(normal.z) > 0.5) this.across.set(Math.cos(angle), Math.sin(angle), 0);
    else this.across.copy(UP);
    this.along.crossVectors(normal, this.across).setLength(radius);
    this.across.crossVectors(this.along, normal);
    this.quad(centre, this.across, this.along, Math.min(radius / 3, 6));
  }

  /** Stretched along a line, and turned about it to face the camera. */
  streak(centre: Vec3, direction: Vector3, halfLength: number, halfWidth: number): void {
    this.along.copy(direction).setLength(halfLength);
    this.across.subVectors(centre, this.view.eye).cross(direction).setLength(halfWidth);
    this.quad(centre, this.across, this.along);
  }

  /** Ends a frame: what has been added since the last one is what will be drawn. */
  flush(): void {
    this.geometry.instanceCount = this.count;
    this.mesh.visible = this.count > 0;
    this.range.count = this.count * FLOATS_A_SPRITE;
    this.buffer.updateRanges[0] = this.range;
    this.buffer.needsUpdate = true;
    this.count = 0;
  }
}

const vertexShader = /* glsl */ `
in vec4 centre, axisX, axisY, paint;
out vec2 vPoint;
out float vRange;
flat out vec4 vPaint;
flat out vec2 vStyle;

void main() {
  vec3 offset = centre.xyz + axisX.xyz * position.x + axisY.xyz * position.y - cameraPosition;
  vPoint = position.xy;
  vPaint = paint;
  vStyle = vec2(centre.w, axisX.w);
  offset *= max(0.5, 1.0 - axisY.w / distance(centre.xyz, cameraPosition));
  gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * offset, 1.0);
  vRange = gl_Position.w;
}`;

const fragmentShader = /* glsl */ `
in vec2 vPoint;
in float vRange;
flat in vec4 vPaint;
flat in vec2 vStyle;
float pixel;

// Covers where a signed distance is negative, with an edge of one pixel.
float fill(float outside) {
  return clamp(0.5 - outside / pixel, 0.0, 1.0);
}

float opacity(int shape, vec2 p, float r) {
  switch (shape) {
    ${Object.values(OPACITIES).map((glsl, shape) => `case ${shape}: return ${glsl};`).join("\n")}
  }
  return 0.0;
}

void main() {
  pixel = max(fwidth(vPoint.x), fwidth(vPoint.y));
  // Nothing right at the eye may blind the player.
  float alpha = vPaint.a * smoothstep(8.0, 36.0, vRange);
  alpha *= opacity(int(vStyle.x), vPoint, length(vPoint));
  gl_FragColor = vec4(vPaint.rgb * alpha, alpha * (1.0 - vStyle.y));
}`;
