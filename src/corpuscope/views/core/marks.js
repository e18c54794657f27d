// Drawing the marks that `figures/marks.py` describes. Rules, names and outlined points
// are few and may move, so they become SVG. All others go on the canvas.

import { cloudOf } from "./cloud.js";
import { make, shape, whole } from "./dom.js";
import { paintDots } from "./dots.js";
import { nameElements } from "./names.js";
import { Raster, themed } from "./raster.js";

/** @import { Zoom } from "./zoom.js" */

const { short, dash, long, gap } = { short: 1.5, dash: 5, long: 11, gap: 3.5 };
const DASHES = {
  solid: [],
  dashed: [dash, gap],
  dotted: [short, gap],
  "dash and dot": [dash, gap, short, gap],
  long: [long, gap],
};
const NUMBER = { size: 11, width: 20, height: 13 }; // And the least box that holds one.

/**
 * Return a value that is given for all of a mark's parts, or for each.
 * @param {number | ArrayLike<number>} values
 * @param {number} at
 */
export function each(values, at) {
  return typeof values === "number" ? values : values[at];
}

/**
 * Return the height of one of a mark's curves, at a position in its `x`.
 * @param {Curves} curves
 * @param {number} at
 * @param {number} position
 */
export function heightOf({ y, offsets, rows, scale }, at, position) {
  return scale * y[offsets[rows[at]] + position];
}

/**
 * Return where a line enters and leaves the view; nothing if it misses.
 * @param {Line} line
 * @param {Zoom} zoom
 * @returns {Point[]}
 */
export function endsOf([slope, intercept], zoom) {
  const [left, right, bottom, top] = zoom.limits;
  if (!Number.isFinite(slope)) {
    if (intercept < left || intercept > right) return [];
    return [zoom.height, 0].map((v) => [zoom.px(intercept), v]);
  }
  const crossings = [bottom, top].map((y) => (y - intercept) / slope);
  const from = Math.max(left, Math.min(...crossings));
  const to = Math.min(right, Math.max(...crossings));
  if (!(from < to)) return [];
  return [from, to].map((x) => [zoom.px(x), zoom.py(slope * x + intercept)]);
}

/** @param {Mark} mark */
function isOverlaid(mark) {
  return mark.kind === "Rule" || (mark.kind === "Points" && mark.edge !== "none");
}

/**
 * Return a mark's elements, if it lies above the canvas.
 * @param {Mark} mark
 * @param {Zoom} zoom
 * @returns {SVGElement[]}
 */
export function elementsOf(mark, zoom) {
  if (mark.kind === "Names") return nameElements(mark, zoom);
  if (!isOverlaid(mark)) return [];
  const look = {
    class: mark.role && `cs-${mark.role}`,
    opacity: each(mark.opacity, 0),
    "stroke-width": each(mark.width, 0),
    "stroke-dasharray": DASHES[mark.dashes].join(" "),
  };
  if (mark.kind === "Rule") {
    const points = endsOf(mark.line, zoom).join(" ");
    return [shape("polyline", { ...look, points, style: `stroke:${mark.colour}` })];
  }
  const { x, y, radius, colour, edge } = /** @type {Points} */ (mark);
  return Array.from(x, (own, at) =>
    shape("circle", {
      ...look,
      cx: zoom.px(own),
      cy: zoom.py(y[at]),
      r: radius,
      style: `fill:${colour};stroke:${edge}`,
    }),
  );
}

