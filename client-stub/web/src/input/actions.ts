// What a player can do, and the key that does it until they choose another.

import * as c from "../binding/tallyho";

export interface ActionInfo {
  label: string;
  /** A KeyboardEvent.code, or "Mouse" and a MouseEvent.button. */
  key: string;
  /** The BUTTON_* that it holds down. */
  button?: number;
}

const TABLE = {
  forward: { label: "Forward", key: "KeyW" },
  back: { label: "Back", key: "KeyS" },
  left: { label: "Left", key: "KeyA" },
  right: { label: "Right", key: "KeyD" },
  jump: { label: "Jump, vault", key: "Space", button: c.BUTTON_JUMP },
  fly: { label: "Fly, in the air", key: "KeyF", button: c.BUTTON_FLY },
  crouch: { label: "Crouch", key: "ShiftLeft", button: c.BUTTON_CROUCH },
  use: { label: "Pick up, drop", key: "KeyE", button: c.BUTTON_USE },
  fire: { label: "Fire", key: "Mouse0", button: c.BUTTON_FIRE },
  special: { label: "Grenade, pack", key: "Mouse2", button: c.BUTTON_SPECIAL },
  revive: { label: "Revive", key: "KeyR", button: c.BUTTON_REVIVE },
  reload: { label: "Reload", key: "KeyX", button: c.BUTTON_RELOAD },
  nextWeapon: { label: "Next weapon", key: "KeyQ", button: c.BUTTON_NEXT_WEAPON },
  action1: { label: "Ability 1", key: "Digit1", button: c.BUTTON_ACTION_1 },
  action2: { label: "Ability 2", key: "Digit2", button: c.BUTTON_ACTION_2 },
  action3: { label: "Ability 3", key: "Digit3", button: c.BUTTON_ACTION_3 },
  action4: { label: "Ability 4", key: "Digit4", button: c.BUTTON_ACTION_4 },
  scoreboard: { label: "Scoreboard", key: "Tab" },
  chat: { label: "Chat", key: "KeyT" },
  teamChat: { label: "Team chat", key: "KeyY" },
  netGraph: { label: "Net graph", key: "KeyN" },
};

export type Action = keyof typeof TABLE;
export type Bindings = Record<Action, string>;

export const ACTIONS: Record<Action, ActionInfo> = TABLE;
export const ALL_ACTIONS = Object.keys(TABLE) as Action[];

export function defaultBindings(): Bindings {
  return Object.fromEntries(ALL_ACTIONS.map((name) => [name, ACTIONS[name].key])) as Bindings;
}

/** Ctrl, Alt and Meta make shortcuts that a page cannot catch: Ctrl+W would close the game. */
export function canBind(key: string): boolean {
  return /^\w+$/.test(key) && !/^(Control|Alt|Meta|OS|Escape|Unidentified)/.test(key);
}

/** An action that already has the key takes this one's old key, so that none is left without. */
export function bind(bindings: Bindings, action: Action, key: string): void {
  const other = ALL_ACTIONS.find((name) => bindings[name] === key);
  if (other) bindings[other] = bindings[action];
  bindings[action] = key;
}

const KEY_LABELS: Record<string, string> = {
  Mouse0: "LMB",
  Mouse1: "MMB",
  Mouse2: "RMB",
  Mouse3: "Mouse 4",
  Mouse4: "Mouse 5",
  ShiftLeft: "Shift",
  ShiftRight: "R Shift",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

export function keyLabel(key: string): string {
  return KEY_LABELS[key] ?? key.replace(/^(Key|Digit)/, "").replace(/^Numpad/, "Num ");
}
