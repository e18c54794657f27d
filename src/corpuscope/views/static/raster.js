// Drawing the mass of marks pixel by pixel. Canvas paths take seconds for as many.

class Raster {
  constructor(context, background) {
    const { width, height } = context.canvas;
    Object.assign(this, { context, width, height, ratio: window.devicePixelRatio || 1 });
    this.image = context.createImageData(width, height);
    this.pixels = new Uint8Array(this.image.data.buffer);
    const [r, g, b] = this.rgb(background);
    new Uint32Array(this.pixels.buffer).fill((255 << 24) | (b << 16) | (g << 8) | r);
  }

  rgb(colour) {
    this.context.fillStyle = colour;
    const hex = this.context.fillStyle;
    return hex[0] === "#" ? [1, 3, 5].map((i) => parseInt(hex.substr(i, 2), 16)) : [255, 255, 255];
  }

  use(colour) {
    [this.r, this.g, this.b] = this.rgb(colour);
  }

  /** Mix the current colour into one pixel; `alpha` runs from 0 to 256. */
  blend(pixel, alpha) {
    const p = this.pixels, at = pixel << 2;
    p[at] += ((this.r - p[at]) * alpha + 128) >> 8;
    p[at + 1] += ((this.g - p[at + 1]) * alpha + 128) >> 8;
    p[at + 2] += ((this.b - p[at + 2]) * alpha + 128) >> 8;
  }

  /** Return a dot or a cross as triples of dx, dy and alpha. */
  stamp(shape, radius, opacity) {
    const cells = [], r = radius * this.ratio, reach = Math.ceil(r);
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const off = Math.abs(Math.abs(dx) - Math.abs(dy));
        const cover = shape === "cross" ? 1.4 * this.ratio - off : r + 0.5 - Math.hypot(dx, dy);
        if (cover > 0.15) cells.push(dx, dy, 256 * opacity * Math.min(cover, 1));
      }
    }
    return Int32Array.from(cells);
  }

  point(stamp, x, y) {
    x *= this.ratio;
    y *= this.ratio;
    if (!(x >= 0 && y >= 0 && x < this.width && y < this.height)) return;
    for (let i = 0; i < stamp.length; i += 3) {
      const u = (x | 0) + stamp[i], v = (y | 0) + stamp[i + 1];
      if (u >= 0 && v >= 0 && u < this.width && v < this.height) {
        this.blend(v * this.width + u, stamp[i + 2]);
      }
    }
  }

  /** Draw a curve that runs from left to right, one column of pixels at a time. */
  curve(xs, ys, opacity) {
    const { ratio, width, height } = this, alpha = (256 * opacity) | 0;
    for (let k = 1; k < xs.length; k++) {
      const x0 = xs[k - 1] * ratio, x1 = xs[k] * ratio, y0 = ys[k - 1] * ratio;
      const rise = (ys[k] * ratio - y0) / (x1 - x0), tall = Math.max(ratio, Math.abs(rise));
      const first = Math.max(0, Math.ceil(x0)) | 0, end = Math.min(width, Math.ceil(x1)) | 0;
      const y1 = ys[k] * ratio, highest = Math.max(0, Math.min(y0, y1) - ratio / 2);
      const lowest = Math.min(height, Math.max(y0, y1) + ratio / 2);
      let top = y0 + (first - x0) * rise - tall / 2;
      for (let x = first; x < end; x++, top += rise) {
        // Faint curves come in thousands, and are not worth smoothing.
        if (tall === 1 && opacity < 0.3) {
          if (top >= 0 && top < height - 1) this.blend(((top + 0.5) | 0) * width + x, alpha);
          continue;
        }
        const from = Math.max(top, highest), to = Math.min(top + tall, lowest);
        for (let y = from | 0; y < to; y++) {
          this.blend(y * width + x, (alpha * (Math.min(y + 1, to) - Math.max(y, from))) | 0);
        }
      }
    }
  }

  finish() {
    this.context.putImageData(this.image, 0, 0);
  }
}
