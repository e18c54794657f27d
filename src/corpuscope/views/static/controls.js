// Rows of menus, fields, buttons and notes, as Python lists them.

class Controls extends Panel {
  constructor(model, el) {
    super(model, el, "controls");
    this.nodes = new Map();
    this.listen("change:scene", () => this.update());
    this.update();
  }

  /** A refused value goes back to Python's. */
  settled() {
    this.update();
  }

  /** Nodes are updated in place, so that what is being typed keeps its focus. */
  update() {
    const rows = this.model.get("scene").rows, nodes = new Map();
    while (this.root.children.length > rows.length) this.root.lastChild.remove();
    rows.forEach((items, number) => {
      const row = this.root.children[number] ?? this.root.appendChild(make("div", { class: "cs-row" }));
      const wanted = items.map((item) => {
        const node = this.nodes.get(item.name) ?? this.build(item);
        nodes.set(item.name, node);
        this.fill(node, item);
        return node;
      });
      if (wanted.length !== row.children.length || wanted.some((node, i) => node !== row.children[i])) {
        row.replaceChildren(...wanted);
      }
    });
    this.nodes = nodes;
  }

  build({ kind, name, label, hint }) {
    if (kind === "note") return make("span", { "data-name": name, role: "status" });
    if (kind === "progress") return make("progress", { "data-name": name });
    if (kind === "button") {
      const drafts = () => [...this.nodes].filter(([, n]) => n.draft).map(([key, n]) => [key, n.field.value]);
      const onclick = () => this.ask(name, { ...Object.fromEntries(drafts()), ...this.model.get("scene").seen }, true);
      return make("button", { "data-name": name, onclick });
    }
    const type = kind === "check" ? "checkbox" : null;
    const field = make(kind === "menu" ? "select" : "input", { "data-name": name, class: `cs-${kind}`, type, placeholder: hint });
    const node = Object.assign(make("label", {}, type ? [field, label] : [label, field]), { field, draft: kind === "draft" });
    if (node.draft) {
      node.list = node.appendChild(make("datalist", { id: `cs-${Math.random().toString(36).slice(2)}` }));
      field.setAttribute("list", node.list.id);
      return node;
    }
    const send = () => this.ask(name, { value: type ? field.checked : field.value });
    if (kind !== "number") {
      field.addEventListener("change", send);
      return node;
    }
    const finish = () => {
      if (node.typing) send();
      node.typing = false;
    };
    field.addEventListener("input", () => (node.typing = true));
    field.addEventListener("blur", finish);
    // JupyterLab swallows the change event that Enter would cause.
    field.addEventListener("keydown", (event) => event.key === "Enter" && finish());
    return node;
  }

  fill(node, { kind, label, value, options, tone, help, disabled, key }) {
    node.title = help ?? "";
    // A bar with no value moves to and fro.
    if (kind === "progress") return void (value === null ? node.removeAttribute("value") : (node.value = value));
    if (!node.field) {
      return void Object.assign(node, { textContent: label, disabled: Boolean(disabled), className: `cs-${kind} cs-${tone ?? "plain"}` });
    }
    if (options && node.options !== (node.options = JSON.stringify(options))) {
      (node.list ?? node.field).replaceChildren(...options.map(([value, words]) => make("option", { value }, words)));
    }
    // A draft is the user's to edit until Python proposes something new.
    if (node.draft && node.proposal === (node.proposal = JSON.stringify([value, key]))) return;
    if (!node.draft && (this.sent || node.typing)) return;
    node.field[kind === "check" ? "checked" : "value"] = value;
  }
}

export default Controls.module();
