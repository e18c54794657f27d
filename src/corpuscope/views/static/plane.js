// The category space. The line is dragged and scored here, so that no round trip to
// Python lies between the mouse and F1. Python gets the line on release.

const [POSITIVE, TEST] = [1, 2];
const COUNTS = { tp: "true positives", fp: "false positives", fn: "false negatives", tn: "true negatives" };

class PlanePlot extends Plot {
  constructor(model, el) {
    super(model, el, ["box", "lasso", "pan"]);
  }

  load(scene) {
    this.x = typed(Float64Array, scene.x);
    this.y = typed(Float64Array, scene.y);
    this.flags = typed(Uint8Array, scene.flags);
    this.wrong = new Uint8Array(this.x.length);
    this.cells = {};
    const cell = (part, name) => {
      const select = (event) => this.ask("count", { name, part, mode: modeOf(event) }, true);
      const node = name in COUNTS ? make("button", { title: `Select the ${COUNTS[name]}`, onclick: select }) : make("span");
      node.dataset.score = `${part}-${name}`;
      return make("td", {}, (this.cells[node.dataset.score] = node));
    };
    const names = ["f1", "precision", "recall", ...Object.keys(COUNTS)];
    const heads = ["", "F1", "Precision", "Recall", "TP", "FP", "FN", "TN"];
    const rows = scene.parts.map((part) => make("tr", {}, make("th", {}, part), names.map((name) => cell(part, name))));
    const head = make("tr", {}, heads.map((name) => make("th", { title: COUNTS[name.toLowerCase()] }, name)));
    this.footer.replaceChildren(make("table", { class: "cs-scores" }, head, rows));
  }

  mark(marks) {
    this.layerOf = typed(Uint8Array, marks.layers);
    // A line on its way to Python is newer than the one that Python just sent.
    if (!this.line || (!this.drag && !this.moving)) this.line = marks.line.map(Number);
    this.count();
  }

  settled() {
    if (!this.moving) return;
    this.moving = false;
    this.update();
  }

  /** The same arithmetic as Line.accepts, so that the counts agree to the last point. */
  count() {
    const { x, y, flags, wrong, line: [slope, intercept] } = this;
    const tally = new Int32Array(8), vertical = !Number.isFinite(slope), side = Math.sign(slope);
    for (let i = 0; i < x.length; i++) {
      const accepted = +(vertical ? side * (x[i] - intercept) > 0 : y[i] < slope * x[i] + intercept);
      tally[2 * flags[i] + accepted]++;
      wrong[i] = accepted ^ (flags[i] & POSITIVE);
    }
    for (const part of this.scene.parts) {
      const [tn, fp, fn, tp] = tally.subarray(part === "test" ? 2 * TEST : 0);
      const ratios = { f1: (2 * tp) / (2 * tp + fp + fn), precision: tp / (tp + fp), recall: tp / (tp + fn) };
      for (const [name, value] of Object.entries({ ...ratios, tp, fp, fn, tn })) {
        this.cells[`${part}-${name}`].textContent = name in COUNTS ? whole(value) : (value || 0).toFixed(3);
      }
    }
  }

  paint(context, background) {
    const { x, y, flags, wrong, layerOf, kx, ky, view: [left, , , top] } = this;
    const raster = new Raster(context, background), { colours } = this.marks;
    const radius = clamp(5.2 - 0.9 * Math.log10(x.length + 1), 1, 4);
    const dot = raster.stamp("dot", radius, 0.65), cross = raster.stamp("cross", Math.max(2, radius + 0.5), 1);
    const inks = colours.map((colour) => raster.rgb(colour));
    // Bottom to top: the rest, the category, errors, rings, and the selected points.
    const passes = [[], [], [], []];
    for (let i = 0; i < x.length; i++) {
      passes[layerOf[i] & 128 ? 3 : wrong[i] ? 2 : flags[i] & POSITIVE].push(i);
    }
    const put = (stamp, i) => raster.point(stamp, (x[i] - left) * kx, (top - y[i]) * ky);
    const selected = passes.pop(), crowd = selected.length > 40;
    const draw = (points, dot, cross, own) => {
      for (const i of points) {
        const ink = own ? inks[layerOf[i] & 127] : inks.at(-1);
        raster.r = ink[0], raster.g = ink[1], raster.b = ink[2];
        put(wrong[i] ? cross : dot, i);
      }
    };
    for (const points of passes) draw(points, dot, cross, true);
    // A few selected points get rings. So many would blur, and take the colour instead.
    if (crowd) draw(selected, raster.stamp("dot", radius + 1, 1), raster.stamp("cross", radius + 2, 1), false);
    else {
      const ring = raster.stamp("dot", radius + 3.5, 1), hole = raster.stamp("dot", radius + 1.8, 1);
      draw(selected, ring, ring, false);
      raster.use(background);
      for (const i of selected) put(hole, i);
      draw(selected, dot, cross, true);
    }
    raster.finish();
    this.few = selected.length <= 8 ? selected : [];
  }

