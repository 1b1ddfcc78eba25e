// One connection: the C API's calls on a tallyho_client, in JavaScript's types. tallyho.h says what
// each does. An error is thrown, and TALLYHO_NONE is null or an empty array.

import { type Layout, readText } from "./layout";
import type { Library } from "./library";
import * as c from "./tallyho";

export interface ConnectOptions {
  address: string;
  name: string;
  team: number;
  /** The server gives its first class for a name that it does not have. */
  className: string;
  identityFile: string;
  cacheFolder: string;
  password: string;
  token: string;
}

type GetOne = (client: bigint, at: number) => number;
type GetAll = (client: bigint, at: number, capacity: number, countAt: number) => number;

const KEY_BYTES = 65;

/** The public key of an identity, as 64 hex digits. */
export function identityKey(library: Library, identityFile: string): string {
  return library.withTexts([identityFile], ([file]) => library.withMemory(KEY_BYTES, (at) => {
    library.check(library.api.tallyho_identity_key(file, at));
    return readText(library.view, at, KEY_BYTES);
  }));
}

export class Client {
  private readonly api: c.Functions;
  private readonly handle: bigint;

  constructor(private readonly library: Library, options: ConnectOptions) {
    this.api = library.api;
    const texts = [
      options.address, options.name, options.identityFile, options.password, options.token,
      options.cacheFolder, options.className,
    ];
    this.handle = library.withTexts(texts, (pointers) => {
      const [address, name, identityFile, password, token, cacheFolder, className] = pointers;
      return this.connect({
        team: options.team,
        playerClass: c.CLASS_SOLDIER,
        space: c.SPACE_NATIVE,
        unitsPerMetre: 0,
        serverKey: 0,
        address, name, identityFile, password, token, cacheFolder, className,
      });
    });
  }

  close(): void {
    this.library.check(this.api.tallyho_close(this.handle));
  }

  update(now: number, input: c.Input): void {
    this.library.withStructs(c.INPUT_LAYOUT, 1, (at) => {
      c.INPUT_LAYOUT.write(this.library.view, at, input);
      this.library.check(this.api.tallyho_update(this.handle, now, at));
    });
  }

  status = () => this.always(c.STATUS_LAYOUT, this.api.tallyho_get_status);
  stats = () => this.always(c.STATS_LAYOUT, this.api.tallyho_get_stats);
  player = () => this.one(c.PLAYER_LAYOUT, this.api.tallyho_get_player);
  level = () => this.one(c.LEVEL_LAYOUT, this.api.tallyho_get_level);
  entities = () => this.all(c.ENTITY_LAYOUT, this.api.tallyho_get_entities);
  abilities = () => this.all(c.ABILITY_LAYOUT, this.api.tallyho_get_abilities);
  weapons = () => this.all(c.WEAPON_LAYOUT, this.api.tallyho_get_weapons);
  classes = () => this.all(c.CLASS_LAYOUT, this.api.tallyho_get_classes);
  skills = (player: number) => this.all(c.SKILL_LAYOUT, (client, ...list) =>
    this.api.tallyho_get_skills(client, player, ...list));
  hudItems = () => this.all(c.HUD_ITEM_LAYOUT, this.api.tallyho_get_hud);
  events = () => this.all(c.EVENT_LAYOUT, this.api.tallyho_get_events);
  messages = () => this.all(c.MESSAGE_LAYOUT, this.api.tallyho_get_messages);
  standings = () => this.all(c.STANDING_LAYOUT, this.api.tallyho_get_standings);
  triangles = () => this.all(c.TRIANGLE_LAYOUT, this.api.tallyho_get_triangles);
  surfaces = () => this.all(c.SURFACE_LAYOUT, this.api.tallyho_get_surfaces);
  volumes = () => this.all(c.VOLUME_LAYOUT, this.api.tallyho_get_volumes);
  movers = () => this.all(c.MOVER_LAYOUT, this.api.tallyho_get_movers);
  moverTriangles = (mover: number) => this.all(c.TRIANGLE_LAYOUT, (client, ...list) =>
    this.api.tallyho_get_mover_triangles(client, mover, ...list));
  liquidTriangles = (volume: number) => this.all(c.TRIANGLE_LAYOUT, (client, ...list) =>
    this.api.tallyho_get_liquid_triangles(client, volume, ...list));

  setting(key: string): c.Setting | null {
    return this.library.withTexts([key], ([keyAt]) =>
      this.one(c.SETTING_LAYOUT, (client, at) => this.api.tallyho_get_setting(client, keyAt, at)));
  }

  liquidAt(point: c.Vec3): number {
    const { library } = this;
    const { bytes, write } = c.VEC3_LAYOUT;
    return library.withMemory(bytes + 4, (at) => {
      write(library.view, at, point);
      library.check(this.api.tallyho_get_liquid_at(this.handle, at, at + bytes));
      return library.view.getUint32(at + bytes, true);
    });
  }

  traceRay(from: c.Vec3, to: c.Vec3, stops: number): c.Trace | null {
    const { bytes, write } = c.VEC3_LAYOUT;
    return this.library.withMemory(2 * bytes, (ends) => {
      write(this.library.view, ends, from);
      write(this.library.view, ends + bytes, to);
      return this.one(c.TRACE_LAYOUT, (client, at) =>
        this.api.tallyho_trace_against(client, stops, ends, ends + bytes, 0, 0, at));
    });
  }

  /** `text` must not be empty. */
  say(text: string, teamOnly: boolean): void {
    this.library.withTexts([text], ([at]) =>
      this.checkRequest(this.api.tallyho_say(this.handle, at, Number(teamOnly))));
  }

  choose(team: number, playerClass: number): void {
    this.checkRequest(this.api.tallyho_choose(this.handle, team, playerClass));
  }

  follow(player: number): void {
    this.checkRequest(this.api.tallyho_follow(this.handle, player));
  }

  private connect(options: c.Options): bigint {
    const { library } = this;
    return library.withStructs(c.OPTIONS_LAYOUT, 1, (at) => library.withMemory(8, (handleAt) => {
      c.OPTIONS_LAYOUT.write(library.view, at, options);
      library.check(this.api.tallyho_connect(at, handleAt));
      return library.view.getBigUint64(handleAt, true);
    }));
  }

  /** The server may ignore any request, so one that came too fast to be sent is no error. */
  private checkRequest(result: number): void {
    if (result !== c.ERROR_RATE) this.library.check(result);
  }

  private one<T>(layout: Layout<T>, get: GetOne): T | null {
    return this.library.readOne(layout, (at) => get(this.handle, at));
  }

  private always<T>(layout: Layout<T>, get: GetOne): T {
    const value = this.one(layout, get);
    if (value === null) throw new Error("libtallyho gave no answer where it always has one");
    return value;
  }

  private all<T>(layout: Layout<T>, get: GetAll): T[] {
    return this.library.readAll(layout, (at, capacity, countAt) =>
      get(this.handle, at, capacity, countAt));
  }
}
