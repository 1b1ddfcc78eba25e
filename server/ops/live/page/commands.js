// Sends an admin's command once, however often its button is pressed, and shows the answer.

import { sendCommand } from "./api.js";
import { byId, make } from "./dom.js";

const TOAST_MS = 10_000;

/** @typedef {(text: string, className: string) => void} ShowAnswer */

/** @type {ShowAnswer} */
export function toast(text, className) {
  // A whole key would fill four lines of a phone.
  const line = make("span", className, text.replace(/(key:[0-9a-f]{8})[0-9a-f]{56}/g, "$1…"));
  byId("toast").replaceChildren(line);
  setTimeout(() => line.remove(), TOAST_MS);
}

/** For a dialog, which would cover a toast. @param {string} id @returns {ShowAnswer} */
export const showIn = (id) => (text, className) =>
  byId(id).replaceChildren(make("span", className, text));

/**
 * @param {HTMLElement} control Does nothing more until the answer has come.
 * @param {string} action
 * @param {object} fields
 * @param {{onDone?: ShowAnswer, onError?: ShowAnswer}} [outlets]
 * @returns {Promise<boolean>} Whether the server carried it out.
 */
export async function command(control, action, fields, { onDone = toast, onError = toast } = {}) {
  if (control.ariaBusy) return false;
  control.ariaBusy = "true";
  try {
    onDone((await sendCommand(action, fields)).message, "good");
    return true;
  } catch (error) {
    onError(/** @type {Error} */ (error).message, "red");
    return false;
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * Empties a field once its text has been sent, unless more was typed meanwhile.
 * @param {HTMLInputElement} input
 * @param {Promise<boolean>} sending
 */
export async function clearOnceSent(input, sending) {
  const sent = input.value;
  if ((await sending) && input.value === sent) input.value = "";
}

/**
 * The answer to a first click can come before the second, which would then undo it, or land on
 * whatever has taken the button's place.
 */
export function ignoreDoubleClicks() {
  addEventListener("click", (event) => {
    const { detail: clicks, target } = event;
    if (clicks < 2 || !(target instanceof Element)) return;
    if (!target.closest("button, tr") || target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}
