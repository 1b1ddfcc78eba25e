// What every part of the HUD is given each frame, and the words and labels that several share.

import * as c from "../binding/tallyho";
import type { Frame, LevelData } from "../frame";
import { teamOf } from "../game/roster";
import type { Session } from "../game/session";
import { type Action, ACTIONS, ALL_ACTIONS, type Bindings, keyLabel } from "../input/actions";
import type { Controls } from "../input/controls";
import { element, span } from "../ui/dom";

/** Values of an entity's `state`, which tallyho.h gives only in words. */
export const FOX_CARRYING = 2;
export const CHICKEN_LAST_STAGE = 2;

export interface HudFrame extends Frame {
  level: LevelData;
  session: Session;
  abilities: c.Ability[];
  controls: Controls;
  bindings: Bindings;
  /** In CSS pixels. */
  project(point: c.Vec3): { x: number; y: number; behind: boolean };
}

export interface HudPart {
  readonly element: HTMLElement;
  update(frame: HudFrame): void;
}

/** What to do about each type of event. Types that are not listed are ignored. */
export type EventTable<Result> =
  Partial<Record<number, (event: c.GameEvent, frame: HudFrame) => Result | null>>;

/** The table's results for this frame's events. */
export function resultsOf<Result>(table: EventTable<Result>, frame: HudFrame): Result[] {
  return frame.events
    .map((event) => table[event.type]?.(event, frame) ?? null)
    .filter((result) => result !== null);
}

export function isAlive({ flags }: { flags: number }): boolean {
  return (flags & (c.FLAG_DOWN | c.FLAG_SPECTATING)) === 0;
}

export function abilityOf(frame: HudFrame, which: number): c.Ability | undefined {
  return frame.abilities.find(({ ability, inClass }) => ability === which && inClass);
}

export function teammates({ entities, player }: HudFrame): c.Entity[] {
  return entities.filter(({ kind, team }) => kind === c.KIND_PLAYER && team === player.team);
}

export function carried({ entities, player }: HudFrame): c.Entity | undefined {
  return entities.find(({ id }) => id === player.carrying);
}

/** Only the farm mode has coops, so this tells whether chickens are worth carrying. */
export function hasCoops({ level }: HudFrame): boolean {
  return level.volumes.some(({ kind }) => kind === c.VOLUME_COOP);
}

/** An object's icon, which is also the word for it. */
export function shapeOf({ state }: c.Entity): "flag" | "crate" | "ball" {
  if (state === c.SHAPE_FLAG) return "flag";
  return state === c.SHAPE_BALL ? "ball" : "crate";
}

/** The style sheets' class for what a mode shows in a team's colour, or in none. */
export function tintOf(team: number): string {
  return team === c.TEAM_RED || team === c.TEAM_BLUE ? teamOf(team).key : "neutral";
}

export function ownStanding({ session, player }: HudFrame): c.Standing | undefined {
  return session.roster.find(player.id);
}

/** What a class spawns with. */
export function fullHealth({ level: { setting }, session }: HudFrame, playerClass: number): number {
  return setting(`classes.${session.className(playerClass)}.max_health`) ||
    setting("combat.max_health");
}

/** The share of the charge bar that a pack takes. */
export function packCost(frame: HudFrame): number {
  const { setting } = frame.level;
  const isCheap = (ownStanding(frame)?.firstAidLevel ?? 0) >= setting("medic.cheap_pack_level");
  return setting(isCheap ? "medic.cheap_pack_cost_percent" : "medic.pack_cost_percent") / 100;
}

/** The server says which button fires each ability. */
export function actionOf({ button }: c.Ability): Action {
  return ALL_ACTIONS.find((action) => ACTIONS[action].button === button) ?? "fire";
}

export function keyCap({ bindings }: HudFrame, action: Action): HTMLElement {
  return element("kbd", "", keyLabel(bindings[action]));
}

/** A player's name, in the colour of their team. */
export function nameTag({ session: { roster } }: HudFrame, id: number): HTMLElement {
  return span(`name ${teamOf(roster.find(id)?.team ?? c.TEAM_NONE).key}`, roster.nameOf(id));
}

/** By HAZARD_*: what the level did, of another player and of this one. */
export const HAZARD_WORDS: Partial<Record<number, { other: string; own: string }>> = {
  [c.HAZARD_FALL]: { other: "fell", own: "You fell" },
  [c.HAZARD_SLIME]: { other: "melted in slime", own: "You melted in slime" },
  [c.HAZARD_LAVA]: { other: "burned in lava", own: "You burned in lava" },
  [c.HAZARD_CRUSH]: { other: "was crushed", own: "You were crushed" },
};

/** Whether no wall or closed door lies between the camera and a point. */
export function isInView({ level, camera }: HudFrame, point: c.Vec3): boolean {
  return level.traceRay(camera.eye, point, c.STOPS_SIGHT).fraction === 1;
}

/** As 9:05. */
export function clockText(seconds: number): string {
  const whole = Math.floor(Math.max(seconds, 0));
  return `${Math.floor(whole / 60)}:${`${whole % 60}`.padStart(2, "0")}`;
}

const UNITS_PER_METRE = 32;

export function metresText(units: number): string {
  return `${Math.round(units / UNITS_PER_METRE)} m`;
}
