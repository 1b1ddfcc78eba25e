// Doors, lifts and the like, from above, where a change of height must be shown some other way.

/** @import {Mover} from "./api.js" */
/** @import {Camera} from "./camera.js" */

const GAUGE = { width: 5, height: 20, gap: 4 };

/**
 * A door fades as it rises or sinks out of the way. Any other has a gauge of its height.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Mover} mover
 * @param {number[]} offset
 */
export function drawMover(context, camera, { kind, colour, outlines, start, heights }, [x, y, z]) {
  const [low, high] = heights;
  const opened = kind === "door" && high > low ? Math.abs(z - start[2]) / (high - low) : 0;
  let [right, top, bottom] = [-Infinity, Infinity, -Infinity];
  context.save();
  context.beginPath();
  for (const points of outlines) {
    for (let i = 0; i < points.length; i += 2) {
      const [across, down] = camera.toScreen(points[i] + x, points[i + 1] + y);
      context[i === 0 ? "moveTo" : "lineTo"](across, down);
      [right, top, bottom] = [Math.max(right, across), Math.min(top, down), Math.max(bottom, down)];
    }
    context.closePath();
  }
  context.fillStyle = context.strokeStyle = colour;
  context.lineWidth = 2.5;
  context.globalAlpha = 0.6 * Math.max(0, 1 - opened);
  context.fill();
  context.globalAlpha = Math.max(0.3, 1 - opened);
  context.stroke();
  if (kind !== "door" && kind !== "button" && high > low) {
    const [left, foot] = [right + GAUGE.gap, (top + bottom + GAUGE.height) / 2];
    context.fillStyle = "#fff";
    context.fillRect(left, foot, GAUGE.width, -GAUGE.height);
    context.fillStyle = colour;
    context.fillRect(left, foot, GAUGE.width, (-GAUGE.height * (z - low)) / (high - low));
    context.lineWidth = 1;
    context.strokeRect(left, foot, GAUGE.width, -GAUGE.height);
  }
  context.restore();
}
