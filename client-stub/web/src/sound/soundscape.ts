// Decides what is heard in each frame: a sound for each event, and the noises that things make as
// they move, which no event announces.

import {
  ABILITY_FLY, ABILITY_GRENADE, ABILITY_PACK, ABILITY_VAULT, EVENT_ABILITY, EVENT_ANNOUNCED,
  EVENT_CHICKEN_CAUGHT, EVENT_CHICKEN_DELIVERED, EVENT_DAMAGED, EVENT_GRENADE_EXPLODED,
  EVENT_GRENADE_THROWN, EVENT_ITEM_TAKEN, EVENT_JUMPED, EVENT_KILLED, EVENT_LANDED, EVENT_LEVEL_UP,
  EVENT_PACK_TAKEN, EVENT_PACK_THROWN, EVENT_PHASE_CHANGED, EVENT_REVIVED, EVENT_SHOT,
  EVENT_SPAWNED, EVENT_TELEPORTED, EVENT_XP_GAINED, FLAG_CROUCHED, FLAG_DOWN, FLAG_FLYING,
  FLAG_ON_GROUND, FLAG_SPECTATING, KIND_CHICKEN, KIND_FOX, KIND_GRENADE, KIND_PLAYER, MOVER_BOBBING,
  MOVER_BUTTON, MOVER_DOOR, NO_ENTITY, PHASE_PLAY, PHASE_SCOREBOARD, TEAM_NONE, TEAM_SPECTATOR,
  WEAPON_NONE,
} from "../binding/tallyho";
import type { Entity, GameEvent, Mover, Player, Vec3 } from "../binding/tallyho";
import type { Frame } from "../frame";
import { clamp } from "../game/geometry";
import { isGrenade, styleFired, weaponOf } from "../game/weapons";
import type { Mixer } from "./mixer";
import { SOUNDS } from "./recipes";
import type { Sound } from "./recipes";

/** Which sound an event makes for this player, if any. */
type Cue = (event: GameEvent, me: Player, frame: Frame) => Sound | false;

/** Below this speed of fall, as down a stair, a landing is a footstep. */
const HARD_LANDING = 200;
const STEP_UNITS = 105;
const JET_SECONDS = 0.2;
const MOTOR_SECONDS = 0.25;
const CLUCKS_A_SECOND = 0.16;
/** A change in a grenade's speed of climb that gravity does not explain. */
const MIN_BOUNCE = 90;
const FOX_WANDERING = 0;

const FIRING = { rifle: SOUNDS.shot, shotgun: SOUNDS.shotgun, launcher: SOUNDS.launch };

/** Heard from the event's position, unless the listener is its actor. */
const PLACED_CUES: Record<number, Cue | undefined> = {
  [EVENT_JUMPED]: ({ value }) =>
    value !== ABILITY_FLY && (value === ABILITY_VAULT ? SOUNDS.vault : SOUNDS.jump),
  [EVENT_LANDED]: ({ value }) => (value < HARD_LANDING ? SOUNDS.footstep : SOUNDS.landing),
  [EVENT_GRENADE_THROWN]: ({ actor, weapon }, me) =>
    actor !== me.id && isGrenade(weapon) && SOUNDS.throw,
  [EVENT_PACK_THROWN]: ({ actor }, me) => actor !== me.id && SOUNDS.throw,
};

/** Heard from the event's position, whoever caused it. */
const DISTANT_CUES: Record<number, Cue | undefined> = {
  // With no actor, the shooter is out of sight, and the position is roughly theirs.
  [EVENT_SHOT]: (event, _, frame) =>
    event.actor === NO_ENTITY ? FIRING[styleFired(event, frame) || "rifle"] : SOUNDS.impact,
  [EVENT_GRENADE_EXPLODED]: ({ weapon }, _, frame) =>
    weaponOf(frame, weapon)?.blastRadius === 0 ? SOUNDS.impact : SOUNDS.explosion,
  [EVENT_KILLED]: () => SOUNDS.knockOut,
};

