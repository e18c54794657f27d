// The names on the map, chosen by the rules of `Names.placed` in figures/map_marks.py.

import { clamp, shape } from "./dom.js";

/** @import { Zoom } from "./zoom.js" */

/**
 * Return the names that suit the zoom and cover no earlier one.
 * @param {Names} mark
 * @param {Zoom} zoom
 * @returns {SVGElement[]}
 */
export function nameElements({ names, span, type, room, shifts, most_tags }, zoom) {
  const [left, right] = zoom.limits;
  const doublings = Math.max(0, Math.round(Math.log2(span / (right - left))));
  /** @type {[Name, number, number][]} */
  const placed = [];
  const tags = new Set();
  for (const name of names) {
    const [u0, v0] = [zoom.px(name.x), zoom.py(name.y)];
    const isInView = u0 >= 0 && v0 >= 0 && u0 <= zoom.width && v0 <= zoom.height;
    if (!isInView || doublings < name.zooms[0] || doublings > name.zooms[1]) continue;
    if (name.colour && (tags.size === most_tags || tags.has(name.text))) continue;
    const u = clamp(u0, name.width / 2, zoom.width - name.width / 2);
    const isFree = (/** @type {number} */ v) =>
      placed.every(
        ([other, at, down]) =>
          Math.abs(u - at) > (name.width + other.width) / 2 + room[0] ||
          Math.abs(v - down) > type + room[1],
      );
    const v = shifts.map((by) => clamp(v0 + by, type, zoom.height - type)).find(isFree);
    if (v === undefined) continue;
    placed.push([name, u, v]);
    if (name.colour) tags.add(name.text);
  }
  return placed.flatMap(([{ text, colour, width }, x, y]) => {
    const words = shape("text", { class: colour ? "cs-tag" : "cs-place", x, y }, text);
    if (!colour) return [words];
    const box = { x: x - width / 2, y: y - type / 2 - 1, width, height: type + 2 };
    return [shape("rect", { ...box, class: "cs-tag", stroke: colour }), words];
  });
}
