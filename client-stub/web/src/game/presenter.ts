// Makes a frame from a session, and hands it to the scene, the sounds and the HUD.

import { FLAG_DOWN, NO_ENTITY, type Player } from "../binding/tallyho";
import type { Camera, Frame, LevelData } from "../frame";
import type { Hud } from "../hud/hud";
import type { Controls } from "../input/controls";
import type { Preferences } from "../preferences";
import type { Scene } from "../scene/scene";
import type { Sounds } from "../sound/sounds";
import { raised } from "./geometry";
import type { Session } from "./session";
import { Splashes } from "./splashes";

const MAX_DT = 0.25;
const DOWNED_EYE_HEIGHT = 22;
const FALL_SECONDS = 0.35;

export interface Outputs {
  scene: Scene;
  sounds: Sounds;
  hud: Hud;
}

export class Presenter {
  private level: LevelData | null = null;
  private readonly splashes = new Splashes();
  private lastFrameAt = 0;
  /** How far the eye has sunk, from 0 on one's feet to 1 on the ground. */
  private fallen = 0;

  constructor(
    private readonly outputs: Outputs,
    private readonly controls: Controls,
    private readonly preferences: Preferences,
  ) {}

  /** Has the scene build its level again, as it must after losing its WebGL context. */
  forgetLevel(): void {
    this.level = null;
  }

  /** Returns false if there is nothing to show, as while joining or changing level. */
  present(session: Session, now: number): boolean {
    const player = session.client.player();
    const level = player && session.level();
    if (!player || !level) return false;

    const { scene, sounds, hud } = this.outputs;
    const dt = Math.min(now - this.lastFrameAt, MAX_DT);
    this.lastFrameAt = now;
    scene.setQuality(this.preferences.quality);
    if (level !== this.level) scene.setLevel(level);
    this.level = level;

    const camera = this.camera(player, dt);
    const entities = session.client.entities();
    const frame: Frame = {
      now,
      dt,
      camera,
      player,
      entities,
      movers: session.client.movers(),
      weapons: session.client.weapons(),
      hudItems: session.client.hudItems(),
      eyeMedium: level.liquidAt(camera.eye),
      splashes: this.splashes.find(level, player, entities),
      events: session.takeEvents(),
      buttons: session.buttons,
    };
    scene.render(frame);
    sounds.update(frame);
    hud.update({
      ...frame,
      level,
      session,
      abilities: session.client.abilities(),
      controls: this.controls,
      bindings: this.preferences.bindings,
      project: (point) => scene.project(point),
    });
    return true;
  }

  private camera(player: Player, dt: number): Camera {
    const { yaw, pitch } = player.following === NO_ENTITY ? this.controls : player;
    this.fallen = player.flags & FLAG_DOWN ? Math.min(this.fallen + dt / FALL_SECONDS, 1) : 0;
    const drop = Math.max(player.eye.z - player.position.z - DOWNED_EYE_HEIGHT, 0);
    const eye = raised(player.eye, -drop * this.fallen ** 2);
    return { eye, yaw, pitch, fovDegrees: this.preferences.fovDegrees };
  }
}
