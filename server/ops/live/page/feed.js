// What has happened since the page opened, newest first.

import { byId, make } from "./dom.js";

/** @import {GameEvent, Player} from "./api.js" */

const MAX_LINES = 100;

/**
 * Fills in the line that the server's table of events gives. Only that line is searched for
 * placeholders, so a player's text cannot hold one.
 * @param {GameEvent} event
 * @param {Map<number, Player>} players
 */
function phrase(event, players) {
  /** @param {number} slot */
  const who = (slot) => make("b", players.get(slot)?.team, players.get(slot)?.name ?? "somebody");
  /** @type {Record<string, () => Node | string>} */
  const placeholders = {
    "{actor}": () => who(event.actor),
    "{target}": () => who(event.target),
    "{team}": () => make("b", event.team, event.team),
    "{value}": () => String(event.value),
    "{skill}": () => event.skill,
    "{text}": () => event.text,
    "{name}": () => make("b", event.team, event.text),
    "{fox}": () => make("b", "fox", "A fox"),
    "{server}": () => make("b", "good", "Server"),
  };
  return event.line.split(/(\{\w+\})/).map((part) => placeholders[part]?.() ?? part);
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
      const time = make("time", "", new Date().toLocaleTimeString("en-GB"));
      this.#list.prepend(make("li", "", time, make("span", "", ...words)));
    }
    while (this.#list.children.length > MAX_LINES) this.#list.lastChild?.remove();
  }
}
