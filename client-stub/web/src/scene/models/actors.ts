// Draws the frame's entities, and remembers each for as long as it is listed.

import { Vector3 } from "three";
import {
  EVENT_SHOT, FLAG_DOWN, FLAG_FLYING, KIND_CHICKEN, KIND_FOX, KIND_GRENADE, KIND_PACK, KIND_PLAYER,
  NO_ENTITY,
} from "../../binding/tallyho";
import type { Entity, Player } from "../../binding/tallyho";
import type { Frame, LevelData } from "../../frame";
import { teamColor } from "../color";
import type { Particles } from "../effects/particles";
import { EFFECTS } from "../effects/recipes";
import { Shape, UP } from "../effects/sprites";
import type { Sprites } from "../effects/sprites";
import type { View } from "../view";
import { Actor } from "./actor";
import { Instance } from "./batch";
import type { Batches } from "./batch";
import { CHICKENS } from "./chicken";
import { FOX } from "./fox";
import { GRENADE, PACK } from "./items";
import type { Model } from "./model";
import { MEDIC, SOLDIER } from "./player";

/** By kind, and then by state. A state past the end of its row takes the last. */
const MODELS: Record<number, Model[] | undefined> = {
  [KIND_PLAYER]: [SOLDIER, MEDIC],
  [KIND_PACK]: [PACK],
  [KIND_GRENADE]: [GRENADE],
  [KIND_CHICKEN]: CHICKENS,
  [KIND_FOX]: [FOX],
};

/** Takes in any model, and the shadow that it casts. */
const CULLING_RADIUS = 110;
const BLOB_RANGE = 2500;
/** A gain of health that is more than a medic's own healing. */
const MIN_HEAL = 6;
const HURT_FLASH_SECONDS = 0.12;
const TRAIL_PUFFS_A_SECOND = 30;

/** The player through whose eyes the camera looks. */
export function viewerOf(player: Player): number {
  return player.following === NO_ENTITY ? player.id : player.following;
}

export class Actors {
  /** By id. One that has gone stays, so that events can still find where it was. */
  private readonly actors = new Map<number, Actor>();
  private readonly scales = new Map<Model, number>();
  private readonly listed: Actor[] = [];
  private readonly instance = new Instance();
  private readonly point = new Vector3();
  private frameNumber = 0;
  /** The animal in the viewer's arms. */
  carried: Actor | undefined;

  constructor(
    private readonly view: View,
    private readonly batches: Batches,
    private readonly sprites: Sprites,
    private readonly particles: Particles,
  ) {}

  find(id: number): Actor | undefined {
    return this.actors.get(id);
  }

  setLevel(level: LevelData): void {
    for (const model of Object.values(MODELS).flatMap((row) => row ?? [])) {
      const { size } = model;
      if (size) this.scales.set(model, level.setting(size.setting) / size.built || 1);
    }
    this.actors.clear();
    this.frameNumber = 0;
  }

  update(frame: Frame): void {
    const viewer = viewerOf(frame.player);
    let count = 0;
    this.frameNumber++;
    for (const entity of frame.entities) {
      const actor = this.track(entity, frame.dt);
      if (actor && entity.id !== viewer) this.listed[count++] = actor;
    }
    for (const event of frame.events) {
      const shooter = event.type === EVENT_SHOT ? this.actors.get(event.actor) : undefined;
      if (shooter) shooter.sinceShot = 0;
    }
    this.carried = undefined;
    for (let i = 0; i < count; i++) {
      const actor = this.listed[i];
      if (actor.holder === viewer) this.carried = actor;
      else if (this.view.sees(actor.position, CULLING_RADIUS)) this.draw(actor, frame);
    }
  }

