// What is marked in the world: the mode's markers and zones, the player's coop, animals, downed
// teammates, and players' names.

import * as c from "../binding/tallyho";
import { centreOf, distance, nearest, raised } from "../game/geometry";
import { teamOf } from "../game/roster";
import type { IconName } from "../ui/icons";
import {
  abilityOf, carried, FOX_CARRYING, fullHealth, hasCoops, type HudFrame, isAlive, isInView,
  metresText, shapeOf, teammates, tintOf,
} from "./part";

export interface Marker {
  position: c.Vec3;
  className: string;
  label: string;
  icon?: IconName;
  /** Of its bar, from 0 to 1. */
  fill?: number;
  /** Whether it stays at the screen's edge, pointing the way, while it is out of view. */
  pinned?: boolean;
  /** Whether its label moves up, clear of the labels of its source's earlier markers. */
  stacks?: boolean;
}

const MAX_CHICKENS = 3;
const MAX_DOWNED = 4;
const MAX_NAME_TAGS = 8;
const MAX_MODE_MARKERS = 32;
const MAX_PINNED = 4;
/** Of what stands under a mode's marker, in units. */
const MARKED_HEIGHTS = { flag: 76, carried: 96, other: 36 };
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
  if (!isAlive(player) || player.carrying !== c.NO_ENTITY || !hasCoops(frame)) return [];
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
  if (!isAlive(player) || player.carrying !== c.NO_ENTITY || !hasCoops(frame)) return [];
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
  return nearest(near, player.position, MAX_NAME_TAGS).map((other) => {
    const { id, position, team, health, state } = other;
    const height = setting("movement.hull_height");
    const style = isInView(frame, raised(position, 0.7 * height)) ? "tag" : "tag obscured";
    return {
      position: raised(position, height + CLEARANCE),
      className: `${isSpectator ? teamOf(team).key : "heal"} ${style}`,
      label: frame.session.roster.nameOf(id),
      fill: health / fullHealth(frame, state),
    };
  });
}

function heightUnder(item: c.HudItem, entity: c.Entity | undefined, frame: HudFrame): number {
  const hull = frame.level.setting("movement.hull_height");
  if (item.kind === c.HUD_ZONE) return Math.min(item.max.z - item.min.z, hull);
  // Above their name.
  if (entity?.kind === c.KIND_PLAYER) return hull + 2 * CLEARANCE;
  if (entity?.kind !== c.KIND_OBJECT) return MARKED_HEIGHTS.other;
  if (entity.link !== c.NO_ENTITY) return MARKED_HEIGHTS.carried;
  return entity.state === c.SHAPE_FLAG ? MARKED_HEIGHTS.flag : MARKED_HEIGHTS.other;
}

/** None is shown on the viewer, or on what they carry: it would point at their own feet. */
function modeMarkers(frame: HudFrame): Marker[] {
  const { player, entities, hudItems } = frame;
  const viewer = player.following === c.NO_ENTITY ? player.id : player.following;
  const marked = hudItems
    .filter(({ kind }) => kind === c.HUD_MARKER || kind === c.HUD_ZONE)
    .map((item) =>
      ({ item, position: item.position, entity: entities.find(({ id }) => id === item.entity) }))
    .filter(({ item, entity }) => item.entity !== viewer && entity?.link !== viewer);
  return nearest(marked, player.position, MAX_MODE_MARKERS).map((found, rank): Marker => {
    const { item, position, entity } = found;
    return {
      position: raised(position, heightUnder(item, entity, frame)),
      className: `mode ${tintOf(item.team)}`,
      icon: entity?.kind === c.KIND_OBJECT ? shapeOf(entity) : "place",
      label: [item.text, away(frame, position)].filter(Boolean).join(" · "),
      fill: item.progress < 0 ? undefined : item.progress,
      pinned: rank < MAX_PINNED,
      stacks: true,
    };
  }).reverse();
}

/** Later ones are drawn over earlier ones. */
export const MARKER_SOURCES = [
  nameTags, chickens, thievingFoxes, downedTeammates, coop, modeMarkers,
];
