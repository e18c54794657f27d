// What all plots share: the canvas, the pointer, the tooltip and the legend.

import { isolated } from "./bidi.js";
import { nearestDot } from "./cloud.js";
import { decode, decodeScene } from "./decode.js";
import { make, modeOf, shape, swallow } from "./dom.js";
import { relayout, thinTicks } from "./figure.js";
import { elementsOf, Painter } from "./marks.js";
import { Panel } from "./panel.js";
import { Zoom } from "./zoom.js";

const CLICK_PIXELS = 3; // A press that moves no further is a click.
// A double click in one tab must not end as a click on the tab that it opens.
const DOUBLE_CLICK_MS = 250;
const TIP_OFFSET = 14;
const REST_MS = 60; // Between two rounds of refining, so that other messages get in.
// So many dots take longer to paint than a frame lasts.
const CROWD = 50_000;
const SIDES = ["top", "right", "bottom", "left"];
const USER_MARK = ".svg-figure > g > g";
const BACKWARDS = "Nothing is in view: each scale's min must be below its max.";

/**
 * Draws the marks of a scene and of its emphasis. Subclasses add what can be dragged.
 * @template {Scene} S
 * @template {Emphasis} E
 */
export class Plot extends Panel {
  /** @type {S} */
  scene = decodeScene(this.models.channel.get("scene"));
  /** @type {E} */
  emphasis = decode(this.models.channel.get("emphasis"), this.scene);
  zoom = new Zoom(this.models.x, this.models.y, () => this.redraw());
  /** @type {Drag | null} */
  drag = null;
  /** @type {{key: string, pixels: ImageData} | null} The picture of the scene's marks. */
  backdrop = null;
  /** The serial number of the scene that is loaded, and of the one on the canvas. */
  loaded = 0;
  drawn = 0;
  /** The limits for which the canvas was last painted. */
  painted = this.zoom.limits;
  frameRequest = 0;
  hovered = "";
  isRefining = false;
  /** @type {HTMLCanvasElement | null} A copy of that picture, while the view moves. */
  still = null;
  /** @type {Theme} */
  theme = { ink: "", paper: "", typeface: "" };

  title = make("b", { class: "cs-title" });
  canvas = make("canvas");
  layer = shape("g");
  brush = shape("polygon", { class: "cs-brush" });
  tip = make("div", { class: "cs-tip", hidden: true });
  area = make(
    "div",
    { class: "cs-area", tabindex: 0, role: "application" },
    this.canvas,
    shape("svg", { class: "cs-overlay" }, this.layer, this.brush),
    this.tip,
  );
  guide = make("div", { class: "cs-guide" });
  legend = make("div", { class: "cs-legend" });
  footer = make("div", { class: "cs-footer" });
  progress = make("span", { class: "cs-refining", role: "status" });

  start() {
    const { figure, tool, x, y } = this.models;
    const frame = make("div", { class: "cs-frame" }, this.area, this.guide);
    this.el.append(this.title, frame, this.legend, this.footer, this.progress);
    this.bindPointer();
    this.bindUserMarks();
    this.watchControls();
    this.onButton("reset", () => this.zoom.reset());
    for (const model of [x, y, figure, tool]) {
      if (model) this.listen(model, "change", () => this.redraw());
    }
    this.inset();
    this.observe();
    super.start();
  }

  observe() {
    const resized = new ResizeObserver(() => {
      relayout(this.models.figure);
      this.redraw();
    });
    const themed = new MutationObserver(() => this.redraw());
    const ticked = new MutationObserver((changes) => {
      const axes = this.root.querySelector(".bqplot");
      if (
        changes.some(({ target }) => axes?.contains(target) || target === this.root)
      ) {
        thinTicks(this.root, this.zoom, this.scene.hasWholeX);
      }
    });
    resized.observe(this.area);
    themed.observe(document.body, {
      attributeFilter: ["data-jp-theme-name", "data-jp-theme-light"],
    });
    ticked.observe(this.root, { childList: true, subtree: true });
    this.signal.addEventListener("abort", () => {
      for (const observer of [resized, themed, ticked]) observer.disconnect();
    });
  }

