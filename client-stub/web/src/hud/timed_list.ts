// A list whose lines go away by themselves. CSS animations would start again whenever the HUD is
// hidden and shown, so the lines' lives are counted here.

import { div } from "../ui/dom";

const FADE_SECONDS = 0.4;

export class TimedList {
  readonly element: HTMLElement;
  private readonly lines: { element: HTMLElement; endsAt: number }[] = [];

  constructor(className: string, private readonly maxLines: number) {
    this.element = div(`timed ${className}`);
  }

  add(line: HTMLElement, endsAt: number): void {
    this.element.append(line);
    if (this.lines.push({ element: line, endsAt }) > this.maxLines) this.remove(0);
  }

  expire(now: number): void {
    for (let index = this.lines.length - 1; index >= 0; index--) {
      const { element, endsAt } = this.lines[index];
      if (now >= endsAt) this.remove(index);
      else element.classList.toggle("fading", now >= endsAt - FADE_SECONDS);
    }
  }

  private remove(index: number): void {
    this.lines.splice(index, 1)[0].element.remove();
  }
}
