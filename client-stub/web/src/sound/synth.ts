// A small subtractive synthesiser. A sound is rendered once, so playing it takes one audio node.

export type Wave = "sine" | "triangle" | "saw" | "noise";

/** An oscillator, through a filter, under an envelope. Each pair is a glide from start to end. */
export interface Layer {
  wave: Wave;
  hz?: [number, number];
  /** The frequency of a vibrato, and its depth as a share of the pitch. */
  vibrato?: [number, number];
  lowpass?: [number, number];
  bandpass?: [number, number];
  resonance?: number;
  /** In seconds: when it starts, how long it takes to rise, and how long it lasts. */
  at?: number;
  attack?: number;
  seconds: number;
  /** The power of its decay: 1 is a straight line, and more is more percussive. */
  decay?: number;
  gain?: number;
}

export const SAMPLE_RATE = 44100;

const WAVES: Record<Wave, (phase: number) => number> = {
  sine: (phase) => Math.sin(2 * Math.PI * phase),
  triangle: (phase) => 4 * Math.abs(phase - 0.5) - 1,
  saw: (phase) => 2 * phase - 1,
  noise: () => 2 * Math.random() - 1,
};

/** The samples of the layers together, scaled so that the loudest is 1. */
export function synthesise(layers: Layer[]): Float32Array<ArrayBuffer> {
  const seconds = Math.max(...layers.map((layer) => (layer.at ?? 0) + layer.seconds));
  const samples = new Float32Array(Math.ceil(seconds * SAMPLE_RATE) + 1);
  for (const layer of layers) addLayer(samples, layer);
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  return samples.map((sample) => sample / peak);
}

function glide(ends: [number, number], share: number): number {
  return ends[0] * (ends[1] / ends[0]) ** share;
}

function addLayer(samples: Float32Array, layer: Layer): void {
  const { hz, vibrato, at = 0, attack = 0.002, decay = 3, gain = 1, resonance = 0.8 } = layer;
  const wave = WAVES[layer.wave];
  const cutoff = layer.lowpass ?? layer.bandpass;
  const first = Math.floor(at * SAMPLE_RATE);
  const count = Math.floor(layer.seconds * SAMPLE_RATE);
  let [phase, bandState, lowState] = [0, 0, 0];
  for (let i = 0; i < count; i++) {
    const time = i / SAMPLE_RATE;
    const share = i / count;
    const wobble = vibrato ? 1 + vibrato[1] * Math.sin(2 * Math.PI * vibrato[0] * time) : 1;
    if (hz) phase = (phase + (glide(hz, share) * wobble) / SAMPLE_RATE) % 1;
    let sample = wave(phase);
    if (cutoff) {
      // A state-variable filter with trapezoidal integrators, which stays stable as it sweeps.
      const g = Math.tan((Math.PI * glide(cutoff, share)) / SAMPLE_RATE);
      const band = (bandState + g * (sample - lowState)) / (1 + g * (g + 1 / resonance));
      const low = lowState + g * band;
      bandState = 2 * band - bandState;
      lowState = 2 * low - lowState;
      sample = layer.lowpass ? low : band;
    }
    samples[first + i] += sample * gain * Math.min(time / attack, 1) * (1 - share) ** decay;
  }
}