/** Heard from wherever the event's actor is. */
const ACTOR_CUES: Record<number, Cue | undefined> = {
  [EVENT_CHICKEN_CAUGHT]: () => SOUNDS.yip,
  [EVENT_CHICKEN_DELIVERED]: () => SOUNDS.cluck,
  [EVENT_ABILITY]: ({ value }) =>
    (value === ABILITY_GRENADE || value === ABILITY_PACK) && SOUNDS.throw,
};

const INTERFACE_CUES: Record<number, Cue | undefined> = {
  [EVENT_SPAWNED]: () => SOUNDS.spawn,
  [EVENT_TELEPORTED]: () => SOUNDS.spawn,
  [EVENT_DAMAGED]: ({ actor, target }, me) =>
    target === me.id ? SOUNDS.hurt : actor === me.id && SOUNDS.hit,
  [EVENT_KILLED]: ({ actor, target }, me) => actor === me.id && target !== me.id && SOUNDS.kill,
  [EVENT_PACK_TAKEN]: ({ actor }, me) => actor === me.id && SOUNDS.heal,
  [EVENT_ITEM_TAKEN]: ({ actor, weapon }, me) =>
    actor === me.id && (weapon === WEAPON_NONE ? SOUNDS.heal : SOUNDS.pickUp),
  [EVENT_ANNOUNCED]: () => SOUNDS.announcement,
  [EVENT_REVIVED]: ({ actor, target }, me) => (actor === me.id || target === me.id) && SOUNDS.heal,
  [EVENT_XP_GAINED]: ({ actor }, me) => actor === me.id && SOUNDS.credit,
  [EVENT_LEVEL_UP]: ({ actor }, me) => actor === me.id && SOUNDS.levelUp,
  [EVENT_CHICKEN_DELIVERED]: ({ team }, me) =>
    isOpponent(team, me) ? SOUNDS.theirDelivery : SOUNDS.ourDelivery,
  [EVENT_PHASE_CHANGED]: ({ value, team }, me) =>
    value === PHASE_SCOREBOARD
      ? isOpponent(team, me) ? SOUNDS.defeat : SOUNDS.victory
      : value === PHASE_PLAY && SOUNDS.matchStart,
};

function isOpponent(team: number, me: Player): boolean {
  return team !== TEAM_NONE && team !== me.team && me.team !== TEAM_SPECTATOR;
}

/** What is remembered of an entity, to hear it change. */
class Memory {
  generation = -1;
  state = 0;
  link = 0;
  climb = 0;
  /** How near the next footstep or burst of its jets is, from 0 to 1. */
  phase = 0;
}

export class Soundscape {
  private readonly memories = new Map<number, Memory>();
  private readonly own = new Memory();
  /** By index, of each mover that is on its way: for how many seconds it has been. */
  private readonly travels = new Map<number, number>();
  /** The player through whose ears it is all heard. */
  private listener = 0;
  private wasSwitching = false;
  private wasReloading = false;

  constructor(private readonly mixer: Mixer) {}

  update(frame: Frame): void {
    const { player, dt } = frame;
    this.listener = player.following === NO_ENTITY ? player.id : player.following;
    this.mixer.setListener(frame.camera);
    for (const event of frame.events) this.hearEvent(event, frame);
    if ((player.flags & FLAG_SPECTATING) === 0) this.hearMovement(player, this.own, dt);
    this.hearWeapon(frame);
    for (const entity of frame.entities) this.hearEntity(entity, dt);
    frame.movers.forEach((mover, index) => this.hearMover(mover, index, frame));
    for (const at of frame.splashes) this.mixer.play(SOUNDS.splash, at);
  }

  private hearWeapon(frame: Frame): void {
    const held = weaponOf(frame, frame.player.weapon);
    const isSwitching = held !== undefined && held.switchSeconds > 0;
    const isReloading = held !== undefined && held.reloadSeconds > 0;
    if (isSwitching && !this.wasSwitching) this.mixer.play(SOUNDS.draw);
    else if (isReloading !== this.wasReloading) this.mixer.play(SOUNDS.reload);
    this.wasSwitching = isSwitching;
    this.wasReloading = isReloading;
  }

