// The report that a server sends while it plays a recording.

import { decodeText } from "../binding/layout";
import { type Message, NO_ENTITY } from "../binding/tallyho";

const REPORT_KIND = 65535;

export interface Playback {
  seconds: number;
  length: number;
  speed: number;
  paused: boolean;
}

/** Null for any other message. Players can send this kind too, so the sender is checked. */
export function parsePlayback(message: Message): Playback | null {
  if (message.sender !== NO_ENTITY || message.kind !== REPORT_KIND) return null;
  try {
    const text = decodeText(message.bytes.subarray(0, message.byteCount));
    const { seconds, length, speed, paused } = JSON.parse(text);
    const isValid = [seconds, length, speed].every(Number.isFinite);
    return isValid ? { seconds, length, speed, paused: paused === true } : null;
  } catch {
    return null;
  }
}
