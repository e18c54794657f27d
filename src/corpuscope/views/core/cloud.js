// The mark of many documents: which of them a line gets wrong, and their picture.

/** @import { Raster } from "./raster.js" */
/** @import { Zoom } from "./zoom.js" */

// The bits of a point's flags and of its layer, as figures/marks.py sets them.
const POSITIVE = 1;
const TEST = 2;
const SELECTED = 128;
const KINDS = (POSITIVE | TEST) + 1;
const NOWHERE = -1;
const DOT_OPACITY = 0.65;
const CROSS = { least: 2, extra: 0.5 };
// Added to a dot's radius.
const RING = { outer: 3.2, inner: 1.8 };
const SELECTED_EXTRA = 0.6;
// Beyond this, the dots are kept as a picture, and a drag paints only the crosses.
const MOST_REPAINTED = 20_000;
// Among so many, one cross stands for all the errors in a square of this side.
const CROSS_SPACING = 3;
// So many dots of one colour make a pixel solid, and more would change nothing.
const SOLID_DEPTH = 3;
const REACH_PIXELS = 7;

/** @type {WeakMap<Float64Array, Cloud>} By their `x`, which lasts as long as a scene. */
const clouds = new WeakMap();

/**
 * Return the cloud that draws a mark, with that mark's colours and line.
 * @param {CloudMark} mark
 */
export function cloudOf(mark) {
  const cloud = clouds.get(mark.x) ?? new Cloud(mark);
  clouds.set(mark.x, cloud);
  if (mark.layers !== cloud.layers) cloud.colour(mark);
  if (mark.line && mark.line !== cloud.line) cloud.judge(mark.line);
  return cloud;
}

class Cloud {
  /** @type {Uint8Array} */
  layers = new Uint8Array();
  /** @type {Line | null} */
  line = null;
  /** @type {Record<string, Counts>} The line's counts in each part. */
  counts = {};
  /** @type {number[]} */
  selected = [];
  /** @type {string[]} */
  colours = [];
  ringed = true;
  /** @type {Uint8Array | null} */
  backdrop = null;
  /** @type {number[] | null} The selected points that are drawn: one for each square. */
  topmost = null;
  /** The key of the view for which the points were placed. */
  placed = "";
  nSquares = 0;
  nErrors = 0;

  /** @param {CloudMark} mark */
  constructor({ x, y, sides, radius }) {
    this.x = x;
    this.y = y;
    this.flags = sides ?? new Uint8Array();
    this.radius = radius;
    /** How many points have each value of the flags. */
    this.sizes = new Int32Array(KINDS);
    for (const flag of this.flags) this.sizes[flag]++;
    this.pixelOf = new Int32Array(this.x.length);
    this.squareOf = new Int32Array(this.x.length);
    /** The wrong points, in its first `nErrors` places. */
    this.errors = new Int32Array(this.x.length);
  }

  /** @param {CloudMark} mark */
  colour({ layers, colours, ringed }) {
    this.layers = layers;
    this.colours = colours;
    this.ringed = ringed;
    this.backdrop = null;
    this.topmost = null;
    this.selected = [];
    for (let i = 0; i < this.layers.length; i++) {
      if (this.layers[i] & SELECTED) this.selected.push(i);
    }
  }

  /**
   * Find the errors, by the arithmetic of Line.accepts so that the counts agree with
   * Python's to the last point.
   * @param {Line} line
   */
  judge(line) {
    const [slope, intercept] = line;
    const { x, y, flags, errors } = this; // Unlabelled points come after the flags end.
    const vertical = !Number.isFinite(slope);
    const side = Math.sign(slope);
    let nErrors = 0;
    for (let i = 0; i < flags.length; i++) {
      const accepted = vertical
        ? side * (x[i] - intercept) > 0
        : y[i] < slope * x[i] + intercept;
      // A right point's entry is overwritten by the next, which spares a branch.
      errors[nErrors] = i;
      nErrors += +accepted ^ (flags[i] & POSITIVE);
    }
    this.nErrors = nErrors;

    const missed = new Int32Array(KINDS);
    for (let k = 0; k < nErrors; k++) missed[flags[errors[k]]]++;
    const countsOf = (/** @type {number} */ part) => ({
      tp: this.sizes[part | POSITIVE] - missed[part | POSITIVE],
      fp: missed[part],
      fn: missed[part | POSITIVE],
      tn: this.sizes[part] - missed[part],
    });
    this.line = line;
    this.counts = { train: countsOf(0), test: countsOf(TEST) };
  }

  /**
   * From the bottom: the rest, the category, their errors, and the selected points.
   * @param {Raster} raster
   * @param {Zoom} zoom
   * @param {string} paper
   * @param {string} key Changes whenever the dots would move.
   */
  paint(raster, zoom, paper, key) {
    const crowd = this.x.length > MOST_REPAINTED;
    if (key !== this.placed) this.place(zoom, crowd ? CROSS_SPACING : 1);
    if (key === this.placed && this.backdrop) {
      raster.pixels.set(this.backdrop);
    } else {
      this.paintDots(raster, zoom, crowd);
      this.backdrop = crowd ? raster.pixels.slice() : null;
    }
    if (key !== this.placed || !this.topmost) this.topmost = this.thinned();
    this.placed = key;
    this.paintCrosses(raster, zoom);
    if (this.ringed) this.paintRings(raster, zoom, paper);
    else this.paintSelected(raster, zoom, this.topmost);
  }