  get tool() {
    const tool = this.models.tool;
    return tool?.get("_options_labels")[tool.get("index")];
  }

  /** Tell whether the picture is of the present scene, so that it can be pointed at. */
  get ready() {
    return this.drawn === this.scene.serial;
  }

  update() {
    const scene = this.models.channel.get("scene");
    if (scene.serial !== this.scene.serial) this.scene = decodeScene(scene);
    this.emphasis = decode(this.models.channel.get("emphasis"), this.scene);
    const { title, legend = [], caption, home } = this.emphasis;
    this.zoom.home = home;
    this.title.textContent = isolated(title ?? "");
    this.area.ariaLabel = title;
    if (caption !== undefined) {
      this.footer.textContent = isolated(caption);
      this.footer.title = isolated(caption);
    }
    const keys = legend.map(([label, colour, sign]) =>
      make(
        "span",
        { title: label },
        make("i", { style: `color:${colour}` }, sign),
        label,
      ),
    );
    this.legend.replaceChildren(...keys);
    if (!this.scene.guide) {
      if (this.loaded !== this.scene.serial) this.load();
      this.loaded = this.scene.serial;
      this.follow();
    }
    this.root.classList.toggle("cs-final", !this.emphasis.is_unfinished);
    this.refine();
    this.redraw();
  }

  catchUp() {
    super.catchUp();
    this.refine();
  }

  /** A failure or an interrupt ends the refining, and the next gesture resumes it. */
  settled() {
    this.refine();
  }

  /** Python works only when asked, so a plot that is not on screen costs nothing. */
  async refine() {
    if (this.isRefining) return;
    this.isRefining = true;
    while (this.visible && this.emphasis.is_unfinished && !this.signal.aborted) {
      // The marks must hold still under a brush.
      if (!this.drag) {
        const said = await this.link.ask("refine", {}, { quiet: true });
        if (typeof said !== "string") break;
        this.progress.textContent = said;
      }
      await new Promise((rested) => setTimeout(rested, REST_MS));
    }
    this.progress.textContent = "";
    this.isRefining = false;
  }

  redraw() {
    this.frameRequest ||= requestAnimationFrame(() => {
      this.frameRequest = 0;
      this.draw();
    });
  }

  get margin() {
    return this.models.figure.get("fig_margin");
  }

  /** Lay the canvas exactly under the figure's plot area. */
  inset() {
    const { margin } = this;
    this.area.style.inset = SIDES.map((side) => `${margin[side]}px`).join(" ");
  }

  draw() {
    this.inset();
    this.area.dataset.tool = this.tool;
    const { width, height } = this.area.getBoundingClientRect();
    if (!width || !height) return;
    const guide = this.zoom.fit(width, height) ? this.scene.guide : BACKWARDS;
    this.guide.textContent = isolated(guide ?? "");
    this.root.classList.toggle("cs-empty", Boolean(this.scene.guide));
    this.root.classList.toggle("cs-blank", Boolean(guide));
    if (guide) return;
    const { backgroundColor, color, fontFamily } = getComputedStyle(this.root);
    this.theme = { ink: color, paper: backgroundColor, typeface: fontFamily };
    if (this.zoom.isMoving && this.isCrowded && this.drawn === this.scene.serial) {
      this.stretch(width, height);
    } else {
      this.still = null;
      this.paint(this.context(width, height));
      this.painted = this.zoom.limits;
    }
    this.drawn = this.scene.serial;
    this.drawOverlay();
    if (this.area.dataset.size !== `${width} ${height}`) {
      this.area.dataset.size = `${width} ${height}`;
      thinTicks(this.root, this.zoom, this.scene.hasWholeX);
    }
    // Tests find their way by the limits, and benchmarks time gestures by the event.
    this.area.dataset.view = JSON.stringify(this.zoom.limits);
    this.root.dispatchEvent(new CustomEvent("cs-painted", { bubbles: true }));
  }

