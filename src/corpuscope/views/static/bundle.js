// The bundle: each distinct trajectory once, wider the more runs it carries.

import { make, modeOf, shape, typed, whole } from "./dom.js";
import { ForwardPlot } from "./forward.js";

const PIECE_FIELDS = 4;
const OPACITY = { band: 0.14, lesser: 0.3, picked: 0.7 };
// A piece thinner than this is drawn one pixel wide, which is the canvas's quick path.
const HAIRLINE = 1.3;
const HALO_WIDTH = 1.5;
const OWN_WIDTH = 1.8;
const DOTTED = { dash: 1, gap: 3 };
const DASHED = { dash: 5, gap: 4 };
const DOT_RADIUS = 4;
const REACH_PIXELS = 8;
const FRAME_MS = 100;
// Play rests when a document leaves the subset, so that the caption can be read.
const INTERCHANGE_MS = 900;

/** @typedef {{run: number, first: number, last: number, width: number}} Piece */

/**
 * @param {DataView} pieces
 * @param {DataView} widths
 * @returns {Piece[]}
 */
function unpack(pieces, widths) {
  const fields = typed(Int32Array, pieces);
  return Array.from(typed(Float32Array, widths), (width, at) => {
    const [run, first, last] = fields.subarray(at * PIECE_FIELDS);
    return { run, first, last, width };
  });
}

/** @extends {ForwardPlot<BundleScene, BundleEmphasis>} */
export default class BundlePlot extends ForwardPlot {
  values = new Float32Array();
  offsets = new Int32Array();
  streams = new Int32Array();
  /** @type {Piece[]} */
  pieces = [];
  /** @type {{key: string, pixels: ImageData} | null} */
  backdrop = null;
  /** @type {symbol | null} Stands for the playing that is under way. */
  playing = null;
  labels = make("div", { class: "cs-bunches" });

  start() {
    this.el.append(this.labels);
    this.onButton("play", () => (this.playing ? this.pause() : this.play()));
    this.signal.addEventListener("abort", () => this.pause());
    super.start();
  }

  load() {
    super.load();
    this.pause();
    this.values = typed(Float32Array, this.scene.values);
    this.offsets = typed(Int32Array, this.scene.offsets);
    this.streams = typed(Int32Array, this.scene.streams);
    this.pieces = unpack(this.scene.pieces, this.scene.widths);
  }

  update() {
    super.update();
    const bunches = this.scene.guide ? [] : this.emphasis.bunches;
    this.labels.replaceChildren(...bunches.map((bunch) => this.label(bunch)));
  }

  /**
   * A bunch's label stands above the plot, where it can cover no curve.
   * @param {Bunch} bunch
   */
  label({ run, size, colour, group }) {
    const like = group === null ? "" : `Like the group “${group}”. `;
    const onclick = (/** @type {MouseEvent} */ event) =>
      this.ask("click", { run, step: this.emphasis.step, mode: modeOf(event) }, true);
    return make(
      "button",
      { title: `${like}Click to select its documents`, onclick },
      make("i", { style: `background:${colour}` }),
      whole(size),
      make("span", {}, size === 1 ? " run" : " runs"),
    );
  }

  async play() {
    const turn = Symbol();
    this.playing = turn;
    this.models.play.set({ description: "pause" });
    if (this.step === this.lastStep) await this.ask("step", { step: this.steps[0] });
    while (this.playing === turn) {
      const began = performance.now();
      const someoneLeft = await this.ask("play");
      const rest =
        (someoneLeft ? INTERCHANGE_MS : FRAME_MS) - (performance.now() - began);
      await new Promise((done) => setTimeout(done, rest));
      const failed = typeof someoneLeft !== "boolean";
      const over = failed || this.drag || this.step === this.lastStep;
      if (over && this.playing === turn) this.pause();
    }
  }

  pause() {
    this.playing = null;
    this.models.play.set({ description: "play" });
  }

