// What each quality costs, and the dynamic resolution that keeps a slow machine playable.

export type Quality = "low" | "medium" | "high";

export interface Detail {
  /** The most device pixels drawn for each CSS pixel, along one side. */
  maxPixelRatio: number;
  /** The least share of that to which slow frames may lower it. */
  minScale: number;
  shadowMapSize: number;
  softShadows: boolean;
  /** Whether players and animals cast shadows in the sun, as well as the blob beneath them. */
  actorShadows: boolean;
  tufts: boolean;
  anisotropy: number;
}

const PLAIN = { softShadows: false, actorShadows: false, tufts: false, anisotropy: 1 };
const FULL = { softShadows: true, actorShadows: true, tufts: true, anisotropy: 8 };

const DETAILS: Record<Quality, Detail> = {
  low: { ...PLAIN, maxPixelRatio: 1, minScale: 0.5, shadowMapSize: 2048 },
  medium: { ...FULL, maxPixelRatio: 1.5, minScale: 0.5, shadowMapSize: 4096 },
  high: { ...FULL, maxPixelRatio: 2, minScale: 1, shadowMapSize: 4096 },
};

const SOFTWARE_DETAILS: Record<Quality, Detail> = {
  low: { ...PLAIN, maxPixelRatio: 0.4, minScale: 0.6, shadowMapSize: 1024 },
  medium: DETAILS.low,
  high: DETAILS.high,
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

/** Longer than a frame at 30 Hz, to which a browser that is saving power may limit any page. */
const SLOW_FRAME_SECONDS = 1 / 26;
const FAST_FRAME_SECONDS = 1 / 55;
const SECONDS_BEFORE_LOWERING = 0.75;
/** Much longer, so that a machine at the edge does not keep changing. */
const SECONDS_BEFORE_RAISING = 10;
const SCALE_STEP = 0.8;

export class DynamicResolution {
  scale = 1;
  private slowSeconds = 0;
  private fastSeconds = 0;

  update(dt: number, minScale: number): void {
    this.slowSeconds = Math.max(0, this.slowSeconds + (dt > SLOW_FRAME_SECONDS ? dt : -2 * dt));
    this.fastSeconds = Math.max(0, this.fastSeconds + (dt < FAST_FRAME_SECONDS ? dt : -10 * dt));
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
