// The bundle: its bunches' labels, and playing the search step by step.

import { make, modeOf, whole } from "../core/dom.js";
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
  label({ run, size, colour, group }) {
    const like = group === null ? "" : `Like the group “${group}”. `;
    const onclick = (/** @type {MouseEvent} */ event) =>
      this.ask("click", { run, step: this.emphasis.step, mode: modeOf(event) }, true);
    return make(
      "button",
      { title: `${like}Click to select its documents`, onclick },
      make("i", { style: `background:${colour}` }),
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
  target(at) {
    const curve = this.nearest(at);
    return curve && { run: curve.row, step: curve.step };
  }
}
