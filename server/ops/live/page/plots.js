// The last minute of tick time and traffic.

import { byId, find, freshContext, make, setText } from "./dom.js";

/** @import {Scene} from "./api.js" */
/** @typedef {{label: string, colour: string}} Series `colour` is a CSS class and variable. */

const SAMPLES = 60;
/** The seconds that a plot spans when it has only just begun. */
const MIN_SPAN = 10;

/** @param {number} value */
const threeDigits = (value) => Number(value.toPrecision(3));

/** @param {number} seconds */
function duration(seconds) {
  return seconds < 1e-3 ? `${Math.round(seconds * 1e6)} µs` : `${threeDigits(seconds * 1e3)} ms`;
}

/** @param {number} bytes */
function rate(bytes) {
  return bytes < 1e6 ? `${threeDigits(bytes / 1e3)} kB/s` : `${threeDigits(bytes / 1e6)} MB/s`;
}

/** The least of 1, 2, 5, 10, 20... that is no less. @param {number} value */
function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 5].find((step) => step * decade >= value) ?? 10);
}

class Plot {
  /** One value for each series, oldest first. @type {number[][]} */
  #samples = [];

  /** @param {string} name @param {Series[]} series @param {(value: number) => string} format */
  constructor(name, series, format) {
    this.canvas = find(`${name}-plot`, HTMLCanvasElement);
    this.legend = byId(`${name}-legend`);
    this.series = series;
    this.format = format;
  }

  /** @param {number[]} values */
  add(...values) {
    this.#samples = [...this.#samples.slice(1 - SAMPLES), values];
    this.legend.replaceChildren(
      ...this.series.flatMap(({ label, colour }, i) => [
        make("b", colour, this.format(values[i])),
        ` ${label}    `,
      ]),
    );
    this.#draw();
  }

  #draw() {
    const context = freshContext(this.canvas);
    const style = getComputedStyle(this.canvas);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const ceiling = roundUp(Math.max(...this.#samples.flat()) || 1);
    const [top, bottom] = [14, height - 1];
    context.fillStyle = style.getPropertyValue("--line");
    for (const y of [top, (top + bottom) / 2, bottom]) context.fillRect(0, Math.round(y), width, 1);
    context.fillStyle = style.getPropertyValue("--muted");
    context.font = `10px ${style.fontFamily}`;
    context.fillText(this.format(ceiling), 0, top - 3);

    const step = width / Math.max(this.#samples.length - 1, MIN_SPAN);
    const left = width - (this.#samples.length - 1) * step;
    this.series.forEach(({ colour }, i) => {
      context.beginPath();
      this.#samples.forEach((values, n) => {
        context.lineTo(left + n * step, bottom - ((bottom - top) * values[i]) / ceiling);
      });
      context.strokeStyle = style.getPropertyValue(`--${colour}`);
      context.lineWidth = 1.5;
      context.stroke();
      context.lineTo(width, bottom);
      context.lineTo(left, bottom);
      context.fillStyle = `${context.strokeStyle}22`;
      context.fill();
    });
  }
}

export class Plots {
  #tick = new Plot(
    "tick", [{ label: "mean", colour: "good" }, { label: "slowest", colour: "fox" }], duration);
  #traffic = new Plot(
    "traffic", [{ label: "out", colour: "blue" }, { label: "in", colour: "good" }], rate);
  /** @type {Scene["load"] | undefined} */
  #last;

  /** Takes one sample a second. @param {Scene} scene */
  show({ load, tick_rate: tickRate }) {
    if (!this.#last || load.ticks < this.#last.ticks) this.#last = load;
    const last = this.#last;
    const ticks = load.ticks - last.ticks;
    if (ticks < tickRate) return;
    this.#last = load;
    const seconds = ticks / tickRate;
    setText(byId("tick-budget"), `of ${duration(1 / tickRate)}`);
    this.#tick.add((load.tick_seconds - last.tick_seconds) / ticks, load.slowest_tick_seconds);
    this.#traffic.add(
      (load.sent_bytes - last.sent_bytes) / seconds,
      (load.received_bytes - last.received_bytes) / seconds,
    );
  }
}
