// What the player has just earned, beside the crosshair, and headlines above it.

import * as c from "../binding/tallyho";
import { teamOf } from "../game/roster";
import { type Child, div, element, span } from "../ui/dom";
import { icon, type IconName } from "../ui/icons";
import { type EventTable, type HudFrame, type HudPart, nameTag, resultsOf } from "./part";
import { TimedList } from "./timed_list";

const reward = (className: string, amount: string, ...reason: Child[]) =>
  div("", element("b", className, amount), ...reason);

const points = ({ level }: HudFrame, key: string) => `+${level.setting(key)}`;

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
  [c.EVENT_XP_GAINED]: ({ value }) => reward("xp", `+${value} XP`, "First Aid"),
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
  [c.EVENT_LEVEL_UP]: ({ actor, value }, frame) => (actor === frame.player.id
    ? headline("xp", "star", `First Aid level ${value}`, perkOf(value, frame))
    : null),
  [c.EVENT_REVIVED]: ({ actor, target }, frame) => (target === frame.player.id
    ? headline("heal", "revive", "Back on your feet", "Thanks to ", nameTag(frame, actor))
    : null),
  [c.EVENT_PHASE_CHANGED]: ({ value }) => (value === c.PHASE_PLAY
    ? headline("gold", "chicken", "The match is on", "Carry chickens to your coop")
    : null),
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
  const list = new TimedList("headlines", 1);
  return {
    element: list.element,
    update(frame) {
      for (const line of resultsOf(HEADLINES, frame)) list.add(line, frame.now + 3);
      list.expire(frame.now);
    },
  };
}
