// One stay on a server. It updates the library, in frames and between them, and keeps what the
// updates report until a frame takes it.

import { Client, type ConnectOptions, identityKey } from "../binding/client";
import type { Library } from "../binding/library";
import * as c from "../binding/tallyho";
import type { LevelData } from "../frame";
import type { Controls } from "../input/controls";
import { LEVEL_FOLDER } from "../level_store";
import { type ClassInfo, readClasses } from "./classes";
import { readLevel } from "./level";
import { FARM_MODE, type Offer, saveOffer } from "./offer";
import { parsePlayback, type Playback } from "./playback";
import { isChange, Roster, type Side } from "./roster";

export type JoinRequest = Omit<ConnectOptions, "address" | "identityFile" | "cacheFolder">;

const IDENTITY_FILE = "identity";
const MAX_WAITING_EVENTS = 512;
const ROSTER_REFRESH_SECONDS = 0.1;

function socketUrl(): string {
  const url = new URL("socket", location.href);
  url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
  return url.href;
}

const isChat = ({ type }: c.GameEvent) => type === c.EVENT_CHAT || type === c.EVENT_TEAM_CHAT;

export class Session {
  readonly client: Client;
  /** What a join token must be made out to. */
  readonly publicKey: string;
  readonly roster = new Roster();
  status: c.Status;
  /** By CLASS_*. */
  classes: ClassInfo[] = [];
  /** The player's own, by SKILL_*. */
  skills: c.Skill[] = [];
  /** Null unless the server is playing a recording. */
  playback: Playback | null = null;
  /** The BUTTON_* of the last update. */
  buttons = 0;

  private events: c.GameEvent[] = [];
  /** What was asked for on joining, until the scoreboard shows what was given. */
  private wanted: Side | null;
  private rosterReadAt = -Infinity;
  private levelData: LevelData | null = null;
  private levelMayHaveChanged = false;
  private levelMode = "";

  constructor(library: Library, private readonly controls: Controls, request: JoinRequest) {
    const files = { identityFile: IDENTITY_FILE, cacheFolder: LEVEL_FOLDER };
    const options = { ...request, ...files, address: socketUrl() };
    this.publicKey = identityKey(library, IDENTITY_FILE);
    this.client = new Client(library, options);
    this.status = this.client.status();
    this.wanted = request;
  }

  close(): void {
    this.levelData = null;
    this.client.close();
  }

  update(now: number): void {
    const input = this.controls.sample();
    this.buttons = input.buttons;
    this.client.update(now, input);
    this.status = this.client.status();

    const events = this.client.events();
    for (const event of events) this.accept(event);
    if (this.classes.length === 0 && this.status.stage === c.STAGE_PLAYING) this.readOffer();
    for (const message of this.client.messages()) {
      this.playback = parsePlayback(message) ?? this.playback;
    }
    const hasNewcomer = events.some((event) => event.type === c.EVENT_JOINED);
    if (hasNewcomer || now - this.rosterReadAt >= ROSTER_REFRESH_SECONDS) {
      this.roster.replace(this.client.standings());
      this.skills = this.client.skills(this.client.player()?.id ?? c.NO_ENTITY);
      this.rosterReadAt = now;
    }
    // A server puts a returning player back on their old side, whatever they ask for. A recording
    // has no sides to take.
    if (this.wanted && (this.playback || this.choose(this.wanted))) this.wanted = null;
  }

  /** What has happened since the last call. */
  takeEvents(): c.GameEvent[] {
    return this.events.splice(0);
  }

  /** The same object for as long as the level is the same. Only the first call on each is slow. */
  level(): LevelData | null {
    const level = this.levelMayHaveChanged ? this.client.level() : null;
    if (!level) return this.levelData;
    this.levelMayHaveChanged = false;
    // The hash leaves out coops and vaults, in which two levels of one shape may differ, and only
    // one mode has coops.
    const { mode } = this.status;
    const isSame = level.hash === this.levelData?.hash && level.name === this.levelData.name;
    if (!isSame || mode !== this.levelMode) {
      this.levelMode = mode;
      const data: LevelData = readLevel(this.client, level, () => this.levelData === data);
      this.levelData = data;
    }
    return this.levelData;
  }

  get offer(): Offer {
    return { mode: this.status.mode || FARM_MODE, classes: this.classes };
  }

  className(playerClass: number): string {
    return this.classes.at(playerClass)?.name ?? "";
  }

  sideOf({ team, playerClass }: c.Player | c.Standing): Side {
    return { team, className: this.className(playerClass) };
  }

  /** Asks for a side, unless the player is on it. Returns false if it is too early to tell. */
  choose({ team, className }: Side): boolean {
    const current = this.roster.find(this.client.player()?.id ?? c.NO_ENTITY);
    if (!current || this.classes.length === 0) return false;
    const found = this.classes.findIndex(({ name }) => name === className);
    const playerClass = found < 0 ? current.playerClass : found;
    const side = { team, className: this.className(playerClass) };
    if (!isChange(this.sideOf(current), side)) return true;
    const needsTeam = team === c.TEAM_NONE && current.team === c.TEAM_SPECTATOR;
    this.client.choose(needsTeam ? this.roster.smallerTeam() : team, playerClass);
    return true;
  }

  /** A spectator follows the next player, or with a `step` of -1 the one before. */
  followNext(step: 1 | -1): void {
    const players = this.roster.standings.filter(({ team }) => team !== c.TEAM_SPECTATOR);
    if (step < 0) players.reverse();
    const following = this.client.player()?.following;
    const next = players[(players.findIndex(({ id }) => id === following) + 1) % players.length];
    if (next) this.client.follow(next.id);
  }

  private readOffer(): void {
    this.classes = readClasses(this.client);
    saveOffer(this.offer);
  }

  private accept(event: c.GameEvent): void {
    if (event.type === c.EVENT_SPAWNED) {
      this.levelMayHaveChanged = true;
      // The mode may have changed with the level.
      this.classes = [];
      this.controls.face(event.yaw, 0);
    } else if (event.type === c.EVENT_TELEPORTED) {
      this.controls.face(event.yaw);
    }
    // Of what happens while the tab is hidden, only chat is still worth showing afterwards.
    if (document.hidden && !isChat(event)) return;
    if (this.events.push(event) > MAX_WAITING_EVENTS) this.events.shift();
  }
}
