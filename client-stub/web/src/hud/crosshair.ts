// The crosshair and its hit marker, and what shows that the player is hurt, and from where.

import * as c from "../binding/tallyho";
import { bearing } from "../game/geometry";
import { div, setClass, setShare, setShown, setStyle } from "../ui/dom";
import { fullHealth, type HudFrame, type HudPart, isAlive } from "./part";

const HIT_SECONDS = 0.25;
const KILL_SECONDS = 0.6;
const FLASH_SECONDS = 0.5;
const DIRECTION_SECONDS = 1.4;
const MAX_DIRECTIONS = 4;

/** The hit marker waits for the server's word, so it never shows a hit that did not count. */
export function crosshair(): HudPart {
  const marker = div("hit-marker");
  const element = div("crosshair", marker);
  let strength = 0;
  let isKill = false;
  return {
    element,
    update({ events, player, dt }) {
      strength = Math.max(strength - dt / (isKill ? KILL_SECONDS : HIT_SECONDS), 0);
      for (const { type, actor, target } of events) {
        if (actor !== player.id || target === player.id) continue;
        if (type !== c.EVENT_DAMAGED && type !== c.EVENT_KILLED) continue;
        isKill = type === c.EVENT_KILLED;
        strength = 1;
      }
      setShown(element, isAlive(player) || player.following !== c.NO_ENTITY);
      setClass(marker, isKill ? "hit-marker kill" : "hit-marker");
      setShare(marker, "--strength", strength);
    },
  };
}

function hitsTaken({ events, player }: HudFrame): c.GameEvent[] {
  return events.filter(({ type, target }) => type === c.EVENT_DAMAGED && target === player.id);
}

/** Red at the screen's edge, for a moment after a hit and for as long as health is low. */
export function vignette(): HudPart {
  const element = div("vignette");
  let flash = 0;
  return {
    element,
    update(frame) {
      const { player, dt } = frame;
      flash = hitsTaken(frame).length > 0 ? 0.8 : Math.max(flash - dt / FLASH_SECONDS, 0);
      const wounds = 1 - 2.5 * player.health / fullHealth(frame, player.playerClass);
      const strength = player.flags & c.FLAG_SPECTATING ? 0 : Math.max(flash, wounds);
      setShown(element, strength > 0);
      setShare(element, "--strength", strength);
    },
  };
}

/** Where a hit came from: the blast, or else whoever dealt it. */
function sourceOf({ actor, weapon }: c.GameEvent, frame: HudFrame): c.Vec3 | undefined {
  const blast = frame.events.find((event) =>
    event.type === c.EVENT_GRENADE_EXPLODED && event.actor === actor && event.weapon === weapon);
  if (blast) return blast.position;
  return frame.entities.find(({ id }) => id === actor)?.position;
}

export function damageDirections(): HudPart {
  const arcs = Array.from({ length: MAX_DIRECTIONS }, () =>
    ({ element: div("arc"), actor: c.NO_ENTITY, from: { x: 0, y: 0, z: 0 }, strength: 0 }));
  return {
    element: div("damage-directions", ...arcs.map((arc) => arc.element)),
    update(frame) {
      for (const hit of hitsTaken(frame)) {
        const from = sourceOf(hit, frame);
        const weakest = arcs.reduce((a, b) => (b.strength < a.strength ? b : a));
        const arc = arcs.find(({ actor }) => actor === hit.actor) ?? weakest;
        if (from) Object.assign(arc, { actor: hit.actor, from, strength: 1 });
      }
      for (const arc of arcs) {
        setShown(arc.element, arc.strength > 0);
        if (arc.strength <= 0) continue;
        setShare(arc.element, "--strength", 2 * arc.strength);
        setStyle(arc.element, "rotate", `${Math.round(bearing(frame.camera, arc.from))}deg`);
        arc.strength -= frame.dt / DIRECTION_SECONDS;
      }
    },
  };
}
