// What is in view. bqplot's scales hold it, so that its axes and marks follow.

import { clamp } from "./dom.js";

const PIXELS_A_LINE = 30; // Some wheels count in lines.
const MOST_PIXELS_A_TURN = 300;
const PIXELS_A_FOLD = 500; // The turn of the wheel that zooms by a factor of e.
const SMALLEST_SHARE = 1e-4;
const REST_MS = 120;

export class Zoom {
  /** @type {Limits} */
  limits = [0, 1, 0, 1];
  /** @type {Limits} The limits that the plot opens with. */
  home = [0, 1, 0, 1];
  width = 0;
  height = 0;
  /** Pixels for each unit of the data. */
  kx = 1;
  ky = 1;
  timer = 0;
  /** Whether the wheel or a drag is changing the view. */
  isMoving = false;

  /**
   * @param {Model} x
   * @param {Model} y
   * @param {() => void} rested Called when the view has stopped moving.
   */
  constructor(x, y, rested) {
    this.rested = rested;
    this.scales = [x, y];
  }

  /** @returns {Limits} */
  read() {
    const [x, y] = this.scales;
    return [x.get("min"), x.get("max"), y.get("min"), y.get("max")];
  }

  /**
   * Take up the scales' limits, and tell whether they can be drawn.
   * @param {number} width
   * @param {number} height
   */
  fit(width, height) {
    const [left, right, bottom, top] = this.read();
    if (!(left < right && bottom < top)) return false;
    this.limits = [left, right, bottom, top];
    this.width = width;
    this.height = height;
    this.kx = width / (right - left);
    this.ky = height / (top - bottom);
    return true;
  }

  /** @param {number} x */
  px(x) {
    return (x - this.limits[0]) * this.kx;
  }

  /** @param {number} y */
  py(y) {
    return (this.limits[3] - y) * this.ky;
  }

  /**
   * @param {Point} at
   * @returns {Point}
   */
  toData([u, v]) {
    return [this.limits[0] + u / this.kx, this.limits[3] - v / this.ky];
  }

  /**
   * Change the view in the browser alone.
   * @param {Limits} limits
   */
  show([left, right, bottom, top]) {
    this.isMoving = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), REST_MS);
    this.scales[0].set({ min: left, max: right });
    this.scales[1].set({ min: bottom, max: top });
    this.fit(this.width, this.height);
  }

  /** Let Python know, when a gesture ends or pauses. */
  save() {
    clearTimeout(this.timer);
    if (this.isMoving) this.rested();
    this.isMoving = false;
    for (const scale of this.scales) if (scale.comm_live) scale.save_changes();
  }

  reset() {
    this.show(this.home);
    this.save();
  }

  /**
   * Zoom about the pointer. Tell whether the wheel was used, or should scroll the page.
   * @param {WheelEvent} event
   * @param {Point} at
   */
  turn(event, at) {
    const [left, right, bottom, top] = this.limits;
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_A_LINE : 1);
    if (pixels >= 0 && String(this.limits) === String(this.home)) return false;
    const factor = Math.exp(
      clamp(pixels, -MOST_PIXELS_A_TURN, MOST_PIXELS_A_TURN) / PIXELS_A_FOLD,
    );
    const share = (factor * (right - left)) / (this.home[1] - this.home[0]);
    const [x, y] = this.toData(at);
    if (factor > 1 && share >= 1) this.show(this.home);
    else if (factor > 1 || share >= SMALLEST_SHARE) {
      this.show([
        x + (left - x) * factor,
        x + (right - x) * factor,
        y + (bottom - y) * factor,
        y + (top - y) * factor,
      ]);
    }
    return true;
  }

  /**
   * @param {Point} start
   * @returns {Drag}
   */
  pan(start) {
    const [left, right, bottom, top] = this.limits;
    return {
      move: ([u, v]) => {
        const dx = (start[0] - u) / this.kx;
        const dy = (v - start[1]) / this.ky;
        this.show([left + dx, right + dx, bottom + dy, top + dy]);
      },
      end: () => this.save(),
    };
  }
}
