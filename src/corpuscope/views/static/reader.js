// One document, with the words that pull it toward a category or away.

import { make } from "./dom.js";
import { Panel } from "./panel.js";

// A tint's opacity in per cent, for the weakest pull and what the strongest adds.
const TINT = { least: 15, range: 35 };
const KEY_PULL = 0.6;

export default class Reader extends Panel {
  content = make("div", { class: "cs-script" });

  start() {
    this.el.append(this.content);
    super.start();
  }

  /** @returns {ReaderScene} */
  get scene() {
    return this.models.channel.get("scene");
  }

  update() {
    const { title, facts, pieces, key, guide } = this.scene;
    if (guide) {
      return this.content.replaceChildren(
        make("div", { class: "cs-header" }, make("b", {}, "Reader")),
        make("div", { class: "cs-guide" }, guide),
      );
    }
    const text = pieces.map(([words, pull]) => (pull ? this.tint(words, pull) : words));
    const legend = key
      ? [this.tint(key[0], KEY_PULL), " ", this.tint(key[1], -KEY_PULL)]
      : [];
    this.content.replaceChildren(
      make("div", { class: "cs-header" }, make("b", { title }, title), this.pagers()),
      make("div", { class: "cs-facts" }, facts),
      make("div", { class: "cs-text", tabindex: 0 }, ...text),
      make("div", { class: "cs-footer" }, ...legend),
    );
  }

  pagers() {
    const { page, pages } = this.scene;
    if (pages === 1) return null;
    const previous = this.pager(-1, { disabled: page <= 0 });
    const next = this.pager(1, { disabled: page + 1 >= pages });
    const place = `page ${page + 1} of ${pages}`;
    return make("span", { class: "cs-pages" }, place, previous, next);
  }

  /**
   * @param {string} words
   * @param {number} pull From -1 to 1.
   */
  tint(words, pull) {
    const { category, selected } = this.scene.palette;
    const colour = pull > 0 ? category : selected;
    const opacity = TINT.least + TINT.range * Math.abs(pull);
    const style = `background:color-mix(in srgb, ${colour} ${opacity}%, transparent)`;
    return make("mark", { class: pull > 0 ? "cs-toward" : "cs-away", style }, words);
  }
}
