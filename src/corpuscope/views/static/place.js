// The suspect among a sample of two labels.

import { shape, typed } from "./dom.js";
import { endsOf } from "./line.js";
import { Plot } from "./plot.js";

const DOT = { radius: 2.2, opacity: 0.6 };
const RING_RADIUS = 7;
const REACH_PIXELS = 8;

/** @extends {Plot<PlaceScene, Emphasis>} */
export default class PlacePlot extends Plot {
  x = new Float64Array();
  y = new Float64Array();
  first = new Uint8Array();

  load() {
    this.x = typed(Float64Array, this.scene.x);
    this.y = typed(Float64Array, this.scene.y);
    this.first = typed(Uint8Array, this.scene.first);
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { zoom, scene } = this;
    context.globalAlpha = DOT.opacity;
    this.x.forEach((x, at) => {
      context.fillStyle = scene.colours[this.first[at] ? 0 : 1];
      context.beginPath();
      context.arc(zoom.px(x), zoom.py(this.y[at]), DOT.radius, 0, 2 * Math.PI);
      context.fill();
    });
  }

  overlay() {
    const { zoom, scene } = this;
    const place = { cx: zoom.px(scene.suspect[0]), cy: zoom.py(scene.suspect[1]) };
    const points = endsOf([1, 0], zoom).join(" ");
    return [
      shape("polyline", { class: "cs-diagonal", points }),
      shape("circle", { class: "cs-ring", r: RING_RADIUS, ...place }),
    ];
  }

  /** @param {Point} at */
  target([u, v]) {
    const { zoom } = this;
    const distances = this.x.map((x, at) =>
      Math.hypot(zoom.px(x) - u, zoom.py(this.y[at]) - v),
    );
    const least = Math.min(...distances);
    return least <= REACH_PIXELS ? { point: distances.indexOf(least) } : null;
  }

  /** There is nothing to select here. */
  click() {}
}
