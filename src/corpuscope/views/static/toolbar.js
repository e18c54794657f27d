// A toolbar's controls are ipywidgets' own. This only watches over them.

import { Panel } from "./panel.js";

const DRAFT_NAME = /cs-is-(\w+)/;

export default class Toolbar extends Panel {
  start() {
    this.watchControls(() => this.tellSeen());
    this.on(this.root, "keydown", (event) => this.passSave(event), true);
    super.start();
  }

  announces() {
    return Boolean(this.models.channel.get("scene").announces);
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
