// Places the map's labels so that none covers another, and draws them over everything else.

/** @typedef {{x: number, y: number, width: number, height: number}} Box Around its middle. */

/**
 * @typedef {object} Label
 * @property {string} key The same from frame to frame.
 * @property {string} text
 * @property {string} colour
 * @property {number} x Of what it names.
 * @property {number} y
 * @property {number} clearance From there to the label's edge, in pixels.
 * @property {boolean} [optional] Left out, rather than moved, when its place is taken.
 */

const HEIGHT = 16;
const PADDING = 9;
/** A label that has moved aside returns once there is this much to spare, so as not to flicker. */
const SLACK = 8;
const RINGS = 8;

/** In label widths and heights, nearest first: above, below, and then further and to the sides. */
const OFFSETS = Array.from({ length: RINGS }, (_, ring) => ring + 1).flatMap((row) =>
  [0, -1, 1, -2, 2].flatMap((column) => [{ column, row: -row }, { column, row }]))
  .sort((a, b) => Math.hypot(2.5 * a.column, a.row) - Math.hypot(2.5 * b.column, b.row));

/** @param {Box} a @param {Box} b @param {number} gap */
function overlap(a, b, gap) {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 + gap &&
    Math.abs(a.y - b.y) < (a.height + b.height) / 2 + gap;
}

/** @param {number} middle @param {number} size @param {number} room */
const within = (middle, size, room) => Math.max(size / 2, Math.min(middle, room - size / 2));

export class Labels {
  /** By key, the index in OFFSETS that each had in the last frame. @type {Map<string, number>} */
  #offsets = new Map();

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Label[]} labels The most important first.
   * @param {Box[]} covered By other parts of the page.
   * @param {Box[]} sprites Which an optional label must leave in sight.
   */
  draw(context, labels, covered, sprites) {
    const { clientWidth, clientHeight } = context.canvas;
    context.font = `600 11px ${getComputedStyle(context.canvas).fontFamily}`;
    const taken = [...covered];
    const last = this.#offsets;
    this.#offsets = new Map();
    const placed = labels.flatMap((label) => {
      const width = context.measureText(label.text).width + PADDING;
      /** @param {number} index @returns {Box} */
      const boxAt = (index) => {
        const { column, row } = OFFSETS[index];
        const y = label.y + row * (HEIGHT + 1) + Math.sign(row) * (label.clearance - HEIGHT / 2);
        const x = within(label.x + column * (width + 1), width, clientWidth);
        return { x, y: within(y, HEIGHT, clientHeight), width, height: HEIGHT };
      };
      /** @param {number} index */
      const isFree = (index, gap = 0, others = taken) => {
        const box = boxAt(index);
        return !others.some((other) => overlap(box, other, gap));
      };
      if (label.optional && !(isFree(0) && isFree(0, 0, sprites))) return [];
      let index = label.optional || isFree(0, SLACK) ? 0 : last.get(label.key) ?? 0;
      if (!isFree(index)) index = OFFSETS.findIndex((_, i) => isFree(i));
      if (index < 0) return [];
      this.#offsets.set(label.key, index);
      taken.push(boxAt(index));
      return [{ label, box: boxAt(index), moved: index > 0 }];
    });
    for (const { label, box, moved } of placed) if (moved) drawLeader(context, label, box);
    for (const { label, box } of placed) drawLabel(context, label, box);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Label} label @param {Box} box */
function drawLeader(context, label, box) {
  context.beginPath();
  context.moveTo(label.x, label.y);
  context.lineTo(box.x, box.y);
  context.strokeStyle = label.colour;
  context.lineWidth = 1.2;
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context @param {Label} label @param {Box} box */
function drawLabel(context, { text, colour }, { x, y, width, height }) {
  context.beginPath();
  context.roundRect(x - width / 2, y - height / 2, width, height, 5);
  context.fillStyle = colour;
  context.fill();
  context.fillStyle = "#fff";
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillText(text, x, y + 0.5);
}