  /**
   * @param {number} run
   * @param {number} position
   */
  value(run, position) {
    return this.values[this.offsets[run] + position];
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { palette, envelopes } = this.scene;
    const { colours, picked, pickedWidths, own } = this.emphasis;
    this.paintBackdrop(context);
    const chosen = unpack(picked, pickedWidths);
    const heavy = chosen.filter((piece) => piece.width >= HAIRLINE);
    const light = chosen.filter((piece) => piece.width < HAIRLINE);
    this.paintPicked(context, heavy, 2 * HALO_WIDTH);
    context.lineCap = "round";
    // The larger a stream, the later it is drawn. The common one has the number -1.
    for (let stream = colours.length - 1; stream >= -1; stream--) {
      context.strokeStyle = colours[stream] ?? palette.rest;
      this.pieces.forEach((piece, at) => {
        if (this.streams[at] === stream) this.strokePiece(context, piece);
      });
    }
    // A halo for so few runs would be hidden by a heavy stream.
    this.paintPicked(context, light, 0);
    context.strokeStyle = this.ink;
    context.lineWidth = OWN_WIDTH;
    if (own) this.strokeCurve(context, own);
    context.lineWidth = 1;
    context.setLineDash([DASHED.dash, DASHED.gap]);
    for (const envelope of envelopes) this.strokeCurve(context, envelope);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Piece[]} pieces
   * @param {number} wider
   */
  paintPicked(context, pieces, wider) {
    context.strokeStyle = this.scene.palette.selected;
    context.globalAlpha = OPACITY.picked;
    for (const piece of pieces) this.strokePiece(context, piece, wider);
    context.globalAlpha = 1;
  }

  /**
   * The band and the lesser streams change only with the data or the view.
   * @param {CanvasRenderingContext2D} context
   */
  paintBackdrop(context) {
    const key = this.backdropKey();
    if (key === this.backdrop?.key)
      return context.putImageData(this.backdrop.pixels, 0, 0);
    const { steps, zoom } = this;
    const [low, median, high] = this.scene.bands.map((band) =>
      typed(Float32Array, band),
    );
    context.fillStyle = this.scene.palette.rest;
    context.strokeStyle = this.scene.palette.rest;
    context.globalAlpha = OPACITY.band;
    context.beginPath();
    for (let k = 0; k < steps.length; k++)
      context.lineTo(zoom.px(steps[k]), zoom.py(low[k]));
    for (let k = steps.length - 1; k >= 0; k--) {
      context.lineTo(zoom.px(steps[k]), zoom.py(high[k]));
    }
    context.fill();
    context.globalAlpha = OPACITY.lesser;
    this.pieces.forEach((piece, at) => {
      if (this.streams[at] >= this.emphasis.colours.length)
        this.strokePiece(context, piece);
    });
    context.globalAlpha = 1;
    context.lineWidth = 1;
    context.setLineDash([DOTTED.dash, DOTTED.gap]);
    this.stroke(context, steps, (k) => median[k]);
    context.setLineDash([]);
    const { width, height } = this.canvas;
    this.backdrop = { key, pixels: context.getImageData(0, 0, width, height) };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Piece} piece
   */
  strokePiece(context, { run, first, last, width }, wider = 0) {
    context.lineWidth = (width < HAIRLINE ? 1 : width) + wider;
    this.stroke(context, this.steps, (k) => this.value(run, k), first, last);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {DataView[]} curve Its steps and its values.
   */
  strokeCurve(context, curve) {
    const [xs, ys] = curve.map((part) => typed(Float32Array, part));
    this.stroke(context, xs, (k) => ys[k]);
  }

  /** A dot on the cursor ties each label to its curve. */
  overlay() {
    const { bunches, step } = this.emphasis;
    const [position] = this.locate(step);
    const dots = bunches.toReversed().map(({ run, colour }) =>
      shape("circle", {
        class: "cs-bunch",
        cx: this.zoom.px(step),
        cy: this.zoom.py(this.value(run, position)),
        r: DOT_RADIUS,
        fill: colour,
      }),
    );
    return [...super.overlay(), ...dots];
  }

  /** @param {Point} at */
  target(at) {
    const [before, share] = this.locate(this.zoom.toData(at)[0]);
    const position = before + Math.round(share);
    let best = null;
    let nearest = REACH_PIXELS;
    for (const { run, first, last, width } of this.pieces) {
      if (position < first || position > last) continue;
      // Measured from its edge, a heavy curve wins over a hairline that crosses it.
      const distance =
        Math.abs(this.zoom.py(this.value(run, position)) - at[1]) - width;
      if (distance < nearest) {
        nearest = distance;
        best = { run, step: this.steps[position] };
      }
    }
    return best;
  }
}
