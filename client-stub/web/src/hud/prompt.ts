// The line under the crosshair that says what a key would do here and now.

import * as c from "../binding/tallyho";
import { distance, nearest, raised } from "../game/geometry";
import { teamOf } from "../game/roster";
import type { Action } from "../input/actions";
import { div, setChildren, setShown } from "../ui/dom";
import {
  abilityOf, actionOf, carried, CHICKEN_LAST_STAGE, FOX_CARRYING, hasCoops, type HudFrame,
  type HudPart, isAlive, keyCap, shapeOf, teammates,
} from "./part";

interface Prompt {
  action?: Action;
  text: string;
  /** One that teaches is shown for only so long, in all. */
  seconds?: number;
}

const HINT_SECONDS = 8;
const LADDER_REACH = 24;

const ANIMALS: Record<number, string> = { [c.KIND_CHICKEN]: "chicken", [c.KIND_FOX]: "fox" };

/** The nearest, if it is within the setting `reach` and no wall is in the way. */
function withinReach({ player, level }: HudFrame, entities: c.Entity[], reach: string) {
  const isNear = ({ position }: c.Entity) =>
    distance(position, player.position) <= level.setting(reach);
  const height = level.setting("movement.step_height");
  const isInSight = ({ position }: c.Entity) =>
    level.traceRay(raised(player.position, height), raised(position, height)).fraction === 1;
  return nearest(entities.filter(isNear).filter(isInSight), player.position, 1).at(0);
}

function revive(frame: HudFrame): Prompt | undefined {
  const ability = abilityOf(frame, c.ABILITY_REVIVE);
  if (!ability) return undefined;
  const downed = teammates(frame).filter(({ flags }) => flags & c.FLAG_DOWN);
  const patient = withinReach(frame, downed, "medic.revive_reach");
  const { roster } = frame.session;
  return patient && { action: actionOf(ability), text: `Revive ${roster.nameOf(patient.id)}` };
}

function pickUp(frame: HudFrame): Prompt | undefined {
  if (frame.player.carrying !== c.NO_ENTITY) return undefined;
  const free = frame.entities.filter(({ kind, link, state }) => kind in ANIMALS &&
    (link === c.NO_ENTITY || (kind === c.KIND_FOX && state === FOX_CARRYING)));
  const animal = withinReach(frame, free, "animals.reach");
  return animal && { action: "use", text: `Pick up the ${ANIMALS[animal.kind]}` };
}

/** Whether the player is within `reach` of a volume of that kind, to the side. */
function touches({ player, level: { volumes, setting } }: HudFrame, wanted: number, reach = 0) {
  const { x, y, z } = player.position;
  const half = setting("movement.hull_width") / 2 + reach;
  const height = setting("movement.hull_height");
  return volumes.some(({ kind, min, max }) => kind === wanted &&
    x + half >= min.x && x - half <= max.x && y + half >= min.y && y - half <= max.y &&
    z + height >= min.z && z <= max.z);
}

function vault(frame: HudFrame): Prompt | undefined {
  const ability = abilityOf(frame, c.ABILITY_VAULT);
  if (!ability?.ready || !(frame.player.flags & c.FLAG_ON_GROUND)) return undefined;
  return touches(frame, c.VOLUME_VAULT) ? { action: actionOf(ability), text: "Vault" } : undefined;
}

function swimOrClimb(frame: HudFrame): Prompt | undefined {
  const { medium } = frame.player;
  const seconds = HINT_SECONDS;
  if (medium !== c.MEDIUM_AIR && medium !== c.MEDIUM_LADDER) {
    return { action: "jump", text: "Swim up · Swim at a bank to climb out", seconds };
  }
  if (!touches(frame, c.VOLUME_LADDER, LADDER_REACH)) return undefined;
  return { action: "forward", text: "Climb · Look down to descend", seconds };
}

function carry(frame: HudFrame): Prompt | undefined {
  const load = carried(frame);
  if (load?.kind === c.KIND_OBJECT) {
    // It is on the player's back, where they cannot see it, and no key puts it down.
    const owner = load.team === c.TEAM_NONE ? "" : `${teamOf(load.team).key} `;
    return { text: `You have the ${owner}${shapeOf(load)}` };
  }
  if (!load || !(load.kind in ANIMALS)) return undefined;
  if (load.kind !== c.KIND_CHICKEN || !hasCoops(frame)) {
    return { action: "use", text: `Put down the ${ANIMALS[load.kind]}` };
  }
  const isLeaving = load.state >= CHICKEN_LAST_STAGE;
  return { text: isLeaving ? "Hurry: this one is about to fly off" : "Run it home to your coop" };
}

/** The first that applies is shown. */
const PROMPTS = [revive, pickUp, vault, swimOrClimb, carry];

/** `shownFor` has the seconds for which each that teaches has been shown, by its text. */
function choosePrompt(frame: HudFrame, shownFor: Map<string, number>): Prompt | undefined {
  if (!isAlive(frame.player)) return undefined;
  for (const candidate of PROMPTS) {
    const found = candidate(frame);
    if (!found) continue;
    if (found.seconds === undefined) return found;
    const seconds = (shownFor.get(found.text) ?? 0) + frame.dt;
    shownFor.set(found.text, seconds);
    if (seconds < found.seconds) return found;
  }
  return undefined;
}

export function prompt(): HudPart {
  const element = div("prompt panel");
  const shownFor = new Map<string, number>();
  return {
    element,
    update(frame) {
      const shown = choosePrompt(frame, shownFor);
      setShown(element, shown !== undefined);
      if (!shown) return;
      const { action, text } = shown;
      setChildren(element, `${action && frame.bindings[action]} ${text}`, () =>
        (action ? [keyCap(frame, action), text] : [text]));
    },
  };
}
