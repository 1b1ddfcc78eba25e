// Finds a weapon's row, and tells from its data how it should look and sound.

import * as c from "../binding/tallyho";
import type { Frame } from "../frame";

export type WeaponStyle = "rifle" | "shotgun" | "launcher";

/** Nothing for WEAPON_NONE. */
export function weaponOf({ weapons }: Frame, weapon: number): c.Weapon | undefined {
  return weapons[weapon - c.WEAPON_RIFLE];
}

/** A recording of the first release names no weapon, and its players all have the rifle. */
export function styleOf(weapon: c.Weapon | undefined): WeaponStyle {
  if (weapon?.isProjectile) return "launcher";
  return weapon && weapon.pellets > 1 ? "shotgun" : "rifle";
}

/** A recording of the first release names no weapon for its grenades. */
export function isGrenade(weapon: number): boolean {
  return weapon === c.WEAPON_GRENADE || weapon === c.WEAPON_NONE;
}

export function byStyle<T>(make: (style: WeaponStyle) => T): Record<WeaponStyle, T> {
  return { rifle: make("rifle"), shotgun: make("shotgun"), launcher: make("launcher") };
}

/** If the event is of its actor firing the weapon in their hand, that weapon's style. */
export function styleFired(event: c.GameEvent, frame: Frame): WeaponStyle | undefined {
  const { type, actor, value, weapon } = event;
  if (type === c.EVENT_SHOT) return styleOf(weaponOf(frame, weapon));
  // The player's own projectile is not predicted, but the ability that launches it is.
  const launches = actor === frame.player.id
    ? type === c.EVENT_ABILITY && value === c.ABILITY_RIFLE &&
      weaponOf(frame, frame.player.weapon)?.isProjectile
    : type === c.EVENT_GRENADE_THROWN && !isGrenade(weapon);
  return launches ? "launcher" : undefined;
}
