// The menu's form: name, team and class, to join with or to change to.

import { classIcon, type ClassInfo, titleOf } from "../game/classes";
import { isChange, type Side, TEAMS } from "../game/roster";
import type { Preferences } from "../preferences";
import { isPersistent } from "../storage";
import { button, div, element, input, setShown, setText, span } from "./dom";
import { Choice } from "./fields";
import { icon } from "./icons";

export interface JoinHandlers {
  onSubmit(): void;
  onLeave(): void;
}

export const NOT_PERSISTENT =
  "This browser refuses to store data, so your XP and settings will not be kept.";

export class JoinForm {
  readonly element = element("form", "join card");
  /** As the form shows it. */
  side: Side = { team: TEAMS[0].id, className: "" };

  private readonly name = input({ id: "name", maxLength: 32, placeholder: "Your name" });
  private readonly passwordBox = input({ id: "password", type: "password", maxLength: 128 });
  private readonly passwordField = element("label", "field", "Password", this.passwordBox);
  private readonly team: Choice<number>;
  private readonly playerClass: Choice<string>;
  private readonly note = element("p", "note");
  private readonly submit = element("button", "primary");
  private readonly leave: HTMLButtonElement;
  /** The player's side in the match, or null before joining. */
  private current: Side | null = null;

  constructor(private readonly preferences: Preferences, handlers: JoinHandlers) {
    this.team = new Choice<number>(
      "Team",
      TEAMS.map(({ id, key, label }) => ({ value: id, className: key, content: [label] })),
      (team) => this.choose({ team }),
    );
    this.playerClass = new Choice<string>("Class", [], (className) => this.choose({ className }));
    this.playerClass.element.classList.add("classes");
    this.name.spellcheck = false;
    this.passwordBox.autocomplete = "current-password";
    this.passwordField.hidden = true;
    this.note.role = "alert";
    this.leave = button("", handlers.onLeave, "Leave");
    this.element.append(
      element("label", "field", "Name", this.name), this.passwordField,
      this.team.element, this.playerClass.element,
      this.note, div("buttons", this.submit, this.leave),
    );
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.current && isChange(this.current, this.side)) Object.assign(preferences, this.side);
      handlers.onSubmit();
    });
    this.name.addEventListener("input", () => (preferences.name = this.name.value.trim()));
  }

  get password(): string {
    return this.passwordBox.value;
  }

  open(current: Side | null, classes: ClassInfo[]): void {
    this.current = current;
    // A link may name a class that the server has yet to tell this browser of.
    const { className } = current ?? this.preferences;
    const isListed = !className || classes.some(({ name }) => name === className);
    const offered = isListed ? classes : [...classes, { name: className, about: "" }];
    this.playerClass.setOptions(offered.map(({ name, about }, id) => ({
      value: name,
      className: "class",
      content: [icon(classIcon(id)), element("b", "", titleOf(name)), span("about", about)],
    })));
    this.name.value = this.preferences.name;
    this.name.disabled = current !== null;
    setShown(this.leave, current !== null);
    if (current) setShown(this.passwordField, false);
    this.choose(current ?? this.preferences);
    (current || this.name.value ? this.submit : this.name).focus({ preventScroll: true });
  }

  askForPassword(): void {
    setText(this.note, this.password ? "That password is wrong." : "This server needs a password.");
    setShown(this.passwordField, true);
    this.passwordBox.focus();
    this.passwordBox.select();
  }

  private choose(choice: Partial<Side>): void {
    const { current } = this;
    const { team, className } = { ...this.side, ...choice };
    this.side = { team, className };
    this.team.select(team);
    this.playerClass.select(className);
    if (!current) Object.assign(this.preferences, this.side);

    const changes = current !== null && isChange(current, this.side);
    setText(this.submit, changes ? "Change" : current ? "Resume" : "Play");
    const cost = "Unless you have only just spawned, a change costs a life.";
    setText(this.note, changes ? cost : isPersistent() ? "" : NOT_PERSISTENT);
  }
}
