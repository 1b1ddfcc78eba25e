// Turns the game's events into particles and flashes of light.

import { Vector3 } from "three";
import {
  EVENT_CHICKEN_CAUGHT, EVENT_CHICKEN_DELIVERED, EVENT_CHICKEN_LOST, EVENT_GRENADE_EXPLODED,
  EVENT_ITEM_TAKEN, EVENT_JUMPED, EVENT_KILLED, EVENT_LANDED, EVENT_LEVEL_UP, EVENT_PACK_TAKEN,
  EVENT_REVIVED, EVENT_SHOT, EVENT_SPAWNED, EVENT_TELEPORTED, KIND_PLAYER, NO_ENTITY, NO_MOVER,
  NO_SURFACE, STOPS_SHOTS, WEAPON_GRENADE,
} from "../../binding/tallyho";
import type { GameEvent, Player, Vec3, Weapon } from "../../binding/tallyho";
import type { Frame, LevelData } from "../../frame";
import { weaponOf } from "../../game/weapons";
import { teamColor, WHITE } from "../color";
import type { Lighting } from "../light/lighting";
import { viewerOf } from "../models/actors";
import type { Actors } from "../models/actors";
import { clamp, damping, RADIANS_PER_DEGREE, TAU } from "../noise";
import { aim } from "../view";
import type { Effect, Particles } from "./particles";
import { EFFECTS } from "./recipes";
import { UP } from "./sprites";

interface Cue {
  effect: Effect;
  /** The field of the event that says where it shows. */
  at: "position" | "actor" | "target";
  /** Whether it takes the colour of the actor's team. */
  teamColored?: boolean;
  /** The least `value` of an event that shows. */
  minValue?: number;
}

/** By type of event. Shots and blasts have more to them, and are dealt with apart. */
const CUES: Record<number, Cue | undefined> = {
  [EVENT_SPAWNED]: { effect: EFFECTS.spawn, at: "position", teamColored: true },
  [EVENT_TELEPORTED]: { effect: EFFECTS.spawn, at: "position" },
  [EVENT_KILLED]: { effect: EFFECTS.knockOut, at: "position" },
  [EVENT_ITEM_TAKEN]: { effect: EFFECTS.pickUp, at: "position" },
  [EVENT_PACK_TAKEN]: { effect: EFFECTS.heal, at: "actor" },
  [EVENT_REVIVED]: { effect: EFFECTS.heal, at: "target" },
  [EVENT_LEVEL_UP]: { effect: EFFECTS.levelUp, at: "actor" },
  [EVENT_CHICKEN_DELIVERED]: { effect: EFFECTS.delivery, at: "actor", teamColored: true },
  [EVENT_CHICKEN_CAUGHT]: { effect: EFFECTS.feathers, at: "actor" },
  [EVENT_CHICKEN_LOST]: { effect: EFFECTS.feathers, at: "actor" },
  [EVENT_JUMPED]: { effect: EFFECTS.airJump, at: "position" },
  [EVENT_LANDED]: { effect: EFFECTS.landing, at: "position", minValue: 250 },
};

const MUZZLE_FLASH_UNITS = 130;
/** The radius that the explosion's recipe is made for, and how far one of that size lights. */
const BLAST_UNITS = 250;
const BLAST_FLASH_UNITS = 420;
const MAX_PELLETS_SHOWN = 12;
const FLASH_HALF_LIFE = 0.045;
const FOX_FUR = 0xee7424;

export class Effects {
  private readonly from = new Vector3();
  private readonly to = new Vector3();
  private readonly direction = new Vector3();
  private readonly stray = new Vector3();

  /** `muzzle` follows the first-person weapon. */
  constructor(
    private readonly particles: Particles,
    private readonly lighting: Lighting,
    private readonly actors: Actors,
    private readonly muzzle: Vector3,
  ) {}

  update(frame: Frame, level: LevelData): void {
    const { events, player, splashes, dt } = frame;
    this.lighting.uniforms.flashColor.value.multiplyScalar(1 - damping(FLASH_HALF_LIFE, dt));
    for (const event of events) {
      const cue = CUES[event.type];
      if (cue) this.showCue(cue, event, player);
      else if (event.type === EVENT_SHOT) this.showShot(event, frame, level);
      else if (event.type === EVENT_GRENADE_EXPLODED) this.showBlast(event, frame);
    }
    for (const at of splashes) this.particles.emit(EFFECTS.splash, at, UP);
  }

