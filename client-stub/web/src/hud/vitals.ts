// The player's health, and a medic's charge bar and First Aid XP.

import * as c from "../binding/tallyho";
import { classOf, teamOf } from "../game/roster";
import { div, setChildren, setClass, setShare, setShown, setText, span } from "../ui/dom";
import { icon } from "../ui/icons";
import { abilityOf, type HudFrame, type HudPart, isAlive, ownStanding, packCost } from "./part";

const LOW_HEALTH_SHARE = 0.3;

interface Reading {
  label: string;
  value: string;
  share: number;
  /** The share between the bar's marks, if it has any. */
  step?: number;
}

function firstAid(frame: HudFrame): Reading | null {
  const standing = ownStanding(frame);
  if (!standing || !abilityOf(frame, c.ABILITY_PACK)) return null;
  const { firstAidXp: xp, firstAidLevel: level } = standing;
  const [from, to] = [level, level + 1].map((n) => frame.level.setting(`medic.level_${n}_xp`));
  const label = `First Aid ${level}`;
  if (to <= from) return { label, value: `${xp} XP`, share: 1 };
  return { label, value: `${xp} / ${to} XP`, share: (xp - from) / (to - from) };
}

function charge(frame: HudFrame): Reading | null {
  if (!abilityOf(frame, c.ABILITY_PACK)) return null;
  const share = frame.player.charge;
  return { label: "Charge", value: `${Math.floor(100 * share)}%`, share, step: packCost(frame) };
}

const GAUGES = { charge, xp: firstAid };

function gauge(className: string, read: (frame: HudFrame) => Reading | null): HudPart {
  const [label, value, bar] = [span("caption"), span("value"), div("bar")];
  const element = div(`gauge ${className}`, label, value, bar);
  return {
    element,
    update(frame) {
      const reading = read(frame);
      setShown(element, reading !== null);
      if (!reading) return;
      setText(label, reading.label);
      setText(value, reading.value);
      setShare(bar, "--fill", reading.share);
      setShare(bar, "--step", reading.step || 1);
    },
  };
}

export function vitals(): HudPart {
  const [badge, number, role, bar] = [div(""), span("number"), span("caption"), div("bar")];
  const health = div("health", badge, number, role, bar);
  const gauges = Object.entries(GAUGES).map(([className, read]) => gauge(className, read));
  const element = div("vitals panel", health, ...gauges.map((part) => part.element));
  return {
    element,
    update(frame) {
      const { player } = frame;
      setShown(element, isAlive(player));
      const [team, playerClass] = [teamOf(player.team), classOf(player.playerClass)];
      const full = frame.level.setting("combat.max_health");
      setClass(badge, `badge ${team.key}`);
      setChildren(badge, playerClass.key, () => [icon(playerClass.key)]);
      setText(role, `${team.label} ${playerClass.label}`);
      setText(number, `${player.health}`);
      setShare(bar, "--fill", player.health / (player.maxHealth || full));
      health.classList.toggle("low", player.health <= LOW_HEALTH_SHARE * full);
      for (const part of gauges) part.update(frame);
    },
  };
}