  private hearMover({ kind, velocity, min, max }: Mover, index: number, frame: Frame): void {
    if (kind === MOVER_BOBBING) return;
    const { x, y, z } = frame.camera.eye;
    const play = (sound: Sound) => this.mixer.play(sound,
      { x: clamp(x, min.x, max.x), y: clamp(y, min.y, max.y), z: clamp(z, min.z, max.z) });
    const before = this.travels.get(index);
    if (Math.hypot(velocity.x, velocity.y, velocity.z) < 1) {
      if (this.travels.delete(index) && kind !== MOVER_BUTTON) play(SOUNDS.clunk);
      return;
    }
    const seconds = before === undefined ? 0 : before + frame.dt;
    this.travels.set(index, seconds);
    if (kind === MOVER_DOOR || kind === MOVER_BUTTON) {
      if (before === undefined) play(kind === MOVER_DOOR ? SOUNDS.door : SOUNDS.clunk);
    } else if (Math.floor(seconds / MOTOR_SECONDS) > Math.floor((before ?? -1) / MOTOR_SECONDS)) {
      play(SOUNDS.motor);
    }
  }

  private playFrom(sound: Sound, source: number, position: Vec3): void {
    this.mixer.play(sound, source === this.listener ? undefined : position);
  }

  private hearEvent(event: GameEvent, frame: Frame): void {
    const { player, entities } = frame;
    const own = INTERFACE_CUES[event.type]?.(event, player, frame);
    if (own) this.mixer.play(own);
    const distant = DISTANT_CUES[event.type]?.(event, player, frame);
    if (distant) this.mixer.play(distant, event.position);
    const placed = PLACED_CUES[event.type]?.(event, player, frame);
    if (placed) this.playFrom(placed, event.actor, event.position);
    const fired = styleFired(event, frame);
    const fromActor = fired ? FIRING[fired] : ACTOR_CUES[event.type]?.(event, player, frame);
    if (!fromActor) return;
    if (event.actor === player.id) this.mixer.play(fromActor);
    for (const { id, position } of entities) {
      if (id === event.actor) this.playFrom(fromActor, id, position);
    }
  }

  private hearEntity(entity: Entity, dt: number): void {
    let memory = this.memories.get(entity.id);
    if (!memory) this.memories.set(entity.id, (memory = new Memory()));
    if (entity.kind === KIND_PLAYER) {
      this.hearMovement(entity, memory, dt);
    } else if (memory.generation === entity.generation) {
      const sound = noiseOf(entity, memory, dt);
      if (sound) this.mixer.play(sound, entity.position);
    }
    memory.generation = entity.generation;
    memory.state = entity.state;
    memory.link = entity.link;
    memory.climb = entity.velocity.z;
  }

  /** Crouching is silent. */
  private hearMovement(mover: Player | Entity, memory: Memory, dt: number): void {
    const { flags, velocity } = mover;
    const flying = (flags & FLAG_FLYING) !== 0;
    if (flying) {
      memory.phase += dt / JET_SECONDS;
    } else if ((flags & (FLAG_ON_GROUND | FLAG_CROUCHED | FLAG_DOWN)) === FLAG_ON_GROUND) {
      memory.phase += (Math.hypot(velocity.x, velocity.y) * dt) / STEP_UNITS;
    }
    if (memory.phase < 1) return;
    memory.phase %= 1;
    this.playFrom(flying ? SOUNDS.jet : SOUNDS.footstep, mover.id, mover.position);
  }
}

function noiseOf({ kind, state, link, velocity }: Entity, was: Memory, dt: number): Sound | false {
  switch (kind) {
    case KIND_CHICKEN: {
      const held = link !== NO_ENTITY;
      if (held && link !== was.link) return SOUNDS.squawk;
      const calls = Math.random() < CLUCKS_A_SECOND * dt * (held ? 3 : 1);
      return calls && (state === 0 ? SOUNDS.cheep : SOUNDS.cluck);
    }
    case KIND_FOX:
      return was.state === FOX_WANDERING && state !== FOX_WANDERING && SOUNDS.yip;
    case KIND_GRENADE:
      return was.climb < 0 && velocity.z - was.climb > MIN_BOUNCE && SOUNDS.bounce;
    default:
      return false;
  }
}
