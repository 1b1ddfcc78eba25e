// The game's loop, and which screen is up: the menu, a notice, or the match.

import type { Library } from "./binding/library";
import type { Sockets } from "./binding/sockets";
import * as c from "./binding/tallyho";
import { loadOffer } from "./game/offer";
import { Presenter } from "./game/presenter";
import { Session } from "./game/session";
import { Hud } from "./hud/hud";
import type { Action } from "./input/actions";
import { Controls } from "./input/controls";
import { applyLink, loadPreferences, savePreferences } from "./preferences";
import type { Scene } from "./scene/scene";
import { Sounds } from "./sound/sounds";
import { isPersistent } from "./storage";
import { NOT_PERSISTENT } from "./ui/join_form";
import { Menu } from "./ui/menu";
import {
  CANNOT_JOIN, CONNECTING, CONTEXT_LOST, CRASHED, endingOf, loadingOf, withCause,
} from "./ui/messages";
import { type Message, type Notice, RELOAD } from "./ui/notice";

/** When no frame has come for this long, the library is updated without one. */
const LATE_FRAME_SECONDS = 0.04;
/** Notices a timeout, when there are neither frames nor messages. */
const IDLE_UPDATE_MS = 250;
/** The last frame stays up through a gap this short, where a loading screen would only flash. */
const BRIEF_GAP_SECONDS = 0.3;

const seconds = () => performance.now() / 1000;

export interface Platform {
  canvas: HTMLCanvasElement;
  scene: Scene;
  library: Library;
  sockets: Sockets;
  notice: Notice;
}

export class App {
  session: Session | null = null;

  private readonly preferences = loadPreferences();
  private readonly sounds = new Sounds();
  private readonly controls: Controls;
  private readonly hud: Hud;
  private readonly menu: Menu;
  private readonly presenter: Presenter;
  private hasPlayed = false;
  private contextLost = false;
  private lastFrameAt = 0;
  private presentedAt = -Infinity;

  constructor(private readonly platform: Platform) {
    const { preferences, sounds } = this;
    this.controls = new Controls(platform.canvas, preferences);
    this.hud = new Hud(platform.sockets.conditions, {
      say: (text, teamOnly) => this.session?.client.say(text, teamOnly),
      onTypingChanged: () => this.routeInput(),
    });
    this.menu = new Menu(preferences, {
      onSubmit: () => this.submitMenu(),
      onLeave: () => this.showFirstScreen(),
      onPreferencesChanged: () => this.applyPreferences(),
    });
    const outputs = { scene: platform.scene, sounds, hud: this.hud };
    this.presenter = new Presenter(outputs, this.controls, preferences);
    platform.canvas.after(this.hud.element, this.menu.element);
  }

  start(): void {
    this.listenToPlayer();
    this.listenToBrowser();
    this.applyPreferences();
    const query = new URLSearchParams(location.search);
    applyLink(this.preferences, query);
    if (query.has("name")) this.join();
    else this.showFirstScreen();

    const onFrame = () => {
      requestAnimationFrame(onFrame);
      this.lastFrameAt = seconds();
      this.step(true);
    };
    requestAnimationFrame(onFrame);
  }

  private listenToPlayer(): void {
    this.controls.onPress = (action) => this.command(action);
    this.platform.canvas.addEventListener("click", () => {
      if (!this.controls.hasPointer) void this.controls.lockPointer();
    });
    for (const gesture of ["click", "keydown"]) {
      addEventListener(gesture, () => this.sounds.resume());
    }
    addEventListener("keydown", ({ code, repeat }) => {
      if (code === "Escape" && !repeat) this.escape();
    });
    // The browser takes the Esc that ends a pointer lock, so this is all that the page sees of it.
    document.addEventListener("pointerlockchange", () => {
      if (this.controls.hasPointer) return;
      if (this.hud.chat.isTyping) this.hud.chat.close();
      else if (!this.hud.hasControls) this.openMenu();
    });
  }

  private listenToBrowser(): void {
    const { canvas, sockets } = this.platform;
    // A hidden tab gets no frames and slow timers, but its messages still come on time.
    const stepIfFrameIsLate = () => {
      if (seconds() - this.lastFrameAt > LATE_FRAME_SECONDS) this.step(false);
    };
    sockets.onActivity = stepIfFrameIsLate;
    setInterval(stepIfFrameIsLate, IDLE_UPDATE_MS);
    document.addEventListener("visibilitychange", () => this.applyVolume());
    addEventListener("pagehide", () => {
      if (this.session) this.showFirstScreen();
    });
    canvas.addEventListener("webglcontextlost", (event) => {
      // Otherwise the browser never restores it.
      event.preventDefault();
      this.contextLost = true;
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.contextLost = false;
      this.presenter.forgetLevel();
    });
  }

