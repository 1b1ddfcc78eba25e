// The server's routes, and the shapes of what they return.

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
 * @typedef {[id: number, kind: EntityKind, life: number, team: Team, state: number,
 *            health: number, yaw: number, firing: boolean, x: number, y: number]} EntityRow
 *
 * @typedef {object} GameEvent
 * @property {number} number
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
 * @property {number} epoch Moves with each change of map.
 * @property {number} tick
 * @property {number} tick_rate
 * @property {string} phase
 * @property {number | null} seconds_left
 * @property {{red: number, blue: number}} teams
 * @property {number} max_players
 * @property {Player[]} players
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
 * @typedef {{target: string, reason: string, expires_at: number | null}} Ban
 */

const TIMEOUT_MS = 8000;

export class Unauthorized extends Error {}

/** Keeps the token for this tab only. @param {string} token */
export function setToken(token) {
  sessionStorage.setItem("token", token);
}

export function hasToken() {
  return sessionStorage.getItem("token") !== null;
}

/** Takes the token from a link, and out of the address bar, where a screenshot would show it. */
export function adoptLinkedToken() {
  const prefix = "#token=";
  if (!location.hash.startsWith(prefix)) return;
  setToken(location.hash.slice(prefix.length));
  history.replaceState(null, "", location.pathname);
}

/** @param {string} path @param {object} [body] */
async function call(path, body) {
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer = await response.json();
  if (!response.ok) throw new (response.status === 401 ? Unauthorized : Error)(answer.error);
  return answer;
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
export const sendOrder = (action, fields) => call(`api/v1/admin/${action}`, fields);
