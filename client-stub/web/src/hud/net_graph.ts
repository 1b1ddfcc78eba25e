// The net graph: the link's figures and their recent history, and sliders that make it worse.

import type { LinkConditions } from "../binding/sockets";
import type { Stats } from "../binding/tallyho";
import { div, element, setShown, setText, span } from "../ui/dom";
import { slider } from "../ui/fields";
import type { HudFrame, HudPart } from "./part";

const SAMPLE_SECONDS = 0.2;
const MAX_SAMPLES = 75;
/** Rates are taken over this many samples. */
const RATE_SAMPLES = 15;
const PLOT = { width: 450, height: 110, leastScaleMs: 100 };

interface Sample extends Stats {
  now: number;
  frames: number;
}

const grown = (from: Sample, to: Sample, key: keyof Sample) => to[key] - from[key];
const rate = (from: Sample, to: Sample, key: keyof Sample) =>
  grown(from, to, key) / (grown(from, to, "now") || 1);

function lossPercent(from: Sample, to: Sample): number {
  const missed = grown(from, to, "missedSnapshots");
  return 100 * missed / (missed + grown(from, to, "snapshots") || 1);
}

/** A row with `marks` puts a tick of its colour on the plot wherever that count grew. */
const ROWS: {
  label: string;
  className: string;
  marks?: keyof Stats;
  text(from: Sample, to: Sample): string;
}[] = [
  { label: "Round trip", className: "heal", text: (_, to) => `${to.roundTripMs} ms` },
  {
    label: "Loss",
    className: "gold",
    marks: "missedSnapshots",
    text: (from, to) => `${lossPercent(from, to).toFixed(1)}%`,
  },
  {
    label: "Corrections",
    className: "blue",
    marks: "corrections",
    text: (_, to) => `${to.corrections}`,
  },
  {
    label: "Mispredictions",
    className: "red",
    marks: "mispredictions",
    text: (_, to) => `${to.mispredictions} in ${to.ticksCompared}`,
  },
  {
    label: "In, out",
    className: "muted",
    text: (from, to) => `${(["bytesReceived", "bytesSent"] as const)
      .map((key) => (rate(from, to, key) / 1000).toFixed(1)).join(", ")} kB/s`,
  },
  {
    label: "Frames",
    className: "muted",
    text: (from, to) => `${rate(from, to, "frames").toFixed(0)} a second`,
  },
];

const SLIDERS = [
  { key: "delayMs", label: "Added delay", max: 500, step: 10, unit: " ms" },
  { key: "lossPercent", label: "Added loss", max: 50, step: 1, unit: "%" },
] as const;

export class NetGraph implements HudPart {
  readonly element: HTMLElement;
  private readonly plot = element("canvas");
  private readonly rows = ROWS.map((row) =>
    ({ ...row, name: span(row.className, row.label), value: span("value") }));
  private samples: Sample[] = [];
  private frames = 0;

  constructor(conditions: LinkConditions) {
    Object.assign(this.plot, { width: PLOT.width, height: PLOT.height });
    const sliders = SLIDERS.map(({ key, label, max, step, unit }) => slider({
      label, max, step,
      min: 0,
      value: conditions[key],
      format: (value) => `${value}${unit}`,
      onInput: (value) => (conditions[key] = value),
    }));
    const figures = div("figures", ...this.rows.flatMap(({ name, value }) => [name, value]));
    this.element = div("net-graph panel", this.plot, figures, ...sliders);
    this.element.hidden = true;
  }

  toggle(): void {
    setShown(this.element, this.element.hidden);
    this.clear();
  }

  clear(): void {
    this.samples = [];
  }

  update({ now, session }: HudFrame): void {
    this.frames++;
    if (this.element.hidden || now - (this.samples.at(-1)?.now ?? 0) < SAMPLE_SECONDS) return;
    const latest = { ...session.client.stats(), now, frames: this.frames };
    if (this.samples.push(latest) > MAX_SAMPLES) this.samples.shift();
    const earlier = this.samples.at(-RATE_SAMPLES) ?? this.samples[0];
    for (const { value, text } of this.rows) setText(value, text(earlier, latest));
    this.draw();
  }

  private draw(): void {
    const context = this.plot.getContext("2d");
    if (!context) return;
    const { samples, rows } = this;
    const { width, height, leastScaleMs } = PLOT;
    const step = width / MAX_SAMPLES;
    const xOf = (index: number) => width - (samples.length - index) * step;
    const scale = Math.max(leastScaleMs, ...samples.map(({ roundTripMs }) => 1.6 * roundTripMs));
    context.clearRect(0, 0, width, height);
    rows.forEach(({ name, marks }, row) => {
      if (row > 0 && !marks) return;
      context.fillStyle = getComputedStyle(name).color;
      samples.forEach((sample, index) => {
        if (!marks) {
          context.fillRect(xOf(index), height, step - 2, -height * sample.roundTripMs / scale);
        } else if (index > 0 && grown(samples[index - 1], sample, marks) > 0) {
          context.fillRect(xOf(index), 12 * row - 8, step - 2, 10);
        }
      });
    });
  }
}
