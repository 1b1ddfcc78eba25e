// Draws every instance of a model in one call. Each instance is a row of a float texture, which
// holds its colour, the point at which it is lit, and the matrices of its bones.

import {
  DataTexture, FloatType, Group, InstancedBufferGeometry, Mesh, RGBAFormat, Vector3,
} from "three";
import { blue, green, red, WHITE } from "../color";
import type { Lighting } from "../light/lighting";
import { GLOW, MeshBuilder, TEAM } from "./mesh_builder";
import type { Point } from "./mesh_builder";
import { FLOATS_A_JOINT, Pose } from "./model";
import type { Rig } from "./model";

/** Where and how to draw one instance. Callers fill in one of these again and again. */
export class Instance {
  readonly pose = new Pose();
  readonly position = new Vector3();
  readonly litAt = new Vector3();
  yaw = 0;
  pitch = 0;
  scale = 1;
  color = WHITE;
  /** From 0 to 1: how far it is whitened, as when it is hit. */
  flash = 0;
}

const HEADER_FLOATS = 8;
/** Three rows of four. */
const MATRIX_FLOATS = 12;
const ORIGIN: Point = [0, 0, 0];

const placement = new Float32Array(MATRIX_FLOATS);
const local = new Float32Array(MATRIX_FLOATS);
const placementJoint = new Float32Array(FLOATS_A_JOINT);

class Batch {
  readonly mesh: Mesh;
  readonly caster: Mesh;
  private readonly geometry = new InstancedBufferGeometry();
  private readonly rowFloats: number;
  private readonly texture: { value: DataTexture };
  private rows: Float32Array;
  private count = 0;

  constructor(
    private readonly rig: Rig,
    lighting: Lighting,
    firstPerson: boolean,
  ) {
    const builder = new MeshBuilder();
    rig.build(builder);
    const { index, attributes } = builder.build();
    this.geometry.setIndex(index).attributes = attributes;
    this.rowFloats = HEADER_FLOATS + rig.bones.length * MATRIX_FLOATS;
    this.rows = new Float32Array(this.rowFloats * 4);
    this.texture = { value: this.createTexture() };

    const shared = { uniforms: { instances: this.texture }, vertexShader };
    const defines = { FIRST_PERSON: firstPerson };
    this.mesh = new Mesh(this.geometry, lighting.material({ ...shared, defines, fragmentShader }));
    const depthOnly = { defines: { CASTER: true }, fragmentShader: "void main() {}" };
    const casterMaterial = lighting.material({ ...shared, ...depthOnly, colorWrite: false });
    this.caster = new Mesh(this.geometry, casterMaterial);
    this.mesh.frustumCulled = this.caster.frustumCulled = false;
    // Before the level, whose pixels cost more.
    this.mesh.renderOrder = -1;
  }

  add(instance: Instance): void {
    if ((this.count + 1) * this.rowFloats > this.rows.length) this.grow();
    const { rows } = this;
    const row = this.count++ * this.rowFloats;
    rows[row] = red(instance.color) / 255;
    rows[row + 1] = green(instance.color) / 255;
    rows[row + 2] = blue(instance.color) / 255;
    rows[row + 3] = instance.flash;
    instance.litAt.toArray(rows, row + 4);

    placementJoint[1] = instance.pitch;
    placementJoint[2] = instance.yaw;
    instance.position.toArray(placementJoint, 3);
    placementJoint[6] = instance.scale - 1;
    compose(placement, placementJoint, 0, ORIGIN);

    const matrices = row + HEADER_FLOATS;
    for (let bone = 0; bone < this.rig.bones.length; bone++) {
      const { parent, pivot } = this.rig.bones[bone];
      const at = matrices + bone * MATRIX_FLOATS;
      compose(local, instance.pose.joints, bone * FLOATS_A_JOINT, pivot);
      if (parent === undefined) multiply(rows, at, placement, 0);
      else multiply(rows, at, rows, matrices + parent * MATRIX_FLOATS);
    }
  }

  flush(): void {
    this.geometry.instanceCount = this.count;
    this.mesh.visible = this.caster.visible = this.count > 0;
    if (this.count > 0) this.texture.value.needsUpdate = true;
    this.count = 0;
  }

  private grow(): void {
    const rows = new Float32Array(this.rows.length * 2);
    rows.set(this.rows);
    this.rows = rows;
    this.texture.value.dispose();
    this.texture.value = this.createTexture();
  }

  private createTexture(): DataTexture {
    const height = this.rows.length / this.rowFloats;
    return new DataTexture(this.rows, this.rowFloats / 4, height, RGBAFormat, FloatType);
  }
}

/** Every WebGL2 takes a texture with this many rows. Any more instances are not drawn. */
const MAX_INSTANCES = 2048;

/** A batch for each model, made when it is first drawn. */
export class Batches {
  readonly root = new Group();
  readonly casters = new Group();
  private readonly byRig = new Map<Rig, Batch>();
  private readonly all: Batch[] = [];
  private count = 0;

  constructor(
    private readonly lighting: Lighting,
    private readonly firstPerson: boolean,
  ) {}

  add(rig: Rig, instance: Instance): void {
    if (this.count++ < MAX_INSTANCES) (this.byRig.get(rig) ?? this.create(rig)).add(instance);
  }

