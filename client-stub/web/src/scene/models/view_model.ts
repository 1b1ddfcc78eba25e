// What the viewer holds in first person: a weapon, and any animal under the other arm.

import { Vector3 } from "three";
import {
  ABILITY_GRENADE, ABILITY_PACK, ABILITY_REVIVE, CLASS_MEDIC, EVENT_ABILITY, EVENT_LANDED,
  EVENT_SPAWNED, FLAG_DOWN, FLAG_ON_GROUND, FLAG_SPECTATING, FLAG_VAULTING,
} from "../../binding/tallyho";
import type { Frame } from "../../frame";
import { byStyle, styleFired, styleOf, weaponOf } from "../../game/weapons";
import type { WeaponStyle } from "../../game/weapons";
import { teamColor } from "../color";
import type { Lighting } from "../light/lighting";
import { clamp, damping, mix, TAU } from "../noise";
import type { View } from "../view";
import { wrapAngle } from "./actor";
import type { Actor } from "./actor";
import { viewerOf } from "./actors";
import type { Actors } from "./actors";
import { Batches, Instance } from "./batch";
import type { MeshBuilder, Point } from "./mesh_builder";
import type { Rig } from "./model";
import { LINEN, SHIRT, SKIN } from "./player";
import { addMuzzleFlash, FLASH_SECONDS, MUZZLE } from "./rifle";
import { addWeapon } from "./weapons";

/** The tangent of half the vertical field of view that it is drawn with, whatever the player's. */
const SLOPE = 0.56;
/** From the eye. */
const RIFLE_AT: Point = [23, -11.5, -10.2];
const ANIMAL_AT: Point = [36, 18, -22];
const STRIDE_UNITS = 210;
const HAND_ABILITIES: number[] = [ABILITY_GRENADE, ABILITY_PACK, ABILITY_REVIVE];
const RECOILS: Record<WeaponStyle, number> = { rifle: 1, shotgun: 3, launcher: 2.4 };

const [RIFLE, FLASH, LEFT_ARM] = Array(3).keys();

function addForearm(mesh: MeshBuilder, cuff: number, elbow: Point, wrist: Point): void {
  const along = (share: number): Point =>
    new Vector3(...elbow).lerp(new Vector3(...wrist), share).toArray();
  mesh.tube(SHIRT, elbow, along(0.8), [2.9, 2.5, 1.9], 8);
  mesh.tube(cuff, along(0.74), along(0.86), [2.25, 2.1], 8);
  mesh.tube(SKIN, along(0.8), wrist, [1.5, 1.3], 8);
}

function arms(cuff: number, style: WeaponStyle): Rig {
  return {
    bones: [
      { pivot: [-4, 0, 0] },
      { parent: RIFLE, pivot: MUZZLE },
      { parent: RIFLE, pivot: [0, 0, 0] },
    ],
    build(mesh) {
      addWeapon(mesh, style, true);
      addForearm(mesh, cuff, [-13, -4, -7], [-3.6, -1, -1.4]);
      mesh.box(SKIN, [-2.6, -0.3, -0.5], [3.8, 3.2, 3.4], 1);
      mesh.bone = FLASH;
      addMuzzleFlash(mesh);
      mesh.bone = LEFT_ARM;
      addForearm(mesh, cuff, [-2, 8.5, -9], [9.2, 1, -1.2]);
      mesh.box(SKIN, [10.2, 0.2, -0.5], [4.2, 3.4, 2.2], 0.8);
      mesh.tube(SKIN, [9, 1.5, -0.4], [11.6, 1.45, 1.5], [0.85, 0.75, 0.55]);
      for (const x of [9, 10, 11, 12]) mesh.ball(SKIN, [x, -1.25, 0.9], [0.6, 0.6, 1.4], 6);
    },
  };
}

const SOLDIER_ARMS = byStyle((style) => arms(0x63432c, style));
const MEDIC_ARMS = byStyle((style) => arms(LINEN, style));

const CRADLING_ARM: Rig = {
  bones: [{ pivot: [0, 0, 0] }],
  build(mesh) {
    addForearm(mesh, SHIRT, [-15, 3, -1], [-3.6, -1.6, 4]);
    mesh.box(SKIN, [-3.8, -2.4, 5.2], [2, 4, 4], 0.8);
  },
};

export class ViewModel {
  readonly batches: Batches;
  /** Where the muzzle seems to be in the world. */
  readonly muzzle = new Vector3();
  private readonly instance = new Instance();
  private readonly sway = new Vector3();
  private lastYaw = 0;
  private lastPitch = 0;
  private stride = 0;
  private bob = 0;
  private sinceShot = 1;
  /** Each is set by an event, and dies away. */
  private recoil = 0;
  private dip = 0;
  private lowered = 0;
  private carrying = 0;

  constructor(
    private readonly view: View,
    private readonly lighting: Lighting,
    private readonly actors: Actors,
  ) {
    this.batches = new Batches(lighting, true);
  }

