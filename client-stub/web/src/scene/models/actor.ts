// What animation remembers about an entity from frame to frame.

import { Vector3 } from "three";
import {
  FLAG_CROUCHED, FLAG_DOWN, FLAG_FLYING, FLAG_ON_GROUND, FLAG_VAULTING, KIND_CHICKEN, KIND_FOX,
  KIND_OBJECT, KIND_PLAYER, NO_ENTITY,
} from "../../binding/tallyho";
import type { Entity } from "../../binding/tallyho";
import { damping, hash, mix, RADIANS_PER_DEGREE, TAU } from "../noise";
import type { Model } from "./model";

export const FOX_HUNTING = 1;
const FOX_HELD = 3;

const BLEND_HALF_LIFE = 0.045;
/** Legs that cycled any faster would be a blur. */
const MAX_STRIDES_A_SECOND = 4.5;

export class Actor {
  readonly position = new Vector3();
  readonly generation: number;
  readonly kind: number;
  /** From 0 to 1. It keeps a flock from moving in step. */
  readonly seed: number;
  team = 0;
  state = 0;
  health = 0;
  flags = 0;
  weapon = 0;
  /** Whether what it carries is on its back, which leaves its arms free. */
  carriesObject = false;
  /** Whoever holds this animal or object, or NO_ENTITY. */
  holder: number = NO_ENTITY;
  /** The number of the last frame that listed it. */
  seenOn = 0;

  /** In radians. `heading` is the way that it moves, measured from the way that it faces. */
  yaw = 0;
  pitch = 0;
  heading = 0;
  /** The phase of its legs, in radians. */
  stride = 0;
  speed = 0;
  climb = 0;
  /** Seconds since it appeared, since its state changed, and since it last fired or was hurt. */
  age = 0;
  stateAge = 0;
  sinceShot = 1;
  sinceHurt = 1;

  /** The weight of each pose, easing between 0 and 1. */
  airborne = 0;
  crouched = 0;
  flying = 0;
  vaulting = 0;
  down = 0;
  carrying = 0;
  held = 0;

  constructor(
    entity: Entity,
    public model: Model,
  ) {
    this.generation = entity.generation;
    this.kind = entity.kind;
    this.seed = hash(entity.id, entity.generation);
    this.yaw = entity.yaw * RADIANS_PER_DEGREE;
    this.follow(entity, 0, 1);
  }

  update(entity: Entity, dt: number): void {
    this.age += dt;
    this.stateAge = entity.state === this.state ? this.stateAge + dt : 0;
    this.sinceShot += dt;
    this.sinceHurt = entity.health < this.health ? 0 : this.sinceHurt + dt;
    this.follow(entity, dt, damping(BLEND_HALF_LIFE, dt));
  }

  private follow(entity: Entity, dt: number, share: number): void {
    const { flags, velocity, kind, state } = entity;
    const isHeld =
      kind === KIND_CHICKEN || kind === KIND_OBJECT || (kind === KIND_FOX && state === FOX_HELD);
    this.position.copy(entity.position);
    this.team = entity.team;
    this.state = state;
    this.health = entity.health;
    this.flags = flags;
    this.weapon = entity.weapon;
    this.holder = isHeld ? entity.link : NO_ENTITY;

    // A player's aim is shown as it is, but animals change direction all at once.
    const turn = wrapAngle(entity.yaw * RADIANS_PER_DEGREE - this.yaw);
    this.yaw += turn * (kind === KIND_PLAYER ? 1 : share);
    this.pitch = wrapAngle(entity.pitch * RADIANS_PER_DEGREE);
    const speed = Math.sqrt(velocity.x * velocity.x + velocity.y * velocity.y);
    if (speed > 10) {
      const heading = Math.atan2(velocity.y, velocity.x) - this.yaw;
      this.heading = wrapAngle(this.heading + wrapAngle(heading - this.heading) * share);
    }
    this.speed = mix(this.speed, speed, share);
    this.climb = mix(this.climb, velocity.z, share);
    this.stride += TAU * Math.min(speed / this.model.strideUnits, MAX_STRIDES_A_SECOND) * dt;

    this.airborne = mix(this.airborne, flags & FLAG_ON_GROUND ? 0 : 1, share);
    this.crouched = mix(this.crouched, flags & FLAG_CROUCHED ? 1 : 0, share);
    this.flying = mix(this.flying, flags & FLAG_FLYING ? 1 : 0, share);
    this.vaulting = mix(this.vaulting, flags & FLAG_VAULTING ? 1 : 0, share);
    this.down = mix(this.down, flags & FLAG_DOWN ? 1 : 0, share);
    const cradles = !isHeld && entity.link !== NO_ENTITY && !this.carriesObject;
    this.carrying = mix(this.carrying, cradles ? 1 : 0, share);
    this.held = mix(this.held, this.holder === NO_ENTITY ? 0 : 1, share);
  }
}

/** To between -pi and pi. */
export function wrapAngle(radians: number): number {
  return radians - TAU * Math.round(radians / TAU);
}
