// A plot over the steps of a search, whose cursor can be played step by step.

import { ForwardPlot } from "./forward.js";

/**
 * The playback that is under way, by its button. All showings of a plot share it.
 * @type {WeakMap<Model, {player: object}>}
 */
const playbacks = new WeakMap();

/**
 * @template {ForwardScene} S
 * @template {ForwardEmphasis} E
 * @extends {ForwardPlot<S, E>}
 */
export class PlayingPlot extends ForwardPlot {
  get playing() {
    return playbacks.get(this.models.play);
  }

  start() {
    this.onButton("play", () => (this.playing ? this.pause() : this.play()));
    this.signal.addEventListener("abort", () => {
      if (this.playing?.player === this) this.pause();
    });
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
    const turn = { player: this };
    playbacks.set(this.models.play, turn);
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
    playbacks.delete(this.models.play);
    this.models.play.set({ description: "play" });
  }
}
