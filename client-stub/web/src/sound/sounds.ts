// The game's sound, as the rest of the client sees it. It is silent until `resume`, since browsers
// start audio only from a user's gesture, and it stays silent in one that has no Web Audio.

import type { Frame } from "../frame";
import { Mixer } from "./mixer";
import { SOUNDS } from "./recipes";
import type { Sound } from "./recipes";
import { Soundscape } from "./soundscape";

export class Sounds {
  private output: { context: AudioContext; mixer: Mixer; soundscape: Soundscape } | undefined;
  private volume = 1;

  /** Call it from a user's gesture, as often as there is one. */
  resume(): void {
    if (!("AudioContext" in globalThis)) return;
    if (!this.output) {
      const context = new AudioContext();
      const mixer = new Mixer(context);
      mixer.setVolume(this.volume);
      this.output = { context, mixer, soundscape: new Soundscape(mixer) };
      prepareInTurn(mixer, Object.values(SOUNDS));
    }
    // A refusal leaves it suspended, until the next gesture.
    this.output.context.resume().catch(() => undefined);
  }

  /** From 0 to 1. */
  setVolume(volume: number): void {
    this.volume = Math.min(Math.max(volume, 0), 1);
    this.output?.mixer.setVolume(this.volume);
  }

  update(frame: Frame): void {
    const { output } = this;
    if (output?.context.state === "running" && this.volume > 0) output.soundscape.update(frame);
  }
}

/** One to a task, so that frames are drawn in between. */
function prepareInTurn(mixer: Mixer, sounds: Sound[]): void {
  if (sounds.length === 0) return;
  mixer.prepare(sounds[0]);
  setTimeout(() => prepareInTurn(mixer, sounds.slice(1)), 20);
}
