// One document, with the words that pull it toward a category or away.

class Reader extends Panel {
  constructor(model, el) {
    super(model, el, "reader");
    this.listen("change:scene", () => this.update());
    this.update();
  }

  update() {
    const { title, facts, pieces, page, pages, key, guide, palette } = this.model.get("scene");
    if (guide) return this.root.replaceChildren(make("div", { class: "cs-header" }, make("b", {}, "Reader")), make("div", { class: "cs-guide" }, guide));
    const tint = (words, pull) => {
      const colour = pull > 0 ? palette.category : palette.selected;
      const alpha = Math.round(30 + 100 * Math.abs(pull)).toString(16);
      return make("mark", { class: pull > 0 ? "cs-toward" : "cs-away", style: `background:${colour}${alpha}` }, words);
    };
    const pager = (by, sign, disabled) => make("button", { disabled, onclick: () => this.ask("page", { by }, true) }, sign);
    const tools = pages > 1 && make("span", { class: "cs-tools" }, `page ${page + 1} of ${pages}`, pager(-1, "‹", !page), pager(1, "›", page + 1 === pages));
    this.root.replaceChildren(
      make("div", { class: "cs-header" }, make("b", { title }, title), tools),
      make("div", { class: "cs-facts" }, facts),
      make("div", { class: "cs-text", tabindex: 0 }, pieces.map(([words, pull]) => (pull ? tint(words, pull) : words))),
      make("div", { class: "cs-footer" }, key && [tint(key[0], 0.6), " ", tint(key[1], -0.6)]),
    );
  }
}

export default Reader.module();
