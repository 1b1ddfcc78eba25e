// Chat, with who comes and goes, and the box to type in. Old lines show again while it is open.

import * as c from "../binding/tallyho";
import { teamOf } from "../game/roster";
import { type Child, div, element, input, setShown, setText, span } from "../ui/dom";
import { type EventTable, type HudFrame, type HudPart, nameTag, resultsOf } from "./part";

const MAX_LINES = 10;
const LINE_SECONDS = 10;
const MAX_LENGTH = 200;

export interface ChatHandlers {
  say(text: string, teamOnly: boolean): void;
  onTypingChanged(): void;
}

const aside = (...content: Child[]) => div("muted", ...content);

/** Bots come and go whenever people do, which is no news. */
const cameOrWent = ({ text, value: isBot }: c.GameEvent, verb: string) =>
  (isBot ? null : aside(span("name", text), ` ${verb}`));

const LINES: EventTable<HTMLElement> = {
  [c.EVENT_CHAT]: ({ actor, text }, frame) => div("",
    actor === c.NO_ENTITY ? span("name gold", "Server") : nameTag(frame, actor), ": ", text),
  [c.EVENT_TEAM_CHAT]: ({ actor, text }, frame) =>
    div("", span("muted", "(team) "), nameTag(frame, actor), ": ", text),
  [c.EVENT_JOINED]: (event) => cameOrWent(event, "joined"),
  [c.EVENT_LEFT]: (event) => cameOrWent(event, "left"),
  [c.EVENT_TEAM_CHANGED]: ({ actor, team }, frame) => aside(nameTag(frame, actor),
    team === c.TEAM_SPECTATOR ? " is watching" : ` changed to ${teamOf(team).label}`),
  [c.EVENT_LEVEL_UP]: ({ actor, value }, frame) =>
    aside(nameTag(frame, actor), ` reached First Aid level ${value}`),
};

export class Chat implements HudPart {
  private readonly log = div("log");
  private readonly audience = span("caption");
  private readonly box = input({ maxLength: MAX_LENGTH, ariaLabel: "Chat" });
  private readonly form = element("form", "panel", this.audience, this.box);
  readonly element = div("chat", this.log, this.form);

  private readonly lines: { element: HTMLElement; shownAt?: number }[] = [];
  private teamOnly = false;

  constructor(private readonly handlers: ChatHandlers) {
    this.form.hidden = true;
    this.log.role = "log";
    this.box.addEventListener("blur", () => this.close());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.box.value.trim();
      if (text) handlers.say(text, this.teamOnly);
      this.box.value = "";
      this.close();
    });
  }

  get isTyping(): boolean {
    return !this.form.hidden;
  }

  open(teamOnly: boolean): void {
    this.teamOnly = teamOnly;
    setText(this.audience, teamOnly ? "Team" : "All");
    setShown(this.form, true);
    this.box.focus();
    this.handlers.onTypingChanged();
  }

  close(): void {
    if (!this.isTyping) return;
    setShown(this.form, false);
    this.box.blur();
    this.handlers.onTypingChanged();
  }

  /** A line from the game itself, which nobody else sees. */
  tell(text: string): void {
    this.add(div("gold", text));
  }

  update(frame: HudFrame): void {
    for (const line of resultsOf(LINES, frame)) this.add(line);
    for (const line of this.lines) {
      line.shownAt ??= frame.now;
      setShown(line.element, this.isTyping || frame.now < line.shownAt + LINE_SECONDS);
    }
  }

  private add(line: HTMLElement): void {
    this.log.append(line);
    if (this.lines.push({ element: line }) > MAX_LINES) this.lines.shift()?.element.remove();
  }
}
