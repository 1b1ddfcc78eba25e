// What the player is told while the game loads, when it cannot, and when the connection ends.

import * as c from "../binding/tallyho";
import type { Session } from "../game/session";
import type { Message } from "./notice";

const message = (title: string, text: string): Message => ({ title, text });

export const FETCHING = message("Loading", "Fetching the game…");
export const CONNECTING = message("Joining", "Connecting to the server…");

export function loadingOf({ stage, levelName }: c.Status): Message {
  if (stage === c.STAGE_CONNECTING) return CONNECTING;
  const text = stage === c.STAGE_DOWNLOADING ? "Downloading the level…" : "Entering the match…";
  return message(`Loading ${levelName}`, text);
}

export const PHONE = message(
  "Tallyho needs a keyboard and a mouse",
  "Open this link on a computer to play.",
);
export const NO_WEBASSEMBLY = message(
  "This browser has no WebAssembly",
  "Tallyho needs it. Switch it on, or use a recent Chrome, Edge, Firefox or Safari.",
);
export const NO_WEBGL = message(
  "This browser has no WebGL 2",
  "Tallyho needs it to draw. Switch on hardware acceleration, or try another browser.",
);
export const CONTEXT_LOST = message(
  "The graphics were interrupted",
  "The game carries on as soon as the browser restores them. If it does not, reload the page.",
);
export const NOT_LOADED = message("The game did not load", "Check your connection, and reload.");
export const CANNOT_JOIN = message("Could not join", "The game could not start a connection.");
export const CRASHED = message("The game has stopped", "Something went wrong. Reload to rejoin.");

const LOST = message("Connection lost", "Come back soon, and you keep your team and score.");
const UNREACHABLE = message("The server did not answer", "It may be down, or you may be offline.");
const GET_A_LINK = "Get a new link from the site that runs this server.";

const ENDINGS: Record<number, Message> = {
  [c.END_OUTDATED]: message("The server has been updated", "Reload to get its version."),
  [c.END_FULL]: message("The server is full", "Try again when somebody has left."),
  [c.END_BANNED]: message("You are banned", "This server's admin has barred you from it."),
  [c.END_RESTARTING]: message("The server is restarting", "Give it a moment, and then rejoin."),
  [c.END_KICKED]: message("You were kicked", "This server's admin removed you from the match."),
  [c.END_BAD_MESSAGE]: message("Disconnected", "The game and the server misread each other."),
  [c.END_FLOODING]: message("Disconnected", "The game sent more than the server allows."),
  [c.END_TOO_SLOW]: message("Disconnected", "Your connection could not keep up with the match."),
  [c.END_REPLACED]: message(
    "You are playing somewhere else",
    "Your account has joined from another tab or window. Rejoin to play here instead.",
  ),
  [c.END_TOKEN_REQUIRED]: message("This server needs a join token", GET_A_LINK),
  [c.END_TOKEN_INVALID]: message("Your join token was refused", GET_A_LINK),
  [c.END_TOKEN_EXPIRED]: message("Your join token has expired", GET_A_LINK),
  [c.END_TOO_MANY_CONNECTIONS]: message(
    "Too many players from your address",
    "Close the game in other tabs, and try again.",
  ),
};

export function endingOf({ status, publicKey }: Session, hasPlayed: boolean): Message {
  const shown = ENDINGS[status.endReason] ?? (hasPlayed ? LOST : UNREACHABLE);
  const needsToken = status.endReason === c.END_TOKEN_REQUIRED;
  return { ...shown, detail: needsToken ? `Your key is ${publicKey}` : status.endText };
}

export function withCause(shown: Message, error: unknown): Message {
  return { ...shown, detail: error instanceof Error ? error.message : `${error}` };
}