  /** Ends a frame: what has been added since the last one is what will be drawn. */
  flush(): void {
    for (const batch of this.all) batch.flush();
    this.count = 0;
  }

  private create(rig: Rig): Batch {
    const batch = new Batch(rig, this.lighting, this.firstPerson);
    this.byRig.set(rig, batch);
    this.all.push(batch);
    this.root.add(batch.mesh);
    this.casters.add(batch.caster);
    return batch;
  }
}

/** The matrix of a joint: it scales, rolls, pitches and yaws about `pivot`, and then moves. */
function compose(out: Float32Array, joints: Float32Array, at: number, pivot: Point): void {
  const sinRoll = Math.sin(joints[at]);
  const cosRoll = Math.cos(joints[at]);
  const sinPitch = Math.sin(joints[at + 1]);
  const cosPitch = Math.cos(joints[at + 1]);
  const scale = joints[at + 6] + 1;
  const sinYaw = Math.sin(joints[at + 2]) * scale;
  const cosYaw = Math.cos(joints[at + 2]) * scale;
  out[0] = cosYaw * cosPitch;
  out[1] = cosYaw * sinPitch * sinRoll - sinYaw * cosRoll;
  out[2] = cosYaw * sinPitch * cosRoll + sinYaw * sinRoll;
  out[4] = sinYaw * cosPitch;
  out[5] = sinYaw * sinPitch * sinRoll + cosYaw * cosRoll;
  out[6] = sinYaw * sinPitch * cosRoll - cosYaw * sinRoll;
  out[8] = -sinPitch * scale;
  out[9] = cosPitch * sinRoll * scale;
  out[10] = cosPitch * cosRoll * scale;
  for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
    const turned = out[row] * pivot[0] + out[row + 1] * pivot[1] + out[row + 2] * pivot[2];
    out[row + 3] = pivot[axis] + joints[at + 3 + axis] - turned;
  }
}

/** Writes the parent's matrix times `local`. */
function multiply(out: Float32Array, at: number, parents: Float32Array, parentAt: number): void {
  for (let row = 0; row < MATRIX_FLOATS; row += 4) {
    const x = parents[parentAt + row];
    const y = parents[parentAt + row + 1];
    const z = parents[parentAt + row + 2];
    for (let column = 0; column < 4; column++) {
      out[at + row + column] = x * local[column] + y * local[4 + column] + z * local[8 + column];
    }
    out[at + row + 3] += parents[parentAt + row + 3];
  }
}

const vertexShader = /* glsl */ `
uniform sampler2D instances;
in vec4 paint;
in float bone;
out vec3 vOffset;
flat out vec4 vColor;
flat out vec2 vSpace;

vec4 fetch(int column) {
  return texelFetch(instances, ivec2(column, gl_InstanceID), 0);
}

void main() {
  int column = ${HEADER_FLOATS / 4} + 3 * int(bone);
  vec3 point = vec4(position, 1.0) * mat3x4(fetch(column), fetch(column + 1), fetch(column + 2));
#ifdef FIRST_PERSON
  // It is placed about the eye, where floats are precise enough for something so near.
  vOffset = point;
  gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * point, 1.0);
  gl_Position.xy *= viewModelZoom;
  // The nearest sliver of the depth range is its own, so it never sinks into a wall.
  gl_Position.z = 0.02 * (gl_Position.w - 1.0) - gl_Position.w;
#else
  vOffset = point - cameraPosition;
  gl_Position = projectionMatrix * viewMatrix * vec4(point, 1.0);
#endif

#ifndef CASTER
  vec4 tint = fetch(0);
  int flags = int(paint.a);
  vec3 color = paint.rgb / 255.0 * ((flags & ${TEAM >> 24}) != 0 ? tint.rgb : vec3(1.0));
  float glow = (flags & ${GLOW >> 24}) != 0 ? 1.0 : tint.a;
  vColor = vec4(mix(color, vec3(1.0), tint.a), glow);
  vec4 space = sampleVolume(fetch(1).xyz);
  vSpace = vec2(space.b, space.a);
#endif
}`;

const fragmentShader = /* glsl */ `
in vec3 vOffset;
flat in vec4 vColor;
flat in vec2 vSpace;

void main() {
  vec3 normal = normalize(cross(dFdx(vOffset), dFdy(vOffset)));
  float range = length(vOffset);
#ifdef FIRST_PERSON
  vec3 point = cameraPosition + vOffset * 0.4;
#else
  vec3 point = cameraPosition + vOffset;
#endif
  // Brighter than the level, with a rim of light, to stand out against any of it.
  float headOn = -dot(normal, vOffset) / range;
  float rim = (1.0 - headOn) * (1.0 - headOn) * max(0.0, 0.4 + 0.6 * normal.z);
  vec3 light = ambientLight(point, normal, vSpace.y) * (0.7 + 0.3 * vSpace.x + 0.2 * normal.z);
  light += 0.16 * headOn + 0.45 * rim + flashLight(point, normal);
  light += SUNLIGHT * max(0.0, dot(normal, SUN)) * levelShadow(point, normal) * 0.85;
  vec3 color = vColor.rgb * vColor.rgb * mix(light, vec3(1.5), vColor.a);
  // From afar the rim is white as well, for a player before a wall of the same colour.
  gl_FragColor = display(color + rim * min(range * 0.0006, 0.3), range * 0.6);
}`;
