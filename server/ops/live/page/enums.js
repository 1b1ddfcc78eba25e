// The names of the server's enums, in the order of their numbers.
// Written by protocol/schema/generate_enums.py: edit the schema instead.

/** @typedef {typeof ENTITY_KIND_NAMES[number]} EntityKind */
export const ENTITY_KIND_NAMES = /** @type {const} */ ([
  "player", "pack", "grenade", "chicken", "fox", "projectile", "object", "health_item", "ammo_item",
  "weapon_item",
]);

/** @typedef {typeof FOX_STATE_NAMES[number]} FoxState */
export const FOX_STATE_NAMES = /** @type {const} */ ([
  "wander", "hunt", "carry", "held",
]);

/** @typedef {typeof HUD_KIND_NAMES[number]} HudKind */
export const HUD_KIND_NAMES = /** @type {const} */ ([
  "text", "marker", "zone",
]);

/** @typedef {typeof OBJECT_SHAPE_NAMES[number]} ObjectShape */
export const OBJECT_SHAPE_NAMES = /** @type {const} */ ([
  "flag", "crate", "ball",
]);

/** @typedef {typeof PLAYER_CLASS_NAMES[number]} PlayerClass */
export const PLAYER_CLASS_NAMES = /** @type {const} */ ([
  "soldier", "medic",
]);

/** @typedef {typeof TEAM_NAMES[number]} Team */
export const TEAM_NAMES = /** @type {const} */ ([
  "red", "blue", "spectator",
]);
