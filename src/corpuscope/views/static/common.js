// Shared by every view: building elements, and talking to Python.

/** Make an element. Children that are strings become text, never markup. */
function make(tag, attributes = {}, ...children) {
  const svg = tag.startsWith("svg:");
  const node = svg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

/** Copy a buffer from Python, since it may not be aligned for a typed array. */
function typed(Type, view) {
  return new Type(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));
}

const whole = (number) => number.toLocaleString("en-US");
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const modeOf = (event) => (event.altKey ? "subtract" : event.shiftKey ? "add" : "replace");

/** One showing of a widget. The same model may be shown several times. */
class Panel {
  constructor(model, el, name) {
    this.model = model;
    this.cleanups = [];
    this.waiting = [];
    this.root = make("div", {
      class: `cs-view cs-${name} tex2jax_ignore mathjax_ignore`,
      "data-view": model.get("name"),
      "data-lm-suppress-shortcuts": "true",
    });
    el.classList.add("cs-cell", `cs-cell-${model.get("name")}`);
    el.append(this.root);
    this.listen("msg:custom", (reply) => {
      if (reply.token !== this.sent?.token) return;
      this.sent.resolve(reply.answer);
      this.sendNext();
    });
  }

  listen(event, callback) {
    this.model.on(event, callback);
    this.cleanups.push(() => this.model.off(event, callback));
  }

  /**
   * Send a gesture, one at a time. It replaces a waiting one of its type, so that the
   * latest wins, unless `each` says that every one counts.
   */
  ask(type, values = {}, each = false) {
    if (!each) this.waiting = this.waiting.filter((w) => w.each || w.type !== type);
    return new Promise((resolve) => {
      this.waiting.push({ type, values, each, resolve, token: Math.random().toString(36) });
      if (!this.sent) this.sendNext();
    });
  }

  sendNext() {
    this.sent = this.waiting.shift();
    this.root.classList.toggle("cs-busy", Boolean(this.sent));
    if (!this.sent) return this.settled();
    const { type, values, token } = this.sent;
    this.model.send({ type, values, token });
  }

  /** Called when Python has answered every gesture. */
  settled() {}

  static module() {
    return {
      render: ({ model, el }) => {
        const panel = new this(model, el);
        return () => panel.cleanups.forEach((cleanup) => cleanup());
      },
    };
  }
}
