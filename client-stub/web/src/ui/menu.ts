// The first screen, which is also the Esc menu: the join form, how to play, and the settings.

import type { Side } from "../game/roster";
import type { Preferences } from "../preferences";
import { button, div, element, setShown, span } from "./dom";
import { icon, type IconName } from "./icons";
import { JoinForm, type JoinHandlers } from "./join_form";
import { KeyList } from "./key_list";
import { settingsPanel } from "./settings_panel";

export interface MenuHandlers extends JoinHandlers {
  onPreferencesChanged(): void;
}

const STEPS: [IconName, string, string][] = [
  ["chicken", "Grab a chicken", "Beat the other team and the foxes to it."],
  ["coop", "Run it home", "Vault, jump and fly to your coop to score."],
  ["rifle", "Stop theirs", "Shoot their carriers, and patch up your own."],
];

function howToWin(): HTMLElement {
  const steps = STEPS.map(([name, title, text]) =>
    element("li", "", icon(name), element("b", "", title), span("", text)));
  const hint = span("hint", "Reach the score limit first, or lead when time runs out.");
  return div("", element("h2", "", "How to win", hint), element("ol", "steps", ...steps));
}

/** A card that shows one of its pages at a time. */
function tabbedCard(pages: [string, HTMLElement][]): HTMLElement {
  const tabs = pages.map(([label], index) => button("tab", () => select(index), label));
  const select = (chosen: number) => pages.forEach(([, page], index) => {
    setShown(page, index === chosen);
    tabs[index].ariaPressed = `${index === chosen}`;
  });
  select(0);
  const licences = element("a", "link", "Licences");
  Object.assign(licences, { href: "licences.txt", target: "_blank" });
  return div("card pages", div("tabs", ...tabs, licences), ...pages.map(([, page]) => page));
}

export function wordmark(): HTMLElement {
  return element("header", "wordmark", element("h1", "", "Tallyho"),
    element("p", "", "Two teams. One farm. Not enough chickens."));
}

export class Menu {
  readonly element = div("menu screen");
  readonly form: JoinForm;

  constructor(preferences: Preferences, handlers: MenuHandlers) {
    this.form = new JoinForm(preferences, handlers);
    const keys = new KeyList(preferences.bindings, handlers.onPreferencesChanged);
    const pages = tabbedCard([
      ["How to play", div("guide", howToWin(), keys.element)],
      ["Settings", settingsPanel(preferences, handlers.onPreferencesChanged)],
    ]);
    this.element.append(div("menu-layout", wordmark(), this.form.element, pages));
    this.close();
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  /** With the player's side in the match, it opens over the game. */
  open(current: Side | null): void {
    this.element.classList.toggle("over-game", current !== null);
    setShown(this.element, true);
    this.form.open(current);
  }

  close(): void {
    setShown(this.element, false);
  }
}