  private step(draws: boolean): void {
    const { session } = this;
    if (!session) return;
    try {
      const now = seconds();
      session.update(now);
      if (session.status.stage === c.STAGE_ENDED) this.end(session);
      else if (draws) this.draw(session, now);
    } catch (error) {
      this.stop(withCause(CRASHED, error));
      throw error;
    }
  }

  private draw(session: Session, now: number): void {
    const { notice } = this.platform;
    const { stage, progress } = session.status;
    if (this.contextLost) {
      notice.show(CONTEXT_LOST, RELOAD);
    } else if (this.presenter.present(session, now)) {
      notice.close();
      this.hasPlayed = true;
      this.presentedAt = now;
    } else if (stage !== c.STAGE_RECONNECTING && now - this.presentedAt > BRIEF_GAP_SECONDS) {
      notice.showProgress(loadingOf(session.status), progress);
    }
    this.hud.showInterruption(stage === c.STAGE_RECONNECTING);
  }

  private join(): void {
    const { name, team, className } = this.preferences;
    const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
    const request = { name, team, className, token, password: this.menu.form.password };
    this.hasPlayed = false;
    this.menu.close();
    this.platform.notice.showProgress(CONNECTING, 0);
    try {
      this.session = new Session(this.platform.library, this.controls, request);
    } catch (error) {
      this.offerToRejoin(withCause(CANNOT_JOIN, error));
    }
    if (!isPersistent()) this.hud.chat.tell(NOT_PERSISTENT);
    this.routeInput();
  }

  private leave(): void {
    const { session } = this;
    this.session = null;
    this.hud.reset();
    this.menu.close();
    this.routeInput();
    document.exitPointerLock();
    session?.close();
  }

  private end(session: Session): void {
    const { status } = session;
    const message = endingOf(session, this.hasPlayed);
    if (status.endReason === c.END_PASSWORD) {
      this.showFirstScreen();
      this.menu.form.askForPassword();
    } else if (status.endReason === c.END_OUTDATED) {
      this.stop(message);
    } else {
      this.offerToRejoin(message);
    }
  }

  /** For what only a reload can mend. */
  private stop(message: Message): void {
    this.platform.notice.show(message, RELOAD);
    this.leave();
  }

  private offerToRejoin(message: Message): void {
    this.leave();
    this.platform.notice.show(
      message,
      { label: this.hasPlayed ? "Rejoin" : "Try again", run: () => this.submitMenu() },
      { label: "Menu", run: () => this.showFirstScreen() },
    );
  }

  private showFirstScreen(): void {
    this.leave();
    this.platform.notice.close();
    this.menu.open(null, loadOffer());
  }

  private openMenu(): void {
    const { session } = this;
    const player = session?.client.player();
    if (!session || !player || this.menu.isOpen) return;
    this.menu.open(session.sideOf(player), session.offer);
    this.routeInput();
  }

  private closeMenu(): void {
    this.menu.close();
    this.routeInput();
  }

  private submitMenu(): void {
    this.applyPreferences();
    void this.controls.lockPointer();
    if (!this.session) return this.join();
    this.session.choose(this.menu.form.side);
    this.closeMenu();
  }

  private escape(): void {
    if (this.controls.hasPointer) document.exitPointerLock();
    else if (this.hud.chat.isTyping) this.hud.chat.close();
    else if (!this.menu.isOpen) this.openMenu();
    else if (this.session) this.closeMenu();
  }

  private command(action: Action): void {
    const { session } = this;
    if (action === "chat" || action === "teamChat") this.hud.chat.open(action === "teamChat");
    if (action === "netGraph") this.hud.netGraph.toggle();
    if (session?.client.player()?.team !== c.TEAM_SPECTATOR) return;
    if (action === "fire") session.followNext(1);
    if (action === "special") session.followNext(-1);
    if (action === "use") session.client.follow(c.NO_ENTITY);
  }

  /** Gives the keyboard to the game, unless the menu or the chat box needs it. */
  private routeInput(): void {
    const inMatch = this.session !== null && !this.menu.isOpen;
    this.controls.setEnabled(inMatch && !this.hud.chat.isTyping);
    this.hud.setShown(inMatch);
    this.applyVolume();
  }

  /** Sounds that last would otherwise drone on while there are no frames to end them. */
  private applyVolume(): void {
    this.sounds.setVolume(this.session && !document.hidden ? this.preferences.volume : 0);
  }

  private applyPreferences(): void {
    this.applyVolume();
    savePreferences(this.preferences);
  }
}
