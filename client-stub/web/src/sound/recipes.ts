// The table of sounds.

import type { Layer } from "./synth";

export interface Sound {
  /** Its peak from close by, from 0 to 1. */
  level: number;
  /** How far it carries, in the server's units. One without a range is not placed. */
  range?: number;
  /** The most by which its pitch differs each time, as a share. */
  variation?: number;
  layers: Layer[];
}

/** Bell-like notes, in semitones above middle C, one every `step` seconds. The last rings on. */
function chime(semitones: number[], step: number, ring: number): Layer[] {
  return semitones.flatMap((semitone, index): Layer[] => {
    const hz = 261.63 * 2 ** (semitone / 12);
    const seconds = index === semitones.length - 1 ? ring : Math.min(ring, 3 * step);
    return [
      { wave: "triangle", hz: [hz, hz], at: index * step, seconds, decay: 2.5 },
      { wave: "sine", hz: [2 * hz, 2 * hz], at: index * step, seconds, decay: 5, gain: 0.4 },
    ];
  });
}

/** A brassy fanfare, in the same terms. */
function horn(semitones: number[], step: number, hold: number): Layer[] {
  return semitones.flatMap((semitone, index) =>
    [1, 1.006].map((detune): Layer => {
      const hz = 261.63 * 2 ** (semitone / 12) * detune;
      const seconds = index === semitones.length - 1 ? hold : step * 1.1;
      const envelope = { at: index * step, attack: 0.025, seconds, decay: 0.7 };
      return { wave: "saw", hz: [hz, hz], vibrato: [6, 0.004], lowpass: [2400, 1100], ...envelope };
    }),
  );
}

/** One syllable of an animal's call: a buzz, through the two formants of a throat. */
function call(at: number, seconds: number, hz: [number, number], formant: number): Layer[] {
  return [1, 2.3].map((multiple) => ({
    wave: "saw", hz, vibrato: [55, 0.04], resonance: 3.5, at, attack: 0.008, seconds, decay: 1.2,
    bandpass: [formant * multiple, formant * multiple * 0.8], gain: 1 / multiple,
  }));
}

function thump(hz: number, seconds: number, gain = 1): Layer {
  return { wave: "sine", hz: [hz, hz / 3], seconds, gain };
}

function click(at: number, hz: number): Layer {
  return { wave: "noise", bandpass: [hz, hz * 0.7], resonance: 4, at, seconds: 0.05 };
}

function whoosh(from: number, to: number, seconds: number): Layer {
  const envelope = { attack: seconds / 2, seconds, decay: 1.5 };
  return { wave: "noise", bandpass: [from, to], resonance: 1.6, ...envelope };
}

