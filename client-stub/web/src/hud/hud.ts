// The HUD: its parts, in the order in which they are drawn.

import type { LinkConditions } from "../binding/sockets";
import { div, setShown, setText } from "../ui/dom";
import { abilityBar } from "./abilities";
import { headlines, rewards } from "./announcements";
import { Chat, type ChatHandlers } from "./chat";
import { crosshair, damageDirections, vignette } from "./crosshair";
import { feed } from "./feed";
import { markers } from "./markers";
import { modeLines } from "./mode_lines";
import { NetGraph } from "./net_graph";
import type { HudFrame, HudPart } from "./part";
import { PlaybackBar } from "./playback_bar";
import { prompt } from "./prompt";
import { respawnTimer } from "./respawn";
import { scoreBar } from "./score_bar";
import { isScoreboardShown, scoreboard } from "./scoreboard";
import { spectatorBar } from "./spectator_bar";
import { vitals } from "./vitals";
import { weaponPanel } from "./weapon_panel";

/** The scoreboard takes the place of these. */
const IN_VIEW = [markers, damageDirections, crosshair, prompt, rewards, headlines, respawnTimer];
const AT_EDGES = [
  scoreBar, modeLines, feed, vitals, abilityBar, weaponPanel, spectatorBar, scoreboard,
];

export class Hud {
  readonly element = div("hud");
  readonly chat: Chat;
  readonly netGraph: NetGraph;

  private readonly playbackBar: PlaybackBar;
  private readonly view = div("in-view");
  private readonly hint = div("hint panel");
  private readonly interruption = div("interruption panel", "Connection interrupted. Rejoining…");
  private readonly parts: HudPart[];

  constructor(conditions: LinkConditions, handlers: ChatHandlers) {
    this.chat = new Chat(handlers);
    this.netGraph = new NetGraph(conditions);
    this.playbackBar = new PlaybackBar((text) => handlers.say(text, false));
    const tint = vignette();
    const inView = IN_VIEW.map((make) => make());
    const atEdges = [...AT_EDGES.map((make) => make()), this.chat, this.netGraph, this.playbackBar];
    this.parts = [tint, ...inView, ...atEdges];
    this.view.append(...inView.map((part) => part.element));
    this.element.append(tint.element, this.view, ...atEdges.map((part) => part.element));
    this.element.append(this.hint, this.interruption);
    this.setShown(false);
  }

  /** Whether it shows anything that is worked with the mouse. */
  get hasControls(): boolean {
    return !this.netGraph.element.hidden || !this.playbackBar.element.hidden;
  }

  setShown(shown: boolean): void {
    setShown(this.element, shown);
  }

  /** Drops what belonged to a connection that is over. */
  reset(): void {
    this.chat.close();
    this.netGraph.clear();
  }

  update(frame: HudFrame): void {
    for (const part of this.parts) part.update(frame);
    this.view.classList.toggle("covered", isScoreboardShown(frame));
    const freeing = this.hasControls ? "Esc frees the mouse" : "";
    const taking = "Click to look around · Esc for the menu";
    setText(this.hint, frame.controls.hasPointer ? freeing : taking);
  }

  /** Apart from `update`, as there are no frames to show while the library rejoins. */
  showInterruption(interrupted: boolean): void {
    setShown(this.interruption, interrupted);
  }
}
