// The category space. The line is dragged and scored here, so that no round trip to
// Python lies between the mouse and F1. Python gets the line on release.

import { Cloud } from "./cloud.js";
import { modeOf, shape } from "./dom.js";
import { endsOf, handlesOf, heldBy, shifted, through } from "./line.js";
import { Plot } from "./plot.js";
import { Scores } from "./scores.js";

/** @type {Line} */
const DIAGONAL = [1, 0];
const HANDLE_RADIUS = 6;
// So few selected points get a second ring, to be found among thousands.
const FOUND = { most: 8, radius: 10 };
// An arrow key moves the line by a pixel, or turns it by an angle.
const KEYS = { radians: 0.005, withShift: 10, leverPixels: 1000 };
const OUT_OF_VIEW = "The line is out of view. Reset the view, or fit a line.";

/** @extends {Plot<PlaneScene, PlaneEmphasis>} */
export default class PlanePlot extends Plot {
  /** @type {Cloud | null} */
  cloud = null;
  /** @type {Scores | null} */
  scores = null;
  /** @type {Line} */
  line = DIAGONAL;
  /** Whether the line is on its way to Python, and so newer than what Python sent. */
  placing = false;
  /** @type {Point[] | null} The handles while one is held, which stay under the hand. */
  held = null;

  load() {
    this.cloud = new Cloud(this.scene);
    this.scores = new Scores(this.scene.parts, this.cloud.x.length, (choice) =>
      this.ask("count", choice, true),
    );
    this.footer.replaceChildren(this.scores.table);
  }

  mark() {
    this.cloud?.colour(this.emphasis);
    if (!this.drag) this.held = null;
    const [slope, intercept] = this.emphasis.line.map(Number);
    this.show(this.held || this.placing ? this.line : [slope, intercept]);
  }

  /** A line that Python refused, or never got, goes back. */
  settled() {
    if (!this.placing) return;
    this.placing = false;
    this.update();
  }

  /** @param {Line} line */
  show(line) {
    this.line = line;
    if (this.cloud) this.scores?.show(this.cloud.judge(line));
    this.redraw();
  }

  commit() {
    this.placing = true;
    this.ask("line", { line: this.line.map(String) }); // JSON has no infinity.
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    this.cloud?.paint(context, this.zoom, this.paper, this.backdropKey());
  }

  overlay() {
    const handles = this.held ?? handlesOf(this.line, this.zoom);
    const grips = handles.map(([cx, cy]) =>
      shape("circle", { class: "cs-handle", cx, cy, r: HANDLE_RADIUS }),
    );
    return [
      this.path(DIAGONAL, "cs-diagonal"),
      ...this.region(),
      ...this.emphasis.tried.map((line) => this.path(line, "cs-tried")),
      this.path(this.line, "cs-line"),
      ...this.rings(),
      ...(grips.length ? grips : [shape("text", { x: 8, y: 14 }, OUT_OF_VIEW)]),
    ];
  }

  /**
   * @param {Line} line
   * @param {string} kind
   * @param {string} [stroke]
   */
  path(line, kind, stroke) {
    return shape("polyline", {
      class: kind,
      points: endsOf(line, this.zoom).join(" "),
      stroke,
    });
  }

  region() {
    const { zoom, emphasis, scene } = this;
    if (!emphasis.region) return [];
    const [own, rest] = emphasis.region;
    const [left, right] = zoom.limits;
    const far = Math.abs(left) > Math.abs(right) ? left : right;
    const tips = [own, rest].map(([slope, intercept]) => [
      far,
      slope * far + intercept,
    ]);
    const corners = [[0, own[1]], ...tips].map(([x, y]) => [zoom.px(x), zoom.py(y)]);
    return [
      shape("polygon", { class: "cs-region", points: corners.join(" ") }),
      this.path(own, "cs-fitted", scene.palette.category),
      this.path(rest, "cs-fitted", scene.palette.rest),
    ];
  }

  rings() {
    const { cloud, zoom } = this;
    if (!cloud || cloud.selected.length > FOUND.most) return [];
    return cloud.selected.map((i) => {
      const place = { cx: zoom.px(cloud.x[i]), cy: zoom.py(cloud.y[i]) };
      return shape("circle", { class: "cs-ring", r: FOUND.radius, ...place });
    });
  }

  /** @param {Point} at */
  cursor(at) {
    return ["", "grab", "move"][heldBy(handlesOf(this.line, this.zoom), at).length];
  }

  /**
   * @param {Point} start
   * @returns {Drag | null}
   */
  grab(start) {
    const { line, zoom } = this;
    const handles = handlesOf(line, zoom);
    const moving = heldBy(handles, start);
    if (!moving.length) return null;
    return {
      move: (at) => {
        const du = at[0] - start[0];
        const dv = at[1] - start[1];
        if (!(du || dv || this.held)) return;
        this.held = handles.map((handle) =>
          moving.includes(handle) ? [handle[0] + du, handle[1] + dv] : handle,
        );
        const turns = moving.length === 1;
        this.show(
          turns ? through(this.held, this.line, zoom) : shifted(line, [du, dv], zoom),
        );
      },
      end: (event) => {
        if (!this.held) return this.click(start, modeOf(event));
        this.held = null;
        this.drawOverlay();
        this.commit();
      },
    };
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { line, zoom } = this;
    const by = event.shiftKey ? KEYS.withShift : 1;
    const up = { ArrowUp: by, ArrowDown: -by }[event.key];
    const turn = { ArrowLeft: by, ArrowRight: -by }[event.key];
    const [pivot, other] = handlesOf(line, zoom);
    if (up) {
      this.show(shifted(line, Number.isFinite(line[0]) ? [0, -up] : [up, 0], zoom));
    } else if (turn && pivot) {
      const now = Math.atan2(other[1] - pivot[1], other[0] - pivot[0]);
      const angle = now - turn * KEYS.radians;
      const u = pivot[0] + KEYS.leverPixels * Math.cos(angle);
      const v = pivot[1] + KEYS.leverPixels * Math.sin(angle);
      this.show(through([pivot, [u, v]], line, zoom));
    } else {
      return false;
    }
    this.commit();
    return true;
  }

  /** @param {Point} at */
  target(at) {
    const point = this.cloud?.nearest(at, this.zoom) ?? null;
    return point === null ? null : { point };
  }
}
