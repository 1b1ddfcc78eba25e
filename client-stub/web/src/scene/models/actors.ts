// Draws the frame's entities, and remembers each for as long as it is listed.

import { Vector3 } from "three";
import {
  CLASS_MEDIC, FLAG_DOWN, FLAG_FLYING, KIND_AMMO_ITEM, KIND_CHICKEN, KIND_FOX, KIND_GRENADE,
  KIND_HEALTH_ITEM, KIND_OBJECT, KIND_PACK, KIND_PLAYER, KIND_PROJECTILE, KIND_WEAPON_ITEM,
  NO_ENTITY,
} from "../../binding/tallyho";
import type { Entity, Player } from "../../binding/tallyho";
import type { Frame, LevelData } from "../../frame";
import { styleFired, styleOf, weaponOf } from "../../game/weapons";
import { teamColor } from "../color";
import type { Particles } from "../effects/particles";
import { EFFECTS } from "../effects/recipes";
import { Shape, UP } from "../effects/sprites";
import type { Sprites } from "../effects/sprites";
import { aim } from "../view";
import type { View } from "../view";
import { Actor } from "./actor";
import { Instance } from "./batch";
import type { Batches } from "./batch";
import { CHICKENS } from "./chicken";
import { FOX } from "./fox";
import { GRENADE, PACK, ROCKET } from "./items";
import type { Model } from "./model";
import { objectModel } from "./objects";
import { AMMO_ITEM, HEALTH_ITEM, WEAPON_ITEMS } from "./pickups";
import { MEDICS, SOLDIERS } from "./player";

/** By kind. One that is not listed is not drawn. */
const MODELS: Record<number, ((entity: Entity, frame: Frame) => Model) | undefined> = {
  [KIND_PLAYER]: ({ state, weapon }, frame) =>
    (state === CLASS_MEDIC ? MEDICS : SOLDIERS)[styleOf(weaponOf(frame, weapon))],
  [KIND_PACK]: () => PACK,
  [KIND_GRENADE]: () => GRENADE,
  [KIND_CHICKEN]: ({ state }) => CHICKENS[Math.min(state, CHICKENS.length - 1)],
  [KIND_FOX]: () => FOX,
  [KIND_PROJECTILE]: () => ROCKET,
  [KIND_OBJECT]: ({ state }) => objectModel(state),
  [KIND_HEALTH_ITEM]: () => HEALTH_ITEM,
  [KIND_AMMO_ITEM]: () => AMMO_ITEM,
  [KIND_WEAPON_ITEM]: ({ state }, frame) => WEAPON_ITEMS[styleOf(weaponOf(frame, state))],
};

/** Takes in any model, and the shadow that it casts. */
const CULLING_RADIUS = 110;
const BLOB_RANGE = 2500;
/** A gain of health that is more than a medic's own healing. */
const MIN_HEAL = 6;
const HURT_FLASH_SECONDS = 0.12;
const TRAIL_PUFFS_A_SECOND = 30;
const SMOKE_SPACING = 20;
const MAX_SMOKE_A_FRAME = 8;
/** A projectile starts at its shooter's eye, and would fill their view. */
const MIN_PROJECTILE_RANGE = 40;

/** The player through whose eyes the camera looks. */
export function viewerOf(player: Player): number {
  return player.following === NO_ENTITY ? player.id : player.following;
}

