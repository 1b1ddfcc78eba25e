// A depth map as the sun sees it. The level's is drawn once, and the actors' on every frame.

import {
  Box3, DepthTexture, LessEqualCompare, LinearFilter, Matrix4, OrthographicCamera, RedFormat,
  Vector3, WebGLRenderTarget,
} from "three";
import type { Object3D, WebGLRenderer } from "three";
import { SUN } from "./lighting";

const CLIP_TO_TEXTURE = new Matrix4().makeScale(0.5, 0.5, 0.5).setPosition(0.5, 0.5, 0.5);

export class ShadowMap {
  readonly texture: DepthTexture;
  /** From the world to the map's coordinates and depth. */
  readonly matrix = new Matrix4();
  private readonly target: WebGLRenderTarget;
  /** It stays at the origin, and its frustum moves instead. */
  private readonly camera = new OrthographicCamera();
  private readonly box = new Box3();
  private readonly centre = new Vector3();

  constructor(readonly size: number) {
    this.texture = new DepthTexture(size, size);
    this.texture.compareFunction = LessEqualCompare;
    this.texture.minFilter = this.texture.magFilter = LinearFilter;
    const options = { format: RedFormat, depthTexture: this.texture };
    this.target = new WebGLRenderTarget(size, size, options);
    this.camera.up.set(0, 0, 1);
    this.camera.lookAt(SUN.clone().negate());
    this.camera.updateMatrixWorld();
  }

  /** The longer side of a texel, in the world's units. */
  get texelUnits(): number {
    const { left, right, top, bottom } = this.camera;
    return Math.max(right - left, top - bottom) / this.size;
  }

  coverBox(bounds: Box3): void {
    this.box.copy(bounds).applyMatrix4(this.camera.matrixWorldInverse);
    this.fitFrustum();
  }

  /** Moves by whole texels, or the edges of shadows would shimmer. */
  coverSphere(centre: Vector3, radius: number): void {
    const texel = (2 * radius) / this.size;
    this.centre.copy(centre).applyMatrix4(this.camera.matrixWorldInverse);
    this.centre.divideScalar(texel).round().multiplyScalar(texel);
    this.box.set(this.centre, this.centre).expandByScalar(radius);
    this.box.min.z -= radius;
    this.box.max.z += radius;
    this.fitFrustum();
  }

  render(renderer: WebGLRenderer, casters: Object3D): void {
    renderer.setRenderTarget(this.target);
    renderer.render(casters, this.camera);
    renderer.setRenderTarget(null);
  }

  dispose(): void {
    this.target.dispose();
    this.texture.dispose();
  }

  private fitFrustum(): void {
    const { camera, box } = this;
    camera.left = box.min.x;
    camera.right = box.max.x;
    camera.bottom = box.min.y;
    camera.top = box.max.y;
    camera.near = -box.max.z;
    camera.far = -box.min.z;
    camera.updateProjectionMatrix();
    this.matrix.multiplyMatrices(CLIP_TO_TEXTURE, camera.projectionMatrix);
    this.matrix.multiply(camera.matrixWorldInverse);
  }
}
