// While the player waits to respawn: who took them down, how long is left, and the nearest medic.

import * as c from "../binding/tallyho";
import { distance, nearest } from "../game/geometry";
import { div, element, setChildren, setShare, setShown, setText, span } from "../ui/dom";
import {
  HAZARD_WORDS, type HudFrame, type HudPart, isAlive, metresText, nameTag, teammates,
} from "./part";

function helpText(frame: HudFrame): string {
  const { player } = frame;
  if (!(player.flags & c.FLAG_DOWN)) return "";
  const medics = teammates(frame).filter((mate) => mate.state === c.CLASS_MEDIC && isAlive(mate));
  const [medic] = nearest(medics, player.position, 1);
  if (!medic) return "No medic is near";
  return `Nearest medic: ${metresText(distance(medic.position, player.position))}`;
}

export function respawnTimer(): HudPart {
  const [title, timer, bar, help] = [element("h2"), span("timer"), div("bar"), span("muted")];
  const panel = div("respawn panel", title, timer, bar, help);
  let [killer, hazard] = [c.NO_ENTITY, c.HAZARD_NONE];
  return {
    element: panel,
    update(frame) {
      const { player, events, level } = frame;
      if (isAlive(player)) [killer, hazard] = [c.NO_ENTITY, c.HAZARD_NONE];
      for (const { type, actor, target, value } of events) {
        if (type !== c.EVENT_KILLED || target !== player.id || actor === target) continue;
        [killer, hazard] = [actor, value];
      }
      const waits = player.respawnSeconds >= 0 && player.team !== c.TEAM_SPECTATOR;
      setShown(panel, waits);
      if (!waits) return;
      const down = HAZARD_WORDS[hazard]?.own ?? "You are down";
      const cause = player.flags & c.FLAG_DOWN ? down : "Changing sides";
      setChildren(title, `${cause} ${killer}`, () =>
        (killer === c.NO_ENTITY ? [cause] : [nameTag(frame, killer), " took you down"]));
      setText(timer, `Respawn in ${Math.ceil(player.respawnSeconds)}`);
      setShare(bar, "--fill", 1000 * player.respawnSeconds / level.setting("combat.respawn_ms"));
      setText(help, helpText(frame));
    },
  };
}
