// A toolbar's controls are ipywidgets' own. This script only observes their use.

import { make, swallow } from "./dom.js";
import { Panel } from "./panel.js";

const DRAFT_NAME = /cs-is-(\w+)/;
const DOWNLOAD_STARTS_MS = 10_000;

export default class Toolbar extends Panel {
  start() {
    this.on(this.root, "click", (event) => this.ignoreSecondClick(event), true);
    this.watchControls(() => this.tellSeen());
    this.on(this.root, "keydown", (event) => this.passSave(event), true);
    super.start();
  }

  announces() {
    return Boolean(this.models.channel.get("scene").announces);
  }

  /**
   * A decision changes what its buttons apply to, so a double click is one press.
   * @param {MouseEvent} event
   */
  ignoreSecondClick(event) {
    const decides = Boolean(this.models.channel.get("scene").seen);
    const presses = event.target instanceof Element && event.target.closest("button");
    if (decides && presses && event.detail > 1) swallow(event);
  }

  /** A press must act on what was on screen, however far behind Python is. */
  tellSeen() {
    const seen = { ...this.models.channel.get("scene").seen };
    for (const draft of this.root.querySelectorAll(".cs-draft")) {
      const [, name] = DRAFT_NAME.exec(draft.className) ?? [];
      seen[name] = draft.querySelector("input")?.value;
    }
    this.link.tell("seen", seen);
  }

  /**
   * Fetch a file from Python, and have the browser save it.
   * @param {string} name
   * @param {string} gesture
   */
  async download(name, gesture, values = {}) {
    if (this.link.awaits(gesture)) return;
    const content = await this.ask(gesture, values);
    if (!ArrayBuffer.isView(content)) return;
    const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)]));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_STARTS_MS);
  }

  /**
   * ipywidgets' fields keep every key to themselves, so hand Ctrl+S on to Jupyter.
   * @param {KeyboardEvent} event
   */
  passSave(event) {
    const saves = (event.ctrlKey || event.metaKey) && event.key === "s";
    if (!saves || !(event.target instanceof HTMLInputElement)) return;
    event.stopPropagation();
    if (!this.root.dispatchEvent(new KeyboardEvent("keydown", event))) {
      event.preventDefault();
    }
  }
}