  private track(entity: Entity, dt: number): Actor | undefined {
    const models = MODELS[entity.kind];
    if (!models) return undefined;
    const model = models[Math.min(entity.state, models.length - 1)];
    let actor = this.actors.get(entity.id);
    if (
      actor?.generation === entity.generation &&
      actor.kind === entity.kind &&
      actor.seenOn === this.frameNumber - 1
    ) {
      this.showChanges(actor, entity);
      actor.model = model;
      actor.update(entity, dt);
    } else {
      actor = new Actor(entity, model);
      this.actors.set(entity.id, actor);
      // What is there on a level's first frame has not just arrived.
      if (this.frameNumber === 1) actor.age = actor.stateAge = 1;
      else if (entity.kind === KIND_PLAYER) this.showSpawn(entity);
    }
    actor.seenOn = this.frameNumber;
    return actor;
  }

  /** The server sends no events for these, except to the player concerned. */
  private showChanges(actor: Actor, entity: Entity): void {
    if (entity.kind === KIND_CHICKEN) {
      if (entity.state !== actor.state || entity.link !== actor.holder) {
        this.particles.emit(EFFECTS.feathers, entity.position);
      }
    } else if (actor.flags & ~entity.flags & FLAG_DOWN) {
      this.showSpawn(entity);
    } else if (entity.health >= actor.health + MIN_HEAL) {
      this.particles.emit(EFFECTS.heal, entity.position);
    }
  }

  private showSpawn(entity: Entity): void {
    this.particles.emit(EFFECTS.spawn, entity.position, UP, teamColor(entity.team));
  }

  private draw(actor: Actor, { now, dt }: Frame): void {
    const { instance } = this;
    instance.position.copy(actor.position);
    instance.yaw = actor.yaw;
    instance.scale = this.scaleOf(actor.model);
    instance.color = teamColor(actor.team);
    instance.flash = Math.max(0, 0.7 * (1 - actor.sinceHurt / HURT_FLASH_SECONDS));
    const holder = this.actors.get(actor.holder);
    if (holder?.seenOn === this.frameNumber) this.placeInGrip(holder);
    instance.litAt.copy(instance.position).z += 28;
    actor.model.animate(instance.pose.reset(), actor, now);
    this.batches.add(actor.model, instance);

    if (actor.holder === NO_ENTITY) this.drawBlobShadow(actor);
    const flies = (actor.flags & FLAG_FLYING) !== 0;
    const trails = flies || (actor.kind === KIND_GRENADE && actor.speed > 60);
    if (trails && Math.random() < dt * TRAIL_PUFFS_A_SECOND) {
      this.point.set(flies ? -12 : 0, 0, 0).applyAxisAngle(UP, actor.yaw).add(actor.position);
      this.particles.emit(EFFECTS.trail, this.point);
    }
  }

  private scaleOf(model: Model): number {
    return this.scales.get(model) ?? 1;
  }

  /** The server keeps a held animal in the middle of its holder. */
  private placeInGrip(holder: Actor): void {
    const { instance } = this;
    if (!holder.model.grip) return;
    instance.position.fromArray(holder.model.grip).applyAxisAngle(UP, holder.yaw);
    instance.position.z -= 13 * holder.crouched;
    instance.position.multiplyScalar(this.scaleOf(holder.model)).add(holder.position);
    // A fox holds its prey crosswise.
    instance.yaw = holder.yaw + (holder.kind === KIND_FOX ? 1.5 : 0.25);
    instance.scale = 0.85;
  }

  private drawBlobShadow({ model, position, airborne, climb, down }: Actor): void {
    if (position.distanceToSquared(this.view.eye) > BLOB_RANGE * BLOB_RANGE) return;
    const { groundOffset } = model;
    const grounded = groundOffset ? 1 - Math.min(Math.abs(climb) / 20, 1) : 1 - airborne;
    if (grounded < 0.05) return;
    const scale = this.scaleOf(model);
    this.point.copy(position).z += 0.5 - (groundOffset ?? 0) * scale;
    this.sprites.paint(Shape.Glow, 0x10140c, 0.6 * grounded, 0);
    this.sprites.flat(this.point, UP, scale * model.shadowRadius * (1.3 + 0.6 * down), 0);
  }
}
