// The server's classes, as the menu and the HUD show them.

import type { Client } from "../binding/client";
import * as c from "../binding/tallyho";

export interface ClassInfo {
  /** As in links, preferences and the server's settings. */
  name: string;
  about: string;
}

/** Every server has these, in this order. */
export const BUILT_IN_CLASSES: ClassInfo[] = [
  { name: "soldier", about: "Rifle and grenades" },
  { name: "medic", about: "Heals and revives" },
];

/** The name of a row of the server's tables, for people: "rocket_launcher" is "Rocket launcher". */
export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export const classIcon = (playerClass: number) =>
  (playerClass === c.CLASS_MEDIC ? "medic" : "soldier");

/** By CLASS_*. Empty until the server has let the client in. */
export function readClasses(client: Client): ClassInfo[] {
  return client.classes().map(({ playerClass, name }) => {
    const weapons = client.setting(`classes.${name}.weapons`)?.value.replaceAll(",", ", ") ?? "";
    return { name, about: titleOf(weapons) || (BUILT_IN_CLASSES.at(playerClass)?.about ?? "") };
  });
}