  /**
   * Return a cleared canvas that is measured in the page's pixels.
   * @param {number} width
   * @param {number} height
   */
  context(width, height) {
    const ratio = window.devicePixelRatio;
    const size = {
      width: Math.round(width * ratio),
      height: Math.round(height * ratio),
    };
    if (this.canvas.width !== size.width || this.canvas.height !== size.height) {
      Object.assign(this.canvas, size);
    }
    const context = /** @type {CanvasRenderingContext2D} */ (
      this.canvas.getContext("2d", { willReadFrequently: true })
    );
    context.reset();
    context.scale(ratio, ratio);
    context.lineJoin = "bevel";
    return context;
  }

  /** The emphasis's marks, with any that the pointer has moved ahead of Python. */
  get marks() {
    return (this.emphasis.marks ?? []).map((mark) => this.moved(mark));
  }

  get allMarks() {
    return [...this.scene.marks, ...this.marks];
  }

  get isCrowded() {
    return this.allMarks.some((mark) => "layers" in mark && mark.layers.length > CROWD);
  }

  /**
   * Move and scale the last picture. The dots are painted anew when the view rests.
   * @param {number} width
   * @param {number} height
   */
  stretch(width, height) {
    const { canvas, zoom } = this;
    if (!this.still) {
      this.still = make("canvas", { width: canvas.width, height: canvas.height });
      this.still
        .getContext("2d", { willReadFrequently: true })
        ?.drawImage(canvas, 0, 0);
    }
    const [left, right, bottom, top] = this.painted;
    const [u, v] = [zoom.px(left), zoom.py(top)];
    const context = this.context(width, height);
    context.drawImage(this.still, u, v, zoom.px(right) - u, zoom.py(bottom) - v);
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { scene, zoom, theme } = this;
    const { width, height } = this.canvas;
    const key = String([scene.serial, zoom.limits, width, height, theme.paper]);
    const painter = new Painter(context, zoom, theme, key);
    if (this.backdrop?.key === key) {
      painter.restore(this.backdrop.pixels);
    } else if (scene.marks.length) {
      painter.paint(scene.marks);
      this.backdrop = { key, pixels: painter.snapshot() };
    }
    painter.paint(this.marks);
    painter.finish();
  }

