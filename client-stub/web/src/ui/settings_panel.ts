// The menu's page of settings for the mouse, the view, the sound and the graphics.

import { type Preferences, QUALITIES, RANGES } from "../preferences";
import { div, element, input } from "./dom";
import { Choice, slider } from "./fields";

const SLIDERS: { key: keyof typeof RANGES; label: string; format(value: number): string }[] = [
  { key: "sensitivity", label: "Mouse sensitivity", format: (value) => value.toFixed(1) },
  { key: "fovDegrees", label: "Field of view", format: (value) => `${value}°` },
  { key: "volume", label: "Volume", format: (value) => `${Math.round(100 * value)}%` },
];

export function settingsPanel(preferences: Preferences, onChange: () => void): HTMLElement {
  const change = (changed: Partial<Preferences>) => {
    Object.assign(preferences, changed);
    onChange();
  };
  const sliders = SLIDERS.map(({ key, label, format }) => slider({
    ...RANGES[key],
    label,
    format,
    value: preferences[key],
    onInput: (value) => change({ [key]: value }),
  }));
  const quality = new Choice(
    "Graphics",
    QUALITIES.map((value) => ({ value, content: [value[0].toUpperCase() + value.slice(1)] })),
    (value) => change({ quality: value }),
  );
  quality.select(preferences.quality);
  const invert = input({ type: "checkbox", checked: preferences.invertMouse });
  invert.addEventListener("change", () => change({ invertMouse: invert.checked }));
  const invertField = element("label", "check", invert, "Invert the mouse's up and down");
  return div("settings", ...sliders, quality.element, invertField);
}
