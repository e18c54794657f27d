// What all plots share: axes, zoom and pan, box and lasso, the tooltip and the legend.

const MARGIN = { left: 58, right: 12, top: 6, bottom: 36 };
const TOOLS = {
  box: "Drag a box to select. Shift adds, Alt subtracts.",
  lasso: "Draw around points to select. Shift adds, Alt subtracts.",
  pan: "Drag to move. The wheel zooms and the right button pans at any time.",
};

function ticks([low, high], most, least = 0) {
  const rough = Math.max((high - low) / most, least), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((k) => k * power >= rough);
  const digits = clamp(-Math.floor(Math.log10(step)), 0, 12), values = [];
  for (let k = Math.ceil(low / step); k * step <= high && values.length < 30; k++) {
    values.push([k * step, (k * step + 0).toFixed(digits)]);
  }
  return values;
}

/**
 * Python sets `scene` when the data change and `marks` when only the emphasis does.
 * Subclasses unpack them in `load` and `mark`, and draw in `paint` and `overlay`.
 */
class Plot extends Panel {
  constructor(model, el, tools) {
    super(model, el, "plot");
    this.tool = tools[0];
    this.title = make("b");
    this.buttons = tools.map((tool) =>
      make("button", { title: TOOLS[tool], onclick: () => this.choose(tool) }, tool),
    );
    const reset = make("button", { title: "Show everything", onclick: () => this.reset() }, "reset");
    this.bar = make("span", { class: "cs-tools" }, this.buttons, tools.length > 0 && reset);
    this.legend = make("div", { class: "cs-legend" });
    this.canvas = make("canvas");
    this.axes = make("svg:svg", { class: "cs-axes" });
    this.layer = make("svg:g");
    this.brush = make("svg:polygon", { class: "cs-brush" });
    this.tip = make("div", { class: "cs-tip", hidden: true });
    this.guide = make("div", { class: "cs-guide" });
    const top = make("svg:svg", { class: "cs-overlay" }, this.layer, this.brush);
    this.area = make("div", { class: "cs-area", tabindex: 0, role: "application" }, this.canvas, top);
    this.area.style.inset = ["top", "right", "bottom", "left"].map((s) => `${MARGIN[s]}px`).join(" ");
    this.frame = make("div", { class: "cs-frame" }, this.axes, this.area, this.guide, this.tip);
    this.footer = make("div", { class: "cs-footer" });
    const header = make("div", { class: "cs-header" }, this.title, this.bar);
    this.root.append(header, this.frame, this.legend, this.footer);
    this.choose(this.tool);
    this.bindPointer();
    this.listen("change:scene", () => this.update());
    this.listen("change:marks", () => this.update());
    const resized = new ResizeObserver(() => this.redraw());
    const themed = new MutationObserver(() => this.redraw());
    resized.observe(this.area);
    themed.observe(document.body, { attributeFilter: ["data-jp-theme-name", "data-jp-theme-light"] });
    this.cleanups.push(() => [resized, themed].forEach((observer) => observer.disconnect()));
    queueMicrotask(() => this.update());
  }

  update() {
    const scene = this.model.get("scene"), marks = this.model.get("marks");
    if (marks.serial !== scene.serial) return; // The other half is on its way.
    this.marks = marks;
    if (scene.serial !== this.scene?.serial) {
      if (String(scene.extent) !== String(this.scene?.extent)) this.view = scene.extent;
      this.scene = scene;
      if (scene.extent) this.load(scene);
    }
    this.title.textContent = this.title.title = marks.title;
    this.area.setAttribute("aria-label", marks.title);
    this.guide.textContent = scene.guide ?? "";
    this.root.classList.toggle("cs-empty", !scene.extent);
    const entry = ([label, colour, sign]) =>
      make("span", { title: label }, make("i", { style: `color:${colour}` }, sign), label);
    this.legend.replaceChildren(...(marks.legend ?? []).map(entry));
    if (scene.extent) this.mark(marks);
    this.redraw();
  }

