// The screen for anything that stands between the player and the game: loading, or a plain message.

import { button, div, element, setChildren, setShare, setShown } from "./dom";
import { wordmark } from "./menu";

export interface Message {
  title: string;
  text: string;
  /** The server's or the browser's own words. */
  detail?: string;
}

export interface NoticeAction {
  label: string;
  run(): void;
}

export const RELOAD: NoticeAction = { label: "Reload", run: () => location.reload() };

export class Notice {
  readonly element: HTMLElement;
  private readonly content = div("notice-content");
  private readonly progress = div("bar");

  constructor() {
    this.content.role = "status";
    this.element = div("notice screen", wordmark(), div("card", this.content, this.progress));
  }

  /** The first action is the main one. */
  show({ title, text, detail }: Message, ...actions: NoticeAction[]): void {
    setShown(this.element, true);
    setShown(this.progress, false);
    const buttons = actions.map(({ label, run }, index) =>
      button(index === 0 ? "primary" : "", run, label));
    setChildren(this.content, [title, text, detail].join("\n"), () => [
      element("h2", "", title),
      element("p", "", text),
      element("p", "detail", detail ?? ""),
      div("buttons", ...buttons),
    ]);
    if (actions.length > 0) document.exitPointerLock();
  }

  /** Cheap enough to call each frame. */
  showProgress({ title, text }: Message, share: number): void {
    setShown(this.element, true);
    setShown(this.progress, true);
    setShare(this.progress, "--fill", share);
    setChildren(this.content, `${title}\n${text}`, () =>
      [element("h2", "", title), element("p", "", text)]);
  }

  close(): void {
    setShown(this.element, false);
  }
}
