// What each quality costs, and the dynamic resolution that keeps a slow machine playable.

export type Quality = "low" | "medium" | "high";

export interface Detail {
  /** The most device pixels drawn for each CSS pixel, along one side. */
  maxPixelRatio: number;
  /** The least share of that to which slow frames may lower it. */
  minScale: number;
  /** Frames count as slow below this rate. */
  minFps: number;
  shadowMapSize: number;
  /** Soft edges, and shadows of players and animals as well as the blobs beneath them. */
  fullShadows: boolean;
  tufts: boolean;
  anisotropy: number;
  /** The side of a pattern's texture, and the most cells of baked light. Both cost time to load. */
  patternSize: number;
  maxVoxels: number;
}

const LOW: Detail = {
  maxPixelRatio: 1,
  minScale: 0.5,
  // Under the 30 to which a browser that is saving power may limit any page.
  minFps: 26,
  shadowMapSize: 2048,
  fullShadows: false,
  tufts: false,
  anisotropy: 1,
  patternSize: 256,
  maxVoxels: 400_000,
};
const MEDIUM: Detail = {
  ...LOW,
  maxPixelRatio: 1.5,
  shadowMapSize: 4096,
  fullShadows: true,
  tufts: true,
  anisotropy: 8,
  patternSize: 512,
  maxVoxels: 1_000_000,
};
const HIGH: Detail = { ...MEDIUM, maxPixelRatio: 2, minScale: 1 };

const DETAILS: Record<Quality, Detail> = { low: LOW, medium: MEDIUM, high: HIGH };

const SOFTWARE_DETAILS: Record<Quality, Detail> = {
  low: { ...LOW, maxPixelRatio: 0.35, minScale: 0.7, shadowMapSize: 1024, maxVoxels: 150_000 },
  medium: { ...LOW, minFps: 9 },
  high: HIGH,
};

export function detailOf(quality: Quality, software: boolean): Detail {
  return (software ? SOFTWARE_DETAILS : DETAILS)[quality];
}

/** Asks a context of its own, because multisampling must be chosen before the real one is made. */
export function rendersInSoftware(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return false;
  const debug = gl.getExtension("WEBGL_debug_renderer_info");
  const name = String(gl.getParameter(debug?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

const SECONDS_BEFORE_LOWERING = 0.5;
/** Much longer, so that a machine at the edge does not keep changing. */
const SECONDS_BEFORE_RAISING = 10;
const SCALE_STEP = 0.8;

export class DynamicResolution {
  scale = 1;
  private slowSeconds = 0;
  private fastSeconds = 0;

  update(dt: number, { minFps, minScale }: Detail): void {
    const slow = dt * minFps > 1;
    const fast = dt * minFps < 0.5;
    this.slowSeconds = Math.max(0, this.slowSeconds + (slow ? dt : -dt));
    this.fastSeconds = Math.max(0, this.fastSeconds + (fast ? dt : -10 * dt));
    if (this.slowSeconds > SECONDS_BEFORE_LOWERING) {
      this.restart(Math.max(minScale, this.scale * SCALE_STEP));
    } else if (this.fastSeconds > SECONDS_BEFORE_RAISING) {
      this.restart(Math.min(1, this.scale / SCALE_STEP));
    }
  }

  restart(scale: number): void {
    this.scale = scale;
    this.slowSeconds = this.fastSeconds = 0;
  }
}