  redraw() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      const { clientWidth: width, clientHeight: height } = this.area;
      if (!this.scene?.extent || !width || !height) return;
      const ratio = window.devicePixelRatio || 1, [x0, x1, y0, y1] = this.view;
      Object.assign(this, { width, height, kx: width / (x1 - x0), ky: height / (y1 - y0) });
      Object.assign(this.canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
      const context = this.canvas.getContext("2d", { willReadFrequently: true });
      context.setTransform(ratio, 0, 0, ratio, 0, 0);
      context.lineJoin = "bevel";
      const { backgroundColor, color } = getComputedStyle(this.root);
      this.ink = color;
      this.drawAxes();
      this.paint(context, backgroundColor);
      this.drawOverlay();
      this.area.dataset.view = JSON.stringify(this.view);
      this.painted();
    });
  }

  /** Benchmarks time gestures by this event. */
  painted() {
    this.root.dispatchEvent(new CustomEvent("cs-painted", { bubbles: true }));
  }

  drawOverlay() {
    if (this.width) this.layer.replaceChildren(...this.overlay().filter(Boolean));
  }

  px(x) { return (x - this.view[0]) * this.kx; }
  py(y) { return (this.view[3] - y) * this.ky; }
  toData([u, v]) { return [this.view[0] + u / this.kx, this.view[3] - v / this.ky]; }

  drawAxes() {
    const { left, top } = MARGIN, base = top + this.height, [xTitle, yTitle] = this.scene.titles;
    const text = (x, y, anchor, words, more) =>
      make("svg:text", { x, y, "text-anchor": anchor, ...more }, words);
    const marks = [text(left + this.width / 2, base + 31, "middle", xTitle)];
    marks.push(text(-top - this.height / 2, 11, "middle", yTitle, { transform: "rotate(-90)" }));
    let path = `M${left - 0.5},${top}V${base + 0.5}h${this.width}`;
    for (const [x, words] of ticks(this.view.slice(0, 2), this.width / 55, this.scene.tick)) {
      if (this.px(x) > this.width + MARGIN.right - 3.5 * words.length) continue;
      path += `M${left + this.px(x)},${base}v4`;
      marks.push(text(left + this.px(x), base + 15, "middle", words));
    }
    for (const [y, words] of ticks(this.view.slice(2), this.height / 30)) {
      path += `M${left},${top + this.py(y)}h-4`;
      marks.push(text(left - 6, top + this.py(y) + 4, "end", words));
    }
    this.axes.replaceChildren(make("svg:path", { d: path }), ...marks);
  }

  choose(tool) {
    this.tool = this.area.dataset.tool = tool;
    for (const b of this.buttons) b.setAttribute("aria-pressed", b.textContent === tool);
  }

  reset() {
    this.view = this.scene.extent;
    this.redraw();
  }

  where(event) {
    const box = this.area.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  bindPointer() {
    const on = (name, callback) => this.area.addEventListener(name, callback, { passive: false });
    on("pointerdown", (event) => {
      if (!this.width) return;
      const at = this.where(event), pans = event.button > 0;
      this.hideTip();
      this.area.setPointerCapture(event.pointerId);
      this.area.focus({ preventScroll: true });
      const own = !pans && this.grab(at);
      this.drag = own || (pans || this.tool === "pan" ? this.panning(at) : this.brushing(at));
    });
    // Jupyter would take a shift-click for selecting cells, and a right click for its menu.
    for (const name of ["mousedown", "contextmenu"]) {
      on(name, (event) => (event.preventDefault(), event.stopPropagation()));
    }
    on("pointermove", (event) => {
      if (this.drag) this.drag.move(this.where(event));
      else if (this.width) this.hover(this.where(event));
    });
    on("pointerup", (event) => {
      const drag = this.drag;
      this.drag = null;
      drag?.end?.(event);
    });
    on("pointercancel", () => {
      this.drag = null;
      this.brush.removeAttribute("points");
      this.update();
    });
    on("pointerleave", () => this.hideTip());
    on("wheel", (event) => this.zoom(event));
    on("keydown", (event) => {
      if (this.width && this.key(event)) event.preventDefault(), event.stopPropagation();
    });
  }

  zoom(event) {
    const home = this.scene.extent, [x0, x1, y0, y1] = this.view;
    if (!this.tool || !this.width || this.drag) return;
    // Once everything is in view, the wheel scrolls the page again.
    if (event.deltaY >= 0 && this.view === home) return;
    event.preventDefault();
    const factor = Math.exp(clamp(event.deltaY * (event.deltaMode ? 30 : 1), -300, 300) / 500);
    const share = (factor * (x1 - x0)) / (home[1] - home[0]), [x, y] = this.toData(this.where(event));
    if (share < 1e-4) return;
    const toward = (edge, centre) => centre + (edge - centre) * factor;
    this.view = share >= 1 ? home : [toward(x0, x), toward(x1, x), toward(y0, y), toward(y1, y)];
    this.hideTip();
    this.redraw();
  }

  panning([u0, v0]) {
    const [x0, x1, y0, y1] = this.view;
    const move = ([u, v]) => {
      const dx = (u0 - u) / this.kx, dy = (v - v0) / this.ky;
      this.view = [x0 + dx, x1 + dx, y0 + dy, y1 + dy];
      this.redraw();
    };
    return { move };
  }

  brushing(start) {
    let path = [start], moved = false;
    const move = (at) => {
      moved ||= Math.hypot(at[0] - start[0], at[1] - start[1]) > 3;
      if (this.tool === "lasso") path.push(at);
      else path = [start, [at[0], start[1]], at, [start[0], at[1]]];
      if (this.tool) this.brush.setAttribute("points", path.join(" "));
    };
    const end = async (event) => {
      const mode = modeOf(event);
      if (!moved || !this.tool) this.click(this.where(event), mode);
      else await this.ask("brush", { path: path.map((at) => this.toData(at)), mode }, mode !== "replace");
      if (!this.drag) this.brush.removeAttribute("points");
    };
    return { move, end };
  }

  async hover(at) {
    const target = this.target(at), key = JSON.stringify(target);
    this.area.style.cursor = this.cursor(at) ?? "";
    if (!target) return this.hideTip();
    const right = at[0] > this.width / 2;
    this.tip.style.left = right ? "" : `${at[0] + MARGIN.left + 12}px`;
    this.tip.style.right = right ? `${this.width - at[0] + MARGIN.right + 12}px` : "";
    this.tip.style.top = `${at[1] + 18}px`;
    if (key === this.hovered) return;
    this.hovered = key;
    const words = await this.describe(target);
    if (key === this.hovered) Object.assign(this.tip, { textContent: words, hidden: !words });
  }

  hideTip() {
    this.hovered = null;
    this.tip.hidden = true;
  }

  describe(target) { return this.ask("hover", target); }
  click(at, mode) { this.ask("click", { ...this.target(at), mode }, mode !== "replace"); }
  grab() {}
  cursor() {}
  key() {}
}