/** Draws one frame. It has a method for each kind of mark. */
export class Painter {
  /** @type {Raster | null} Pixels that are yet to be put on the canvas. */
  pending = null;
  isBlank = true;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Zoom} zoom
   * @param {Theme} theme
   * @param {string} key Changes whenever the scene's marks would look different.
   */
  constructor(context, zoom, theme, key) {
    this.context = context;
    this.zoom = zoom;
    this.theme = theme;
    this.key = key;
  }

  /** @param {Mark[]} marks */
  paint(marks) {
    for (const mark of marks) {
      if (mark.kind !== "Rule" && mark.kind !== "Names" && !isOverlaid(mark)) {
        this[mark.kind](/** @type {never} */ (mark));
      }
    }
  }

  /** Return the canvas, with all that was drawn so far. */
  finish() {
    if (this.isBlank) {
      this.context.fillStyle = this.theme.paper;
      this.context.fillRect(0, 0, this.zoom.width, this.zoom.height);
    }
    this.isBlank = false;
    this.pending?.finish();
    this.pending = null;
    return this.context;
  }

  snapshot() {
    const { width, height } = this.context.canvas;
    return this.finish().getImageData(0, 0, width, height);
  }

  /** @param {ImageData} snapshot */
  restore(snapshot) {
    this.context.putImageData(snapshot, 0, 0);
    this.isBlank = false;
  }

  /**
   * Return the canvas's pixels, to draw on in a mark's colour.
   * @param {Mark} mark
   */
  raster(mark) {
    this.pending ??= new Raster(this.context, this.theme, this.isBlank);
    this.isBlank = false;
    this.pending.use(mark.colour);
    return this.pending;
  }

  /**
   * Return the canvas, set to a mark's style.
   * @param {Mark} mark
   */
  pen(mark) {
    const pen = this.finish();
    pen.fillStyle = themed(mark.colour, this.theme);
    pen.strokeStyle = pen.fillStyle;
    pen.globalAlpha = each(mark.opacity, 0);
    pen.lineWidth = each(mark.width, 0);
    pen.setLineDash(DASHES[mark.dashes]);
    return pen;
  }

  /**
   * Draw a curve in the present style, from one position in `x` to another.
   * @param {ArrayLike<number>} x
   * @param {(position: number) => number} heightAt
   */
  stroke(x, heightAt, first = 0, last = x.length - 1) {
    const { context, zoom } = this;
    let drawnU = Number.POSITIVE_INFINITY;
    let drawnV = 0;
    context.beginPath();
    for (let k = first; k <= last; k++) {
      const u = zoom.px(x[k]);
      const v = zoom.py(heightAt(k));
      // Many positions may share a pixel.
      if (k < last && Math.abs(u - drawnU) + Math.abs(v - drawnV) < 1) continue;
      context.lineTo(u, v);
      drawnU = u;
      drawnV = v;
      if (u > zoom.width) break;
    }
    context.stroke();
  }

  /** @param {Polyline} mark */
  Polyline(mark) {
    this.pen(mark);
    this.stroke(mark.x, (k) => mark.y[k]);
  }

  /** @param {Curves} mark */
  Curves(mark) {
    if (mark.is_dense) return this.denseCurves(mark);
    const { x, rows, first, last, width } = mark;
    const pen = this.pen(mark);
    for (let at = 0; at < rows.length; at++) {
      pen.lineWidth = each(width, at);
      pen.lineCap = pen.lineWidth > 1 ? "round" : "butt";
      this.stroke(x, (k) => heightOf(mark, at, k), first?.[at], last?.[at]);
    }
    pen.lineCap = "butt";
  }

  /** @param {Curves} mark */
  denseCurves(mark) {
    const { zoom } = this;
    const { y, offsets, rows, scale } = mark;
    const raster = this.raster(mark);
    const us = Float64Array.from(mark.x, (x) => zoom.px(x));
    const vs = new Float64Array(us.length);
    for (let at = 0; at < rows.length; at++) {
      const offset = offsets[rows[at]];
      for (let k = 0; k < us.length; k++) vs[k] = zoom.py(scale * y[offset + k]);
      raster.curve(us, vs, each(mark.opacity, at));
    }
  }

  /** @param {Band} mark */
  Band(mark) {
    const { zoom } = this;
    const { x, low, high } = mark;
    const pen = this.pen(mark);
    pen.beginPath();
    for (let k = 0; k < x.length; k++) pen.lineTo(zoom.px(x[k]), zoom.py(low[k]));
    for (let k = x.length - 1; k >= 0; k--) pen.lineTo(zoom.px(x[k]), zoom.py(high[k]));
    pen.fill();
  }

  /** @param {Points} mark */
  Points(mark) {
    const { zoom } = this;
    const raster = this.raster(mark);
    const dot = raster.stamp("dot", mark.radius, each(mark.opacity, 0));
    for (let at = 0; at < mark.x.length; at++) {
      raster.point(dot, zoom.px(mark.x[at]), zoom.py(mark.y[at]));
    }
  }

  /** @param {CloudMark} mark */
  Cloud(mark) {
    cloudOf(mark).paint(this.raster(mark), this.zoom, this.theme.paper, this.key);
  }

  /** @param {Dots} mark */
  Dots(mark) {
    paintDots(mark, this.raster(mark), this.zoom);
  }

  /** @param {HeatMap} mark */
  HeatMap({ x, y, pixels }) {
    const { zoom } = this;
    const picture = make("canvas", { width: x.length, height: y.length });
    const image = new ImageData(x.length, y.length);
    image.data.set(pixels);
    picture.getContext("2d")?.putImageData(image, 0, 0);
    const width = (x[1] - x[0]) * zoom.kx;
    const height = (y[1] - y[0]) * zoom.ky;
    const left = zoom.px(x[0]) - width / 2;
    const top = zoom.py(y[y.length - 1]) - height / 2;
    const pen = this.finish();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(picture, left, top, x.length * width, y.length * height);
  }

  /** @param {Boxes} mark */
  Boxes(mark) {
    const { zoom, theme } = this;
    const { x, y, size, numbers } = mark;
    const pen = this.pen(mark);
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.font = `${NUMBER.size}px ${theme.typeface}`;
    for (let at = 0; at < x.length; at++) {
      const [left, top] = [zoom.px(x[at]), zoom.py(y[at])];
      const [width, height] = [size[at] * zoom.kx, size[at] * zoom.ky];
      const opacity = each(mark.opacity, at);
      pen.globalAlpha = opacity;
      pen.fillStyle = themed(mark.colour, theme);
      pen[mark.is_filled ? "fillRect" : "strokeRect"](left, top, width, height);
      if (!numbers || width < NUMBER.width || height < NUMBER.height) continue;
      pen.globalAlpha = 1;
      pen.fillStyle = opacity > mark.dark ? "#fff" : theme.ink;
      pen.fillText(whole(numbers[at]), left + width / 2, top + height / 2, width);
    }
  }
}
