// The lines of text that the server's mode and plugins keep on the screen, each with any bar.

import * as c from "../binding/tallyho";
import { div, setClass, setShare, setShown, setText, span } from "../ui/dom";
import { type HudPart, tintOf } from "./part";

/** Any more would reach the chat. */
const MAX_LINES = 12;

function line() {
  const [words, bar] = [span("words"), div("bar")];
  const element = div("", words, bar);
  return {
    element,
    show(item: c.HudItem | undefined) {
      setShown(element, item !== undefined);
      if (!item) return;
      setClass(element, `panel ${tintOf(item.team)}`);
      setText(words, item.text);
      setShown(bar, item.progress >= 0);
      setShare(bar, "--fill", item.progress);
    },
  };
}

export function modeLines(): HudPart {
  const lines = Array.from({ length: MAX_LINES }, line);
  return {
    element: div("mode-lines", ...lines.map(({ element }) => element)),
    update({ hudItems }) {
      const items = hudItems.filter(({ kind }) => kind === c.HUD_TEXT);
      lines.forEach(({ show }, index) => show(items.at(index)));
    },
  };
}