export const SOUNDS = {
  shot: {
    level: 0.42, range: 3000, variation: 0.06,
    layers: [
      { wave: "noise", bandpass: [4200, 1500], seconds: 0.05, gain: 1.3 },
      { wave: "noise", lowpass: [3000, 260], seconds: 0.22, decay: 4, gain: 1.6 },
      thump(210, 0.12),
      { wave: "noise", lowpass: [900, 300], at: 0.05, attack: 0.03, seconds: 0.4, gain: 0.35 },
    ],
  },
  shotgun: {
    level: 0.55, range: 3000, variation: 0.05,
    layers: [
      { wave: "noise", bandpass: [3000, 800], seconds: 0.09, gain: 1.4 },
      { wave: "noise", lowpass: [2200, 140], seconds: 0.5, decay: 3, gain: 2.6 },
      thump(140, 0.24),
    ],
  },
  launch: {
    level: 0.45, range: 3000, variation: 0.05,
    layers: [
      thump(120, 0.2),
      { wave: "noise", bandpass: [500, 2200], attack: 0.04, seconds: 0.65, decay: 2, gain: 2 },
    ],
  },
  impact: {
    level: 0.2, range: 700, variation: 0.25,
    layers: [{ wave: "noise", bandpass: [2400, 700], seconds: 0.07 }, thump(380, 0.04, 0.4)],
  },
  explosion: {
    level: 0.9, range: 5000, variation: 0.1,
    layers: [
      { wave: "noise", lowpass: [5000, 300], seconds: 0.3, gain: 1.2 },
      { wave: "noise", lowpass: [700, 70], seconds: 1.6, decay: 2.5, gain: 4 },
      thump(110, 0.7),
    ],
  },
  footstep: {
    level: 0.11, range: 800, variation: 0.18,
    layers: [
      thump(150, 0.07, 0.5),
      { wave: "noise", bandpass: [1100, 500], attack: 0.012, seconds: 0.11, gain: 1.2 },
    ],
  },
  jump: {
    level: 0.14, range: 900, variation: 0.08,
    layers: [whoosh(500, 1500, 0.16), { wave: "sine", hz: [190, 380], seconds: 0.13, gain: 0.3 }],
  },
  vault: { level: 0.2, range: 900, layers: [thump(220, 0.07, 0.5), whoosh(350, 1700, 0.42)] },
  landing: {
    level: 0.26, range: 1000, variation: 0.1,
    layers: [thump(130, 0.15), { wave: "noise", lowpass: [1400, 300], seconds: 0.16, gain: 1.6 }],
  },
  /** Played over and over, each overlapping the last. */
  jet: {
    level: 0.15, range: 1200, variation: 0.05,
    layers: [
      { wave: "noise", lowpass: [750, 750], resonance: 1.5, attack: 0.2, seconds: 0.5, decay: 1 },
      { wave: "noise", bandpass: [3000, 3000], attack: 0.2, seconds: 0.5, decay: 1, gain: 0.15 },
    ],
  },
  throw: { level: 0.2, range: 1000, variation: 0.1, layers: [whoosh(1500, 450, 0.24)] },
  bounce: {
    level: 0.22, range: 900, variation: 0.12,
    layers: [
      { wave: "sine", hz: [1250, 1230], seconds: 0.12 },
      { wave: "sine", hz: [3300, 3280], seconds: 0.06, gain: 0.5 },
      thump(260, 0.05),
    ],
  },
  door: {
    level: 0.24, range: 1200, variation: 0.08,
    layers: [
      thump(240, 0.06, 0.6),
      { wave: "noise", bandpass: [260, 520], resonance: 2.5, attack: 0.1, seconds: 0.7, decay: 1 },
      {
        wave: "saw", hz: [150, 210], vibrato: [23, 0.08], bandpass: [900, 1300], resonance: 5,
        attack: 0.12, seconds: 0.55, decay: 1, gain: 0.12,
      },
    ],
  },
  /** Played over and over, each overlapping the last. */
  motor: {
    level: 0.13, range: 1000,
    layers: [
      { wave: "saw", hz: [60, 60], lowpass: [320, 320], attack: 0.2, seconds: 0.5, decay: 1 },
      { wave: "noise", bandpass: [420, 420], resonance: 3, attack: 0.2, seconds: 0.5, decay: 1 },
    ],
  },
  clunk: {
    level: 0.24, range: 1200, variation: 0.1,
    layers: [thump(120, 0.2), { wave: "noise", bandpass: [1500, 600], seconds: 0.06, gain: 0.8 }],
  },
  splash: {
    level: 0.3, range: 1200, variation: 0.15,
    layers: [
      { wave: "noise", bandpass: [900, 3200], attack: 0.03, seconds: 0.55, decay: 2.5, gain: 2 },
      { wave: "sine", hz: [170, 520], at: 0.03, seconds: 0.13, gain: 0.5 },
    ],
  },
  cheep: {
    level: 0.13, range: 900, variation: 0.12,
    layers: [0, 0.15].map((at): Layer => (
      { wave: "sine", hz: [3500, 2500], at, attack: 0.015, seconds: 0.1, decay: 1 }
    )),
  },
  cluck: {
    level: 0.2, range: 1000, variation: 0.14,
    layers: [
      ...call(0, 0.07, [400, 290], 850),
      ...call(0.16, 0.07, [420, 300], 850),
      ...call(0.33, 0.15, [380, 520], 1000),
    ],
  },
  squawk: {
    level: 0.34, range: 1500, variation: 0.1,
    layers: [...call(0, 0.08, [480, 380], 1000), ...call(0.11, 0.34, [860, 620], 1500)],
  },
  yip: {
    level: 0.28, range: 1500, variation: 0.1,
    layers: [...call(0, 0.11, [720, 1150], 1500), ...call(0.19, 0.17, [1200, 600], 1400)],
  },
  knockOut: {
    level: 0.34, range: 1500,
    layers: [
      thump(140, 0.2),
      { wave: "triangle", hz: [520, 130], vibrato: [14, 0.05], seconds: 0.55, decay: 1.2 },
    ],
  },

  hit: { level: 0.26, layers: [{ wave: "triangle", hz: [1750, 1600], seconds: 0.07 }] },
  hurt: {
    level: 0.45, variation: 0.1,
    layers: [thump(170, 0.18), ...call(0, 0.16, [170, 105], 560)],
  },
  kill: { level: 0.36, layers: chime([19, 26], 0.07, 0.45) },
  heal: { level: 0.28, layers: chime([12, 16, 19], 0.06, 0.45) },
  credit: { level: 0.18, layers: chime([24], 0.1, 0.25) },
  pickUp: { level: 0.26, layers: [click(0, 1800), ...chime([14, 21], 0.05, 0.25)] },
  draw: { level: 0.16, layers: [whoosh(600, 1400, 0.14), click(0.12, 1500)] },
  reload: { level: 0.2, layers: [click(0, 1100), click(0.14, 1700)] },
  announcement: { level: 0.3, layers: chime([12, 19], 0.1, 0.6) },
  levelUp: { level: 0.42, layers: chime([7, 12, 16, 19, 24, 28], 0.08, 1) },
  spawn: {
    level: 0.22,
    layers: [
      whoosh(400, 3000, 0.4),
      { wave: "sine", hz: [300, 900], vibrato: [18, 0.05], attack: 0.1, seconds: 0.4, gain: 0.6 },
    ],
  },
  ourDelivery: { level: 0.45, layers: chime([12, 16, 19, 24, 19, 24], 0.09, 0.8) },
  theirDelivery: { level: 0.28, layers: chime([7, 3, 0], 0.13, 0.6) },
  matchStart: { level: 0.4, layers: horn([-5, 0, 4, 0, 4, 7], 0.13, 0.8) },
  victory: { level: 0.45, layers: horn([0, 4, 7, 12, 7, 12], 0.16, 1.3) },
  defeat: { level: 0.35, layers: horn([-2, -3, -4, -5], 0.3, 1.1) },
} satisfies Record<string, Sound>;
