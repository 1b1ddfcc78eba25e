// What is marked in the world: the player's coop, animals, downed teammates, and players' names.

import * as c from "../binding/tallyho";
import { centreOf, distance, nearest, raised } from "../game/geometry";
import { teamOf } from "../game/roster";
import type { IconName } from "../ui/icons";
import {
  abilityOf, carried, FOX_CARRYING, type HudFrame, isAlive, isInView, metresText, teammates,
} from "./part";

export interface Marker {
  position: c.Vec3;
  className: string;
  label: string;
  icon?: IconName;
  /** Of a health bar, from 0 to 1. */
  fill?: number;
  /** Whether it stays at the screen's edge, pointing the way, while it is out of view. */
  pinned?: boolean;
}

const MAX_CHICKENS = 3;
const MAX_DOWNED = 4;
const MAX_NAME_TAGS = 8;
const NAME_TAG_RANGE = 1400;
/** Between the top of a thing and its marker, in units. */
const CLEARANCE = 14;

const away = ({ player }: HudFrame, point: c.Vec3) => metresText(distance(player.position, point));

function coop(frame: HudFrame): Marker[] {
  const { player, level } = frame;
  if (!isAlive(player)) return [];
  const coops = level.volumes
    .filter(({ kind, team }) => kind === c.VOLUME_COOP && team === player.team)
    .map((volume) => ({ position: centreOf(volume) }));
  const hasChicken = carried(frame)?.kind === c.KIND_CHICKEN;
  return nearest(coops, player.position, 1).map(({ position }) => ({
    position,
    className: `${teamOf(player.team).key} ${hasChicken ? "goal" : "minor"}`,
    icon: "coop",
    label: hasChicken ? `Your coop · ${away(frame, position)}` : "",
    pinned: hasChicken,
  }));
}

function chickens(frame: HudFrame): Marker[] {
  const { player, entities } = frame;
  if (!isAlive(player) || player.carrying !== c.NO_ENTITY) return [];
  const free = entities.filter(({ kind, link }) => kind === c.KIND_CHICKEN && link === c.NO_ENTITY);
  return nearest(free, player.position, MAX_CHICKENS).map(({ position }, rank) => ({
    position: raised(position, 2 * CLEARANCE),
    className: rank === 0 ? "gold" : "gold minor",
    icon: "chicken",
    label: rank === 0 ? away(frame, position) : "",
    pinned: rank === 0,
  }));
}

/** A shot makes a fox drop its prey. */
function thievingFoxes(frame: HudFrame): Marker[] {
  const { player, entities } = frame;
  if (!isAlive(player) || player.carrying !== c.NO_ENTITY) return [];
  const foxes = entities.filter(({ kind, state, position }) =>
    kind === c.KIND_FOX && state === FOX_CARRYING &&
    isInView(frame, raised(position, CLEARANCE)));
  return nearest(foxes, player.position, 1).map(({ position }) => ({
    position: raised(position, 3 * CLEARANCE),
    className: "fox",
    icon: "fox",
    label: "Shoot the thief",
  }));
}

function downedTeammates(frame: HudFrame): Marker[] {
  const canRevive = isAlive(frame.player) && abilityOf(frame, c.ABILITY_REVIVE) !== undefined;
  const downed = teammates(frame).filter(({ flags }) => flags & c.FLAG_DOWN);
  return nearest(downed, frame.player.position, MAX_DOWNED).map(({ id, position }, rank) => {
    const isNext = canRevive && rank === 0;
    return {
      position: raised(position, 2 * CLEARANCE),
      className: isNext ? "heal" : "heal minor",
      icon: "revive",
      label: isNext ? `${frame.session.roster.nameOf(id)} · ${away(frame, position)}` : "",
      pinned: canRevive,
    };
  });
}

/** Players see their teammates' names, and spectators see everybody's: faintly, if out of view. */
function nameTags(frame: HudFrame): Marker[] {
  const { player, entities, level: { setting } } = frame;
  const isSpectator = player.team === c.TEAM_SPECTATOR;
  const named = isSpectator
    ? entities.filter(({ kind, id }) => kind === c.KIND_PLAYER && id !== player.following)
    : teammates(frame);
  const near = named.filter((other) =>
    isAlive(other) && distance(other.position, player.position) < NAME_TAG_RANGE);
  return nearest(near, player.position, MAX_NAME_TAGS).map(({ id, position, team, health }) => {
    const height = setting("movement.hull_height");
    const style = isInView(frame, raised(position, 0.7 * height)) ? "tag" : "tag obscured";
    return {
      position: raised(position, height + CLEARANCE),
      className: `${isSpectator ? teamOf(team).key : "heal"} ${style}`,
      label: frame.session.roster.nameOf(id),
      fill: health / setting("combat.max_health"),
    };
  });
}

/** Later ones are drawn over earlier ones. */
export const MARKER_SOURCES = [nameTags, chickens, thievingFoxes, downedTeammates, coop];
