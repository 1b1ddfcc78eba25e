// Shows the level's volumes, which have no faces of their own: coops, vaults, pads and teleporters.

import { Vector3 } from "three";
import { VOLUME_COOP, VOLUME_PAD, VOLUME_TELEPORTER, VOLUME_VAULT } from "../../binding/tallyho";
import type { Volume } from "../../binding/tallyho";
import type { LevelData } from "../../frame";
import { GOLD, teamColor, WHITE } from "../color";
import { Instance } from "../models/batch";
import type { Batches } from "../models/batch";
import { COOP_EGG } from "../models/items";
import { clamp, fract, smoothstep, TAU } from "../noise";
import type { View } from "../view";
import { Shape, UP } from "./sprites";
import type { Sprites } from "./sprites";

interface Marker {
  volume: Volume;
  /** On the ground under the middle of the volume. */
  floor: Vector3;
  half: Vector3;
  /** The free height above the floor. */
  headroom: number;
}

const MAX_HEADROOM = 900;
/** Only coops show from any distance. */
const RANGE = 3000;
const VAULT_RANGE = 800;
const PAD_COLOR = 0x5ff0d0;
const TELEPORTER_COLOR = 0xc07cff;
const MAX_REPEATS = 24;
const MARKED = [VOLUME_COOP, VOLUME_VAULT, VOLUME_PAD, VOLUME_TELEPORTER];

export class Markers {
  private markers: Marker[] = [];
  private readonly instance = new Instance();
  private readonly point = new Vector3();
  private readonly across = new Vector3();
  private readonly upward = new Vector3();

  constructor(
    private readonly view: View,
    private readonly sprites: Sprites,
    private readonly batches: Batches,
  ) {}

  setLevel(level: LevelData): void {
    this.markers = level.volumes.filter(({ kind }) => MARKED.includes(kind)).map((volume) => {
      const half = new Vector3().subVectors(volume.max, volume.min).divideScalar(2);
      const centre = half.clone().add(volume.min);
      const down = level.traceRay(centre, centre.clone().setZ(volume.min.z - 32));
      const grounded = !down.startedSolid && down.fraction < 1;
      const floor = centre.clone().setZ((grounded ? down.end.z : volume.min.z) + 0.6);
      const up = level.traceRay(centre, centre.clone().setZ(floor.z + MAX_HEADROOM));
      return { volume, floor, half, headroom: up.end.z - floor.z };
    });
  }

  update(now: number): void {
    for (const marker of this.markers) {
      const { volume, floor, half } = marker;
      if (!this.view.sees(floor, 2 * half.length() + marker.headroom)) continue;
      if (volume.kind === VOLUME_COOP) this.drawCoop(marker, now);
      else if (floor.distanceTo(this.view.eye) > RANGE) continue;
      else if (volume.kind === VOLUME_VAULT) this.drawVault(marker, now);
      else if (volume.kind === VOLUME_PAD) this.drawPad(marker, now);
      else if (volume.kind === VOLUME_TELEPORTER) this.drawTeleporter(marker, now);
    }
  }

  private drawCoop(marker: Marker, now: number): void {
    const { sprites, point, instance } = this;
    const { floor, half, headroom, volume } = marker;
    const color = teamColor(volume.team);
    const height = volume.max.z - floor.z;
    sprites.paint(Shape.Ring, color, 0.75, 0.1);
    sprites.flat(floor, UP, Math.min(half.x, half.y) * (0.75 + 0.04 * Math.sin(3 * now)), 0);
    this.drawCurtain(marker, color, 40);
    this.drawBunting(marker, color, now);

    // The beam is for finding it from afar, and would be in the way close to.
    const range = floor.distanceTo(this.view.eye);
    sprites.paint(Shape.Beam, color, 0.7 * smoothstep(150, 700, range), 0.15);
    sprites.streak(point.copy(floor).addScaledVector(UP, headroom / 2), UP, headroom / 2, 44);

    instance.scale = clamp((headroom - height) / 80, 0.9, Math.min(half.x, half.y, 130) / 40);
    const lift = Math.min(height + 24 * instance.scale, headroom - 20 * instance.scale);
    instance.position.copy(floor).z += lift + 3 * Math.sin(1.6 * now);
    instance.litAt.copy(instance.position);
    instance.yaw = now;
    instance.color = color;
    this.batches.add(COOP_EGG, instance);
  }

  /** Leaves `point` at the middle of one side, on the floor, and `across` reaching to its end. */
  private findSide({ floor, half }: Marker, side: number): void {
    const sign = side < 2 ? 1 : -1;
    const alongX = side % 2;
    // Just inside, as walls may stand on the volume's edges.
    this.point.set((1 - alongX) * sign * (half.x - 2), alongX * sign * (half.y - 2), 0).add(floor);
    this.across.set(alongX * (half.x - 2), (1 - alongX) * (half.y - 2), 0);
  }

