// The status line. While it is out of sight, an error also shows beside the pointer.

import { isolated } from "./bidi.js";
import { clamp, make } from "./dom.js";
import Toolbar from "./toolbar.js";

const MOSTLY = 0.9;
const GAP = 14; // Pixels from the pointer, and from the window's edge.

export default class Status extends Toolbar {
  /** A popover lies above the page, whatever clips the notebook's output. */
  bubble = make("div", { class: "cs-bubble", popover: "auto" });
  /** @type {Point} Where the user last pressed. */
  pressed = [0, 0];
  isInSight = true;

  start() {
    this.el.append(this.bubble);
    const remember = (/** @type {PointerEvent} */ { x, y }) => {
      this.pressed = [x, y];
    };
    this.on(document.body, "pointerdown", remember, true);
    const sight = new IntersectionObserver(
      (entries) => {
        this.isInSight = entries[entries.length - 1].intersectionRatio > MOSTLY;
      },
      { threshold: MOSTLY },
    );
    sight.observe(this.root);
    this.signal.addEventListener("abort", () => sight.disconnect());
    super.start();
  }

  update() {
    const { bubble } = this;
    const error = isolated(this.models.channel.get("scene").error);
    if (error === bubble.textContent || !bubble.isConnected) return;
    bubble.textContent = error;
    bubble.togglePopover(Boolean(error) && !this.isInSight);
    const { width, height } = bubble.getBoundingClientRect();
    const [u, v] = this.pressed;
    bubble.style.left = `${clamp(u - width / 2, GAP, innerWidth - width - GAP)}px`;
    bubble.style.top = `${clamp(v - height - 2 * GAP, GAP, innerHeight - height - GAP)}px`;
  }
}
