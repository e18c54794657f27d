// Words on a plot, chosen by the rules of `Names.placed` in figures/name_marks.py.

import { clamp, shape } from "./dom.js";

const PADDING = 4;

/** @import { Zoom } from "./zoom.js" */

/**
 * Return the names that suit the zoom and cover no earlier one.
 * @param {Names} mark
 * @param {Zoom} zoom
 * @returns {SVGElement[]}
 */
export function nameElements(mark, zoom) {
  const { names, span, type, room, edge, most_tags, has_leaders } = mark;
  const [left, right] = zoom.limits;
  const doublings = Math.max(0, Math.round(Math.log2(span / (right - left))));
  /** @type {[Name, number, number][]} */
  const placed = [];
  const tags = new Set();
  const isSmall = zoom.width * zoom.height < mark.least_area;
  for (const name of names.map((own) => (isSmall && own.brief) || own)) {
    const [u0, v0] = [zoom.px(name.x), zoom.py(name.y)];
    const isInView =
      u0 > zoom.width ? name.is_pinned : u0 >= 0 && v0 >= 0 && v0 <= zoom.height;
    if (!isInView || doublings < name.zooms[0] || doublings > name.zooms[1]) continue;
    if (name.colour && (tags.size === most_tags || tags.has(name.text))) continue;
    const half = name.width / 2 + 1;
    const tries = name.tries.map(([du, dv]) => [
      clamp(Math.min(u0, zoom.width) + du, half, zoom.width - half),
      clamp(name.key === null ? v0 + dv : dv, edge, zoom.height - edge),
    ]);
    const free = tries.find(([u, v]) =>
      placed.every(
        ([other, at, down]) =>
          Math.abs(u - at) > (name.width + other.width) / 2 + room[0] ||
          Math.abs(v - down) > type + room[1],
      ),
    );
    if (!free) continue;
    placed.push([name, free[0], free[1]]);
    if (name.colour) tags.add(name.text);
  }
  const leaders = placed
    .filter(([name]) => has_leaders && name.x <= right)
    .map(([name, x2, y2]) => {
      const [x1, y1] = [zoom.px(name.x), zoom.py(name.y)];
      return shape("line", { class: "cs-leader", x1, y1, x2, y2 });
    });
  const labels = placed.flatMap(([name, x, y]) => {
    const { colour, width, key } = name;
    const text = name.x > right ? `${name.text} →` : name.text;
    const words = shape("text", { class: colour ? "cs-tag" : "cs-place", x, y }, text);
    if (!colour) return [words];
    const height = type + PADDING;
    const box = { x: x - width / 2, y: y - height / 2, width, height };
    const look = { class: "cs-tag", stroke: colour, "data-key": key ?? undefined };
    return [shape("rect", { ...box, ...look }), words];
  });
  return [...leaders, ...labels];
}

/**
 * Return the key of the name that is under the pointer, if it has one.
 * @param {SVGElement} layer
 * @param {Point} at
 */
export function keyAt(layer, [u, v]) {
  for (const frame of layer.querySelectorAll("rect[data-key]")) {
    const { x, y, width, height } = /** @type {SVGRectElement} */ (frame).getBBox();
    if (u >= x && u <= x + width && v >= y && v <= y + height) {
      return Number(frame.getAttribute("data-key"));
    }
  }
  return null;
}
