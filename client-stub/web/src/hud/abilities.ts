// A tile for each ability of the player's class, with its key, its uses left and its timers, and
// the player's speed against the cap.

import * as c from "../binding/tallyho";
import { titleOf } from "../game/classes";
import { styleOf, weaponOf } from "../game/weapons";
import { div, setChildren, setClass, setShare, setShown, setText, span } from "../ui/dom";
import { icon, type IconName } from "../ui/icons";
import {
  abilityOf, actionOf, type HudFrame, type HudPart, isAlive, keyCap, packCost,
} from "./part";

interface Tile {
  ability: number;
  /** One with none shows its name. */
  icon?: IconName;
  /** Of what it needs besides its timers, the share that the player has. */
  supply?(frame: HudFrame): number;
}

/** -1 when there is no limit. */
const grenadesLeft = (frame: HudFrame) => weaponOf(frame, c.WEAPON_GRENADE)?.spareAmmo ?? -1;

const TILES: Tile[] = [
  { ability: c.ABILITY_JUMP, icon: "jump" },
  { ability: c.ABILITY_FLY, icon: "fly" },
  { ability: c.ABILITY_RIFLE, icon: "rifle" },
  {
    ability: c.ABILITY_GRENADE,
    icon: "grenade",
    supply: (frame) => Number(grenadesLeft(frame) !== 0),
  },
  {
    ability: c.ABILITY_PACK,
    icon: "pack",
    supply: (frame) => (packCost(frame) > 0 ? frame.player.charge / packCost(frame) : 1),
  },
  { ability: c.ABILITY_REVIVE, icon: "revive" },
];

/** Those after it come from the server's config. */
const LAST_BUILT_IN = c.ABILITY_REVIVE;
/** A shorter timer would only flicker as a number. */
const MIN_COUNTED_SECONDS = 1;
const MAX_PIPS = 5;

/** The tile's class, how full it is, and the seconds that it shows, if any. */
function phaseOf(ability: c.Ability, supply: number): [string, number, number] {
  const timer = (left: number, full: number) => (full >= MIN_COUNTED_SECONDS ? left : 0);
  const { runningSeconds: running, fullRunningSeconds: fullRunning } = ability;
  const { cooldownSeconds: resting, fullCooldownSeconds: fullResting } = ability;
  if (running > 0) return ["running", running / fullRunning, timer(running, fullRunning)];
  if (supply < 1) return ["resting", supply, 0];
  if (resting > 0) return ["resting", 1 - resting / fullResting, timer(resting, fullResting)];
  return ability.usesLeft === 0 ? ["resting", 0, 0] : ["ready", 1, 0];
}

function pips({ uses, usesLeft }: c.Ability) {
  if (uses > MAX_PIPS) return [`${usesLeft}`];
  return Array.from({ length: uses }, (_, index) => span(index < usesLeft ? "pip left" : "pip"));
}

function tile({ ability: which, icon: iconName, supply }: Tile): HudPart {
  const [timer, uses, key] = [span("timer"), div("pips"), div("")];
  const emblem = div("emblem");
  const face = div("", emblem, timer, uses);
  const element = div(`ability ${iconName ?? "added"}`, face, key);
  return {
    element,
    update(frame) {
      const ability = abilityOf(frame, which);
      setShown(element, ability !== undefined);
      if (!ability) return;
      const [phase, share, seconds] = phaseOf(ability, supply?.(frame) ?? 1);
      const action = actionOf(ability);
      setClass(face, `tile ${phase}`);
      setShare(face, "--fill", share);
      setText(timer, seconds > 0 ? seconds.toFixed(1) : "");
      const shown = which === c.ABILITY_RIFLE
        ? styleOf(weaponOf(frame, frame.player.weapon))
        : iconName;
      setChildren(emblem, shown ?? ability.name, () =>
        [shown ? icon(shown) : titleOf(ability.name)]);
      const spare = which === c.ABILITY_GRENADE ? grenadesLeft(frame) : -1;
      setChildren(uses, `${ability.usesLeft}/${ability.uses}/${spare}`, () =>
        (spare < 0 ? pips(ability) : [`${spare}`]));
      setChildren(key, frame.bindings[action], () => [keyCap(frame, action)]);
    },
  };
}

function speedometer(): HudPart {
  const [speed, cap, bar] = [span("value"), span("caption"), div("bar")];
  const element = div("speed", speed, bar, cap);
  return {
    element,
    update({ player: { velocity, speedCap }, level: { setting } }) {
      const now = Math.hypot(velocity.x, velocity.y);
      const running = setting("movement.speed");
      const usualCap = running * setting("movement.cap_factor");
      setText(speed, now.toFixed(0));
      setText(cap, speedCap < 0 ? "∞" : speedCap.toFixed(0));
      setShare(bar, "--fill", now / (speedCap < 0 ? usualCap : speedCap));
      element.classList.toggle("fast", Math.round(now) > running);
    },
  };
}

export function abilityBar(): HudPart {
  const speed = speedometer();
  const tiles = new Map(TILES.map((made) => [made.ability, tile(made)]));
  const row = div("tiles", ...[...tiles.values()].map((part) => part.element));
  const element = div("abilities", speed.element, row);
  return {
    element,
    update(frame) {
      setShown(element, isAlive(frame.player));
      for (const { ability } of frame.abilities) {
        if (ability <= LAST_BUILT_IN || tiles.has(ability)) continue;
        const added = tile({ ability });
        tiles.set(ability, added);
        row.append(added.element);
      }
      for (const part of [speed, ...tiles.values()]) part.update(frame);
    },
  };
}
