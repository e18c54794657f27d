// One run: every document's dissimilarity from the centroid, step by step.

import { clamp, typed } from "./dom.js";
import { ForwardPlot } from "./forward.js";
import { Raster } from "./raster.js";

// Traces fade with the root of their number, so that a crowd shows its density.
const INK = { plain: 5, selected: 9, least: 0.1, most: 0.8 };
const WEIGHT = { inside: 1.5, outside: 0.6 };
// So few selected traces are drawn as solid lines.
const FEW = { most: 40, width: 1.3 };
const DOT = { radius: 2.2, opacity: 0.9 };
const REACH_PIXELS = 6;

/** @extends {ForwardPlot<TracesScene, TracesEmphasis>} */
export default class TracePlot extends ForwardPlot {
  rows = new Int32Array();
  levels = new Uint16Array();

  load() {
    super.load();
    this.rows = typed(Int32Array, this.scene.rows);
    this.levels = typed(Uint16Array, this.scene.levels);
  }

  /**
   * @param {number} trace
   * @param {number} position
   */
  value(trace, position) {
    return this.levels[trace * this.steps.length + position] / this.scene.resolution;
  }

  /**
   * Return a trace's height in pixels, some share of the way to the next position.
   * @param {number} trace
   * @param {number[]} place The result of `locate`.
   */
  heightAt(trace, [position, share]) {
    const here = this.value(trace, position);
    const rise = share ? this.value(trace, position + 1) - here : 0;
    return this.zoom.py(here + share * rise);
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { colours, step } = this.emphasis;
    const members = typed(Uint8Array, this.emphasis.members);
    const layers = colours.map(() => /** @type {number[]} */ ([]));
    typed(Uint8Array, this.emphasis.layers).forEach((layer, trace) => {
      layers[layer].push(trace);
    });
    const selected = layers[layers.length - 1];
    const few = selected.length <= FEW.most ? selected.splice(0) : [];

    const raster = new Raster(context);
    raster.clear(this.paper);
    const us = Float64Array.from(this.steps, (m) => this.zoom.px(m));
    const vs = new Float64Array(us.length);
    layers.forEach((traces, layer) => {
      const chosen = traces === selected;
      const ink = chosen
        ? INK.selected / Math.sqrt(traces.length)
        : INK.plain / Math.sqrt(members.length);
      const opacity = clamp(ink, INK.least, INK.most);
      const inside = Math.min(1, WEIGHT.inside * opacity);
      const outside = chosen ? opacity : WEIGHT.outside * opacity;
      raster.use(colours[layer]);
      for (const trace of traces) {
        for (let k = 0; k < us.length; k++) vs[k] = this.zoom.py(this.value(trace, k));
        raster.curve(us, vs, members[trace] ? inside : outside);
      }
    });
    const place = this.locate(step);
    const dot = raster.stamp("dot", DOT.radius, DOT.opacity);
    raster.use(this.scene.palette.category);
    members.forEach((inside, trace) => {
      if (inside) raster.point(dot, this.zoom.px(step), this.heightAt(trace, place));
    });
    raster.finish();

    context.strokeStyle = this.scene.palette.selected;
    context.lineWidth = FEW.width;
    for (const trace of few)
      this.stroke(context, this.steps, (k) => this.value(trace, k));
  }

  /** @param {Point} at */
  target(at) {
    const place = this.locate(this.zoom.toData(at)[0]);
    let best = null;
    let nearest = REACH_PIXELS;
    for (let trace = 0; trace < this.rows.length; trace++) {
      const distance = Math.abs(this.heightAt(trace, place) - at[1]);
      if (distance < nearest) {
        nearest = distance;
        best = { row: this.rows[trace] };
      }
    }
    return best;
  }
}
