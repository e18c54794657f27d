// What every panel shares: following Python, and saying so when it is slow or gone.

import { make, swallow } from "./dom.js";
import { Link } from "./link.js";

const CONTROL = ":is(.cs-row, .cs-tools) :is(button, input, select, label)";
const LOCAL = ".cs-local";
// A control sends its message after the event that is seen here.
const CONTROL_SENDS_MS = 30;
// Python does one thing at a time, so a slow panel lets the quick ones ask first.
const SLOW_WAITS_MS = 250;

/** One showing of a view. The same view may be shown several times. */
export class Panel {
  /** Whether the user tried something here since the kernel was lost. */
  tried = false;
  wasBusy = false;
  /** How many uses of controls are yet to be followed by a ping. */
  unpinged = 0;
  /** Whether it has a place on the page, unlike in a hidden tab. */
  visible = false;
  shownAt = 0;
  catchUpTimer = 0;
  notice = make("div", { class: "cs-notice", role: "alert" });

  /**
   * @param {HTMLElement} el The script's element, in the panel's box.
   * @param {Models} models
   * @param {AbortSignal} signal Aborts when the panel leaves the page.
   */
  constructor(el, models, signal) {
    this.el = el;
    this.root = /** @type {HTMLElement} */ (el.parentElement);
    this.models = models;
    this.signal = signal;
    this.link = new Link(models.channel, () => this.showLink(), signal);
  }

  /** Begin to follow Python. Subclasses add their elements, and then call this. */
  start() {
    this.el.append(this.notice);
    this.listen(this.models.channel, "change:revision", () => this.update());
    this.listen(this.models.channel, "change:behind", () => this.catchUp());
    this.watchVisibility();
    this.keepKeys(this.root);
    this.on(this.root, "mousedown", (event) => {
      // Jupyter would take a shift-click for selecting cells.
      if (event.shiftKey && !(event.target instanceof HTMLInputElement)) swallow(event);
    });
    this.update();
    this.root.dataset.view = this.models.channel.get("name");
  }

  /**
   * In a notebook, a bare letter would cut or insert cells. Ctrl+S may pass.
   * @param {HTMLElement} element
   */
  keepKeys(element) {
    this.on(element, "keydown", (event) => {
      const runsCell = event.shiftKey && event.key === "Enter";
      if (!(event.ctrlKey || event.metaKey || runsCell)) event.stopPropagation();
    });
  }

  watchVisibility() {
    const resized = new ResizeObserver(([{ contentRect }]) => {
      if (this.visible === contentRect.width > 0) return;
      this.visible = !this.visible;
      this.shownAt = performance.now();
      this.catchUp();
    });
    resized.observe(this.root);
    this.signal.addEventListener("abort", () => resized.disconnect());
  }

  get behind() {
    return this.visible && Boolean(this.models.channel.get("behind"));
  }

  /** Ask Python for the changes that came while the panel was not on screen. */
  catchUp() {
    clearTimeout(this.catchUpTimer);
    this.showLink();
    if (!this.behind) return;
    const ask = () => this.link.ask("catch_up", {}, { quiet: true });
    const wait = this.models.channel.get("slow") ? SLOW_WAITS_MS : 0;
    this.catchUpTimer = setTimeout(ask, wait);
  }

  /** Show what Python last sent. */
  update() {}

  /** Called when no gesture is waiting for Python any more. */
  settled() {}

  /** Tell whether to report a lost kernel before the panel is used. */
  announces() {
    return false;
  }

  /**
   * @param {string} type
   * @param {object} values
   * @param {boolean} each Whether every one counts, and not just the latest.
   */
  ask(type, values = {}, each = false) {
    this.tried = true;
    return this.link.ask(type, values, { each });
  }

  /**
   * Act on one of the toolbar's buttons here, with no round trip.
   * @param {string} name
   * @param {() => void} callback
   */
  onButton(name, callback) {
    this.on(this.root, "click", ({ target }) => {
      if (target instanceof Element && target.closest(`.cs-is-${name}`)) callback();
    });
  }

  /**
   * Make a button that has Python turn the page.
   * @param {number} by
   * @param {{title?: string, disabled?: boolean}} attributes
   */
  pager(by, attributes) {
    const onclick = () => this.ask("page", { by }, true);
    return make("button", { ...attributes, onclick }, by < 0 ? "‹" : "›");
  }

  showLink() {
    const { lost, notice } = this.link;
    const busy = this.link.busy || this.unpinged > 0;
    this.tried &&= lost || busy;
    const words = !lost || this.tried || this.announces() ? notice : "";
    if (this.notice.textContent !== words) this.notice.textContent = words;
    this.root.classList.toggle("cs-busy", busy || (this.behind && !lost));
    this.root.classList.toggle("cs-lost", lost);
    const finished = !busy && (this.wasBusy || lost);
    this.wasBusy = busy;
    if (finished) this.settled();
  }

  /**
   * @param {Model} model
   * @param {string} event
   * @param {() => void} callback
   */
  listen(model, event, callback) {
    model.on(event, callback);
    this.signal.addEventListener("abort", () => model.off(event, callback));
  }

  /**
   * @template {keyof HTMLElementEventMap} K
   * @param {HTMLElement} element
   * @param {K} event
   * @param {(event: HTMLElementEventMap[K]) => void} callback
   */
  on(element, event, callback, capture = false) {
    const options = { capture, passive: false, signal: this.signal };
    element.addEventListener(event, callback, options);
  }

  /**
   * Watch ipywidgets' controls, which talk to Python by themselves and never tell
   * whether it listened. A ping after each use does, since Python answers in order.
   * @param {() => void} pressing Called just before a button or Enter acts.
   */
  watchControls(pressing = () => {}) {
    const kinds = /** @type {const} */ (["mousedown", "keydown", "click", "change"]);
    for (const kind of kinds) {
      const watch = (/** @type {Event} */ event) => {
        const target = /** @type {HTMLElement} */ (event.target);
        const key = event instanceof KeyboardEvent ? event.key : null;
        if (key === "Tab" || !target.closest(CONTROL) || target.closest(LOCAL)) return;
        if (!this.link.check()) {
          this.tried = true;
          this.showLink();
          return swallow(event);
        }
        const enters = key === "Enter" && target instanceof HTMLInputElement;
        const presses = kind === "click" && target.closest("button");
        // The browser would send a field's text only after its Enter.
        if (enters) target.dispatchEvent(new Event("change", { bubbles: true }));
        if (enters || presses) pressing();
        if (presses || kind === "change") this.pingAfter();
      };
      this.on(this.root, kind, watch, true);
    }
  }

  pingAfter() {
    this.unpinged++;
    this.showLink();
    setTimeout(() => {
      this.unpinged--;
      this.ask("ping");
    }, CONTROL_SENDS_MS);
  }
}
