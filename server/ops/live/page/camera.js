// Which part of the level a canvas shows, and the gestures that change it.

/** @typedef {{left: number, top: number, width: number, height: number}} Bounds */

const MAX_ZOOM = 24;
const MIN_ZOOM = 0.5;
const MARGIN_PIXELS = 12;
const KEY_PIXELS = 60;
/** A pointer that has moved less than this was clicking. */
const CLICK_PIXELS = 5;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Camera {
  /** Set with each change, for the owner to clear. */
  moved = true;

  #canvas;
  #bounds = { left: 0, top: 0, width: 1, height: 1 };
  #centre = { x: 0, y: 0 };
  #zoom = 1;
  #fittingScale = 1;
  #size = { width: 1, height: 1 };
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #dragged = 0;

  /** @param {HTMLCanvasElement} canvas @param {(x: number, y: number) => void} onClick */
  constructor(canvas, onClick) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.#measure()).observe(canvas);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
    });
    canvas.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      this.#pan(arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS);
    });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
      this.#dragged = 0;
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", ({ pointerId: id }) => this.#pointers.delete(id));
    canvas.addEventListener("click", (event) => {
      if (this.#dragged < CLICK_PIXELS) onClick(event.offsetX, event.offsetY);
    });
  }

  /** Pixels to the unit. */
  get scale() {
    return this.#fittingScale * this.#zoom;
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  toScreen(x, y) {
    return [
      this.#size.width / 2 + (x - this.#centre.x) * this.scale,
      this.#size.height / 2 - (y - this.#centre.y) * this.scale,
    ];
  }

  /** Shows the whole level. @param {Bounds} bounds */
  fit(bounds = this.#bounds) {
    this.#bounds = bounds;
    this.#centre = { x: bounds.left + bounds.width / 2, y: bounds.top - bounds.height / 2 };
    this.#zoom = 1;
    this.#measure();
  }

  /** Keeps the point at (x, y) of the canvas where it is. @param {number} factor */
  zoomBy(factor, x = this.#size.width / 2, y = this.#size.height / 2) {
    const [right, down] = [x - this.#size.width / 2, y - this.#size.height / 2];
    this.#pan(-right, -down);
    this.#zoom = Math.min(Math.max(this.#zoom * factor, MIN_ZOOM), MAX_ZOOM);
    this.#pan(right, down);
  }

  #measure() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#size = { width, height };
    this.#fittingScale = Math.min(
      (width - 2 * MARGIN_PIXELS) / this.#bounds.width,
      (height - 2 * MARGIN_PIXELS) / this.#bounds.height,
    );
    this.moved = true;
  }

  /** @param {number} right @param {number} down */
  #pan(right, down) {
    this.#centre.x -= right / this.scale;
    this.#centre.y += down / this.scale;
    this.moved = true;
  }

  /** One pointer pans, and two pinch. @param {PointerEvent} event */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    this.#pointers.set(event.pointerId, event);
    /** @param {PointerEvent} a @param {PointerEvent} b */
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    this.#dragged += apart(event, last);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (!other) return this.#pan(event.x - last.x, event.y - last.y);
    const stretch = apart(event, other) / Math.max(apart(last, other), 1);
    this.zoomBy(stretch, other.offsetX, other.offsetY);
  }
}
