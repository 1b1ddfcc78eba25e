// The list of keys. Click one and press another to rebind it.

import {
  type Action, ACTIONS, ALL_ACTIONS, bind, type Bindings, canBind, defaultBindings, keyLabel,
} from "../input/actions";
import { button, div, element, setText, span } from "./dom";

export class KeyList {
  readonly element: HTMLElement;
  private readonly buttons = new Map<Action, HTMLButtonElement>();
  private waiting: Action | null = null;

  constructor(private readonly bindings: Bindings, private readonly onChange: () => void) {
    const rows = ALL_ACTIONS.map((action) => {
      const key = button("key", () => this.waitFor(action));
      this.buttons.set(action, key);
      return div("binding", key, span("", ACTIONS[action].label));
    });
    const reset = button("link", () => this.reset(), "Reset");
    const hint = span("hint", "Click one to change it. Esc opens this menu. ", reset);
    this.element = div("", element("h2", "", "Keys", hint), div("bindings", ...rows));
    this.waitFor(null);

    // In the capture phase, so that the press does nothing else.
    addEventListener("keydown", (event) => this.capture(event.code, event), true);
    addEventListener("mousedown", (event) => this.capture(`Mouse${event.button}`, event), true);
  }

  private waitFor(action: Action | null): void {
    this.waiting = action;
    for (const [own, key] of this.buttons) {
      setText(key, own === action ? "Press…" : keyLabel(this.bindings[own]));
      key.ariaLabel = `${ACTIONS[own].label}: ${key.textContent}`;
      key.classList.toggle("waiting", own === action);
    }
  }

  private capture(key: string, event: Event): void {
    if (!this.waiting) return;
    event.preventDefault();
    event.stopPropagation();
    const pressed = this.buttons.get(this.waiting);
    // The left button is bound by a click on the waiting key itself. Elsewhere it cancels.
    const cancels = key === "Mouse0" && event.target !== pressed;
    if (canBind(key) && !cancels) bind(this.bindings, this.waiting, key);
    if (event instanceof MouseEvent) this.swallowClick();
    // Letting go of Space would press a focused button again.
    pressed?.blur();
    this.waitFor(null);
    this.onChange();
  }

  /** Cancels what letting go of the mouse button would do. */
  private swallowClick(): void {
    const swallowing = new AbortController();
    const options = { capture: true, signal: swallowing.signal };
    for (const type of ["click", "contextmenu", "mouseup"]) {
      addEventListener(type, (event) => {
        event.preventDefault();
        event.stopPropagation();
      }, options);
    }
    addEventListener("mouseup", () => setTimeout(() => swallowing.abort()), options);
  }

  private reset(): void {
    Object.assign(this.bindings, defaultBindings());
    this.waitFor(null);
    this.onChange();
  }
}
