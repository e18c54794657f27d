// F1 over slope and intercept. A click places the line.

import { Plot } from "../core/plot.js";

const DIGITS = 3;

/** @extends {Plot<SurfaceScene, Emphasis>} */
export default class SurfacePlot extends Plot {
  /** @param {Point} at */
  target(at) {
    const { size, extent, f1 } = this.scene;
    const [left, right, bottom, top] = extent;
    const [x, y] = this.zoom.toData(at);
    const width = (right - left) / size;
    const height = (top - bottom) / size;
    const column = Math.floor((x - left) / width);
    const row = Math.floor((top - y) / height);
    if (Math.min(column, row) < 0 || Math.max(column, row) >= size) return null;
    const slope = left + column * width + width / 2;
    const intercept = top - row * height - height / 2;
    return { line: [slope, intercept], f1: f1[row * size + column] };
  }

  /** @param {{line: number[], f1: number}} cell */
  async describe(cell) {
    const [slope, intercept] = cell.line.map((value) => value.toPrecision(DIGITS));
    return `F1 ${cell.f1.toFixed(DIGITS)} at slope ${slope}, intercept ${intercept}`;
  }

  /** @param {Point} at */
  click(at) {
    const cell = this.target(at);
    if (cell) this.ask("line", { line: cell.line });
  }
}
