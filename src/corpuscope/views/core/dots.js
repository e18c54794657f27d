// The map's dots. Each pixel gets at most one, so a million take little longer to paint
// than to place.

import { bytesOf } from "./raster.js";

/** @import { Raster } from "./raster.js" */
/** @import { Zoom } from "./zoom.js" */

// A dot's byte, as figures/map_marks.py packs it: its level, and its colour from one.
const COLOUR_BITS = 5;
const COLOUR_MASK = (1 << COLOUR_BITS) - 1;

/**
 * Give each pixel the byte of its highest dot, and return the number of dots in view.
 * @param {Uint8Array} highest
 * @param {Dots} mark
 * @param {number} across The pixels in a row.
 * @param {number} left
 * @param {number} top
 * @param {number} kx
 * @param {number} ky
 */
function bin(highest, { x, y, layers }, across, left, top, kx, ky) {
  const down = (highest.length / across) | 0;
  let nShown = 0;
  for (let i = 0, n = x.length; i < n; i++) {
    // One is added since `| 0` rounds toward zero.
    const column = (((x[i] - left) * kx + 1) | 0) - 1;
    const row = (((top - y[i]) * ky + 1) | 0) - 1;
    if (column < 0 || row < 0 || column >= across || row >= down) continue;
    const pixel = row * across + column;
    if ((layers[i] | COLOUR_MASK) >= highest[pixel]) highest[pixel] = layers[i];
    nShown++;
  }
  return nShown;
}

/**
 * Return the pixels that have a dot, for each level.
 * @param {Uint8Array} highest
 * @param {number} nLevels
 */
function byLevel(highest, nLevels) {
  /** @type {number[][]} */
  const pixels = Array.from({ length: nLevels }, () => []);
  for (let pixel = 0; pixel < highest.length; pixel++) {
    if (highest[pixel]) pixels[highest[pixel] >> COLOUR_BITS].push(pixel);
  }
  return pixels;
}

/**
 * @param {Dots} mark
 * @param {Raster} raster
 * @param {Zoom} zoom
 */
export function paintDots(mark, raster, zoom) {
  const across = Math.ceil(zoom.width);
  const highest = new Uint8Array(across * Math.ceil(zoom.height));
  const [left, , , top] = zoom.limits;
  const nShown = bin(highest, mark, across, left, top, zoom.kx, zoom.ky);
  const [least, most] = mark.radii;
  const side = Math.sqrt((zoom.width * zoom.height) / nShown);
  const radius = Math.min(most, Math.max(least, mark.filling * side));
  const colours = mark.colours.map(bytesOf);
  byLevel(highest, mark.looks.length).forEach((pixels, level) => {
    const [opacity, extra] = mark.looks[level];
    const dot = raster.stamp("dot", radius + extra, opacity);
    for (const pixel of pixels) {
      raster.useBytes(colours[(highest[pixel] & COLOUR_MASK) - 1]);
      raster.point(dot, pixel % across, (pixel / across) | 0);
    }
  });
}
