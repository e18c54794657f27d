// A plot over the steps of a search, whose cursor can be played step by step.

import { ForwardPlot } from "./forward.js";

/**
 * @template {ForwardScene} S
 * @template {ForwardEmphasis} E
 * @extends {ForwardPlot<S, E>}
 */
export class PlayingPlot extends ForwardPlot {
  /** @type {symbol | null} Identifies the playback that is under way. */
  playing = null;

  start() {
    this.onButton("play", () => (this.playing ? this.pause() : this.play()));
    this.signal.addEventListener("abort", () => this.pause());
    super.start();
  }

  load() {
    super.load();
    this.pause();
  }

  /**
   * @param {unknown} _answer What Python said of a frame.
   * @returns {number | null} The frame's milliseconds, or null to pause.
   */
  restAfter(_answer) {
    return null;
  }

  async play() {
    const turn = Symbol();
    this.playing = turn;
    this.models.play.set({ description: "pause" });
    if (this.step === this.lastStep) await this.ask("step", { step: this.steps[0] });
    while (this.playing === turn) {
      const began = performance.now();
      const frame = this.restAfter(await this.ask("play"));
      const rest = (frame ?? 0) - (performance.now() - began);
      await new Promise((done) => setTimeout(done, rest));
      const over = frame === null || this.drag || this.step === this.lastStep;
      if (over && this.playing === turn) this.pause();
    }
  }

  pause() {
    this.playing = null;
    this.models.play.set({ description: "play" });
  }
}
