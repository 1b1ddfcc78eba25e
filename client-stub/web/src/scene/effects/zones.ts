// Outlines the boxes that the server's mode shows as zones. Their labels are the HUD's.

import { Vector3 } from "three";
import { HUD_ZONE, TEAM_NONE } from "../../binding/tallyho";
import type { HudItem } from "../../binding/tallyho";
import { GOLD, teamColor } from "../color";
import type { View } from "../view";
import { Shape } from "./sprites";
import type { Sprites } from "./sprites";

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const CURTAIN_UNITS = 48;
/** Walls and floors often lie on a zone's faces, and would hide a line that lay there too. */
const INSET = 1.5;

export class Zones {
  private readonly centre = new Vector3();
  private readonly half = new Vector3();
  private readonly point = new Vector3();
  private readonly across = new Vector3();
  private readonly upward = new Vector3();

  constructor(
    private readonly view: View,
    private readonly sprites: Sprites,
  ) {}

  update(items: HudItem[]): void {
    const { centre, half } = this;
    for (const { kind, team, min, max } of items) {
      if (kind !== HUD_ZONE) continue;
      centre.addVectors(min, max).divideScalar(2);
      half.subVectors(max, centre).subScalar(INSET).clampScalar(0, Infinity);
      if (!this.view.sees(centre, half.length())) continue;
      const color = team === TEAM_NONE ? GOLD : teamColor(team);
      this.drawCurtain(color);
      this.drawEdges(color);
    }
  }

  private drawCurtain(color: number): void {
    const { centre, half, point, across, upward } = this;
    this.sprites.paint(Shape.Curtain, color, 0.6, 0.4);
    upward.set(0, 0, Math.min(CURTAIN_UNITS / 2, half.z));
    for (let side = 0; side < 4; side++) {
      const [alongX, sign] = [side % 2, side < 2 ? 1 : -1];
      point.set((1 - alongX) * sign, alongX * sign, -1).multiply(half).add(centre).add(upward);
      this.sprites.quad(point, across.set(alongX, 1 - alongX, 0).multiply(half), upward);
    }
  }

  private drawEdges(color: number): void {
    const { centre, half, point } = this;
    // Wider from afar, where a line would otherwise be thinner than a pixel.
    const radius = Math.max(1, 0.002 * centre.distanceTo(this.view.eye));
    this.sprites.paint(Shape.Square, color, 0.8, 0.2);
    for (let axis = 0; axis < 3; axis++) {
      for (let corner = 0; corner < 4; corner++) {
        point.set(0, 0, 0).addScaledVector(AXES[(axis + 1) % 3], corner & 1 ? 1 : -1);
        point.addScaledVector(AXES[(axis + 2) % 3], corner & 2 ? 1 : -1).multiply(half).add(centre);
        this.sprites.streak(point, AXES[axis], half.getComponent(axis), radius);
      }
    }
  }
}
