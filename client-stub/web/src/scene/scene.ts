// Draws the game: a level, and then a frame at a time. This is all that the rest of the client sees
// of the scene, which only reads what it is given.

import { Scene as SceneGraph, Vector3, Vector4, WebGLRenderer } from "three";
import type { Vec3 } from "../binding/tallyho";
import type { Frame, LevelData } from "../frame";
import { Effects } from "./effects/effects";
import { Markers } from "./effects/markers";
import { Particles } from "./effects/particles";
import { Sprites } from "./effects/sprites";
import { Zones } from "./effects/zones";
import { LevelModel } from "./level/level_model";
import { MURKS } from "./level/liquids";
import { Lighting } from "./light/lighting";
import { ShadowMap } from "./light/shadow_map";
import { Actors } from "./models/actors";
import { Batches } from "./models/batch";
import { ViewModel } from "./models/view_model";
import { detailOf, DynamicResolution, rendersInSoftware } from "./quality";
import type { Quality } from "./quality";
import { createSky } from "./sky";
import { View } from "./view";

const ACTOR_SHADOW_MAP_SIZE = 2048;
/** Actors cast shadows within this of a point ahead of the camera. */
const ACTOR_SHADOW_UNITS = 900;
/** Shaders' floats are too coarse for a clock that has run for days. */
const CLOCK_PERIOD_SECONDS = 2000;
const CLEAR_AIR = new Vector4(0, 0, 0, 0);

export class Scene {
  private readonly software = rendersInSoftware();
  private readonly renderer: WebGLRenderer;
  private readonly graph = new SceneGraph();
  private readonly view = new View();
  private readonly lighting = new Lighting();
  private readonly batches = new Batches(this.lighting, false);
  private readonly sprites = new Sprites(this.view, this.lighting);
  private readonly particles = new Particles(this.sprites);
  private readonly markers = new Markers(this.view, this.sprites, this.batches);
  private readonly zones = new Zones(this.view, this.sprites);
  private readonly actors = new Actors(this.view, this.batches, this.sprites, this.particles);
  private readonly viewModel = new ViewModel(this.view, this.lighting, this.actors);
  private readonly effects: Effects;
  private readonly actorShadows = new ShadowMap(ACTOR_SHADOW_MAP_SIZE);
  private readonly shadowCentre = new Vector3();
  private readonly resolution = new DynamicResolution();
  private detail = detailOf("medium", this.software);
  private level: { data: LevelData; model: LevelModel } | undefined;
  /** In CSS pixels. Asking the canvas on each frame would force a layout. */
  private width = 1;
  private height = 1;

  /** Throws without WebGL2. The canvas must get its size from CSS. */
  constructor(private readonly canvas: HTMLCanvasElement) {
    const antialias = !this.software;
    this.renderer = new WebGLRenderer({ canvas, antialias, powerPreference: "high-performance" });
    this.renderer.info.autoReset = false;
    this.effects = new Effects(this.particles, this.lighting, this.actors, this.viewModel.muzzle);
    this.graph.add(this.batches.root, this.viewModel.batches.root, this.sprites.mesh);
    this.graph.add(createSky(this.lighting));
    this.lighting.uniforms.actorShadowMap.value = this.actorShadows.texture;
    this.lighting.uniforms.actorShadowMatrix.value = this.actorShadows.matrix;
    this.measure();
    new ResizeObserver(() => this.measure()).observe(canvas);
  }

  /** Of the last frame, shadows included. */
  get drawCalls(): number {
    return this.renderer.info.render.calls;
  }

  /** Disposes of the level before it. It takes many frames' time, as it bakes the light. */
  setLevel(data: LevelData): void {
    this.level?.model.dispose();
    const model = new LevelModel(data, this.renderer, this.lighting, this.detail);
    this.level = { data, model };
    this.graph.add(model.root);
    this.batches.casters.add(model.movers.casters);
    this.markers.setLevel(data);
    this.actors.setLevel(data);
    this.particles.clear();
  }

  setQuality(quality: Quality): void {
    const detail = detailOf(quality, this.software);
    if (detail === this.detail) return;
    this.detail = detail;
    this.resolution.restart(1);
    if (this.level) this.setLevel(this.level.data);
  }

  /** Draws nothing until there is a level. */
  render(frame: Frame): void {
    const { renderer, view } = this;
    view.update(frame.camera, this.width / this.height);
    if (!this.level) return;
    this.fitCanvas(frame.dt);
    this.lighting.uniforms.time.value = frame.now % CLOCK_PERIOD_SECONDS;
    this.lighting.uniforms.murk.value = MURKS.get(frame.eyeMedium) ?? CLEAR_AIR;

    this.level.model.movers.update(frame.movers);
    this.level.model.countryside?.update(frame.now, this.batches);
    this.markers.update(frame.now);
    this.zones.update(frame.hudItems);
    this.actors.update(frame);
    this.viewModel.update(frame);
    this.effects.update(frame, this.level.data);
    this.particles.update(frame.dt);
    this.batches.flush();
    this.sprites.flush();

    renderer.info.reset();
    if (this.detail.fullShadows) {
      this.shadowCentre.copy(view.eye).addScaledVector(view.forward, 0.7 * ACTOR_SHADOW_UNITS);
      this.actorShadows.coverSphere(this.shadowCentre, ACTOR_SHADOW_UNITS);
      this.actorShadows.render(renderer, this.batches.casters);
    }
    renderer.render(this.graph, view.camera);
  }

  /** Where a point was on the last frame, in CSS pixels from the canvas's top left. */
  project(point: Vec3): { x: number; y: number; behind: boolean } {
    return this.view.project(point, this.width, this.height);
  }

  private measure(): void {
    this.width = Math.max(1, this.canvas.clientWidth);
    this.height = Math.max(1, this.canvas.clientHeight);
  }

  private fitCanvas(dt: number): void {
    const { canvas, detail, resolution } = this;
    resolution.update(dt, detail);
    const ratio = Math.min(devicePixelRatio, detail.maxPixelRatio) * resolution.scale;
    const width = Math.ceil(this.width * ratio);
    const height = Math.ceil(this.height * ratio);
    if (canvas.width !== width || canvas.height !== height) {
      this.renderer.setSize(width, height, false);
    }
  }
}