export class Actors {
  /** By id. One that has gone stays, so that events can still find where it was. */
  private readonly actors = new Map<number, Actor>();
  private readonly listed: Actor[] = [];
  private readonly instance = new Instance();
  private readonly point = new Vector3();
  private level: LevelData | undefined;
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
    this.level = level;
    this.actors.clear();
    this.frameNumber = 0;
  }

  update(frame: Frame): void {
    const viewer = viewerOf(frame.player);
    let count = 0;
    this.frameNumber++;
    for (const entity of frame.entities) {
      const actor = this.track(entity, frame);
      if (actor && entity.id !== viewer) this.listed[count++] = actor;
    }
    for (const event of frame.events) {
      const shooter = styleFired(event, frame) ? this.actors.get(event.actor) : undefined;
      if (shooter) shooter.sinceShot = 0;
    }
    this.carried = undefined;
    for (let i = 0; i < count; i++) {
      const actor = this.listed[i];
      if (actor.holder === viewer) {
        // An object is on the viewer's back, out of their sight.
        if (actor.kind !== KIND_OBJECT) this.carried = actor;
      } else if (this.view.sees(actor.position, CULLING_RADIUS)) {
        this.draw(actor, frame);
      }
    }
  }

  private track(entity: Entity, frame: Frame): Actor | undefined {
    const model = MODELS[entity.kind]?.(entity, frame);
    if (!model) return undefined;
    let actor = this.actors.get(entity.id);
    if (
      actor?.generation === entity.generation &&
      actor.kind === entity.kind &&
      actor.seenOn === this.frameNumber - 1
    ) {
      this.showChanges(actor, entity);
      actor.model = model;
      actor.carriesObject = this.actors.get(entity.link)?.kind === KIND_OBJECT;
      actor.update(entity, frame.dt);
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
    if (actor.kind === KIND_PROJECTILE) {
      if (actor.position.distanceTo(this.view.eye) < MIN_PROJECTILE_RANGE) return;
      this.drawSmoke(actor, dt);
    }
    instance.position.copy(actor.position);
    instance.yaw = actor.yaw;
    instance.scale = this.scaleOf(actor.model);
    instance.color = teamColor(actor.team);
    instance.flash = Math.max(0, 0.7 * (1 - actor.sinceHurt / HURT_FLASH_SECONDS));
    const holder = this.actors.get(actor.holder);
    if (holder?.seenOn === this.frameNumber) this.placeOn(holder, actor.model);
    instance.litAt.copy(instance.position).z += 28;
    actor.model.animate(instance.pose.reset(), actor, now);
    this.batches.add(actor.model, instance);

    if (actor.holder === NO_ENTITY && actor.model.shadowRadius > 0) this.drawBlobShadow(actor);
    const flies = (actor.flags & FLAG_FLYING) !== 0;
    const trails = flies || (actor.kind === KIND_GRENADE && actor.speed > 60);
    if (trails && Math.random() < dt * TRAIL_PUFFS_A_SECOND) {
      this.point.set(flies ? -12 : 0, 0, 0).applyAxisAngle(UP, actor.yaw).add(actor.position);
      this.particles.emit(EFFECTS.trail, this.point);
    }
  }

  /** Along the way that it has come in this frame, so that a slow frame leaves no gap. */
  private drawSmoke({ position, yaw, pitch, speed, climb }: Actor, dt: number): void {
    const travelled = Math.hypot(speed, climb) * dt;
    const puffs = Math.floor(travelled / SMOKE_SPACING + Math.random());
    for (let puff = 1; puff <= Math.min(puffs, MAX_SMOKE_A_FRAME); puff++) {
      aim(this.point, yaw, pitch).multiplyScalar(-SMOKE_SPACING * puff).add(position);
      const isClear = this.point.distanceTo(this.view.eye) > 2 * MIN_PROJECTILE_RANGE;
      if (isClear) this.particles.emit(EFFECTS.trail, this.point);
    }
  }

  private scaleOf({ size }: Model): number {
    return size ? (this.level?.setting(size.setting) ?? 0) / size.built || 1 : 1;
  }

  /** The server keeps a held animal in the middle of its holder, and an object at their soles. */
  private placeOn(holder: Actor, { onBack }: Model): void {
    const { instance } = this;
    const at = onBack?.at ?? holder.model.grip;
    if (!at) return;
    instance.position.fromArray(at).applyAxisAngle(UP, holder.yaw);
    instance.position.z -= 13 * holder.crouched;
    instance.position.multiplyScalar(this.scaleOf(holder.model)).add(holder.position);
    // A fox holds its prey crosswise.
    instance.yaw = holder.yaw + (holder.kind === KIND_FOX ? 1.5 : 0.25);
    instance.scale = onBack?.scale ?? 0.85;
  }

  private drawBlobShadow({ model, position, airborne, climb, down }: Actor): void {
    if (position.distanceToSquared(this.view.eye) > BLOB_RANGE * BLOB_RANGE) return;
    const { groundOffset } = model;
    const lifted = groundOffset === undefined ? airborne : Math.min(Math.abs(climb) / 20, 1);
    const grounded = 1 - lifted;
    if (grounded < 0.05) return;
    const scale = this.scaleOf(model);
    this.point.copy(position).z += 0.5 - (groundOffset ?? 0) * scale;
    this.sprites.paint(Shape.Glow, 0x10140c, 0.6 * grounded, 0);
    this.sprites.flat(this.point, UP, scale * model.shadowRadius * (1.3 + 0.6 * down), 0);
  }
}
