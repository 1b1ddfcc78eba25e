// What has happened since the page opened, newest first.

import { byId, find, make, timeText } from "./dom.js";

/** @import {GameEvent, Player} from "./api.js" */

/** Each kind has its own limit, so that no number of kills pushes out a line of chat. */
const MAX_LINES = { chat: 500, play: 100, note: 20 };
const CHAT_TYPES = ["chat", "team_chat"];
/** The server keeps no events for a page that has not asked for this long. */
const KEPT_MS = 5000;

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
  #shownAt = Infinity;

  constructor() {
    const chatOnly = find("chat-only", HTMLInputElement);
    chatOnly.onchange = () => this.#list.classList.toggle("chat-only", chatOnly.checked);
  }

  /** The new server numbers its events from 1 again. */
  restarted() {
    this.#newest = 0;
    this.#shownAt = Infinity;
    this.#add("note", "The server restarted");
  }

  /** @param {GameEvent[]} events The latest, in any order. @param {Map<number, Player>} players */
  show(events, players) {
    const newest = Math.max(0, ...events.map((event) => event.number));
    // What the first scene holds was kept for an earlier viewer, and may be hours old.
    const seen = this.#newest ?? newest;
    this.#newest = newest;
    const fresh = events.filter((event) => event.number > seen).sort((a, b) => a.number - b.number);
    if (performance.now() - this.#shownAt > KEPT_MS || fresh[0]?.number > seen + 1) {
      this.#add("note", "Some events may be missing here");
    }
    this.#shownAt = performance.now();
    for (const event of fresh) {
      this.#add(CHAT_TYPES.includes(event.type) ? "chat" : "play", ...phrase(event, players));
    }
  }

  /** @param {keyof MAX_LINES} kind @param {(Node | string)[]} words */
  #add(kind, ...words) {
    this.#list.prepend(make("li", kind, make("time", "", timeText()), make("span", "", ...words)));
    this.#list.getElementsByClassName(kind).item(MAX_LINES[kind])?.remove();
  }
}
