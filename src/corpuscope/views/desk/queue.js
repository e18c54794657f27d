// The suspects' list. Python keeps its rows still while the pointer is on them.

import List from "../core/list.js";

export default class Queue extends List {
  start() {
    const point = (/** @type {boolean} */ inside) => () =>
      this.link.ask("point", { inside }, { quiet: true });
    this.on(this.body, "pointerenter", point(true));
    this.on(this.body, "pointerleave", point(false));
    super.start();
  }
}