  update(frame: Frame): void {
    const { player } = frame;
    const { view, instance } = this;
    const followed = this.actors.find(player.following);
    const flags = followed?.flags ?? player.flags;
    this.advance(frame, flags);
    const zoom = view.slope / SLOPE;
    this.lighting.uniforms.viewModelZoom.value = zoom;
    this.offsetFromEye(this.muzzle, RIFLE_AT[0] + MUZZLE[0], RIFLE_AT[1] * zoom, -8 * zoom);
    this.muzzle.add(view.eye);

    if ((flags & (FLAG_DOWN | FLAG_SPECTATING)) === 0) {
      instance.color = teamColor(followed?.team ?? player.team);
      instance.litAt.copy(view.eye);
      instance.pitch = view.pitch;
      instance.yaw = view.yaw;
      const isMedic = (followed?.state ?? player.playerClass) === CLASS_MEDIC;
      const weapon = weaponOf(frame, followed?.weapon ?? player.weapon);
      const rig = (isMedic ? MEDIC_ARMS : SOLDIER_ARMS)[styleOf(weapon)];
      if (weapon || followed) this.drawWeapon(rig, frame.now);
      if (this.actors.carried) this.drawAnimal(this.actors.carried, frame.now);
    }
    this.batches.flush();
  }

  private advance(frame: Frame, flags: number): void {
    const { player, events, dt } = frame;
    const { view, sway } = this;
    this.sinceShot += dt;
    this.recoil *= 1 - damping(0.045, dt);
    this.dip *= 1 - damping(0.09, dt);
    const held = weaponOf(frame, player.weapon);
    const isBusy = flags & FLAG_VAULTING || (held && held.reloadSeconds > 0);
    this.lowered = mix(this.lowered, isBusy ? 0.7 : 0, damping(0.08, dt));
    if (held && held.switchSeconds > 0) {
      this.lowered = Math.max(this.lowered, (1.6 * held.switchSeconds) / held.fullSwitchSeconds);
    }
    this.carrying = mix(this.carrying, this.actors.carried ? 1 : 0, damping(0.05, dt));
    for (const event of events) {
      const { type, actor, value } = event;
      if (actor !== viewerOf(player)) continue;
      const fired = styleFired(event, frame);
      if (fired) {
        this.recoil = RECOILS[fired];
        this.sinceShot = 0;
      } else if (type === EVENT_LANDED) {
        this.dip = Math.min(value / 500, 1);
      } else if (type === EVENT_ABILITY ? HAND_ABILITIES.includes(value) : type === EVENT_SPAWNED) {
        this.lowered = 1;
      }
    }

    const { velocity } = player;
    const speed = flags & FLAG_ON_GROUND ? Math.hypot(velocity.x, velocity.y) : 0;
    this.stride += (TAU * speed * dt) / STRIDE_UNITS;
    this.bob = mix(this.bob, Math.min(speed / 320, 1), damping(0.08, dt));
    // It lags behind the view's turning, and behind a jump or a fall.
    const settling = damping(0.06, dt);
    sway.x = clamp(sway.x * (1 - settling) - 0.12 * wrapAngle(view.yaw - this.lastYaw), -0.1, 0.1);
    sway.y = clamp(sway.y * (1 - settling) - 0.12 * (view.pitch - this.lastPitch), -0.08, 0.08);
    sway.z = mix(sway.z, clamp(-velocity.z / 450, -0.8, 0.8), settling);
    this.lastYaw = view.yaw;
    this.lastPitch = view.pitch;
  }

  private offsetFromEye(out: Vector3, ahead: number, left: number, above: number): void {
    const { forward, right, up } = this.view;
    out.copy(forward).multiplyScalar(ahead).addScaledVector(right, -left);
    out.addScaledVector(up, above);
  }

  /** Sets the instance at a point before the eye, moving with the player's steps and breath. */
  private hold(at: Point, now: number, drop: number): void {
    const aside = 0.5 * this.bob * Math.sin(this.stride);
    const step = 0.3 * this.bob * Math.cos(2 * this.stride) + 0.07 * Math.sin(1.7 * now);
    const lift = step + this.sway.z - 1.6 * this.dip - drop;
    this.offsetFromEye(this.instance.position, at[0], at[1] + aside, at[2] + lift);
    this.instance.scale = 1;
    this.instance.pose.reset();
  }

  private drawWeapon(rig: Rig, now: number): void {
    const { instance, sway, recoil, lowered } = this;
    const { pose } = instance;
    this.hold(RIFLE_AT, now, 3 * lowered);
    pose.move(RIFLE, -1.7 * recoil, 0, 0);
    pose.turn(RIFLE, sway.x, sway.y - 0.05 * recoil + 0.45 * lowered - 0.03, 0.07 + sway.x);
    pose.scale(FLASH, this.sinceShot < FLASH_SECONDS ? 0.65 + 0.3 * Math.random() : 0);
    pose.turn(FLASH, TAU * Math.random(), 0, 0);
    pose.move(LEFT_ARM, 0, 6 * this.carrying, -22 * this.carrying);
    this.batches.add(rig, instance);
  }

  private drawAnimal(animal: Actor, now: number): void {
    const { instance } = this;
    this.hold(ANIMAL_AT, now, 14 * (1 - this.carrying));
    this.batches.add(CRADLING_ARM, instance);
    animal.model.animate(instance.pose, animal, now);
    // Side on, so that its face shows.
    instance.pose.turn(0, 0, 0, -1.45);
    instance.scale = 0.62;
    this.batches.add(animal.model, instance);
  }
}
