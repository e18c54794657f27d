// Drawing the mass of marks pixel by pixel. Canvas paths take seconds for as many.

// Opacities are whole numbers up to 2 ** ALPHA_BITS, so that mixing needs no division.
const ALPHA_BITS = 8;
const OPAQUE = 1 << ALPHA_BITS;
const HALF = OPAQUE / 2;
const BYTES_A_PIXEL = 4;
const STAMP_FIELDS = 3;
const CROSS_WIDTH = 1.4;
const LEAST_COVER = 0.15;
const TO_PIXEL_CENTRE = 0.5;
// Curves fainter than this come in thousands, and are not worth smoothing.
const FAINT = 0.3;

/** @type {Map<string, Uint8ClampedArray>} */
const parsed = new Map();

/**
 * Return the bytes of any CSS colour.
 * @param {string} colour
 */
export function bytesOf(colour) {
  let bytes = parsed.get(colour);
  if (!bytes) {
    const context = /** @type {CanvasRenderingContext2D} */ (
      document.createElement("canvas").getContext("2d", { willReadFrequently: true })
    );
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    bytes = context.getImageData(0, 0, 1, 1).data;
    parsed.set(colour, bytes);
  }
  return bytes;
}

/**
 * Return a colour for a canvas, which knows nothing of the page's text and background.
 * @param {string} colour
 * @param {Theme} theme
 */
export function themed(colour, { ink, paper }) {
  return { currentColor: ink, "var(--paper)": paper }[colour] ?? colour;
}

/** Places are given in the page's pixels, of which a sharp screen makes several. */
export class Raster {
  ratio = window.devicePixelRatio;
  red = 0;
  green = 0;
  blue = 0;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Theme} theme
   * @param {boolean} isBlank Whether to begin with the paper, and not with the canvas.
   */
  constructor(context, theme, isBlank) {
    this.theme = theme;
    this.context = context;
    this.width = context.canvas.width;
    this.height = context.canvas.height;
    this.image = isBlank
      ? context.createImageData(this.width, this.height)
      : context.getImageData(0, 0, this.width, this.height);
    this.pixels = new Uint8Array(this.image.data.buffer);
    if (isBlank) {
      const [packed] = new Uint32Array(bytesOf(theme.paper).buffer);
      new Uint32Array(this.pixels.buffer).fill(packed);
    }
  }

  /** @param {string} colour */
  use(colour) {
    this.useBytes(bytesOf(themed(colour, this.theme)));
  }

  /** @param {Uint8ClampedArray} bytes */
  useBytes(bytes) {
    this.red = bytes[0];
    this.green = bytes[1];
    this.blue = bytes[2];
  }

  /**
   * Mix the current colour into one pixel.
   * @param {number} pixel
   * @param {number} alpha From 0 to OPAQUE.
   */
  blend(pixel, alpha) {
    const p = this.pixels;
    const at = pixel * BYTES_A_PIXEL;
    p[at] += ((this.red - p[at]) * alpha + HALF) >> ALPHA_BITS;
    p[at + 1] += ((this.green - p[at + 1]) * alpha + HALF) >> ALPHA_BITS;
    p[at + 2] += ((this.blue - p[at + 2]) * alpha + HALF) >> ALPHA_BITS;
  }

  /**
   * Return a mark as triples of dx, dy and alpha.
   * @param {"dot" | "cross"} shape
   * @param {number} radius
   */
  stamp(shape, radius, opacity = 1) {
    const cells = [];
    const reach = Math.ceil(radius * this.ratio);
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const cover =
          shape === "cross"
            ? CROSS_WIDTH * this.ratio - Math.abs(Math.abs(dx) - Math.abs(dy))
            : radius * this.ratio + TO_PIXEL_CENTRE - Math.hypot(dx, dy);
        if (cover > LEAST_COVER)
          cells.push(dx, dy, OPAQUE * opacity * Math.min(cover, 1));
      }
    }
    return Int32Array.from(cells);
  }

  /**
   * @param {Int32Array} stamp
   * @param {number} u
   * @param {number} v
   */
  point(stamp, u, v) {
    const { width, height } = this;
    const x = Math.floor(u * this.ratio);
    const y = Math.floor(v * this.ratio);
    if (!(x >= 0 && y >= 0 && x < width && y < height)) return;
    for (let i = 0; i < stamp.length; i += STAMP_FIELDS) {
      const column = x + stamp[i];
      const row = y + stamp[i + 1];
      if (column >= 0 && row >= 0 && column < width && row < height) {
        this.blend(row * width + column, stamp[i + 2]);
      }
    }
  }

  /**
   * Draw a curve that runs from left to right, one column of pixels at a time.
   * @param {Float64Array} us
   * @param {Float64Array} vs
   * @param {number} opacity
   */
  curve(us, vs, opacity) {
    const { ratio, width, height } = this;
    const alpha = (OPAQUE * opacity) | 0;
    for (let k = 1; k < us.length; k++) {
      const x0 = us[k - 1] * ratio;
      const x1 = us[k] * ratio;
      const y0 = vs[k - 1] * ratio;
      const y1 = vs[k] * ratio;
      const rise = (y1 - y0) / (x1 - x0);
      const tall = Math.max(ratio, Math.abs(rise));
      const first = Math.max(0, Math.ceil(x0)) | 0;
      const end = Math.min(width, Math.ceil(x1)) | 0;
      let top = y0 + (first - x0) * rise - tall / 2;
      if (tall === 1 && opacity < FAINT) {
        for (let x = first; x < end; x++, top += rise) {
          const y = (top + TO_PIXEL_CENTRE) | 0;
          if (top >= 0 && y < height) this.blend(y * width + x, alpha);
        }
        continue;
      }
      const highest = Math.max(0, Math.min(y0, y1) - ratio / 2);
      const lowest = Math.min(height, Math.max(y0, y1) + ratio / 2);
      for (let x = first; x < end; x++, top += rise) {
        const from = Math.max(top, highest);
        const to = Math.min(top + tall, lowest);
        for (let y = from | 0; y < to; y++) {
          const cover = Math.min(y + 1, to) - Math.max(y, from);
          this.blend(y * width + x, (alpha * cover) | 0);
        }
      }
    }
  }

  finish() {
    this.context.putImageData(this.image, 0, 0);
  }
}
