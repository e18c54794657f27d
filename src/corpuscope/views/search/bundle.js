// The bundle: its bunches' labels, its peaks, and playing the search step by step.

import { nearestDot } from "../core/cloud.js";
import { make, modeOf, whole } from "../core/dom.js";
import { keyAt } from "../core/names.js";
import { PlayingPlot } from "./playing.js";

const FRAME_MS = 100;
// Play rests when a document leaves the subset, so that the caption can be read.
const INTERCHANGE_MS = 900;

/** @extends {PlayingPlot<ForwardScene, BundleEmphasis>} */
export default class BundlePlot extends PlayingPlot {
  labels = make("div", { class: "cs-bunches" });

  start() {
    this.el.append(this.labels);
    super.start();
  }

  update() {
    super.update();
    const bunches = this.scene.guide ? [] : this.emphasis.bunches;
    this.labels.replaceChildren(...bunches.map((bunch) => this.label(bunch)));
  }

  /**
   * A bunch's label stands above the plot, where it can cover no curve.
   * @param {Bunch} bunch
   */
  label({ run, size, colour, sign, group }) {
    const like = group === null ? "" : `Like the group “${group}”. `;
    const onclick = (/** @type {MouseEvent} */ event) =>
      this.ask("click", { run, step: this.emphasis.step, mode: modeOf(event) }, true);
    return make(
      "button",
      { title: `${like}Click to select its documents`, onclick },
      make("i", { style: `--colour:${colour}` }, sign),
      whole(size),
      make("span", {}, size === 1 ? " run" : " runs"),
    );
  }

  /** @param {unknown} someoneLeft */
  restAfter(someoneLeft) {
    if (typeof someoneLeft !== "boolean") return null;
    return someoneLeft ? INTERCHANGE_MS : FRAME_MS;
  }

  /** @param {Point} at */
  cursor(at) {
    return this.peakAt(at) === null ? super.cursor(at) : "pointer";
  }

  /** @param {Point} at */
  grab(at) {
    return keyAt(this.layer, at) === null ? super.grab(at) : null;
  }

  /**
   * Return the number of the peak whose label or ring is under the pointer, if any.
   * @param {Point} at
   */
  peakAt(at) {
    const rings = this.marks.find((mark) => mark.role === "peak");
    const ring = rings?.kind === "Points" ? nearestDot(rings, at, this.zoom) : null;
    return keyAt(this.layer, at) ?? ring;
  }

  /** @param {Point} at */
  target(at) {
    const peak = this.peakAt(at);
    if (peak !== null) return { peak };
    const curve = this.nearest(at);
    return curve && { run: curve.row, step: curve.step };
  }
}
