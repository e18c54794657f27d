// The map: it has Python refine the layout, and its legend selects.

import { make, modeOf } from "../core/dom.js";
import { Plot } from "../core/plot.js";

const REST_MS = 30; // Between two rounds of refining, so that other messages get in.
const HELD_MS = 200;

/** @extends {Plot<MapScene, MapEmphasis>} */
export default class MapPlot extends Plot {
  isRefining = false;
  progress = make("span", { class: "cs-refining", role: "status" });

  start() {
    this.el.append(this.progress);
    this.on(this.legend, "click", (event) => {
      const key = /** @type {Element} */ (event.target).closest("span");
      const code =
        this.emphasis.codes[[...this.legend.children].indexOf(key ?? this.el)];
      if (code !== undefined) this.ask("key", { code, mode: modeOf(event) }, true);
    });
    super.start();
  }

  catchUp() {
    super.catchUp();
    this.refine();
  }

  load() {
    this.root.classList.toggle("cs-final", this.scene.is_final);
    this.refine();
  }

  follow() {
    this.root.classList.toggle("cs-lit", this.emphasis.is_lit);
  }

  /** Python works only when asked, so a map that is not on screen costs nothing. */
  async refine() {
    if (this.isRefining) return;
    this.isRefining = true;
    while (this.visible && !this.scene.is_final && !this.signal.aborted) {
      // The dots must hold still under a lasso.
      if (!this.drag) {
        const said = await this.link.ask("refine", {}, { quiet: true });
        if (typeof said !== "string") break;
        this.progress.textContent = said;
      }
      await new Promise((rested) => setTimeout(rested, this.drag ? HELD_MS : REST_MS));
    }
    this.progress.textContent = "";
    this.isRefining = false;
  }

  /** A failure or an interrupt ends the refining, and the next gesture resumes it. */
  settled() {
    this.refine();
  }
}
