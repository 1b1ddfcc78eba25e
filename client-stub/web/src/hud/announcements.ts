// What the player has just earned, beside the crosshair, and above it headlines and what the mode
// announces.

import * as c from "../binding/tallyho";
import { titleOf } from "../game/classes";
import { teamOf } from "../game/roster";
import { weaponOf } from "../game/weapons";
import { type Child, div, element, span } from "../ui/dom";
import { icon, type IconName } from "../ui/icons";
import {
  type EventTable, hasCoops, type HudFrame, type HudPart, nameTag, resultsOf, tintOf,
} from "./part";
import { TimedList } from "./timed_list";

const reward = (className: string, amount: string, ...reason: Child[]) =>
  div("", element("b", className, amount), ...reason);

const points = ({ level }: HudFrame, key: string) => `+${level.setting(key)}`;

const skillTitle = ({ session }: HudFrame, skill: number) => session.skills.at(skill)?.title ?? "";

function itemTaken({ weapon, value }: c.GameEvent, frame: HudFrame): HTMLElement {
  const row = weaponOf(frame, weapon);
  if (!row) return reward("heal", `+${value}`, "Health");
  const title = titleOf(row.name);
  return value > 0 ? reward("gold", `+${value}`, `${title} ammo`) : reward("gold", title);
}

/** For events whose actor is the player. */
const REWARDS: EventTable<HTMLElement> = {
  [c.EVENT_KILLED]: ({ target }, frame) =>
    (frame.session.roster.find(target)?.team === frame.player.team
      ? null
      : reward("gold", points(frame, "combat.kill_score"), "Took down ", nameTag(frame, target))),
  [c.EVENT_REVIVED]: ({ target }, frame) => reward("heal", "Revived", nameTag(frame, target)),
  [c.EVENT_PACK_CREDITED]: ({ target, value }, frame) =>
    reward("gold", value > 0 ? `+${value}` : "", "Healed ", nameTag(frame, target)),
  [c.EVENT_PACK_TAKEN]: ({ value }) => reward("heal", `+${value}`, "Health"),
  [c.EVENT_XP_GAINED]: ({ value, skill }, frame) =>
    reward("xp", `+${value} XP`, skillTitle(frame, skill)),
  [c.EVENT_ITEM_TAKEN]: itemTaken,
};

const headline = (className: string, name: IconName, title: string, ...text: Child[]) =>
  div(className, icon(name), element("h2", "", title), span("", ...text));

function perkOf(level: number, { level: { setting } }: HudFrame): string {
  if (level === setting("medic.cheap_pack_level")) return "Your packs now take less charge";
  return level === setting("medic.full_revive_level") ? "Your revives now give full health" : "";
}

const HEADLINES: EventTable<HTMLElement> = {
  [c.EVENT_CHICKEN_DELIVERED]: ({ actor, team }, frame) => (actor === frame.player.id
    ? headline("gold", "chicken", "Tallyho!",
      `${points(frame, "animals.delivery_score")} for ${teamOf(team).label}`)
    : null),
  [c.EVENT_LEVEL_UP]: ({ actor, value, skill }, frame) => (actor === frame.player.id
    ? headline("xp", "star", `${skillTitle(frame, skill)} level ${value}`,
      skill === c.SKILL_FIRST_AID ? perkOf(value, frame) : "")
    : null),
  [c.EVENT_REVIVED]: ({ actor, target }, frame) => (target === frame.player.id
    ? headline("heal", "revive", "Back on your feet", "Thanks to ", nameTag(frame, actor))
    : null),
  [c.EVENT_PHASE_CHANGED]: ({ value }, frame) => {
    if (value !== c.PHASE_PLAY) return null;
    return hasCoops(frame)
      ? headline("gold", "chicken", "The match is on", "Carry chickens to your coop")
      : headline("gold", "star", "The match is on");
  },
};

const ANNOUNCEMENTS: EventTable<HTMLElement> = {
  [c.EVENT_ANNOUNCED]: ({ text, team }) => div(tintOf(team), text),
};

export function rewards(): HudPart {
  const list = new TimedList("rewards", 4);
  return {
    element: list.element,
    update(frame) {
      const events = frame.events.filter(({ actor }) => actor === frame.player.id);
      for (const line of resultsOf(REWARDS, { ...frame, events })) list.add(line, frame.now + 2.5);
      list.expire(frame.now);
    },
  };
}

export function headlines(): HudPart {
  // Apart, as a mode often announces something in the tick in which the match starts.
  const lists = [
    { table: HEADLINES, list: new TimedList("headlines", 1) },
    { table: ANNOUNCEMENTS, list: new TimedList("announcements", 2) },
  ];
  return {
    element: div("banners", ...lists.map(({ list }) => list.element)),
    update(frame) {
      for (const { table, list } of lists) {
        for (const line of resultsOf(table, frame)) list.add(line, frame.now + 3);
        list.expire(frame.now);
      }
    },
  };
}
