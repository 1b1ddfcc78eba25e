// Draws markers over points in the world, from a pool of elements for each source.

import { bearing, DEGREES_PER_RADIAN } from "../game/geometry";
import {
  div, setChildren, setClass, setShare, setShown, setStyle, setText, span,
} from "../ui/dom";
import { icon } from "../ui/icons";
import { type Marker, MARKER_SOURCES } from "./marker_sources";
import type { HudFrame, HudPart } from "./part";

/** Pinned markers keep within an ellipse of this share of the screen, clear of the other parts. */
const PINNED_EXTENT = { x: 0.82, y: 0.62 };
/** About what a label covers, as shares of the screen's height, which the text's size follows. */
const LABEL = { width: 0.2, height: 0.026 };

interface Size {
  width: number;
  height: number;
}

interface Placement {
  x: number;
  y: number;
  /** For a marker that is held at the edge: the way to its point, in degrees clockwise from up. */
  pointing?: number;
}

function place(marker: Marker, frame: HudFrame, { width, height }: Size): Placement | null {
  const { x, y, behind } = frame.project(marker.position);
  if (!marker.pinned) return behind || x < 0 || x > width || y < 0 || y > height ? null : { x, y };

  const [middleX, middleY] = [width / 2, height / 2];
  // A point behind the camera has no projection, so its bearing gives the side.
  const turn = bearing(frame.camera, marker.position) / DEGREES_PER_RADIAN;
  const [dx, dy] = behind ? [Math.sin(turn), Math.abs(Math.cos(turn))] : [x - middleX, y - middleY];
  const reach = Math.hypot(dx / (middleX * PINNED_EXTENT.x), dy / (middleY * PINNED_EXTENT.y));
  if (!behind && reach <= 1) return { x, y };
  const pointing = Math.atan2(dx, -dy) * DEGREES_PER_RADIAN;
  return { x: middleX + dx / reach, y: middleY + dy / reach, pointing };
}

/** How many pixels to raise a label by, so that it covers none of `taken`, which it joins. */
function stack({ x, y }: Placement, taken: Placement[], { height }: Size): number {
  const [wide, tall] = [LABEL.width * height, LABEL.height * height];
  let top = y;
  for (const other of taken.sort((a, b) => b.y - a.y)) {
    if (Math.abs(other.x - x) < wide && Math.abs(other.y - top) < tall) top = other.y - tall;
  }
  taken.push({ x, y: top });
  return y - top;
}

class MarkerView {
  private readonly label = span("label");
  private readonly bar = div("bar");
  private readonly arrow = div("arrow");
  private readonly glyph = div("glyph");
  private readonly disc = div("disc", this.arrow, this.glyph);
  readonly element = div("marker", div("marker-body", this.label, this.disc, this.bar));

  show(marker: Marker, { x, y, pointing }: Placement, labelLift: number): void {
    const { className, label, icon: name, fill } = marker;
    setShown(this.element, true);
    setClass(this.element, `marker ${className}`);
    setStyle(this.element, "transform", `translate(${Math.round(x)}px, ${Math.round(y)}px)`);
    setText(this.label, label);
    setStyle(this.label, "translate", `0 ${-Math.round(labelLift)}px`);
    setShown(this.disc, name !== undefined);
    if (name) setChildren(this.glyph, name, () => [icon(name)]);
    setStyle(this.arrow, "rotate", `${Math.round(pointing ?? 180)}deg`);
    setShown(this.bar, fill !== undefined);
    setShare(this.bar, "--fill", fill ?? 0);
  }
}

export function markers(): HudPart {
  const layers = MARKER_SOURCES.map((source) =>
    ({ source, element: div(""), pool: [] as MarkerView[] }));
  const element = div("markers", ...layers.map((layer) => layer.element));
  // Reading the size in a frame would force a layout.
  let size: Size = { width: 0, height: 0 };
  new ResizeObserver(([{ contentRect }]) => (size = contentRect)).observe(element);
  return {
    element,
    update(frame) {
      for (const { source, element: layer, pool } of layers) {
        let used = 0;
        const labels: Placement[] = [];
        for (const marker of source(frame)) {
          const placement = place(marker, frame, size);
          if (!placement) continue;
          if (used === pool.length) layer.append((pool[used] = new MarkerView()).element);
          pool[used++].show(marker, placement, marker.stacks ? stack(placement, labels, size) : 0);
        }
        for (const spare of pool.slice(used)) setShown(spare.element, false);
      }
    },
  };
}
