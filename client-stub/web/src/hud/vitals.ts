// The player's health, a medic's charge bar, and the XP of each skill.

import * as c from "../binding/tallyho";
import { classIcon, titleOf } from "../game/classes";
import { teamOf } from "../game/roster";
import { div, setChildren, setClass, setShare, setShown, setText, span } from "../ui/dom";
import { icon } from "../ui/icons";
import { abilityOf, fullHealth, type HudFrame, type HudPart, isAlive, packCost } from "./part";

const LOW_HEALTH_SHARE = 0.3;

interface Reading {
  label: string;
  value: string;
  share: number;
  /** The share between the bar's marks, if it has any. */
  step?: number;
}

/** First Aid shows for whoever can earn it, and any other skill once it has some XP. */
function progress(frame: HudFrame, which: number): Reading | null {
  const skill = frame.session.skills.at(which);
  if (!skill) return null;
  const { title, xp, level, levelXp: from, nextLevelXp: to } = skill;
  if (which === c.SKILL_FIRST_AID ? !abilityOf(frame, c.ABILITY_PACK) : xp === 0) return null;
  const label = `${title} ${level}`;
  if (to <= from) return { label, value: `${xp} XP`, share: 1 };
  return { label, value: `${xp} / ${to} XP`, share: (xp - from) / (to - from) };
}

function charge(frame: HudFrame): Reading | null {
  if (!abilityOf(frame, c.ABILITY_PACK)) return null;
  const share = frame.player.charge;
  return { label: "Charge", value: `${Math.floor(100 * share)}%`, share, step: packCost(frame) };
}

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
  const chargeGauge = gauge("charge", charge);
  const skillGauges: HudPart[] = [];
  const element = div("vitals panel", health, chargeGauge.element);
  return {
    element,
    update(frame) {
      const { player, session } = frame;
      setShown(element, isAlive(player));
      const [team, emblem] = [teamOf(player.team), classIcon(player.playerClass)] as const;
      const full = fullHealth(frame, player.playerClass);
      setClass(badge, `badge ${team.key}`);
      setChildren(badge, emblem, () => [icon(emblem)]);
      setText(role, `${team.label} ${titleOf(session.className(player.playerClass))}`);
      setText(number, `${player.health}`);
      setShare(bar, "--fill", player.health / (player.maxHealth || full));
      health.classList.toggle("low", player.health <= LOW_HEALTH_SHARE * full);
      for (const { skill } of session.skills.slice(skillGauges.length)) {
        skillGauges[skill] = gauge("xp", (shown) => progress(shown, skill));
        element.append(skillGauges[skill].element);
      }
      for (const part of [chargeGauge, ...skillGauges]) part.update(frame);
    },
  };
}
