// The first screen, which is also the Esc menu: the join form, how to play, and the settings.

import { FARM_MODE, type Offer } from "../game/offer";
import type { Side } from "../game/roster";
import type { Preferences } from "../preferences";
import { button, div, element, setChildren, setShown, span } from "./dom";
import { icon, type IconName } from "./icons";
import { JoinForm, type JoinHandlers } from "./join_form";
import { KeyList } from "./key_list";
import { settingsPanel } from "./settings_panel";

export interface MenuHandlers extends JoinHandlers {
  onPreferencesChanged(): void;
}

type Step = [IconName, string, string];

const FARM_STEPS: Step[] = [
  ["chicken", "Grab a chicken", "Beat the other team and the foxes to it."],
  ["coop", "Run it home", "Vault, jump and fly to your coop to score."],
  ["rifle", "Stop theirs", "Shoot their carriers, and patch up your own."],
];

/** For any other mode, which explains itself through the HUD. */
const MODE_STEPS: Step[] = [
  ["place", "Find the goal", "Markers show the places and things that count."],
  ["flag", "Keep track", "Lines at the top left say how things stand."],
  ["rifle", "Stop theirs", "Shoot the other team, and patch up your own."],
];

function howToWin(mode: string): HTMLElement[] {
  const isFarm = mode === FARM_MODE;
  const steps = (isFarm ? FARM_STEPS : MODE_STEPS).map(([name, title, text]) =>
    element("li", "", icon(name), element("b", "", title), span("", text)));
  const goal = "Reach the score limit first, or lead when time runs out.";
  const hint = span("hint", isFarm ? goal : `The mode is ${mode}.`);
  return [element("h2", "", "How to win", hint), element("ol", "steps", ...steps)];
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
  private readonly howToWin = div("");

  constructor(preferences: Preferences, handlers: MenuHandlers) {
    this.form = new JoinForm(preferences, handlers);
    const keys = new KeyList(preferences.bindings, handlers.onPreferencesChanged);
    const pages = tabbedCard([
      ["How to play", div("guide", this.howToWin, keys.element)],
      ["Settings", settingsPanel(preferences, handlers.onPreferencesChanged)],
    ]);
    this.element.append(div("menu-layout", wordmark(), this.form.element, pages));
    this.close();
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  /** With the player's side in the match, it opens over the game. */
  open(current: Side | null, { mode, classes }: Offer): void {
    setChildren(this.howToWin, mode, () => howToWin(mode));
    this.element.classList.toggle("other-mode", mode !== FARM_MODE);
    this.element.classList.toggle("over-game", current !== null);
    setShown(this.element, true);
    this.form.open(current, classes);
  }

  close(): void {
    setShown(this.element, false);
  }
}
