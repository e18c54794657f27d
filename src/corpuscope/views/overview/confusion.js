// The confusion matrix: the names beside it, and pointing at its cells.

import { shape } from "../core/dom.js";
import { Plot } from "../core/plot.js";

const NAME = { height: 12, least: 10, gap: 5, widest: 60, longest: 30 };
const LEAST_REACH = 3; // Pixels around a cell that still point at it.

/** @extends {Plot<ConfusionScene, Emphasis>} */
export default class ConfusionPlot extends Plot {
  /** @type {{row: number, column: number} | null} */
  pointed = null;

  get size() {
    return this.scene.names.length;
  }

  load() {
    this.pointed = null;
  }

  overlay() {
    return [...this.crosshair(), ...this.rowNames(), ...this.columnNames()];
  }

  crosshair() {
    if (!this.pointed) return [];
    const { row, column } = this.pointed;
    const { zoom } = this;
    const [x, y] = [zoom.px(column), zoom.py(this.size - row)];
    return [
      shape("rect", { class: "cs-band", x: 0, y, width: zoom.width, height: zoom.ky }),
      shape("rect", { class: "cs-band", x, y: 0, width: zoom.kx, height: zoom.height }),
    ];
  }

  /** Where rows are lower than a line of text, the most confused get their names. */
  namedRows() {
    const { zoom, pointed, size } = this;
    const errorsOf = (/** @type {number} */ row) =>
      this.scene.counts.subarray(row * size, (row + 1) * size).reduce((a, b) => a + b);
    const errors = this.scene.names.map((_, row) => errorsOf(row));
    const rows = [...errors.keys()].sort((a, b) => errors[b] - errors[a]);
    /** @type {number[]} */
    const named = [];
    for (const row of pointed ? [pointed.row, pointed.column, ...rows] : rows) {
      const y = this.middleOf(row);
      const isFree = named.every(
        (other) => Math.abs(row - other) * zoom.ky >= NAME.least,
      );
      if (isFree && y >= 0 && y <= zoom.height) named.push(row);
    }
    return named.sort((a, b) => a - b);
  }

  /** @param {number} row */
  middleOf(row) {
    return this.zoom.py(this.size - row) + this.zoom.ky / 2;
  }

  rowNames() {
    const { pointed, zoom } = this;
    const width = this.margin.left - NAME.gap;
    const size =
      (zoom.ky < NAME.least ? NAME.height : Math.min(zoom.ky, NAME.height)) - 1;
    return this.namedRows().flatMap((row) => {
      const y = this.middleOf(row);
      const isPointed = row === pointed?.row || row === pointed?.column;
      const attributes = {
        x: -NAME.gap,
        y,
        class: isPointed ? "cs-name cs-pointed" : "cs-name",
        style: `font-size:${size}px`,
        "text-anchor": "end",
      };
      return [
        shape("line", { class: "cs-leader", x1: 1 - NAME.gap, x2: 0, y1: y, y2: y }),
        shape("text", attributes, this.fitted(this.scene.names[row], size, width)),
      ];
    });
  }

  /** Names are turned upright if the margin is deep enough for that. */
  columnNames() {
    const { zoom } = this;
    const depth = this.margin.bottom - NAME.gap;
    const upright = depth > 2 * NAME.height;
    const lying = { class: "cs-name", y: zoom.height + NAME.height };
    if (!upright && zoom.kx < NAME.widest) {
      const place = { ...lying, x: zoom.width / 2, "text-anchor": "middle" };
      return [shape("text", place, "taken for (in the same order)")];
    }
    const size = Math.min(zoom.kx, NAME.height) - 1;
    return this.scene.names.flatMap((name, column) => {
      const x = zoom.px(column) + zoom.kx / 2;
      if (x < 0 || x > zoom.width) return [];
      const transform = `translate(${x} ${zoom.height + NAME.gap}) rotate(90)`;
      const place = upright
        ? { class: "cs-name", transform, style: `font-size:${size}px` }
        : { ...lying, x, "text-anchor": "middle" };
      const width = upright ? depth : zoom.kx - NAME.gap;
      return shape("text", place, this.fitted(name, size, width));
    });
  }

  /**
   * Find the filled cell under the pointer, or one just beside it.
   * @param {Point} at
   */
  target([u, v]) {
    const shifts = [0, -LEAST_REACH, LEAST_REACH];
    for (const [du, dv] of shifts.flatMap((a) => shifts.map((b) => [a, b]))) {
      const [x, y] = this.zoom.toData([u + du, v + dv]);
      const column = Math.floor(x);
      const row = Math.floor(this.size - y);
      const inside = column >= 0 && column < this.size;
      if (inside && this.scene.counts[row * this.size + column]) return { row, column };
    }
    return null;
  }

  /** @param {Point} at */
  cursor(at) {
    return this.target(at) ? "pointer" : "";
  }

  /** @param {Point} at */
  hover(at) {
    this.pointed = this.target(at);
    this.drawOverlay();
    return super.hover(at);
  }

  hideTip() {
    super.hideTip();
    this.pointed = null;
    this.drawOverlay();
  }

  /**
   * Cut a name in the middle, since related ones often differ only at one end.
   * @param {string} name
   * @param {number} size Of the type.
   * @param {number} width
   */
  fitted(name, size, width) {
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    pen.font = `${size}px ${this.theme.typeface}`;
    const letters = [...name];
    let words = name;
    let half = Math.min(Math.floor(letters.length / 2), NAME.longest);
    while (half > 1 && pen.measureText(words).width > width) {
      half--;
      words = [...letters.slice(0, half), "…", ...letters.slice(-half)].join("");
    }
    return words;
  }
}
