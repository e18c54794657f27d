// One document, with the words that pull it toward a category or away.

import { make } from "../core/dom.js";
import { Panel } from "../core/panel.js";
import { pagersOf, textOf, tint } from "../core/text.js";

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
    const { title, facts, pieces, key, guide, palette } = this.scene;
    if (guide) {
      return this.content.replaceChildren(
        make("div", { class: "cs-header" }, make("b", {}, "Reader")),
        make("div", { class: "cs-guide" }, guide),
      );
    }
    const legend = key
      ? [tint(key[0], KEY_PULL, palette), " ", tint(key[1], -KEY_PULL, palette)]
      : [];
    this.content.replaceChildren(
      make(
        "div",
        { class: "cs-header" },
        make("b", { title }, title),
        pagersOf(this, this.scene),
      ),
      make("div", { class: "cs-facts" }, facts),
      textOf(pieces, palette),
      make("div", { class: "cs-footer" }, ...legend),
    );
  }
}