  /**
   * Find each point's pixel and its square, which stay while the line moves.
   * @param {Zoom} zoom
   * @param {number} spacing The side of a square.
   */
  place(zoom, spacing) {
    const { x, y, pixelOf, squareOf } = this;
    const { width, height, kx, ky } = zoom;
    const [left, , , top] = zoom.limits;
    const pixelsInRow = Math.ceil(width);
    const squaresInRow = Math.ceil(width / spacing);
    this.nSquares = squaresInRow * Math.ceil(height / spacing);
    for (let i = 0; i < x.length; i++) {
      const u = (x[i] - left) * kx;
      const v = (top - y[i]) * ky;
      const shown = u >= 0 && v >= 0 && u < width && v < height;
      const square = ((v / spacing) | 0) * squaresInRow + ((u / spacing) | 0);
      pixelOf[i] = shown ? (v | 0) * pixelsInRow + (u | 0) : NOWHERE;
      squareOf[i] = shown ? square : NOWHERE;
    }
  }

  /**
   * The errors are in order, so bisect them.
   * @param {number} point
   */
  isWrong(point) {
    let low = 0;
    let high = this.nErrors;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.errors[middle] < point) low = middle + 1;
      else high = middle;
    }
    return low < this.nErrors && this.errors[low] === point;
  }

  /** @param {number} point */
  colourOf(point) {
    return this.colours[this.layers[point] & ~SELECTED];
  }

  /**
   * @param {Raster} raster
   * @param {Zoom} zoom
   * @param {boolean} all Whether errors get a dot too, under their cross.
   */
  paintDots(raster, zoom, all) {
    const { x, y, flags, layers, pixelOf } = this;
    const dot = raster.stamp("dot", this.radius, DOT_OPACITY);
    for (const pass of [0, POSITIVE]) {
      const depth = new Uint8Array(Math.ceil(zoom.width) * Math.ceil(zoom.height));
      let layer = NOWHERE;
      for (let i = 0; i < x.length; i++) {
        const pixel = pixelOf[i];
        // Unlabelled points lie with the category's, above the mass of the rest.
        const side = i < flags.length ? flags[i] & POSITIVE : POSITIVE;
        if (side !== pass || layers[i] & SELECTED) continue;
        if (pixel === NOWHERE || depth[pixel] === SOLID_DEPTH) continue;
        if (!all && this.isWrong(i)) continue;
        depth[pixel]++;
        if (layers[i] !== layer) raster.use(this.colourOf(i));
        layer = layers[i];
        raster.point(dot, zoom.px(x[i]), zoom.py(y[i]));
      }
    }
  }

  /**
   * @param {Raster} raster
   * @param {Zoom} zoom
   */
  paintCrosses(raster, zoom) {
    const { x, y, errors, nErrors, layers, squareOf } = this;
    const squares = new Int32Array(this.nSquares).fill(NOWHERE);
    // Of the errors in one square, that of the highest layer is drawn.
    const highest = new Int16Array(this.nSquares).fill(NOWHERE);
    for (let k = 0; k < nErrors; k++) {
      const i = errors[k];
      const square = squareOf[i];
      if (square === NOWHERE || layers[i] & SELECTED) continue;
      if (layers[i] <= highest[square]) continue;
      squares[square] = i;
      highest[square] = layers[i];
    }
    const cross = this.cross(raster);
    for (const i of squares) {
      if (i === NOWHERE) continue;
      raster.use(this.colourOf(i));
      raster.point(cross, zoom.px(x[i]), zoom.py(y[i]));
    }
  }

  /** Return the first selected point of each square. */
  thinned() {
    const isTaken = new Uint8Array(this.nSquares);
    return this.selected.filter((i) => {
      const square = this.squareOf[i];
      if (square === NOWHERE || isTaken[square]) return false;
      isTaken[square] = 1;
      return true;
    });
  }

  /**
   * @param {Raster} raster
   * @param {Zoom} zoom
   * @param {number[]} points
   */
  paintSelected(raster, zoom, points) {
    const dot = raster.stamp("dot", this.radius + SELECTED_EXTRA);
    const cross = this.cross(raster);
    raster.use(this.colours[this.colours.length - 1]);
    for (const i of points) {
      raster.point(
        this.isWrong(i) ? cross : dot,
        zoom.px(this.x[i]),
        zoom.py(this.y[i]),
      );
    }
  }

  /** @param {Raster} raster */
  cross(raster) {
    return raster.stamp("cross", Math.max(CROSS.least, this.radius + CROSS.extra));
  }

  /**
   * @param {Raster} raster
   * @param {Zoom} zoom
   * @param {string} paper
   */
  paintRings(raster, zoom, paper) {
    const put = (/** @type {Int32Array} */ stamp, /** @type {number} */ i) =>
      raster.point(stamp, zoom.px(this.x[i]), zoom.py(this.y[i]));
    const ring = raster.stamp("dot", this.radius + RING.outer);
    const hole = raster.stamp("dot", this.radius + RING.inner);
    const dot = raster.stamp("dot", this.radius);
    const cross = this.cross(raster);
    raster.use(this.colours[this.colours.length - 1]);
    for (const i of this.selected) put(ring, i);
    raster.use(paper);
    for (const i of this.selected) put(hole, i);
    for (const i of this.selected) {
      raster.use(this.colourOf(i));
      put(this.isWrong(i) ? cross : dot, i);
    }
  }
}

/**
 * Return the position of the dot that is under the pointer, if any.
 * @param {{x: Numbers, y: Numbers}} dots
 * @param {Point} at
 * @param {Zoom} zoom
 */
export function nearestDot({ x, y }, [u, v], zoom) {
  let best = null;
  let least = REACH_PIXELS ** 2;
  for (let i = 0; i < x.length; i++) {
    const du = zoom.px(x[i]) - u;
    const dv = zoom.py(y[i]) - v;
    const squared = du * du + dv * dv;
    if (squared < least) {
      least = squared;
      best = i;
    }
  }
  return best;
}
