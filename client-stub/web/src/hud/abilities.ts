// A tile for each ability of the player's class, with its key, its uses left and its timers, and
// the player's speed against the cap.

import * as c from "../binding/tallyho";
import { div, setChildren, setClass, setShare, setShown, setText, span } from "../ui/dom";
import { icon, type IconName } from "../ui/icons";
import {
  abilityOf, actionOf, type HudFrame, type HudPart, isAlive, keyCap, packCost,
} from "./part";

interface Tile {
  ability: number;
  icon: IconName;
  /** Of what it needs besides its timers, the share that the player has. */
  supply?(frame: HudFrame): number;
}

const TILES: Tile[] = [
  { ability: c.ABILITY_JUMP, icon: "jump" },
  { ability: c.ABILITY_FLY, icon: "fly" },
  { ability: c.ABILITY_RIFLE, icon: "rifle" },
  { ability: c.ABILITY_GRENADE, icon: "grenade" },
  {
    ability: c.ABILITY_PACK,
    icon: "pack",
    supply: (frame) => (packCost(frame) > 0 ? frame.player.charge / packCost(frame) : 1),
  },
  { ability: c.ABILITY_REVIVE, icon: "revive" },
];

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
  const face = div("", icon(iconName), timer, uses);
  const element = div(`ability ${iconName}`, face, key);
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
      setChildren(uses, `${ability.usesLeft}/${ability.uses}`, () => pips(ability));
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
  const tiles = TILES.map(tile);
  const row = div("tiles", ...tiles.map((part) => part.element));
  const element = div("abilities", speed.element, row);
  return {
    element,
    update(frame) {
      setShown(element, isAlive(frame.player));
      for (const part of [speed, ...tiles]) part.update(frame);
    },
  };
}
