// One page of a list that Python searches, sorts and pages.

class Table extends Panel {
  constructor(model, el) {
    super(model, el, "table");
    this.title = make("b");
    this.search = make("input", { type: "search" });
    this.search.addEventListener("input", () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.ask("search", { query: this.search.value }), 250);
    });
    const pager = (by, sign, title) => make("button", { title, onclick: () => this.ask("page", { by }, true) }, sign);
    this.pagers = [pager(-1, "‹", "Previous page"), pager(1, "›", "Next page")];
    this.range = make("span", { class: "cs-range" });
    this.body = make("div", { class: "cs-rows" });
    this.note = make("div", { class: "cs-footer" });
    const tools = make("span", { class: "cs-tools" }, this.range, this.pagers);
    this.root.append(make("div", { class: "cs-header" }, this.title, this.search, tools), this.body, this.note);
    this.listen("change:scene", () => this.update());
    this.update();
  }

  update() {
    const { title, hint, query, columns, rows, sort, first, total, guide, note } = this.model.get("scene");
    this.title.textContent = title;
    this.search.placeholder = this.search.ariaLabel = hint;
    if (document.activeElement !== this.search) this.search.value = query;
    this.range.textContent = total ? `${whole(first + 1)}–${whole(first + rows.length)} of ${whole(total)}` : "";
    this.pagers[0].disabled = !first;
    this.pagers[1].disabled = first + rows.length >= total;
    this.note.textContent = this.note.title = note;
    const head = columns.map(([name, width]) => {
      const arrow = sort[0] === name ? (sort[1] ? " ▾" : " ▴") : "";
      const button = make("button", { title: "Sort", onclick: () => this.ask("sort", { column: name }, true) }, name + arrow);
      return make("th", { style: `width:${width}` }, button);
    });
    const lines = rows.map(({ key, cells, state }) => {
      const open = () => this.ask("open", { key });
      const onkeydown = (event) => event.key === "Enter" && open();
      return make("tr", { class: state, tabindex: 0, onclick: open, onkeydown }, cells.map((cell) => make("td", { title: cell }, cell)));
    });
    const table = make("table", {}, make("thead", {}, make("tr", {}, head)), make("tbody", {}, lines));
    this.body.replaceChildren(rows.length ? table : make("div", { class: "cs-guide" }, guide));
    if (this.first !== (this.first = first)) this.body.scrollTop = 0;
  }
}

export default Table.module();
