// Choosing a label by typing. A new one is made only on purpose.

import { isolated } from "../core/bidi.js";
import { make, scrollTo, swallow } from "../core/dom.js";

const MOST_OFFERED = 40;

/** @param {string} label */
function plain(label) {
  return label
    .toLowerCase()
    .replace(/[\s_\-.]+/g, " ")
    .trim();
}

/**
 * Tell how well a label fits what was typed: 0 is best, and -1 not at all.
 * @param {string} label
 * @param {string} typed
 */
function fit(label, typed) {
  const name = plain(label);
  const parts = plain(typed).split(" ");
  const tests = [
    label.toLowerCase() === typed.toLowerCase(),
    name === plain(typed),
    parts.every((part) => ` ${name}`.includes(` ${part}`)),
    parts.every((part) => name.includes(part)),
  ];
  return tests.indexOf(true);
}

export class Picker {
  prompt = make("b");
  input = make("input", { type: "text", autocomplete: "off", role: "combobox" });
  list = make("div", { class: "cs-options", role: "listbox" });
  element = make(
    "div",
    { class: "cs-picker", hidden: true },
    this.prompt,
    this.input,
    this.list,
  );
  /** @type {string[]} In the order in which they are offered. */
  labels = [];
  /** @type {Choice[]} */
  offered = [];
  /** The offer that Enter takes, or -1. */
  marked = -1;
  allowsNew = false;
  /** @type {(choice: Choice | null) => void} */
  resolve = () => {};

  constructor() {
    this.input.addEventListener("input", () => this.offer());
    this.input.addEventListener("keydown", (event) => this.key(event));
    this.input.addEventListener("blur", () => document.hasFocus() && this.end(null));
    // The field must keep the focus until the click has chosen.
    this.list.addEventListener("mousedown", swallow);
  }

  /**
   * @param {Question} question
   * @returns {Promise<Choice | null>} Null if the user cancels.
   */
  ask(question) {
    this.input.placeholder = "Type a few letters, then Enter or Esc";
    this.input.value = "";
    this.element.hidden = false;
    this.pose(question);
    this.input.focus({ preventScroll: true });
    return new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  /** @param {Question} question May replace another while the user types. */
  pose({ prompt, labels, allowsNew }) {
    this.labels = labels;
    this.allowsNew = allowsNew;
    this.prompt.textContent = isolated(prompt);
    this.input.ariaLabel = prompt;
    this.offer();
  }

  /** @param {Choice | null} choice */
  end(choice) {
    this.resolve(choice);
    this.element.hidden = true;
  }

  offer() {
    const typed = this.input.value.trim();
    const ranked = this.labels
      .map((label) => ({ label, rank: typed ? fit(label, typed) : 1 }))
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => a.rank - b.rank);
    this.offered = ranked
      .slice(0, MOST_OFFERED)
      .map(({ label }) => ({ label, isNew: false }));
    this.marked = this.offered.length ? 0 : -1;
    if (this.allowsNew && typed && ranked[0]?.rank !== 0) {
      this.offered.push({ label: typed, isNew: true });
    }
    this.draw();
  }

  draw() {
    const options = this.offered.map((choice, at) =>
      make(
        "div",
        {
          role: "option",
          "aria-selected": String(at === this.marked),
          onclick: () => this.end(choice),
        },
        choice.isNew ? `Make a new category “${choice.label}”` : choice.label,
      ),
    );
    const advice = this.allowsNew ? " Press ↓ and Enter to make it." : "";
    const none = make("div", { class: "cs-faint" }, `No label is like that.${advice}`);
    const isKnown = this.offered.some(({ isNew }) => !isNew);
    this.list.replaceChildren(...(isKnown ? [] : [none]), ...options);
    if (options[this.marked]) scrollTo(this.list, options[this.marked]);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (by && this.offered.length) {
      this.marked = (this.marked + by + this.offered.length) % this.offered.length;
      this.draw();
    } else if (event.key === "Escape") {
      this.end(null);
    } else if (event.key !== "Enter") {
      return;
    } else if (this.marked >= 0) {
      this.end(this.offered[this.marked]);
    }
    swallow(event);
  }
}
