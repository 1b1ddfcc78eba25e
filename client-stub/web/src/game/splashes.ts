// Finds where players go into a liquid, which no event announces.

import * as c from "../binding/tallyho";
import type { LevelData } from "../frame";
import { distance, raised } from "./geometry";

/** A player who has come further in one frame has spawned or teleported. */
const MAX_STEP_UNITS = 250;
const ANKLE_HEIGHT = 4;
const SEARCH_STEPS = 6;

export class Splashes {
  /** By id: where each was in the last frame, if that was in the air. */
  private dry = new Map<number, c.Vec3>();

  find(level: LevelData, player: c.Player, entities: c.Entity[]): c.Vec3[] {
    if (level.liquids.length === 0) return [];
    const wasDry = this.dry;
    const splashes: c.Vec3[] = [];
    this.dry = new Map();
    for (const it of [player, ...entities.filter(({ kind }) => kind === c.KIND_PLAYER)]) {
      if (it.flags & c.FLAG_SPECTATING) continue;
      const [before, now] = [wasDry.get(it.id), raised(it.position, ANKLE_HEIGHT)];
      if (level.liquidAt(now) === c.MEDIUM_AIR) this.dry.set(it.id, now);
      else if (before && distance(before, now) < MAX_STEP_UNITS) {
        splashes.push(surfaceBetween(level, before, now));
      }
    }
    return splashes;
  }
}

function surfaceBetween(level: LevelData, dry: c.Vec3, wet: c.Vec3): c.Vec3 {
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const middle = { x: (dry.x + wet.x) / 2, y: (dry.y + wet.y) / 2, z: (dry.z + wet.z) / 2 };
    if (level.liquidAt(middle) === c.MEDIUM_AIR) dry = middle;
    else wet = middle;
  }
  return dry;
}
