// The workbench's top line: downloads, and keeping the keyboard in the workbench.

import Toolbar from "./toolbar.js";

const TAKES_FOCUS = "input, select, button, [tabindex='0']:not([role='tab'])";
/** These need the focus only during a click, unlike a menu or a field. */
const CLICKED = "button, [type='checkbox']";
const PAGE = ".cs-tabs > * > .cs-page";

export default class Header extends Toolbar {
  start() {
    this.onButton("download", () => {
      const field = this.root.querySelector(".cs-is-copy input");
      const name = /** @type {HTMLInputElement} */ (field).value.trim();
      this.download(name, "download", { name });
    });
    this.onButton("journal", () => {
      this.download(this.models.channel.get("scene").decisions, "journal");
    });
    this.onButton("report", () => {
      this.download(this.models.channel.get("scene").report, "report");
    });
    const explorer = this.root.closest(".cs-explorer");
    if (explorer instanceof HTMLElement) {
      this.holdFocus(explorer);
      this.followTabs(explorer);
    }
    super.start();
  }

  /**
   * A click low on one tab may open another, which is then shown from its top.
   * @param {HTMLElement} explorer
   */
  followTabs(explorer) {
    const turned = new MutationObserver((changes) => {
      const isPage = (/** @type {MutationRecord} */ { target }) =>
        target instanceof Element && target.matches(PAGE);
      if (changes.some(isPage) && explorer.matches(":hover")) {
        this.root.scrollIntoView({ block: "nearest" });
      }
    });
    turned.observe(explorer, { subtree: true, attributeFilter: ["class"] });
    this.signal.addEventListener("abort", () => turned.disconnect());
  }

  /**
   * After a click anywhere in the workbench, keys are the desk's and not Jupyter's.
   * @param {HTMLElement} explorer
   */
  holdFocus(explorer) {
    const focus = () => explorer.focus({ preventScroll: true });
    explorer.tabIndex = -1;
    this.keepKeys(explorer);
    const refocus = (/** @type {MouseEvent} */ { target, detail }) => {
      const isDone = detail > 0 && document.activeElement?.matches(CLICKED);
      if (isDone || (target instanceof Element && !target.closest(TAKES_FOCUS)))
        focus();
    };
    // In the capture phase, since a toolbar swallows the second half of a double click.
    this.on(explorer, "click", refocus, true);
    // These may be gone or grey in a moment, and would take the focus with them.
    for (const name of ["undo", "conflicts", "save"]) this.onButton(name, focus);
  }
}
