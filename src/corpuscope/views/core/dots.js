// The map's dots. Each pixel gets at most one, so a million take little longer to paint
// than to place.

import { bytesOf } from "./raster.js";

/** @import { Raster } from "./raster.js" */
/** @import { Zoom } from "./zoom.js" */

// A dot's byte, as figures/map_marks.py packs it: its level, and its colour from one.
const COLOUR_BITS = 5;
const COLOUR_MASK = (1 << COLOUR_BITS) - 1;
const RING_WIDTH = 2;
const LEAST_RINGED = 2.5; // The radius of a dot in a ring.

/**
 * Return the byte of the highest dot in each pixel, and the number of dots in view.
 * @param {Dots} mark
 * @param {Zoom} zoom
 */
function binned({ x, y, layers }, { limits, width, height, kx, ky }) {
  const [left, , , top] = limits;
  const across = Math.ceil(width);
  const highest = new Uint8Array(across * Math.ceil(height));
  let nShown = 0;
  for (let i = 0; i < x.length; i++) {
    const u = (x[i] - left) * kx;
    const v = (top - y[i]) * ky;
    if (!(u >= 0 && v >= 0 && u < width && v < height)) continue;
    const pixel = (v | 0) * across + (u | 0);
    if ((layers[i] | COLOUR_MASK) >= highest[pixel]) highest[pixel] = layers[i];
    nShown++;
  }
  return { highest, across, nShown };
}

/**
 * @param {Dots} mark
 * @param {Raster} raster
 * @param {Zoom} zoom
 * @param {string} paper
 */
export function paintDots(mark, raster, zoom, paper) {
  const { highest, across, nShown } = binned(mark, zoom);
  const [least, most] = mark.radii;
  const side = Math.sqrt((zoom.width * zoom.height) / nShown);
  const radius = Math.min(most, Math.max(least, mark.filling * side));
  const colours = mark.colours.map(bytesOf);
  mark.looks.forEach(([opacity, extra], level) => {
    const dot = raster.stamp("dot", radius + extra, opacity);
    for (let pixel = 0; pixel < highest.length; pixel++) {
      const byte = highest[pixel];
      if (!byte || byte >> COLOUR_BITS !== level) continue;
      raster.useBytes(colours[(byte & COLOUR_MASK) - 1]);
      raster.point(dot, pixel % across, (pixel / across) | 0);
    }
  });

  /**
   * @param {number} size
   * @param {(point: number) => string} colourOf
   */
  const discs = (size, colourOf) => {
    const disc = raster.stamp("dot", size);
    for (const i of mark.ringed) {
      raster.use(colourOf(i));
      raster.point(disc, zoom.px(mark.x[i]), zoom.py(mark.y[i]));
    }
  };
  discs(mark.ring + RING_WIDTH / 2, () => mark.colour);
  discs(mark.ring - RING_WIDTH / 2, () => paper);
  const own = (/** @type {number} */ i) =>
    mark.colours[(mark.layers[i] & COLOUR_MASK) - 1];
  discs(Math.max(radius, LEAST_RINGED), own);
}
