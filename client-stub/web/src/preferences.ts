// What the player has chosen, kept in the browser. What is read back is checked, field by field.

import { BUILT_IN_CLASSES } from "./game/classes";
import { clamp } from "./game/geometry";
import { TEAMS } from "./game/roster";
import { ALL_ACTIONS, bind, type Bindings, canBind, defaultBindings } from "./input/actions";
import { load, save } from "./storage";

const STORAGE_KEY = "preferences";

export const QUALITIES = ["low", "medium", "high"] as const;

export const RANGES = {
  sensitivity: { min: 0.5, max: 15, step: 0.1, initial: 5 },
  fovDegrees: { min: 70, max: 120, step: 1, initial: 90 },
  volume: { min: 0, max: 1, step: 0.05, initial: 0.7 },
};

export interface Preferences extends Record<keyof typeof RANGES, number> {
  name: string;
  team: number;
  className: string;
  invertMouse: boolean;
  quality: (typeof QUALITIES)[number];
  bindings: Bindings;
}

function readStored(): Partial<Record<keyof Preferences | "playerClass", unknown>> {
  try {
    return Object(JSON.parse(load(STORAGE_KEY) ?? "{}"));
  } catch {
    return {};
  }
}

function checkedBindings(stored: Record<string, unknown>): Bindings {
  const bindings = defaultBindings();
  for (const action of ALL_ACTIONS) {
    const key = stored[action];
    if (typeof key === "string" && canBind(key)) bind(bindings, action, key);
  }
  return bindings;
}

export function loadPreferences(): Preferences {
  const stored = readStored();
  const inRange = (key: keyof typeof RANGES) => {
    const [value, { min, max, initial }] = [stored[key], RANGES[key]];
    return typeof value === "number" ? clamp(value, min, max) : initial;
  };
  // An older page kept the class by its number.
  const numbered = BUILT_IN_CLASSES[Number(stored.playerClass)] ?? BUILT_IN_CLASSES[0];
  return {
    name: typeof stored.name === "string" ? stored.name : "",
    team: (TEAMS.find(({ id }) => id === stored.team) ?? TEAMS[0]).id,
    className: typeof stored.className === "string" ? stored.className : numbered.name,
    sensitivity: inRange("sensitivity"),
    fovDegrees: inRange("fovDegrees"),
    volume: inRange("volume"),
    invertMouse: stored.invertMouse === true,
    quality: QUALITIES.find((quality) => quality === stored.quality) ?? "medium",
    bindings: checkedBindings(Object(stored.bindings)),
  };
}

export function savePreferences(preferences: Preferences): void {
  save(STORAGE_KEY, JSON.stringify(preferences));
}

/** Takes `name`, `team` and `class` from a link's query, where it has them. */
export function applyLink(preferences: Preferences, query: URLSearchParams): void {
  preferences.name = query.get("name") ?? preferences.name;
  preferences.team = TEAMS.find(({ key }) => key === query.get("team"))?.id ?? preferences.team;
  preferences.className = query.get("class")?.toLowerCase() ?? preferences.className;
}
