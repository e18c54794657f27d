// A line of the plane, in pixels: where it is held, and how it moves.

import { endsOf } from "../core/marks.js";

/** @import { Zoom } from "../core/zoom.js" */

const HANDLE_INSET = 0.15; // A share of the line's visible length.
const HANDLE_REACH = 10;
const LINE_REACH = 5;

/**
 * @param {Line} line
 * @param {Zoom} zoom
 * @returns {Point[]}
 */
export function handlesOf(line, zoom) {
  const [a, b] = endsOf(line, zoom);
  if (!a) return [];
  return [HANDLE_INSET, 1 - HANDLE_INSET].map((share) => [
    a[0] + share * (b[0] - a[0]),
    a[1] + share * (b[1] - a[1]),
  ]);
}

/**
 * Return the handles that a press would move: one, both, or none.
 * @param {Point[]} handles
 * @param {Point} at
 */
export function heldBy(handles, [u, v]) {
  const near = handles.find(([a, b]) => Math.hypot(u - a, v - b) < HANDLE_REACH);
  if (near) return [near];
  if (!handles.length) return [];
  const [[u0, v0], [u1, v1]] = handles;
  const area = Math.abs((u1 - u0) * (v - v0) - (v1 - v0) * (u - u0));
  return area / Math.hypot(u1 - u0, v1 - v0) < LINE_REACH ? handles : [];
}

/**
 * Return the line through two pixels. A vertical one keeps the side of `before`.
 * @param {Point[]} points
 * @param {Line} before
 * @param {Zoom} zoom
 * @returns {Line}
 */
export function through([a, b], before, zoom) {
  const [x0, y0] = zoom.toData(a);
  const [x1, y1] = zoom.toData(b);
  if (Math.abs(a[0] - b[0]) < 1) return [before[0] < 0 ? -Infinity : Infinity, x0];
  const slope = (y1 - y0) / (x1 - x0);
  return [slope, y0 - slope * x0];
}

/**
 * Return a line moved by some pixels.
 * @param {Line} line
 * @param {Point} by
 * @param {Zoom} zoom
 * @returns {Line}
 */
export function shifted([slope, intercept], [du, dv], zoom) {
  const dx = du / zoom.kx;
  const dy = -dv / zoom.ky;
  return [slope, intercept + (Number.isFinite(slope) ? dy - slope * dx : dx)];
}
