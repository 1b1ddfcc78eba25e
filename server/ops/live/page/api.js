// The server's routes, and the shapes of what they return.

import { currentToken } from "./token.js";

/**
 * @import {EntityKind, HudKind, Team} from "./enums.js"
 *
 * @typedef {object} Player
 * @property {number} slot
 * @property {string} name
 * @property {boolean} bot One of the server's own, which has no address or account.
 * @property {Team} team
 * @property {string} class
 * @property {number} score
 * @property {Record<string, {xp: number, level: number}>} skills
 * @property {number} ping_ms
 * @property {number} loss From 0 to 1.
 * @property {number} speed
 * @property {number | null} speed_cap
 * @property {string} address
 * @property {string} account
 * @property {boolean} muted
 *
 * @typedef {object} RecentPlayer One who has left.
 * @property {string} name
 * @property {string} account
 * @property {string} address Without a port.
 * @property {number} left_at In Unix time.
 *
 * @typedef {[id: number, kind: EntityKind, life: number, team: Team, state: number,
 *            health: number, yaw: number, firing: boolean, x: number, y: number,
 *            z?: number]} EntityRow
 *
 * @typedef {object} GameEvent
 * @property {number} number
 * @property {string} type
 * @property {string} line What to show, with placeholders such as {actor}.
 * @property {number} actor
 * @property {number} target
 * @property {Team} team
 * @property {number} value
 * @property {string} skill Its title.
 * @property {string} text
 *
 * @typedef {object} HudItem One that the mode shows to everybody.
 * @property {HudKind} kind
 * @property {string} text
 * @property {Team} team
 * @property {number | null} progress From 0 to 1.
 * @property {number} entity That a marker is on, if any has this id.
 * @property {number[]} box Two opposite corners: x, y, x, y.
 *
 * @typedef {object} Load Totals since the server started, but for the slowest tick.
 * @property {number} ticks
 * @property {number} tick_seconds
 * @property {number} slowest_tick_seconds
 * @property {number} sent_bytes
 * @property {number} received_bytes
 *
 * @typedef {object} Scene
 * @property {string} name
 * @property {string} version
 * @property {"open" | "draining" | "stopping"} state
 * @property {string} map
 * @property {string} mode
 * @property {string[]} rotation
 * @property {string} rotation_entry The one that is being played.
 * @property {string} run Differs after a restart.
 * @property {number} epoch Moves with each change of map.
 * @property {number} tick
 * @property {number} tick_rate
 * @property {string} phase
 * @property {number | null} seconds_left
 * @property {{red: number, blue: number}} teams
 * @property {number} max_players
 * @property {Player[]} players
 * @property {RecentPlayer[]} recent
 * @property {EntityRow[]} entities
 * @property {Record<number, number[]>} paths The corners ahead of each fox: x, y, x, y...
 * @property {number[][]} movers The offset of each: x, y, z.
 * @property {GameEvent[]} feed
 * @property {HudItem[]} hud
 * @property {Load} load
 *
 * @typedef {object} Mover
 * @property {string} kind
 * @property {string} colour
 * @property {number[][]} outlines At an offset of zero: x, y, x, y...
 * @property {number[]} start Its offset at rest.
 * @property {number[]} heights The least z of its offset, and the greatest.
 *
 * @typedef {object} Level
 * @property {number} epoch
 * @property {string} plan
 * @property {number[][]} navmesh
 * @property {Mover[]} movers
 * @property {{name: string, colour: string}[]} legend
 *
 * @typedef {{target: string, name?: string, reason: string, expires_at: number | null}} Ban
 */

const READ_TIMEOUT_MS = 8000;
/** A change of map is answered only once the level has loaded. */
const COMMAND_TIMEOUT_MS = 120_000;
/** What a proxy answers when the server behind it is gone. */
const BAD_GATEWAY = 502;

export class Unauthorized extends Error {}
export class Unreachable extends Error {}

/** @param {Error} error @returns {never} */
function throwUnreachable(error) {
  throw error.name === "TimeoutError" ? error : new Unreachable("the server cannot be reached");
}

/** @param {string} path @param {object} [body] @returns {Promise<any>} */
async function call(path, body) {
  const token = currentToken() ?? "";
  // No server has any other token, and a header could not carry it.
  if (!/^[!-~]+$/.test(token)) throw new Unauthorized("that is not a token");
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(body ? COMMAND_TIMEOUT_MS : READ_TIMEOUT_MS),
  }).catch(throwUnreachable);
  if (response.ok) return response.json().catch(throwUnreachable);
  if (response.status === 401 && token !== currentToken()) return call(path, body);
  // A proxy's errors are not JSON.
  const { error = `HTTP status ${response.status}` } = await response.json().catch(() => ({}));
  if (response.status === 401) throw new Unauthorized(error);
  throw new (response.status === BAD_GATEWAY ? Unreachable : Error)(error);
}

/** @returns {Promise<Scene>} */
export const fetchScene = () => call("live/scene");

/** The answer is empty while the level is still being drawn. @returns {Promise<Level>} */
export async function fetchLevel() {
  const level = await call("live/level");
  return "plan" in level ? level : fetchLevel();
}

/** @returns {Promise<{bans: Ban[]}>} */
export const fetchBans = () => call("api/v1/admin/bans");

/** @param {string} action @param {object} fields @returns {Promise<{message: string}>} */
export const sendCommand = (action, fields) => call(`api/v1/admin/${action}`, fields);
