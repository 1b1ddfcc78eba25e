// Whom a spectator follows, and the keys that change it.

import * as c from "../binding/tallyho";
import { classIcon } from "../game/classes";
import type { Action } from "../input/actions";
import { type Child, div, setChildren, setShown, span } from "../ui/dom";
import { icon } from "../ui/icons";
import { type HudFrame, type HudPart, isAlive, keyCap, nameTag } from "./part";

const FREE_KEYS: [Action, string][] = [
  ["fire", "Follow a player"], ["jump", "Up"], ["crouch", "Down"],
];
const FOLLOWING_KEYS: [Action, string][] = [
  ["fire", "Next"], ["special", "Previous"], ["use", "Free camera"],
];

function subjectOf(frame: HudFrame, followed: c.Entity | undefined): Child[] {
  if (!followed) return ["Free camera"];
  const health = span("muted", isAlive(followed) ? `${followed.health}` : "down");
  return [icon(classIcon(followed.state)), nameTag(frame, followed.id), health];
}

export function spectatorBar(): HudPart {
  const [subject, keys] = [div("subject"), div("keys")];
  const element = div("spectator-bar panel", subject, keys);
  return {
    element,
    update(frame) {
      const { player, entities, session, bindings } = frame;
      setShown(element, player.team === c.TEAM_SPECTATOR);
      if (element.hidden) return;
      const followed = entities.find(({ id }) => id === player.following);
      const shown = [followed?.health, followed?.state, session.roster.nameOf(player.following)];
      setChildren(subject, shown.join(), () => subjectOf(frame, followed));
      const offered = followed ? FOLLOWING_KEYS : FREE_KEYS;
      setChildren(keys, offered.map(([action]) => bindings[action]).join(), () =>
        offered.map(([action, label]) => span("", keyCap(frame, action), label)));
    },
  };
}
