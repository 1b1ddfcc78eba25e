// The weapon in hand, its ammunition, how far a reload or a switch has got, and the others carried.

import * as c from "../binding/tallyho";
import { titleOf } from "../game/classes";
import { styleOf, weaponOf } from "../game/weapons";
import { type Child, div, setChildren, setShare, setShown, setText, span } from "../ui/dom";
import { icon } from "../ui/icons";
import { type HudFrame, type HudPart, isAlive, keyCap } from "./part";

const spareText = ({ spareAmmo }: c.Weapon) => (spareAmmo < 0 ? "∞" : `${spareAmmo}`);

/** What keeps it from firing, and the share of that which is done. */
function delayOf(weapon: c.Weapon): [string, number] | undefined {
  const { switchSeconds, fullSwitchSeconds, reloadSeconds, fullReloadSeconds } = weapon;
  if (switchSeconds > 0) return ["Switching", 1 - switchSeconds / fullSwitchSeconds];
  return reloadSeconds > 0 ? ["Reloading", 1 - reloadSeconds / fullReloadSeconds] : undefined;
}

function statusOf(frame: HudFrame, weapon: c.Weapon): Child[] {
  const delay = delayOf(weapon);
  if (delay) return [delay[0]];
  if (weapon.spareAmmo === 0) return weapon.loaded === 0 ? ["Empty"] : [];
  return weapon.loaded < weapon.magazine ? [keyCap(frame, "reload"), "Reload"] : [];
}

/** The plain rifle alone leaves nothing to count or to choose. */
function isPlain({ weapon, magazine, spareAmmo }: c.Weapon): boolean {
  return weapon === c.WEAPON_RIFLE && magazine === 0 && spareAmmo < 0;
}

export function weaponPanel(): HudPart {
  const [title, status, bar] = [div("title"), div("status caption"), div("bar")];
  const [loaded, spare, others] = [span("loaded"), span("spare"), div("others")];
  const ammunition = div("ammunition", loaded, spare);
  const element = div("weapon panel", title, ammunition, status, bar, others);
  return {
    element,
    update(frame) {
      const { player, weapons, bindings } = frame;
      const held = weaponOf(frame, player.weapon);
      const stowed = weapons.filter((other) => other.carried && other !== held);
      setShown(element, isAlive(player) && !!held && (stowed.length > 0 || !isPlain(held)));
      if (!held || element.hidden) return;

      const [delay, hasMagazine] = [delayOf(held), held.magazine > 0];
      setChildren(title, held.name, () => [icon(styleOf(held)), titleOf(held.name)]);
      setText(loaded, hasMagazine ? `${held.loaded}` : spareText(held));
      setText(spare, hasMagazine ? ` / ${spareText(held)}` : "");
      ammunition.classList.toggle("empty", hasMagazine ? held.loaded === 0 : held.spareAmmo === 0);
      const state = [delay?.[0], held.name, held.loaded, held.spareAmmo, bindings.reload];
      setChildren(status, state.join(), () => statusOf(frame, held));
      setShown(bar, hasMagazine || delay !== undefined);
      setShare(bar, "--fill", delay?.[1] ?? held.loaded / held.magazine);
      bar.classList.toggle("gold", delay !== undefined);
      const names = stowed.map(({ name }) => titleOf(name)).join(", ");
      setShown(others, names !== "");
      setChildren(others, `${bindings.nextWeapon} ${names}`, () =>
        [keyCap(frame, "nextWeapon"), span("", names)]);
    },
  };
}
