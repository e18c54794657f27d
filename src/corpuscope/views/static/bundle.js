// The bundle: each distinct trajectory once, wider the more runs it carries.

class BundlePlot extends ForwardPlot {
  constructor(model, el) {
    super(model, el);
    this.play = make("button", { title: "Move the cursor step by step", onclick: () => this.run() }, "play");
    this.bar.prepend(this.play);
  }

  load(scene) {
    this.playing = false;
    this.steps = typed(Int32Array, scene.steps);
    this.values = typed(Float32Array, scene.values);
    this.offsets = typed(Int32Array, scene.offsets);
    this.pieces = typed(Int32Array, scene.pieces);
    this.bands = scene.bands.map((band) => typed(Float32Array, band));
    this.envelopes = scene.envelopes.map((curve) => curve.map((v) => typed(Float32Array, v)));
  }

  async run() {
    const turn = (this.playing = !this.playing && Symbol());
    this.play.textContent = turn ? "pause" : "play";
    if (!turn) return;
    const last = this.steps.length - 1, stride = Math.ceil(last / 150);
    let [at] = this.step === this.steps[last] ? [-stride] : this.locate(this.step);
    while (this.playing === turn && at < last && !this.drag) {
      at = Math.min(at + stride, last);
      await Promise.all([this.moveTo(this.steps[at]), new Promise((done) => setTimeout(done, 120))]);
    }
    if (this.playing === turn) this.playing = false;
    if (!this.playing) this.play.textContent = "play";
  }

  paint(context) {
    const { steps, bands: [low, middle, high], scene: { palette, runs } } = this, last = steps.length - 1;
    const draw = (pieces, colour, extra) => {
      for (let i = 0; i < pieces.length; i += 4) {
        const [run, first, end, carried] = pieces.subarray(i, i + 4);
        const value = (k) => this.values[this.offsets[run] + k], share = Math.sqrt(carried / runs);
        context.globalAlpha = Math.min(1, 0.15 + 0.2 * extra + 3 * share);
        // Lines of one pixel take the canvas's quick path.
        this.stroke(context, steps, value, first, end, colour, share < 0.2 ? 1 : 0.7 + 1.5 * share + extra);
      }
      context.globalAlpha = 1;
    };
    // The band and the grey runs change only with the data or the view.
    const { width, height } = context.canvas, key = String([this.scene.serial, this.view, width, height]);
    if (key === this.backdrop?.key) context.putImageData(this.backdrop.pixels, 0, 0);
    else {
      context.beginPath();
      for (let k = 0; k <= last; k++) context.lineTo(this.px(steps[k]), this.py(low[k]));
      for (let k = last; k >= 0; k--) context.lineTo(this.px(steps[k]), this.py(high[k]));
      context.fillStyle = `${palette.category}2a`;
      context.fill();
      draw(this.pieces, palette.rest, 0);
      this.backdrop = { key, pixels: context.getImageData(0, 0, width, height) };
    }
    // Picked runs cover their own bunch's colour, so that need not be drawn.
    for (const bunch of this.marks.bunches.toReversed().filter((b) => !b.covered)) draw(typed(Int32Array, bunch.pieces), bunch.colour, 0.3);
    draw(typed(Int32Array, this.marks.picked), palette.selected, 0.8);
    context.setLineDash([1, 3]);
    this.stroke(context, steps, (k) => middle[k], 0, last, palette.category, 1);
    context.setLineDash([5, 4]);
    for (const [xs, ys] of this.envelopes) this.stroke(context, xs, (k) => ys[k], 0, xs.length - 1, this.ink, 1);
    context.setLineDash([]);
    if (this.marks.own) {
      const [xs, ys] = this.marks.own.map((values) => typed(Float32Array, values));
      this.stroke(context, xs, (k) => ys[k], 0, xs.length - 1, this.ink, 1.8);
    }
  }

  /** Label the bunches beside the cursor, pushed apart where they would overlap. */
  overlay() {
    const u = this.px(this.marks.step), left = u > this.width - 80;
    const labels = this.marks.bunches.map((bunch, number) => ({ ...bunch, number, v: this.py(bunch.value) }));
    labels.sort((a, b) => a.v - b.v);
    let edge = -8;
    for (const label of labels) edge = label.y = Math.max(label.v - 14, edge + 17);
    edge = this.height - 8;
    for (const label of labels.toReversed()) edge = label.y = Math.min(label.y, edge - 17);
    this.labels = labels.map((label) => {
      const words = `${label.size} run${label.size > 1 ? "s" : ""}`, width = 8 + 6.2 * words.length;
      return { ...label, words, width, x: left ? u - 14 - width : u + 14 };
    });
    const drawn = this.labels.map(({ x, y, v, width, words, colour }) =>
      make("svg:g", { class: "cs-bunch" },
        make("svg:path", { d: `M${u},${v}L${left ? x + width : x},${y}`, stroke: colour }),
        make("svg:circle", { cx: u, cy: v, r: 3, fill: colour }),
        make("svg:rect", { x, y: y - 7.5, width, height: 15, rx: 4, stroke: colour }),
        make("svg:text", { x: x + 4, y: y + 4 }, words),
      ),
    );
    return [...super.overlay(), ...drawn];
  }

  labelAt([u, v]) {
    return this.labels?.find(({ x, y, width }) => u >= x && u <= x + width && Math.abs(v - y) <= 8);
  }

  cursor(at) {
    return super.cursor(at) ?? (this.labelAt(at) && "pointer");
  }

  grab(at) {
    return !this.labelAt(at) && super.grab(at);
  }

  target(at) {
    const label = this.labelAt(at);
    if (label) return { run: label.run, step: this.marks.step };
    const [before, share] = this.locate(this.toData(at)[0]), k = before + Math.round(share);
    let best = null, nearest = 8;
    for (let i = 0; i < this.pieces.length; i += 4) {
      const run = this.pieces[i];
      if (k < this.pieces[i + 1] || k > this.pieces[i + 2]) continue;
      const distance = Math.abs(this.py(this.values[this.offsets[run] + k]) - at[1]);
      if (distance < nearest) [best, nearest] = [{ run, step: this.steps[k] }, distance];
    }
    return best;
  }
}

export default BundlePlot.module();
