// F1 over slope and intercept. A click places the line.

import { make, shape, typed } from "./dom.js";
import { Plot } from "./plot.js";

const SPOT_RADIUS = 5;
const DIGITS = 3;

/** @extends {Plot<SurfaceScene, SurfaceEmphasis>} */
export default class SurfacePlot extends Plot {
  f1 = new Float32Array();
  picture = make("canvas");

  load() {
    const { f1, pixels, size } = this.scene;
    this.f1 = typed(Float32Array, f1);
    this.picture = make("canvas", { width: size, height: size });
    const image = new ImageData(size, size);
    image.data.set(typed(Uint8Array, pixels));
    this.picture.getContext("2d")?.putImageData(image, 0, 0);
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const zoom = this.zoom;
    const [left, right, bottom, top] = this.scene.extent;
    const width = (right - left) * zoom.kx;
    const height = (top - bottom) * zoom.ky;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.picture, zoom.px(left), zoom.py(top), width, height);
  }

  overlay() {
    const [slope, intercept] = this.emphasis.line;
    const place = { cx: this.zoom.px(slope), cy: this.zoom.py(intercept) };
    return [shape("circle", { class: "cs-spot", r: SPOT_RADIUS, ...place })];
  }

  /** @param {Point} at */
  target(at) {
    const { size, extent } = this.scene;
    const [left, right, bottom, top] = extent;
    const [x, y] = this.zoom.toData(at);
    const width = (right - left) / size;
    const height = (top - bottom) / size;
    const column = Math.floor((x - left) / width);
    const row = Math.floor((top - y) / height);
    if (Math.min(column, row) < 0 || Math.max(column, row) >= size) return null;
    const slope = left + column * width + width / 2;
    const intercept = top - row * height - height / 2;
    return { line: [slope, intercept], f1: this.f1[row * size + column] };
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
