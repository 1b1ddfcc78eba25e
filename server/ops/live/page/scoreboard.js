// The table of players, and which of them is selected.

import { byId, make, setText } from "./dom.js";
import { TEAM_NAMES } from "./enums.js";

/** @import {Player} from "./api.js" */

/** @param {Player} a @param {Player} b */
function byRank(a, b) {
  return TEAM_NAMES.indexOf(a.team) - TEAM_NAMES.indexOf(b.team) || b.score - a.score;
}

/** Not the slot alone, which may pass to another. @param {Player} player */
function keyOf(player) {
  return player.account || `${player.slot} ${player.name}`;
}

/** @param {() => void} onClick */
function makeRow(onClick) {
  const name = make("button");
  const numbers = [make("td"), make("td"), make("td"), make("td")];
  const bar = make("span", "bar");
  const speed = make("span", "speed");
  const element = make("tr", "", make("td", "", name), ...numbers, make("td", "", bar, speed));
  element.onclick = onClick;

  /** @param {Player} player @param {boolean} selected */
  function show(player, selected) {
    element.classList.toggle("selected", selected);
    setText(name, player.name);
    // A class may have any name, which must not be taken for one of the style sheet's.
    name.className = `${player.team} ${player.muted ? "muted" : ""}`;
    name.dataset.class = name.title = player.class;
    const loss = `${(100 * player.loss).toFixed(1)}%`;
    const link = player.bot ? ["bot", ""] : [player.ping_ms, loss];
    const xp = Object.values(player.skills).reduce((sum, skill) => sum + skill.xp, 0);
    const texts = [player.score, xp, ...link];
    numbers.forEach((cell, i) => setText(cell, texts[i]));
    setText(speed, player.speed);
    const cap = player.speed_cap;
    bar.title = cap === null ? "No cap applies" : `The cap is ${cap}`;
    bar.style.setProperty("--share", `${cap ? (100 * player.speed) / cap : 0}%`);
  }
  return { element, show };
}

export class Scoreboard {
  #body = byId("players");
  /** By `keyOf`. @type {Map<string, ReturnType<makeRow>>} */
  #rows = new Map();
  /** @type {Player[]} */
  #players = [];
  /** @type {string | undefined} */
  #selectedAccount;

  get selected() {
    return this.#players.find((player) => player.account === this.#selectedAccount);
  }

  /**
   * One with no account, such as a bot, cannot be selected: no command applies to them.
   * @param {Player | undefined} player
   */
  select(player) {
    const account = player?.account || undefined;
    this.#selectedAccount = account === this.#selectedAccount ? undefined : account;
    this.show(this.#players);
  }

  /** @param {Player[]} players */
  show(players) {
    this.#players = players;
    const { selected } = this;
    const oldRows = this.#rows;
    this.#rows = new Map();
    [...players].sort(byRank).forEach((player, place) => {
      const row = oldRows.get(keyOf(player)) ?? makeRow(() => this.select(player));
      this.#rows.set(keyOf(player), row);
      row.show(player, player === selected);
      const there = this.#body.children.item(place);
      if (there !== row.element) this.#body.insertBefore(row.element, there);
    });
    while (this.#body.children.length > players.length) this.#body.lastChild?.remove();

    byId("selected").hidden = !selected;
    if (!selected) return;
    setText(byId("selected-name"), selected.name);
    setText(byId("selected-detail"), `${selected.address} · ${selected.account}`);
    setText(byId("mute"), selected.muted ? "Unmute" : "Mute");
  }
}
