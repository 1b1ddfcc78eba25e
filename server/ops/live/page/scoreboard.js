// The tables of players, present and recent, with their search and their order.

import { byId, find, make, setChildren, setText, timeText } from "./dom.js";
import { totalXp } from "./player_panel.js";

/** @import {Player, RecentPlayer, Scene} from "./api.js" */
/** @import {PlayerPanel} from "./player_panel.js" */

/** The numbers that the table can be sorted by. @type {Record<string, (it: Player) => number>} */
const COLUMNS = {
  score: (player) => player.score,
  xp: totalXp,
  ping: (player) => player.ping_ms,
  loss: (player) => player.loss,
  speed: (player) => player.speed,
};

/** Puts "bot 9" before "bot 10". */
const collator = new Intl.Collator(undefined, { numeric: true });

/** Without case or accents. @param {string} text */
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Player | RecentPlayer} player @param {string} query Folded. */
function matches({ name, address, account }, query) {
  if (fold(name).includes(query)) return true;
  // A few letters or digits are part of nearly every key and address.
  return /[.:]|\w{8}/.test(query) && fold(`${address} ${account}`).includes(query);
}

/** Not the slot alone, which may pass to another. @param {Player | RecentPlayer} player */
function keyOf(player) {
  return player.account || `${"slot" in player && player.slot} ${player.name}`;
}

/** @param {Player | RecentPlayer} player */
function cellsOf(player) {
  if ("left_at" in player) return [player.address, timeText(new Date(player.left_at * 1000))];
  const link = player.bot ? ["bot", ""] : [player.ping_ms, `${(100 * player.loss).toFixed(1)}%`];
  return [player.score, totalXp(player), ...link, player.speed];
}

/** @template {Player | RecentPlayer} T */
class Row {
  #name = make("button");
  #cells;
  /** Its number in the sorted column at the time of sorting, so that play does not move it. */
  rank = 0;

  /** @param {T} player @param {(player: T) => void} onClick */
  constructor(player, onClick) {
    this.player = player;
    this.#cells = cellsOf(player).map(() => make("td"));
    this.element = make("tr", "", make("td", "", this.#name), ...this.#cells);
    this.element.onclick = () => onClick(this.player);
  }

  /** @param {string | undefined} selectedAccount */
  draw(selectedAccount) {
    /** @type {Player | RecentPlayer} */
    const player = this.player;
    this.element.classList.toggle("selected", player.account === selectedAccount);
    setText(this.#name, player.name);
    cellsOf(player).forEach((text, i) => setText(this.#cells[i], text));
    if ("left_at" in player) return;
    // A class may have any name, which must not be taken for one of the style sheet's.
    this.#name.className = `${player.team} ${player.muted ? "muted" : ""}`;
    this.#name.dataset.class = this.#name.title = player.class;
    const { speed, speed_cap: cap } = player;
    const bar = this.#cells[this.#cells.length - 1];
    bar.title = cap === null ? "No cap applies" : `The cap is ${cap}`;
    bar.style.setProperty("--share", `${cap ? (100 * speed) / cap : 0}%`);
  }
}

/**
 * The rows of these players, in their old order, and then those of newcomers.
 * @template {Player | RecentPlayer} T
 * @param {Row<T>[]} rows
 * @param {T[]} players
 * @param {(player: T) => Row<T>} makeRow
 */
function updateRows(rows, players, makeRow) {
  const unplaced = new Map(players.map((player) => [keyOf(player), player]));
  const kept = rows.filter((row) => {
    row.player = unplaced.get(keyOf(row.player)) ?? row.player;
    return unplaced.delete(keyOf(row.player));
  });
  return [...kept, ...[...unplaced.values()].map(makeRow)];
}

export class Scoreboard {
  /** The slots of those whom the search finds; empty with no search. @type {Set<number>} */
  found = new Set();

  #search = find("search", HTMLInputElement);
  #scroller = byId("tables");
  #panel;
  /** @type {Row<Player>[]} */
  #playing = [];
  /** @type {Row<RecentPlayer>[]} */
  #recent = [];
  #column = "name";
  #descending = false;

  /** @param {PlayerPanel} panel */
  constructor(panel) {
    this.#panel = panel;
    this.#search.oninput = () => this.#draw();
    byId("tabs").onchange = () => this.#draw();
    for (const heading of this.#scroller.querySelectorAll("th")) {
      const column = heading.dataset.column;
      if (column) heading.onclick = () => this.#sortBy(column, heading);
    }
  }

  /** Selects a player who was clicked on the map. @param {Player | undefined} player */
  pick(player) {
    this.#select(player);
    const row = this.#playing.find((it) => it.player === player)?.element;
    // Not scrollIntoView, which on a phone would scroll the map away.
    if (row) this.#scroller.scrollTop = row.offsetTop - this.#scroller.clientHeight / 2;
  }

  /** @param {Scene} scene */
  show({ players, recent, max_players: maxPlayers }) {
    const bots = players.filter((player) => player.bot).length;
    const people = `${players.length - bots} of ${maxPlayers}`;
    setText(byId("player-count"), bots > 0 ? `${people}, and bots: ${bots}` : people);
    /** @param {Player | RecentPlayer} player */
    const select = (player) => this.#select(player);
    this.#playing = updateRows(this.#playing, players, (it) => this.#ranked(new Row(it, select)));
    this.#recent = updateRows(this.#recent, recent, (it) => new Row(it, select));
    // Newcomers wait at the end while the mouse is about to click a row.
    if (!(matchMedia("(hover: hover)").matches && this.#scroller.matches(":hover"))) this.#sort();
    this.#draw();
  }

  /** @param {Player | RecentPlayer | undefined} player */
  #select(player) {
    this.#panel.toggle(player);
    this.#draw();
  }

  /** @param {Row<Player>} row */
  #ranked(row) {
    row.rank = COLUMNS[this.#column]?.(row.player) ?? 0;
    return row;
  }

  /** @param {string} column @param {HTMLElement} heading */
  #sortBy(column, heading) {
    this.#descending = column === this.#column ? !this.#descending : column !== "name";
    this.#column = column;
    for (const other of this.#scroller.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = this.#descending ? "descending" : "ascending";
    for (const row of this.#playing) this.#ranked(row);
    this.#sort();
    this.#draw();
    this.#scroller.scrollTop = 0;
  }

  #sort() {
    const sign = this.#descending ? -1 : 1;
    const nameSign = this.#column === "name" ? sign : 1;
    this.#playing.sort((a, b) =>
      sign * (a.rank - b.rank) || nameSign * collator.compare(a.player.name, b.player.name));
    this.#recent.sort((a, b) => b.player.left_at - a.player.left_at);
  }

  #draw() {
    const query = fold(this.#search.value.trim());
    const playing = this.#playing.filter((row) => matches(row.player, query));
    const recent = this.#recent.filter((row) => matches(row.player, query));
    this.found = new Set(query ? playing.map((row) => row.player.slot) : []);
    setText(byId("playing-count"), playing.length);
    setText(byId("recent-count"), recent.length);

    const showsRecent = find("show-recent", HTMLInputElement).checked;
    byId("players-table").hidden = showsRecent;
    byId("recent-table").hidden = !showsRecent;
    const rows = showsRecent ? recent : playing;
    for (const row of rows) row.draw(this.#panel.account);
    setChildren(byId(showsRecent ? "recent" : "players"), rows.map((row) => row.element));
    const nobody = showsRecent ? "Nobody has left yet." : "Nobody is playing.";
    setText(byId("no-rows"), rows.length > 0 ? "" : query ? "Nobody here matches." : nobody);
  }
}
