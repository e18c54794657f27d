// Errors found against documents read.

import { typed } from "./dom.js";
import { Plot } from "./plot.js";

const LINE_WIDTH = 2;

/** @extends {Plot<ProgressScene, Emphasis>} */
export default class ProgressPlot extends Plot {
  counts = true;
  x = new Float64Array();
  y = new Float64Array();

  load() {
    this.x = typed(Float64Array, this.scene.x);
    this.y = typed(Float64Array, this.scene.y);
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { zoom } = this;
    context.strokeStyle = this.scene.palette.selected;
    context.lineWidth = LINE_WIDTH;
    context.beginPath();
    this.x.forEach((x, at) => {
      context.lineTo(zoom.px(x), zoom.py(this.y[at]));
    });
    context.stroke();
  }

  /** There is nothing to select here. */
  click() {}
}
