// The kill feed, which also tells of revives, deliveries and the foxes' catches.

import * as c from "../binding/tallyho";
import { titleOf } from "../game/classes";
import { styleOf, weaponOf } from "../game/weapons";
import { type Child, div, span } from "../ui/dom";
import { icon } from "../ui/icons";
import {
  type EventTable, HAZARD_WORDS, type HudFrame, type HudPart, nameTag, resultsOf,
} from "./part";
import { TimedList } from "./timed_list";

const MAX_LINES = 5;
const LINE_SECONDS = 6;

/** Many weapons may share an icon, so all but the two that every player knows are named. */
function cause(frame: HudFrame, weapon: number): Child[] {
  const row = weaponOf(frame, weapon);
  if (!row) return [icon("down")];
  if (weapon === c.WEAPON_GRENADE) return [icon("grenade")];
  const picture = icon(styleOf(row));
  return weapon === c.WEAPON_RIFLE ? [picture] : [picture, span("muted", titleOf(row.name))];
}

const line = (isOwn: boolean, ...content: Child[]) =>
  div(isOwn ? "panel own" : "panel", ...content);

const LINES: EventTable<HTMLElement> = {
  [c.EVENT_KILLED]: ({ actor, target, weapon, value }, frame) => line(
    [actor, target].includes(frame.player.id),
    actor === c.NO_ENTITY || actor === target ? "" : nameTag(frame, actor),
    ...cause(frame, weapon),
    nameTag(frame, target),
    ...(HAZARD_WORDS[value] ? [span("muted", HAZARD_WORDS[value].other)] : []),
  ),
  [c.EVENT_REVIVED]: ({ actor, target }, frame) => line(
    [actor, target].includes(frame.player.id),
    nameTag(frame, actor), icon("revive"), nameTag(frame, target),
  ),
  [c.EVENT_CHICKEN_DELIVERED]: ({ actor }, frame) => line(
    actor === frame.player.id,
    nameTag(frame, actor), icon("chicken"),
    span("gold", `+${frame.level.setting("animals.delivery_score")}`),
  ),
  [c.EVENT_CHICKEN_LOST]: () => line(false, icon("fox"), span("muted", "A fox got a chicken")),
};

export function feed(): HudPart {
  const list = new TimedList("feed", MAX_LINES);
  return {
    element: list.element,
    update(frame) {
      for (const made of resultsOf(LINES, frame)) list.add(made, frame.now + LINE_SECONDS);
      list.expire(frame.now);
    },
  };
}
