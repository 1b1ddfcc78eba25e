// The controls that call the admin API.

import { fetchBans, sendOrder } from "./api.js";
import { byId, find, make } from "./dom.js";

/** @import {Ban, Player} from "./api.js" */

const TOAST_MS = 4000;

/** @param {string} text @param {string} className */
function toast(text, className) {
  const line = make("span", className, text);
  byId("toast").replaceChildren(line);
  setTimeout(() => line.remove(), TOAST_MS);
}

/** @param {Error} error */
const complain = (error) => toast(error.message, "red");

/** @param {string} action @param {object} fields */
function command(action, fields = {}) {
  return sendOrder(action, fields).then(({ message }) => toast(message, "good"), complain);
}

/** @param {Ban} ban */
function makeBanLine({ target, reason, expires_at: end }) {
  const span = end === null ? "for good" : `until ${new Date(end * 1000).toLocaleString()}`;
  const lift = make("button", "", "Unban");
  lift.onclick = () => command("unban", { target }).then(showBans);
  return make("li", "", make("span", "", [target, span, reason].filter(Boolean).join(" · ")), lift);
}

function showBans() {
  fetchBans().then(({ bans }) => {
    byId("bans").replaceChildren(...bans.map(makeBanLine));
    find("bans-dialog", HTMLDialogElement).showModal();
  }, complain);
}

/** @param {() => Player | undefined} selected */
function wirePlayerActions(selected) {
  const reasonInput = find("reason", HTMLInputElement);
  /** @param {string} id @param {(player: Player, reason?: string) => void} act */
  const onClick = (id, act) => {
    byId(id).onclick = () => {
      const player = selected();
      if (player) act(player, reasonInput.value.trim() || undefined);
      reasonInput.value = "";
    };
  };
  onClick("mute", ({ account, muted }) => command(muted ? "unmute" : "mute", { player: account }));
  onClick("kick", ({ account }, reason) => command("kick", { player: account, reason }));
  onClick("ban", ({ account, name }, reason) => {
    const given = prompt(`Ban ${name} for how many minutes? Leave it empty for good.`, "60");
    if (given === null) return;
    command("ban", { target: account, reason, minutes: given.trim() ? Number(given) : undefined });
  });
}

/** @param {() => Player | undefined} selected */
export function wireAdmin(selected) {
  wirePlayerActions(selected);
  byId("say").onsubmit = (event) => {
    event.preventDefault();
    const input = find("say-text", HTMLInputElement);
    command("say", { text: input.value });
    input.value = "";
  };
  byId("change-map").onclick = () => {
    const map = find("maps", HTMLSelectElement).value;
    if (confirm(`End this match, and start one on ${map}?`)) command("map", { map });
  };
  byId("drain").onclick = () => {
    if (confirm("Refuse new players, and shut down after this match?")) command("drain");
  };
  byId("show-bans").onclick = showBans;
  byId("close-bans").onclick = () => find("bans-dialog", HTMLDialogElement).close();
}

/** @param {string[]} rotation */
export function showRotation(rotation) {
  const select = find("maps", HTMLSelectElement);
  const shown = [...select.options].map((option) => option.value);
  if (shown.join() === rotation.join()) return;
  select.replaceChildren(...rotation.map((map) => new Option(map, map)));
}