  private find(id: number, player: Player): { position: Vec3; team: number } | undefined {
    return id === player.id ? player : this.actors.find(id);
  }

  private showCue(cue: Cue, event: GameEvent, player: Player): void {
    const at = cue.at === "position" ? event.position : this.find(event[cue.at], player)?.position;
    if (!at || event.value < (cue.minValue ?? -Infinity)) return;
    const actor = cue.teamColored ? this.find(event.actor, player) : undefined;
    this.particles.emit(cue.effect, at, UP, actor ? teamColor(actor.team) : WHITE);
  }

  private showBlast({ position, weapon }: GameEvent, frame: Frame): void {
    const radius = weaponOf(frame, weapon || WEAPON_GRENADE)?.blastRadius;
    if (!radius) return this.particles.emit(EFFECTS.ricochet, position);
    const scale = clamp(radius / BLAST_UNITS, 0.15, 4);
    this.particles.emitScaled(EFFECTS.explosion, position, scale);
    this.flash(this.from.copy(position).addScaledVector(UP, 24), BLAST_FLASH_UNITS * scale, 5);
  }

  /** The event tells of one pellet. The rest are for show, and go their own ways around it. */
  private showPellets({ pellets, spread }: Weapon, range: number, level: LevelData): void {
    const { from, to, direction, stray, particles } = this;
    for (let pellet = 1; pellet < Math.min(pellets, MAX_PELLETS_SHOWN); pellet++) {
      const aside = Math.tan(spread * RADIANS_PER_DEGREE) * Math.sqrt(Math.random());
      stray.set(direction.y, -direction.x, 0).setLength(aside);
      stray.applyAxisAngle(direction, TAU * Math.random()).add(direction).normalize();
      to.copy(from).addScaledVector(stray, 1.5 * range);
      const { fraction, surface, mover, end, normal } = level.traceRay(from, to, STOPS_SHOTS);
      particles.emitFor(EFFECTS.tracer, from, stray, 1.5 * range * fraction);
      if (surface !== NO_SURFACE && mover === NO_MOVER) particles.emit(EFFECTS.pellet, end, normal);
    }
  }

  private showShot(event: GameEvent, frame: Frame, level: LevelData): void {
    const { player } = frame;
    const { from, to, direction, particles } = this;
    const shooter = this.actors.find(event.actor);
    if (event.actor === viewerOf(player)) {
      from.copy(this.muzzle);
    } else if (shooter) {
      aim(from, shooter.yaw, shooter.pitch).multiplyScalar(35).add(shooter.position);
      from.z += 33 - 13 * shooter.crouched;
    } else {
      return;
    }
    const range = direction.subVectors(event.position, from).length();
    particles.emitFor(EFFECTS.tracer, from, direction.normalize(), range);
    this.flash(from, MUZZLE_FLASH_UNITS, 0.5);
    const weapon = weaponOf(frame, event.weapon);
    if (weapon) this.showPellets(weapon, range, level);

    if (event.target === NO_ENTITY) {
      // The event has no normal, and does not say whether it was the sky that was hit.
      from.copy(event.position).addScaledVector(direction, -4);
      to.copy(event.position).addScaledVector(direction, 8);
      const { surface, mover, end, normal } = level.traceRay(from, to, STOPS_SHOTS);
      // A mark would be left hanging in the air by a mover.
      const effect = mover === NO_MOVER ? EFFECTS.impact : EFFECTS.ricochet;
      if (surface !== NO_SURFACE) particles.emit(effect, end, normal);
    } else if (event.target !== viewerOf(player)) {
      const target = this.actors.find(event.target);
      const color = target?.kind === KIND_PLAYER ? teamColor(target.team) : FOX_FUR;
      particles.emit(EFFECTS.hit, event.position, UP, color);
    }
  }

  /** There is one light, which goes to whatever is brightest. */
  private flash(at: Vector3, reach: number, brightness: number): void {
    const { flash, flashColor } = this.lighting.uniforms;
    if (brightness <= flashColor.value.x) return;
    flash.value.set(at.x, at.y, at.z, reach);
    flashColor.value.set(1, 0.62, 0.25).multiplyScalar(brightness);
  }
}
