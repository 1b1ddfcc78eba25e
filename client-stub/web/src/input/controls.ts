// Turns the keyboard and the locked mouse into the library's input.

import type { Input } from "../binding/tallyho";
import { clamp } from "../game/geometry";
import type { Preferences } from "../preferences";
import { type Action, ACTIONS, ALL_ACTIONS } from "./actions";

/** Quake's and Source's, so that players can bring their sensitivity with them. */
const DEGREES_PER_COUNT = 0.022;
const MAX_PITCH = 89;
/** A touchpad reports one swipe as dozens of turns of the wheel. */
const WHEEL_PAUSE_MS = 120;

export class Controls {
  yaw = 0;
  pitch = 0;
  onPress: ((action: Action) => void) | null = null;

  private enabled = false;
  private wheeledAt = -Infinity;
  private readonly held = new Set<Action>();
  /** Presses that no sample has seen, so that a tap between two frames still counts. */
  private readonly unseen = new Set<Action>();

  constructor(private readonly canvas: HTMLElement, private readonly preferences: Preferences) {
    addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey) this.press(event.code, event);
    });
    addEventListener("keyup", (event) => this.release(event.code));
    addEventListener("mousedown", (event) => {
      if (this.hasPointer) this.press(`Mouse${event.button}`, event);
    });
    addEventListener("mouseup", (event) => {
      // The side buttons would leave the page.
      if (this.hasPointer) event.preventDefault();
      this.release(`Mouse${event.button}`);
    });
    addEventListener("mousemove", (event) => this.turn(event));
    addEventListener("wheel", (event) => this.wheel(event));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    // A key that is let go in another window is never reported.
    addEventListener("blur", () => this.releaseAll());
    document.addEventListener("visibilitychange", () => this.releaseAll());
  }

  get hasPointer(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** Call it from a click. A browser may refuse, as Chrome does for a moment after Esc. */
  async lockPointer(): Promise<void> {
    // The first is free of the system's mouse acceleration, but not every system has it.
    for (const options of [{ unadjustedMovement: true }, {}]) {
      try {
        return await this.canvas.requestPointerLock(options);
      } catch {
        continue;
      }
    }
  }

  /** Off while a menu or the chat box has the keyboard. */
  setEnabled(enabled: boolean): void {
    if (!enabled) this.releaseAll();
    this.enabled = enabled;
  }

  face(yaw: number, pitch = this.pitch): void {
    this.yaw = yaw;
    this.pitch = pitch;
  }

  isHeld(action: Action): boolean {
    return this.held.has(action);
  }

  sample(): Input {
    const down = (action: Action) => Number(this.held.has(action) || this.unseen.has(action));
    const input = {
      buttons: ALL_ACTIONS.reduce((all, name) => all | down(name) * (ACTIONS[name].button ?? 0), 0),
      forward: down("forward") - down("back"),
      right: down("right") - down("left"),
      yaw: this.yaw,
      pitch: this.pitch,
    };
    this.unseen.clear();
    return input;
  }

  private actionOf(key: string): Action | undefined {
    return ALL_ACTIONS.find((action) => this.preferences.bindings[action] === key);
  }

  private press(key: string, event: Event): void {
    const action = this.actionOf(key);
    if (!action || !this.enabled) return;
    event.preventDefault();
    if (this.held.has(action)) return;
    this.held.add(action);
    this.unseen.add(action);
    this.onPress?.(action);
  }

  private release(key: string): void {
    const action = this.actionOf(key);
    if (action) this.held.delete(action);
  }

  private releaseAll(): void {
    this.held.clear();
    this.unseen.clear();
  }

  private wheel({ deltaY, timeStamp }: WheelEvent): void {
    if (!this.hasPointer || !this.enabled || deltaY === 0) return;
    if (timeStamp - this.wheeledAt >= WHEEL_PAUSE_MS) this.unseen.add("nextWeapon");
    this.wheeledAt = timeStamp;
  }

  private turn({ movementX, movementY }: MouseEvent): void {
    if (!this.hasPointer) return;
    const degrees = DEGREES_PER_COUNT * this.preferences.sensitivity;
    const downward = this.preferences.invertMouse ? -movementY : movementY;
    this.yaw = (this.yaw - movementX * degrees) % 360;
    this.pitch = clamp(this.pitch + downward * degrees, -MAX_PITCH, MAX_PITCH);
  }
}
