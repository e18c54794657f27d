// The category space. The line is dragged and scored here, so that no round trip to
// Python lies between the mouse and F1. Python gets the line on release.

import { cloudOf } from "../core/cloud.js";
import { modeOf, shape } from "../core/dom.js";
import { Plot } from "../core/plot.js";
import { handlesOf, heldBy, shifted, through } from "./line.js";
import { Scores } from "./scores.js";

const HANDLE_RADIUS = 6;
// An arrow key moves the line by a pixel, or turns it by an angle.
const KEYS = { radians: 0.005, withShift: 10, leverPixels: 1000 };
const OUT_OF_VIEW = "The line is out of view. Reset the view, or fit a line.";

/** @extends {Plot<PlaneScene, Emphasis>} */
export default class PlanePlot extends Plot {
  /** @type {Scores | null} */
  scores = null;
  /** @type {Line} */
  line = [1, 0];
  /** Whether the line is on its way to Python, and so newer than what Python sent. */
  placing = false;
  /** @type {Point[] | null} The handles while one is held, which stay under the hand. */
  held = null;

  load() {
    this.scores = new Scores(this.scene.parts, this.scene.x.length, (choice) =>
      this.ask("count", choice, true),
    );
    this.footer.replaceChildren(this.scores.table);
  }

  follow() {
    if (!this.drag) this.held = null;
    const sent = this.emphasis.marks?.find((mark) => mark.kind === "Cloud")?.line;
    this.show(this.held || this.placing || !sent ? this.line : sent);
  }

  /**
   * @param {Mark} mark
   * @returns {Mark}
   */
  moved(mark) {
    const follows =
      mark.kind === "Cloud" || (mark.kind === "Rule" && mark.role === "line");
    return follows ? { ...mark, line: this.line } : mark;
  }

  /** Return to Python's line, which differs if it refused this one or never got it. */
  settled() {
    if (!this.placing) return;
    this.placing = false;
    this.update();
  }

  /** @param {Line} line */
  show(line) {
    this.line = line;
    const cloud = this.marks.find((mark) => mark.kind === "Cloud");
    if (cloud) this.scores?.show(cloudOf(cloud).counts);
    this.redraw();
  }

  commit() {
    this.placing = true;
    this.ask("line", { line: this.line.map(String) }); // JSON has no infinity.
  }

  overlay() {
    const handles = this.held ?? handlesOf(this.line, this.zoom);
    const grips = handles.map(([cx, cy]) =>
      shape("circle", { class: "cs-handle", cx, cy, r: HANDLE_RADIUS }),
    );
    return grips.length ? grips : [shape("text", { x: 8, y: 14 }, OUT_OF_VIEW)];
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
}
