// What has happened since the page opened, newest first.

import { byId, make } from "./dom.js";

/** @import {GameEvent, Player} from "./api.js" */

const MAX_LINES = 100;
const NO_ENTITY = 0xffff;
const PHASES = ["Warm-up", "The match has begun", "The match is over"];
const SCOREBOARD = 2;

/**
 * @param {GameEvent} event
 * @param {Map<number, Player>} players
 * @returns {(Node | string)[]} Empty for an event that is not worth a line.
 */
function phrase(event, players) {
  /** @param {number} slot */
  const who = (slot) => make("b", players.get(slot)?.team, players.get(slot)?.name ?? "somebody");
  const [actor, target] = [who(event.actor), who(event.target)];
  const fox = make("b", "fox", "A fox");
  switch (event.type) {
    case "joined": return [make("b", event.team, event.text), " joined"];
    case "left": return [make("b", event.team, event.text), " left"];
    case "chat":
      return [event.actor === NO_ENTITY ? make("b", "good", "Server") : actor, `: ${event.text}`];
    case "team_chat": return [actor, ` (to the team): ${event.text}`];
    case "killed":
      if (event.actor === NO_ENTITY || event.actor === event.target) return [target, " went down"];
      return [actor, " took down ", target];
    case "revived": return [actor, " revived ", target];
    case "pack_credited": return event.value > 0 ? [actor, " healed ", target] : [];
    case "level_up": return [actor, ` reached First Aid level ${event.value}`];
    case "chicken_delivered": return [actor, " brought a chicken home"];
    case "chicken_caught": return [fox, " caught a chicken"];
    case "chicken_lost": return [fox, " carried a chicken off to its den"];
    case "phase_changed":
      if (event.value !== SCOREBOARD) return [PHASES[event.value]];
      if (event.team === "spectator") return [`${PHASES[SCOREBOARD]}: a draw`];
      return [`${PHASES[SCOREBOARD]}: `, make("b", event.team, `${event.team} wins`)];
    default: return [];
  }
}

export class Feed {
  #list = byId("feed");
  /** @type {number | undefined} */
  #newest;

  /** @param {GameEvent[]} events The latest, in any order. @param {Map<number, Player>} players */
  show(events, players) {
    const newest = Math.max(0, ...events.map((event) => event.number));
    // What the first scene holds was kept for an earlier viewer, and may be hours old.
    const seen = this.#newest ?? newest;
    this.#newest = newest;
    const fresh = events.filter((event) => event.number > seen).sort((a, b) => a.number - b.number);
    for (const event of fresh) {
      const words = phrase(event, players);
      if (words.length === 0) continue;
      const time = make("time", "", new Date().toLocaleTimeString("en-GB"));
      this.#list.prepend(make("li", "", time, make("span", "", ...words)));
    }
    while (this.#list.children.length > MAX_LINES) this.#list.lastChild?.remove();
  }
}
