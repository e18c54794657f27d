// The curve of a search on the map. Its steps are places on a logarithmic axis.

import { PlayingPlot } from "../search/playing.js";

const FRAME_MS = 90;
const PEAK_PIXELS = 9; // A click so near a peak means that peak.

/** @extends {PlayingPlot<ForwardScene, GrowthEmphasis>} */
export default class GrowthPlot extends PlayingPlot {
  start() {
    this.onButton("take", () => {
      this.pause();
      this.ask("take");
    });
    super.start();
  }

  load() {
    super.load();
    if (this.emphasis.plays) this.play();
  }

  get size() {
    return this.emphasis.size;
  }

  /** @param {unknown} goesOn */
  restAfter(goesOn) {
    return goesOn ? FRAME_MS : null;
  }

  /** @param {Point} at */
  click([u, v]) {
    this.pause();
    const peaks = this.scene.marks.flatMap((mark) =>
      mark.kind === "Points" ? Array.from(mark.x) : [],
    );
    const peak = peaks.find((x) => Math.abs(this.zoom.px(x) - u) < PEAK_PIXELS);
    this.ask("step", { step: peak ?? this.zoom.toData([u, v])[0] });
  }
}
