// A plot over the steps of a search, with a cursor to drag and curves to point at.

import { clamp, shape, whole } from "../core/dom.js";
import { each, heightOf } from "../core/marks.js";
import { Plot } from "../core/plot.js";

const GRIP_PIXELS = 6;
const REACH_PIXELS = 7;
const STEPS_WITH_SHIFT = 10;
const LABEL = { width: 62, gap: 9, rise: 3 };
const ARROWHEAD = "m-6,0h12l-6,-9z";

/**
 * @template {ForwardScene} S
 * @template {ForwardEmphasis} E
 * @extends {Plot<S, E>}
 */
export class ForwardPlot extends Plot {
  /** Where the cursor is drawn. While it is dragged, this is ahead of Python. */
  step = 0;

  get steps() {
    return this.scene.steps;
  }

  load() {
    this.step = this.emphasis.step;
  }

  follow() {
    if (!this.drag) this.step = this.emphasis.step;
  }

  settled() {
    super.settled();
    if (this.scene.guide) return;
    this.follow();
    this.drawOverlay();
  }

  /** The number of documents at the cursor. */
  get size() {
    return this.step;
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
  isOnCursor([u]) {
    return Math.abs(u - this.zoom.px(this.step)) < GRIP_PIXELS;
  }

  /**
   * @param {Point} at
   * @returns {string}
   */
  cursor(at) {
    return this.isOnCursor(at) ? "ew-resize" : "";
  }

  /**
   * @param {Point} at
   * @returns {Drag | null}
   */
  grab(at) {
    if (!this.isOnCursor(at)) return null;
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

  /**
   * @param {Mark} mark
   * @returns {Mark}
   */
  moved(mark) {
    const isCursor = mark.kind === "Rule" && mark.role === "cursor";
    return isCursor ? { ...mark, line: [Infinity, this.step] } : mark;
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
      shape("path", { class: "cs-grip", d: `M${u},${height}${ARROWHEAD}` }),
      shape("text", place, `m = ${whole(this.size)}`),
    ];
  }

  /**
   * Return the row of the curve that is under the pointer, and the nearest step.
   * @param {Point} at
   */
  nearest(at) {
    const [before, share] = this.locate(this.zoom.toData(at)[0]);
    const position = before + Math.round(share);
    let best = null;
    let least = REACH_PIXELS;
    for (const mark of this.allMarks) {
      if (mark.kind !== "Curves" || mark.role !== "run") continue;
      for (let k = 0; k < mark.rows.length; k++) {
        const first = mark.first?.[k] ?? 0;
        const last = mark.last?.[k] ?? this.steps.length - 1;
        if (position < first || position > last) continue;
        const from = heightOf(mark, k, Math.max(before, first));
        const to = heightOf(mark, k, Math.min(before + 1, last));
        const v = this.zoom.py(from + share * (to - from));
        // Measured from its edge, a heavy curve wins over a hairline that crosses it.
        const distance = Math.abs(v - at[1]) - each(mark.width, k);
        if (distance < least) {
          least = distance;
          best = { row: mark.rows[k], step: this.steps[position] };
        }
      }
    }
    return best;
  }

  /**
   * @param {Point} at
   * @returns {object | null}
   */
  target(at) {
    const curve = this.nearest(at);
    return curve && { row: this.scene.rows?.[curve.row] ?? curve.row };
  }
}