  drawOverlay() {
    if (!this.ready) return;
    const elements = this.allMarks.flatMap((mark) => elementsOf(mark, this.zoom));
    this.layer.replaceChildren(...elements, ...this.overlay());
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  where(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  bindPointer() {
    const area = this.area;
    this.on(area, "pointerdown", (event) => this.press(event, event.pointerId));
    // Jupyter would select text or cells, and take a right click for its menu.
    this.on(area, "mousedown", swallow);
    this.on(area, "contextmenu", swallow);
    this.on(area, "pointermove", (event) => {
      if (this.drag) this.drag.move(this.where(event));
      else if (this.ready) this.hover(this.where(event));
    });
    this.on(area, "pointerup", (event) => {
      const drag = this.drag;
      this.drag = null;
      drag?.end(event);
    });
    this.on(area, "pointercancel", () => {
      this.drag = null;
      this.brush.removeAttribute("points");
      this.zoom.save();
      this.update();
    });
    this.on(area, "pointerleave", () => this.hideTip());
    this.on(this.root, "wheel", (event) => {
      if (!this.isOverData(event)) return;
      if (!this.ready || this.drag || !this.zoom.turn(event, this.where(event))) return;
      event.preventDefault();
      this.hideTip();
    });
    this.on(area, "keydown", (event) => {
      if (this.ready && this.key(event)) swallow(event);
    });
  }

  /** @param {Event} event */
  isOverData({ target }) {
    return target instanceof Element && target.closest(`.cs-area, ${USER_MARK}`);
  }

  /** A user's marks keep their clicks, but a drag that begins on one is the plot's. */
  bindUserMarks() {
    /** @type {MouseEvent | null} */
    let pressed = null;
    // A mark that can be moved itself stops this event.
    this.on(this.root, "mousedown", (event) => {
      pressed = this.isOverData(event) ? event : null;
      if (pressed) swallow(event);
    });
    this.on(
      this.root,
      "contextmenu",
      (event) => this.isOverData(event) && swallow(event),
    );
    this.on(this.root, "pointermove", (event) => {
      if (!event.buttons) pressed = null;
      if (!pressed) return;
      const way = Math.hypot(event.x - pressed.x, event.y - pressed.y);
      if (way <= CLICK_PIXELS) return;
      this.press(pressed, event.pointerId);
      pressed = null;
    });
  }

  /**
   * @param {MouseEvent} event
   * @param {number} pointer
   */
  press(event, pointer) {
    if (!this.ready) return;
    const at = this.where(event);
    this.hideTip();
    this.area.setPointerCapture(pointer);
    this.area.focus({ preventScroll: true });
    const own = event.button === 0 ? this.grab(at) : this.zoom.pan(at);
    this.drag = own ?? (this.tool === "pan" ? this.zoom.pan(at) : this.brushing(at));
  }

  /**
   * @param {Point} start
   * @returns {Drag}
   */
  brushing(start) {
    let path = [start];
    let moved = false;
    return {
      move: (at) => {
        moved ||= Math.hypot(at[0] - start[0], at[1] - start[1]) > CLICK_PIXELS;
        if (this.tool === "lasso") path.push(at);
        else path = [start, [at[0], start[1]], at, [start[0], at[1]]];
        if (this.tool) this.brush.setAttribute("points", path.join(" "));
      },
      end: async (event) => {
        const mode = modeOf(event);
        if (moved && this.tool) {
          const corners = path.map((at) => this.zoom.toData(at));
          await this.ask("brush", { path: corners, mode }, mode !== "replace");
        } else if (event.timeStamp - this.shownAt > DOUBLE_CLICK_MS) {
          this.click(this.where(event), mode);
        }
        if (!this.drag) this.brush.removeAttribute("points");
      },
    };
  }

  /** @param {Point} at */
  async hover(at) {
    const [u, v] = at;
    const target = this.target(at);
    this.area.style.cursor = this.cursor(at);
    if (!target) return this.hideTip();
    const leftward = u > this.zoom.width / 2;
    this.tip.style.left = leftward ? "" : `${u + TIP_OFFSET}px`;
    this.tip.style.right = leftward ? `${this.zoom.width - u + TIP_OFFSET}px` : "";
    const upward = v > this.zoom.height / 2;
    this.tip.style.top = upward ? "" : `${v + TIP_OFFSET}px`;
    this.tip.style.bottom = upward ? `${this.zoom.height - v + TIP_OFFSET}px` : "";
    const key = JSON.stringify(target);
    if (key === this.hovered) return;
    this.hovered = key;
    const words = await this.describe(target);
    if (key !== this.hovered) return;
    this.tip.textContent = words ? isolated(String(words)) : "";
    this.tip.hidden = !words;
  }

  hideTip() {
    this.hovered = "";
    this.tip.hidden = true;
  }

  /**
   * @param {object} target The result of `target`.
   * @returns {Promise<unknown>} The words of the tooltip.
   */
  describe(target) {
    return this.link.ask("hover", target, { quiet: true });
  }

  /**
   * @param {Point} at
   * @param {Mode} mode
   */
  click(at, mode) {
    // A plot with no tools has nothing to select.
    if (!this.tool) return;
    this.ask("click", { ...this.target(at), mode }, mode !== "replace");
  }

  /** Called with each new scene. */
  load() {}

  /** Called with each new emphasis. */
  follow() {}

  /**
   * @param {Mark} mark
   * @returns {Mark} The mark where the pointer has it.
   */
  moved(mark) {
    return mark;
  }

  /** @returns {SVGElement[]} Handles and names, which lie above the marks. */
  overlay() {
    return [];
  }

  /**
   * @param {Point} at
   * @returns {object | null} What is under the pointer, as Python knows it.
   */
  target(at) {
    const mark = this.allMarks.find(
      (own) => own.kind === "Cloud" || own.kind === "Dots",
    );
    const point = mark ? nearestDot(mark, at, this.zoom) : null;
    return point === null ? null : { point };
  }

  /**
   * @param {Point} _at
   * @returns {Drag | null} The drag of a handle that is under the pointer.
   */
  grab(_at) {
    return null;
  }

  /**
   * @param {Point} _at
   * @returns {string} The CSS cursor of that handle.
   */
  cursor(_at) {
    return "";
  }

  /**
   * @param {KeyboardEvent} _event
   * @returns {boolean} Whether the key was used.
   */
  key(_event) {
    return false;
  }
}
