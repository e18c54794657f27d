// The bundle: its bunches' labels, and playing the search step by step.

import { make, modeOf, whole } from "../core/dom.js";
import { ForwardPlot } from "./forward.js";

const FRAME_MS = 100;
// Play rests when a document leaves the subset, so that the caption can be read.
const INTERCHANGE_MS = 900;

/** @extends {ForwardPlot<ForwardScene, BundleEmphasis>} */
export default class BundlePlot extends ForwardPlot {
  /** @type {symbol | null} Identifies the playback that is under way. */
  playing = null;
  labels = make("div", { class: "cs-bunches" });

  start() {
    this.el.append(this.labels);
    this.onButton("play", () => (this.playing ? this.pause() : this.play()));
    this.signal.addEventListener("abort", () => this.pause());
    super.start();
  }

  load() {
    super.load();
    this.pause();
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

  async play() {
    const turn = Symbol();
    this.playing = turn;
    this.models.play.set({ description: "pause" });
    if (this.step === this.lastStep) await this.ask("step", { step: this.steps[0] });
    while (this.playing === turn) {
      const began = performance.now();
      const someoneLeft = await this.ask("play");
      const rest =
        (someoneLeft ? INTERCHANGE_MS : FRAME_MS) - (performance.now() - began);
      await new Promise((done) => setTimeout(done, rest));
      const failed = typeof someoneLeft !== "boolean";
      const over = failed || this.drag || this.step === this.lastStep;
      if (over && this.playing === turn) this.pause();
    }
  }

  pause() {
    this.playing = null;
    this.models.play.set({ description: "play" });
  }

  /** @param {Point} at */
  target(at) {
    const curve = this.nearest(at);
    return curve && { run: curve.row, step: curve.step };
  }
}
