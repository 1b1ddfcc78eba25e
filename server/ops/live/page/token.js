// The admin token, which is kept for this tab only, and the form that asks for it.

import { byId, find, setText } from "./dom.js";

/** What a browser escapes in the fragment of a link. A token may hold a % of its own. */
const ESCAPED = /%(20|22|3C|3E|60)/g;

export const currentToken = () => sessionStorage.getItem("token");

/** Whether the server has ever taken the current token. */
export const wasAccepted = () => sessionStorage.getItem("accepted") === currentToken();

export function noteAccepted() {
  sessionStorage.setItem("accepted", currentToken() ?? "");
}

/** @param {string} text A token, or a link that holds one. */
function setToken(text) {
  const linked = text.match(/#token=(.*)/)?.[1].replace(ESCAPED, decodeURIComponent);
  sessionStorage.setItem("token", (linked ?? text).trim());
  dispatchEvent(new Event("tokenchange"));
}

/** Takes the token from a link, and out of the address bar, where a screenshot would show it. */
function adoptLinkedToken() {
  const given = location.hash.startsWith("#token=")
    ? location.hash : new URLSearchParams(location.search).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname);
  setToken(given);
}

export function wireToken() {
  adoptLinkedToken();
  // A link that is opened in this tab does not load the page again.
  addEventListener("hashchange", adoptLinkedToken);
  byId("login").onsubmit = (event) => {
    event.preventDefault();
    setToken(find("token", HTMLInputElement).value);
  };
}

/** Returns once a token has been given, in the form or by a link. @param {string} hint */
export async function askForToken(hint) {
  setText(byId("login-hint"), hint);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("view").hidden = true;
  byId("login").hidden = false;
  find("token", HTMLInputElement).select();
  await new Promise((resolve) => addEventListener("tokenchange", resolve, { once: true }));
  byId("login").hidden = true;
}