  /** Return where a line enters and leaves the view, in pixels; null if it misses. */
  ends([slope, intercept]) {
    let [x0, x1, y0, y1] = this.view;
    if (!Number.isFinite(slope)) {
      return intercept < x0 || intercept > x1 ? null : [this.height, 0].map((v) => [this.px(intercept), v]);
    }
    const [a, b] = [(y0 - intercept) / slope, (y1 - intercept) / slope];
    [x0, x1] = [Math.max(x0, Math.min(a, b)), Math.min(x1, Math.max(a, b))];
    return x0 < x1 ? [x0, x1].map((x) => [this.px(x), this.py(slope * x + intercept)]) : null;
  }

  handles() {
    const ends = this.ends(this.line);
    return ends ? [0.15, 0.85].map((t) => ends[0].map((start, k) => start + t * (ends[1][k] - start))) : [];
  }

  overlay() {
    const { region, tried } = this.marks, { palette } = this.scene;
    const draw = (line, kind, stroke) => {
      const ends = this.ends(line);
      return ends && make("svg:path", { class: kind, d: `M${ends.join("L")}`, stroke });
    };
    const marks = [draw([1, 0], "cs-diagonal")];
    if (region) {
      const far = Math.abs(this.view[0]) > Math.abs(this.view[1]) ? this.view[0] : this.view[1];
      const corners = [[0, region[0][1]], ...region.map(([m, q]) => [far, m * far + q])];
      const points = corners.map(([x, y]) => [this.px(x), this.py(y)]).join(" ");
      marks.push(make("svg:polygon", { class: "cs-region", points }));
      marks.push(draw(region[0], "cs-fitted", palette.category), draw(region[1], "cs-fitted", palette.rest));
    }
    marks.push(...tried.map((line) => draw(line, "cs-tried")), draw(this.line, "cs-line"));
    for (const i of this.few ?? []) {
      marks.push(make("svg:circle", { class: "cs-ring", cx: this.px(this.x[i]), cy: this.py(this.y[i]), r: 10 }));
    }
    const handles = this.drag?.handles ?? this.handles();
    const lost = make("svg:text", { x: 8, y: 14 }, "The line is out of view. Reset the view, or fit a line.");
    return [...marks, ...handles.map(([cx, cy]) => make("svg:circle", { class: "cs-handle", cx, cy, r: 6 })), !handles.length && lost];
  }

  /** Return 0 or 1 on a handle, -1 elsewhere on the line, and null off it. */
  part([u, v]) {
    const handles = this.handles();
    if (!handles.length) return null;
    const handle = handles.findIndex(([a, b]) => Math.hypot(u - a, v - b) < 10);
    const [[u0, v0], [u1, v1]] = handles;
    const distance = Math.abs((u1 - u0) * (v - v0) - (v1 - v0) * (u - u0)) / Math.hypot(u1 - u0, v1 - v0);
    return handle >= 0 || distance < 5 ? handle : null;
  }

  cursor(at) {
    const part = this.part(at);
    return part === null ? null : part < 0 ? "move" : "grab";
  }

  grab(start) {
    const part = this.part(start), handles = this.handles(), [slope, intercept] = this.line;
    if (part === null) return null;
    let moved = false;
    const move = (at) => {
      const du = at[0] - start[0], dv = at[1] - start[1];
      this.drag.handles = handles.map(([u, v], i) => (part < 0 || part === i ? [u + du, v + dv] : [u, v]));
      moved ||= Boolean(du || dv);
      if (part >= 0) return this.through(...this.drag.handles);
      const dx = du / this.kx, dy = -dv / this.ky;
      this.show([slope, intercept + (Number.isFinite(slope) ? dy - slope * dx : dx)]);
    };
    const end = (event) => (moved ? this.commit() : this.click(start, modeOf(event)));
    return { move, end };
  }

  through(a, b) {
    const [x0, y0] = this.toData(a), [x1, y1] = this.toData(b), slope = (y1 - y0) / (x1 - x0);
    if (Math.abs(a[0] - b[0]) >= 1) this.show([slope, y0 - slope * x0]);
    else this.show([this.line[0] < 0 ? -Infinity : Infinity, x0]);
  }

  show(line) {
    this.line = line;
    this.count();
    if (this.x.length <= 20000) return this.redraw();
    // Marking the errors among so many takes over a frame, so it waits for a pause.
    this.drawOverlay();
    requestAnimationFrame(() => this.painted());
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.redraw(), 250);
  }

  commit() {
    this.moving = true;
    this.redraw();
    return this.ask("line", { line: this.line.map(String) }); // JSON has no infinity.
  }

  key(event) {
    const by = event.shiftKey ? 10 : 1, [slope, intercept] = this.line, [a, b] = this.handles();
    const up = { ArrowUp: by, ArrowDown: -by }[event.key], turn = { ArrowLeft: by, ArrowRight: -by }[event.key];
    if (up) this.show([slope, intercept + up / (Number.isFinite(slope) ? this.ky : this.kx)]);
    else if (turn && a) {
      const angle = Math.atan2(b[1] - a[1], b[0] - a[0]) - turn / 200;
      this.through(a, [a[0] + 1000 * Math.cos(angle), a[1] + 1000 * Math.sin(angle)]);
    } else return false;
    return this.commit();
  }

  target([u, v]) {
    let best = null, nearest = 49;
    for (let i = 0; i < this.x.length; i++) {
      const distance = (this.px(this.x[i]) - u) ** 2 + (this.py(this.y[i]) - v) ** 2;
      if (distance < nearest) [best, nearest] = [{ point: i }, distance];
    }
    return best;
  }
}

export default PlanePlot.module();
