// Whether the page is live, and if not, what became of the server and what to do about it.

import { Unreachable } from "./api.js";
import { byId, setText, timeText } from "./dom.js";

/** @import {Scene} from "./api.js" */

const RECONNECTS = "This page reconnects by itself.";

const NOTICES = {
  open: "",
  draining: "The server is draining: it refuses new players, and will shut down once it is " +
    "empty or this match is over.",
  stopping: "The server is shutting down.",
};

export class Connection {
  /** @type {Scene["state"]} */
  #state = "open";
  #draining = false;
  /** @type {Date | undefined} */
  #answeredAt;
  /** Stays until it is dismissed, as nobody may be looking when it happens. */
  #restartNotice = "";

  constructor() {
    byId("dismiss").onclick = () => (this.#restartNotice = "");
  }

  /** @param {Scene["state"]} state */
  answered(state) {
    this.#state = state;
    if (state === "draining") this.#draining = true;
    this.#answeredAt = new Date();
    this.#show(state === "open" ? "live" : state, NOTICES[state] || this.#restartNotice, false);
  }

  restarted() {
    this.#draining = false;
    this.#restartNotice = `The server has restarted, and has answered since ${timeText()}.`;
  }

  /** An empty server is gone before a scene can show that it drains. */
  drainAccepted() {
    this.#draining = true;
  }

  locked() {
    this.#show("locked", "", true);
  }

  /** A request is still waiting. */
  overdue() {
    this.#showLost("no answer", "The server does not answer: it is stuck or overloaded, or the " +
      `network is down. Check its log and its machine. ${RECONNECTS}`);
  }

  /** @param {Error} error */
  failed(error) {
    if (error.name === "TimeoutError") return this.overdue();
    if (!(error instanceof Unreachable)) {
      return this.#showLost("error", `The server cannot show the match: ${error.message}. ` +
        `Check its log. ${RECONNECTS}`);
    }
    const again = `Start it again to play on. ${RECONNECTS}`;
    if (this.#draining) {
      this.#showLost("drained", `The drain has finished, and the server has shut down. ${again}`);
    } else if (this.#state === "stopping") {
      this.#showLost("stopped", `The server has shut down. ${again}`);
    } else {
      this.#showLost("offline", "The server has stopped, or cannot be reached. Check its log, " +
        `and start it again if it has stopped. ${RECONNECTS}`);
    }
  }

  /** @param {string} state @param {string} notice */
  #showLost(state, notice) {
    const age = this.#answeredAt ? ` It shows the match as of ${timeText(this.#answeredAt)}.` : "";
    this.#show(state, notice + age, true);
  }

  /** @param {string} state @param {string} notice @param {boolean} stale */
  #show(state, notice, stale) {
    setText(byId("state"), state);
    byId("state").dataset.state = state;
    setText(byId("notice-text"), notice);
    byId("notice").hidden = notice === "";
    byId("dismiss").hidden = state !== "live";
    document.body.classList.toggle("stale", stale);
  }
}
