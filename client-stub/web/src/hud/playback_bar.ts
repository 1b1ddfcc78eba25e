// The controls of a recording. They send the chat commands that any client could type.

import type { Playback } from "../game/playback";
import { button, div, input, setChildren, setShown, setText, span } from "../ui/dom";
import { icon } from "../ui/icons";
import { clockText, type HudFrame, type HudPart } from "./part";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export class PlaybackBar implements HudPart {
  readonly element: HTMLElement;
  private readonly toggle: HTMLButtonElement;
  private readonly speeds: HTMLButtonElement[];
  private readonly position = input({ type: "range", min: "0", step: "1", ariaLabel: "Position" });
  private readonly time = span("value");
  private report: Playback | null = null;
  /** While the player drags the slider, reports must not move it. */
  private isDragging = false;

  constructor(say: (text: string) => void) {
    this.toggle = button("toggle", () => say(this.report?.paused ? "/play" : "/pause"));
    this.speeds = SPEEDS.map((speed) => button("", () => say(`/speed ${speed}`), `${speed}×`));
    this.position.addEventListener("input", () => (this.isDragging = true));
    this.position.addEventListener("pointerup", () => (this.isDragging = false));
    this.position.addEventListener("change", () => {
      this.isDragging = false;
      say(`/seek ${this.position.value}`);
    });
    this.element = div("playback-bar panel", this.toggle, this.position, this.time, ...this.speeds);
    this.element.hidden = true;
  }

  update({ session: { playback } }: HudFrame): void {
    setShown(this.element, playback !== null);
    if (playback && playback !== this.report) this.showReport(playback);
    this.report = playback;
    if (!playback) return;
    const { valueAsNumber: seconds } = this.position;
    setText(this.time, `${clockText(seconds)} / ${clockText(playback.length)}`);
  }

  private showReport({ seconds, length, speed, paused }: Playback): void {
    this.toggle.ariaLabel = paused ? "Play" : "Pause";
    setChildren(this.toggle, `${paused}`, () => [icon(paused ? "play" : "pause")]);
    this.speeds.forEach((each, index) => (each.ariaPressed = `${SPEEDS[index] === speed}`));
    this.position.max = `${Math.floor(length)}`;
    if (!this.isDragging) this.position.value = `${Math.floor(seconds)}`;
  }
}
