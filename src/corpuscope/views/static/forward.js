// What the two forward plots share: steps along x, and a cursor to drag or play.

class ForwardPlot extends Plot {
  constructor(model, el) {
    super(model, el, ["box", "pan"]);
    this.cleanups.push(() => (this.playing = false));
  }

  mark(marks) {
    if (!this.drag && !this.sent) this.step = marks.step;
    this.step ??= marks.step;
    this.footer.textContent = this.footer.title = marks.caption;
  }

  settled() {
    if (this.drag || !this.scene.extent || this.step === this.marks.step) return;
    this.step = this.marks.step;
    this.drawOverlay();
  }

  /** Return the position of the last step at or before x, and the share of the way on. */
  locate(x) {
    const steps = this.steps, after = steps.findIndex((step) => step > x);
    const at = after < 0 ? steps.length - 1 : Math.max(after - 1, 0);
    return [at, after > 0 ? (x - steps[at]) / (steps[after] - steps[at]) : 0];
  }

  cursor([u]) {
    return Math.abs(u - this.px(this.step)) < 6 ? "ew-resize" : null;
  }

  moveTo(step) {
    this.step = clamp(Math.round(step), this.steps[0], this.steps.at(-1));
    this.drawOverlay();
    return this.ask("step", { step: this.step });
  }

  grab(at) {
    return this.cursor(at) && { move: (to) => this.moveTo(this.toData(to)[0]), end: () => this.sent || this.settled() };
  }

  key(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    return by && this.ask("advance", { by: by * (event.shiftKey ? 10 : 1) }, true);
  }

  overlay() {
    const u = this.px(this.step), left = u > this.width - 62;
    return [
      make("svg:path", { class: "cs-cursor", d: `M${u},0V${this.height}m-6,0h12l-6,-9z` }),
      make("svg:text", { x: u + (left ? -9 : 9), y: this.height - 3, "text-anchor": left ? "end" : "start" }, `m = ${whole(this.step)}`),
    ];
  }

  stroke(context, xs, value, first, last, colour, width) {
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.beginPath();
    for (let k = first, u = NaN, v = NaN; k <= last; k++) {
      const x = this.px(xs[k]), y = this.py(value(k));
      if (k === last || !(Math.abs(x - u) + Math.abs(y - v) < 1)) context.lineTo((u = x), (v = y));
    }
    context.stroke();
  }
}
