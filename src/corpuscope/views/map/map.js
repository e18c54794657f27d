// The map: its legend selects.

import { modeOf } from "../core/dom.js";
import { Plot } from "../core/plot.js";

/** @extends {Plot<Scene, MapEmphasis>} */
export default class MapPlot extends Plot {
  start() {
    this.on(this.legend, "click", (event) => {
      const key = /** @type {Element} */ (event.target).closest("span");
      const code =
        this.emphasis.codes[[...this.legend.children].indexOf(key ?? this.el)];
      if (code !== undefined) this.ask("key", { code, mode: modeOf(event) }, true);
    });
    super.start();
  }

  follow() {
    this.root.classList.toggle("cs-lit", this.emphasis.is_lit);
  }
}