  private drawCurtain(marker: Marker, color: number, height: number): void {
    this.sprites.paint(Shape.Curtain, color, 0.6, 0.4);
    for (let side = 0; side < 4; side++) {
      this.findSide(marker, side);
      this.point.z += height / 2;
      this.sprites.quad(this.point, this.across, this.upward.set(0, 0, height / 2));
    }
  }

  private drawBunting(marker: Marker, color: number, now: number): void {
    const { point, across, upward } = this;
    for (let side = 0; side < 4; side++) {
      this.findSide(marker, side);
      const count = clamp(Math.round(across.length() / 6), 1, MAX_REPEATS);
      point.sub(across);
      across.divideScalar(count);
      point.add(across);
      for (let flag = 0; flag < count; flag++) {
        const sag = (count / 2) * Math.sin((Math.PI * (flag + 0.5)) / count);
        const flutter = 1.5 * Math.sin(3 * now + flag);
        upward.set(flutter, flutter, 6);
        point.z = marker.volume.max.z - 6 - sag;
        const opacity = smoothstep(50, 110, point.distanceTo(this.view.eye));
        this.sprites.paint(Shape.Pennant, flag % 2 === 0 ? color : WHITE, opacity, 0);
        this.sprites.quad(point, across, upward);
        point.addScaledVector(across, 2);
      }
    }
  }

  /** A row of arrows on the ground that point the way, and another that points up and over. */
  private drawVault({ volume, floor, half }: Marker, now: number): void {
    const { sprites, point, across, upward: ahead } = this;
    const toX = volume.destination.x - floor.x;
    const toY = volume.destination.y - floor.y;
    const yaw = Math.atan2(toY, toX);
    const alongX = Math.abs(toX) > Math.abs(toY);
    ahead.set(alongX ? Math.sign(toX) : 0, alongX ? 0 : Math.sign(toY), 0);
    across.set(alongX ? 0 : half.x, alongX ? half.y : 0, 0);
    const count = clamp(Math.round(across.length() / 70), 1, MAX_REPEATS);
    for (let arrow = 0; arrow < count; arrow++) {
      point.copy(floor).addScaledVector(across, (2 * arrow + 1) / count - 1);
      const near = smoothstep(VAULT_RANGE, VAULT_RANGE / 2, point.distanceTo(this.view.eye));
      if (near === 0) continue;
      sprites.paint(Shape.Chevron, GOLD, near * (0.8 + 0.15 * Math.sin(4 * now)), 0.1);
      sprites.flat(point, UP, 20, yaw);
      point.addScaledVector(ahead, (alongX ? half.x : half.y) - 2).z += 20;
      sprites.flat(point, ahead, 10, 0);
    }
  }

  /** Rings that leave it the way that it throws. */
  private drawPad({ volume, floor, half }: Marker, now: number): void {
    const { sprites, point, upward } = this;
    const radius = clamp(Math.min(half.x, half.y), 16, 64);
    sprites.paint(Shape.Glow, PAD_COLOR, 0.9, 0.3);
    sprites.flat(floor, UP, radius * 1.3, 0);
    sprites.paint(Shape.Ring, WHITE, 0.9, 0.2);
    sprites.flat(floor, UP, radius, 0);
    sprites.paint(Shape.Beam, PAD_COLOR, 0.45, 0.4);
    sprites.streak(point.copy(floor).addScaledVector(UP, 40), UP, 44, radius);
    upward.copy(volume.velocity).normalize();
    for (let ring = 0; ring < 4; ring++) {
      const life = fract(0.8 * now + ring / 4);
      sprites.paint(Shape.Ring, PAD_COLOR, 1 - life, 0.3);
      point.copy(floor).addScaledVector(upward, 70 * life);
      sprites.flat(point, UP, radius * (1 - 0.4 * life), 0);
    }
  }

  private drawTeleporter(marker: Marker, now: number): void {
    const { sprites, point } = this;
    const { floor, half } = marker;
    const radius = clamp(Math.max(half.x, half.y), 20, 48);
    const middle = clamp(half.z, 28, 64);
    this.drawCurtain(marker, TELEPORTER_COLOR, middle);
    point.copy(floor).z += middle;
    sprites.paint(Shape.Glow, 0x6a2fd0, 0.9, 0.1);
    sprites.billboard(point, radius * 1.1, 0);
    for (let ring = 0; ring < 3; ring++) {
      const life = fract(0.5 * now + ring / 3);
      sprites.paint(Shape.Ring, TELEPORTER_COLOR, Math.sin(Math.PI * life), 0.5);
      sprites.billboard(point, radius * (1 - life), 0);
    }
    sprites.paint(Shape.Star, WHITE, 0.9, 0.5);
    for (let star = 0; star < 8; star++) {
      const angle = 1.5 * now + (star * TAU) / 8;
      const rise = 2 * middle * fract(0.25 * now + star * 0.38);
      point.set(radius * Math.cos(angle), radius * Math.sin(angle), rise).add(floor);
      sprites.billboard(point, 4, 0);
    }
  }
}
