// The confusion matrix: the names beside it, and pointing at its cells.

import { shape } from "../core/dom.js";
import { Plot } from "../core/plot.js";

const NAME = { height: 12, gap: 5, widest: 60, longest: 30 };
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

  /** Whether every other name is on the right, as rows are lower than a line of text. */
  get staggered() {
    return this.margin.right >= this.margin.left;
  }

  inset() {
    super.inset();
    this.root.classList.toggle("cs-staggered", this.staggered);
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

  rowNames() {
    const { zoom, pointed, staggered } = this;
    const width = this.margin.left - NAME.gap;
    const room = staggered ? 2 * zoom.ky : zoom.ky;
    return this.scene.names.flatMap((name, row) => {
      const y = zoom.py(this.size - row) + zoom.ky / 2;
      if (y < 0 || y > zoom.height) return [];
      const onRight = staggered && row % 2 === 1;
      const isPointed = row === pointed?.row || row === pointed?.column;
      const size = Math.min(room, NAME.height) - 1;
      const attributes = {
        x: onRight ? zoom.width + NAME.gap : -NAME.gap,
        y,
        class: isPointed ? "cs-name cs-pointed" : "cs-name",
        style: `font-size:${size}px`,
        "text-anchor": onRight ? "start" : "end",
      };
      return shape("text", attributes, this.fitted(name, size, width));
    });
  }

  /** Names are turned upright if the margin is deep enough for that. */
  columnNames() {
    const { zoom } = this;
    const depth = this.margin.bottom - NAME.gap;
    const upright = depth > 2 * NAME.height;
    const lying = { class: "cs-name", y: zoom.height + NAME.height };
    if (this.staggered && zoom.kx < NAME.widest) {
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
