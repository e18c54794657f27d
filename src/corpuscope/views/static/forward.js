// What the two forward plots share: steps along x, and a cursor to drag.

import { clamp, shape, typed, whole } from "./dom.js";
import { Plot } from "./plot.js";

const GRIP_PIXELS = 6;
const STEPS_WITH_SHIFT = 10;
const LABEL = { width: 62, gap: 9, rise: 3 };
const ARROWHEAD = "m-6,0h12l-6,-9z";

/**
 * @template {ForwardScene} S
 * @template {ForwardEmphasis} E
 * @extends {Plot<S, E>}
 */
export class ForwardPlot extends Plot {
  counts = true;
  steps = new Int32Array();
  /** Where the cursor is drawn. While it is dragged, this is ahead of Python. */
  step = 0;

  load() {
    this.steps = typed(Int32Array, this.scene.steps);
    this.step = this.emphasis.step;
  }

  mark() {
    if (!this.drag) this.step = this.emphasis.step;
  }

  settled() {
    if (this.scene.guide) return;
    this.mark();
    this.drawOverlay();
  }

  get lastStep() {
    return this.steps[this.steps.length - 1];
  }

  /**
   * Return the position of the last step at or before x, and the share of the way on.
   * @param {number} x
   */
  locate(x) {
    const steps = this.steps;
    const after = steps.findIndex((step) => step > x);
    if (after <= 0) return [after < 0 ? steps.length - 1 : 0, 0];
    return [after - 1, (x - steps[after - 1]) / (steps[after] - steps[after - 1])];
  }

  /** @param {Point} at */
  cursor([u]) {
    return Math.abs(u - this.zoom.px(this.step)) < GRIP_PIXELS ? "ew-resize" : "";
  }

  /**
   * @param {Point} at
   * @returns {Drag | null}
   */
  grab(at) {
    if (!this.cursor(at)) return null;
    const [left, right] = this.zoom.limits;
    const first = Math.max(this.steps[0], Math.ceil(left));
    const last = Math.min(this.lastStep, Math.floor(right));
    return {
      move: (to) => {
        this.step = clamp(Math.round(this.zoom.toData(to)[0]), first, last);
        this.drawOverlay();
        this.ask("step", { step: this.step });
      },
      end: () => this.link.busy || this.settled(),
    };
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return false;
    const by = direction * (event.shiftKey ? STEPS_WITH_SHIFT : 1);
    this.ask("advance", { by }, true);
    return true;
  }

  overlay() {
    const { width, height } = this.zoom;
    const u = this.zoom.px(this.step);
    const leftward = u > width - LABEL.width;
    const place = {
      x: leftward ? u - LABEL.gap : u + LABEL.gap,
      y: height - LABEL.rise,
      "text-anchor": leftward ? "end" : "start",
    };
    return [
      shape("path", { class: "cs-cursor", d: `M${u},0V${height}${ARROWHEAD}` }),
      shape("text", place, `m = ${whole(this.step)}`),
    ];
  }

  /**
   * Draw a curve in the context's present style, from one position in `xs` to another.
   * @param {CanvasRenderingContext2D} context
   * @param {ArrayLike<number>} xs
   * @param {(position: number) => number} valueAt
   */
  stroke(context, xs, valueAt, first = 0, last = xs.length - 1) {
    let drawnU = Number.POSITIVE_INFINITY;
    let drawnV = 0;
    context.beginPath();
    for (let k = first; k <= last; k++) {
      const u = this.zoom.px(xs[k]);
      const v = this.zoom.py(valueAt(k));
      // Many steps may share a pixel.
      if (k < last && Math.abs(u - drawnU) + Math.abs(v - drawnV) < 1) continue;
      context.lineTo(u, v);
      drawnU = u;
      drawnV = v;
      if (u > this.zoom.width) break;
    }
    context.stroke();
  }
}
