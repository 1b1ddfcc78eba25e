// The form that makes a ban, and the list from which one is lifted.

import { fetchBans } from "./api.js";
import { command, showIn, toast } from "./commands.js";
import { byId, find, make } from "./dom.js";

/** @import {Ban} from "./api.js" */

/** Whatever is typed stays until a ban has been made of it. */
export class BanForm {
  #dialog = find("ban-dialog", HTMLDialogElement);
  #form = find("ban-form", HTMLFormElement);
  #choice = find("ban-choice", HTMLSelectElement);
  #target = find("ban-target", HTMLInputElement);
  #minutes = find("ban-minutes", HTMLInputElement);
  #reason = find("ban-reason", HTMLInputElement);
  /** @type {(() => void) | undefined} */
  #onBanned;

  constructor() {
    byId("new-ban").onclick = () => this.#open([]);
    byId("cancel-ban").onclick = () => this.#dialog.close();
    this.#choice.onchange = () => this.#showFields();
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
  }

  /**
   * @param {{name: string, account: string, ip: string}} player
   * @param {string} reason Replaces the form's own, unless it is empty.
   * @param {() => void} onBanned
   */
  openFor({ name, account, ip }, reason, onBanned) {
    if (reason) this.#reason.value = reason;
    this.#open([
      new Option(`${name} (account)`, account),
      new Option(`Everybody at ${ip}`, ip),
    ], onBanned);
  }

  /** @param {HTMLOptionElement[]} choices @param {() => void} [onBanned] */
  #open(choices, onBanned) {
    this.#onBanned = onBanned;
    this.#choice.replaceChildren(...choices, new Option("Another address, range or account", ""));
    byId("ban-choice-field").hidden = choices.length === 0;
    byId("ban-error").replaceChildren();
    this.#showFields();
    this.#dialog.showModal();
  }

  #showFields() {
    byId("ban-target-field").hidden = this.#target.disabled = this.#choice.value !== "";
  }

  async #send() {
    const fields = {
      target: this.#choice.value || this.#target.value.trim(),
      minutes: this.#minutes.value ? this.#minutes.valueAsNumber : undefined,
      reason: this.#reason.value.trim() || undefined,
    };
    if (!(await command(this.#form, "ban", fields, { onError: showIn("ban-error") }))) return;
    this.#dialog.close();
    this.#form.reset();
    this.#onBanned?.();
  }
}

/** @param {Ban} ban */
function makeBanLine({ target, name, reason, expires_at: end }) {
  const span = end === null ? "for good" : `until ${new Date(end * 1000).toLocaleString()}`;
  const who = name
    ? make("details", "", make("summary", "", make("b", "", name)), make("code", "", target))
    : make("b", "", target);
  const lift = make("button", "", "Unban");
  const text = make("div", "", who, make("p", "", [span, reason].filter(Boolean).join(" · ")));
  const line = make("li", "", text, lift);
  const show = showIn("bans-answer");
  lift.onclick = async () => {
    if (!(await command(lift, "unban", { target }, { onDone: show, onError: show }))) return;
    // The line stays, so that the next one's button does not move under the pointer.
    line.className = "lifted";
    Object.assign(lift, { disabled: true, textContent: "Lifted" });
  };
  return line;
}

export function wireBanList() {
  const dialog = find("bans-dialog", HTMLDialogElement);
  byId("show-bans").onclick = () => fetchBans().then(({ bans }) => {
    byId("bans").replaceChildren(...bans.map(makeBanLine));
    byId("bans-answer").replaceChildren();
    dialog.showModal();
  }, (error) => toast(error.message, "red"));
  byId("close-bans").onclick = () => dialog.close();
}
