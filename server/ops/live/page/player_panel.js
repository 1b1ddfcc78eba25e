// The selected player's details, and the commands that apply to them.

import { clearOnceSent, command } from "./commands.js";
import { byId, find, setText, timeText } from "./dom.js";

/** @import {Player, RecentPlayer, Scene} from "./api.js" */
/** @import {BanForm} from "./bans.js" */

/** @param {Player} player */
export const totalXp = (player) => Object.values(player.skills).reduce((sum, it) => sum + it.xp, 0);

/** @param {Player | RecentPlayer} player */
function detailOf(player) {
  if ("left_at" in player) return `left at ${timeText(new Date(player.left_at * 1000))}`;
  return `${player.team} ${player.class} · ${totalXp(player)} XP`;
}

/** @param {Player | RecentPlayer} player Only one who is playing has a port in their address. */
function ipOf(player) {
  return "left_at" in player ? player.address : player.address.replace(/^\[|\]?:\d+$/g, "");
}

/** It stays open when its player leaves, who can still be banned. */
export class PlayerPanel {
  /** As last seen. @type {Player | RecentPlayer | undefined} */
  #selected;
  /** The selected player, while they are on the server. @type {Player | undefined} */
  player;

  /** @param {BanForm} banForm */
  constructor(banForm) {
    const [mute, kick] = ["mute", "kick"].map(byId);
    const reason = find("reason", HTMLInputElement);
    mute.onclick = () =>
      command(mute, this.player?.muted ? "unmute" : "mute", { player: this.account });
    kick.onclick = () => clearOnceSent(reason,
      command(kick, "kick", { player: this.account, reason: reason.value.trim() || undefined }));
    byId("ban").onclick = () => {
      if (!this.#selected) return;
      const player = { ...this.#selected, ip: ipOf(this.#selected) };
      banForm.openFor(player, reason.value.trim(), () => (reason.value = ""));
    };
    byId("deselect").onclick = () => this.toggle(undefined);
  }

  get account() {
    return this.#selected?.account;
  }

  /**
   * One with no account, such as a bot, cannot be selected: no command applies to them.
   * @param {Player | RecentPlayer | undefined} player
   */
  toggle(player) {
    this.#selected = player?.account && player.account !== this.account ? player : undefined;
    this.player = this.#selected && "slot" in this.#selected ? this.#selected : undefined;
    this.#draw();
  }

  /** @param {Scene} scene */
  show({ players, recent }) {
    /** @param {{account: string}} player */
    const isSelected = (player) => player.account === this.account;
    this.player = players.find(isSelected);
    this.#selected = this.player ?? recent.find(isSelected) ?? this.#selected;
    this.#draw();
  }

  #draw() {
    const selected = this.#selected;
    byId("selected").hidden = !selected;
    if (!selected) return;
    setText(byId("selected-name"), selected.name);
    setText(byId("selected-detail"), this.player || "left_at" in selected
      ? detailOf(selected) : "has left");
    setText(byId("selected-address"), selected.address);
    setText(byId("selected-account"), selected.account);
    setText(byId("mute"), this.player?.muted ? "Unmute" : "Mute");
    for (const id of ["mute", "kick"]) find(id, HTMLButtonElement).disabled = !this.player;
  }
}
