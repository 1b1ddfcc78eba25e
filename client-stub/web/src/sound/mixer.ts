// Plays sounds on a fixed set of voices, each placed about the listener, through a limiter.

import type { Vec3 } from "../binding/tallyho";
import type { Camera } from "../frame";
import type { Sound } from "./recipes";
import { SAMPLE_RATE, synthesise } from "./synth";

const VOICES = 24;
/** Within this a sound is at its full level, and twice as far away it is at half. */
const REFERENCE_UNITS = 220;
const INAUDIBLE = 0.004;
const OPEN_HZ = 18000;
/** How quickly a voice follows the listener's turning. At once would click. */
const SMOOTHING_SECONDS = 0.015;
/** The soft clipper takes signals up to this, and gives none over 1. */
const HEADROOM = 4;

class Voice {
  readonly gain: GainNode;
  readonly filter: BiquadFilterNode;
  readonly panner: PannerNode;
  readonly position = { x: 0, y: 0, z: 0 };
  source: AudioBufferSourceNode | undefined;
  placed = false;
  level = 0;
  startsAt = 0;
  endsAt = 0;

  constructor(context: BaseAudioContext, output: AudioNode) {
    // Mono, or the panner would treat what it is given as already placed.
    const mono = { channelCount: 1, channelCountMode: "explicit" } as const;
    this.gain = new GainNode(context, mono);
    this.filter = new BiquadFilterNode(context, mono);
    this.panner = new PannerNode(context, { rolloffFactor: 0 });
    this.gain.connect(this.filter).connect(this.panner).connect(output);
  }

  /** About how loud it is now, as sounds die away. */
  loudness(now: number): number {
    if (now >= this.endsAt) return 0;
    return (this.level * (this.endsAt - now)) / (this.endsAt - this.startsAt);
  }
}

export class Mixer {
  private readonly voices: Voice[];
  private readonly master: GainNode;
  private readonly buffers = new Map<Sound, AudioBuffer>();
  private readonly eye = { x: 0, y: 0, z: 0 };
  private yaw = 0;

  constructor(private readonly context: BaseAudioContext) {
    const bus = new GainNode(context, { gain: 1 / HEADROOM });
    const curve = Float32Array.from({ length: 1025 }, (_, i) =>
      Math.tanh(HEADROOM * (i / 512 - 1)),
    );
    // The compressor ducks a crowd, and the clipper catches the peaks that are too quick for it.
    const compressor = new DynamicsCompressorNode(context, { threshold: -6, knee: 6, ratio: 12 });
    this.master = new GainNode(context);
    compressor.connect(bus).connect(new WaveShaperNode(context, { curve })).connect(this.master);
    this.master.connect(context.destination);
    this.voices = Array.from({ length: VOICES }, () => new Voice(context, compressor));
  }

  setVolume(volume: number): void {
    // Squared, so that a slider's steps sound about even.
    this.master.gain.value = volume * volume;
  }

  setListener({ eye, yaw }: Camera): void {
    copy(this.eye, eye);
    this.yaw = (yaw * Math.PI) / 180;
    const now = this.context.currentTime;
    for (const voice of this.voices) {
      if (voice.placed && now < voice.endsAt) this.pan(voice, SMOOTHING_SECONDS);
    }
  }

  /** Synthesises a sound now, so that its first playing does not hold up a frame. */
  prepare(sound: Sound): AudioBuffer {
    let buffer = this.buffers.get(sound);
    if (!buffer) {
      const samples = synthesise(sound.layers);
      buffer = this.context.createBuffer(1, samples.length, SAMPLE_RATE);
      buffer.copyToChannel(samples, 0);
      this.buffers.set(sound, buffer);
    }
    return buffer;
  }

  /** With no position it is heard in the middle. It takes the quietest voice, if it is louder. */
  play(sound: Sound, at?: Vec3): void {
    const { eye, context } = this;
    const now = context.currentTime;
    const distance = at ? Math.hypot(at.x - eye.x, at.y - eye.y, at.z - eye.z) : 0;
    const farness = Math.min(distance / (sound.range ?? Infinity), 1);
    const level = sound.level * Math.min(1, REFERENCE_UNITS / distance) * (1 - farness * farness);
    if (!(level > INAUDIBLE)) return;
    let voice = this.voices[0];
    for (const other of this.voices) if (other.loudness(now) < voice.loudness(now)) voice = other;
    if (voice.loudness(now) > level) return;

    const buffer = this.prepare(sound);
    const playbackRate = 1 + (sound.variation ?? 0) * (2 * Math.random() - 1);
    voice.source?.disconnect();
    voice.source = new AudioBufferSourceNode(context, { buffer, playbackRate });
    voice.source.connect(voice.gain);
    voice.level = voice.gain.gain.value = level;
    voice.startsAt = now;
    voice.endsAt = now + buffer.duration / playbackRate;
    voice.placed = at !== undefined;
    copy(voice.position, at ?? eye);
    // Air dulls what is far away, and the head what is behind: stereo alone cannot say which.
    const dullness = 2.5 * farness + (this.pan(voice, 0) < -0.3 ? 1.6 : 0);
    voice.filter.frequency.value = Math.min(OPEN_HZ / 2 ** dullness, context.sampleRate / 2);
    voice.source.start();
  }

  /** Places a voice in the listener's own space, and returns how nearly ahead it is, up to 1. */
  private pan({ panner, position }: Voice, smoothing: number): number {
    const x = position.x - this.eye.x;
    const y = position.y - this.eye.y;
    const ahead = x * Math.cos(this.yaw) + y * Math.sin(this.yaw);
    const right = x * Math.sin(this.yaw) - y * Math.cos(this.yaw);
    const now = this.context.currentTime;
    // Never wholly in one ear, and in both when it is very near.
    const depth = Math.abs(ahead) + 0.3 * Math.abs(right) + 24;
    panner.positionX.setTargetAtTime(right, now, smoothing);
    panner.positionZ.setTargetAtTime(-depth, now, smoothing);
    return ahead / (Math.hypot(x, y) + 24);
  }
}

function copy(to: Vec3, from: Vec3): void {
  to.x = from.x;
  to.y = from.y;
  to.z = from.z;
}
