// The mode and the classes that the server offers. It says so only to a client that has joined, so
// the browser keeps what it said last, for the first screen of the next visit.

import { load, save } from "../storage";
import { BUILT_IN_CLASSES, type ClassInfo } from "./classes";

const STORAGE_KEY = "offer";
export const FARM_MODE = "farm";

export interface Offer {
  mode: string;
  classes: ClassInfo[];
}

const DEFAULT_OFFER: Offer = { mode: FARM_MODE, classes: BUILT_IN_CLASSES };

const isClass = (stored?: Partial<ClassInfo>) =>
  typeof stored?.name === "string" && typeof stored.about === "string";

export function loadOffer(): Offer {
  try {
    const { mode, classes } = JSON.parse(load(STORAGE_KEY) ?? "{}");
    const isWhole = typeof mode === "string" && classes.length > 0 && classes.every(isClass);
    return isWhole ? { mode, classes } : DEFAULT_OFFER;
  } catch {
    return DEFAULT_OFFER;
  }
}

export function saveOffer(offer: Offer): void {
  save(STORAGE_KEY, JSON.stringify(offer));
}
