// The table under the plane: F1, and the four counts as buttons.

import { make, modeOf, whole } from "../core/dom.js";

const DIGITS = 3;
const RATIOS = { f1: "F1", precision: "Precision", recall: "Recall" };
const COUNTS = {
  tp: "true positives",
  fp: "false positives",
  fn: "false negatives",
  tn: "true negatives",
};

export class Scores {
  /** @type {Record<string, HTMLElement>} */
  cells = {};

  /**
   * @param {string[]} parts
   * @param {number} nPoints
   * @param {(choice: {name: string, part: string, mode: Mode}) => void} select
   */
  constructor(parts, nPoints, select) {
    this.parts = parts;
    const head = make(
      "tr",
      {},
      make("th"),
      ...Object.values(RATIOS).map((words) => make("th", {}, words)),
      ...Object.entries(COUNTS).map(([name, title]) =>
        make("th", { title }, name.toUpperCase()),
      ),
    );
    const rows = parts.map((part) => {
      const ratios = Object.keys(RATIOS).map((name) =>
        this.cell(part, name, make("span")),
      );
      const counts = Object.entries(COUNTS).map(([name, words]) => {
        const onclick = (/** @type {MouseEvent} */ event) =>
          select({ name, part, mode: modeOf(event) });
        return this.cell(
          part,
          name,
          make("button", { title: `Select the ${words}`, onclick }),
        );
      });
      return make("tr", {}, make("th", {}, part), ...ratios, ...counts);
    });
    const style = `--digits:${String(nPoints).length}`;
    this.table = make("table", { class: "cs-scores", style }, head, ...rows);
  }

  /**
   * @param {string} part
   * @param {string} name
   * @param {HTMLElement} content
   */
  cell(part, name, content) {
    content.dataset.score = `${part}-${name}`;
    this.cells[`${part}-${name}`] = content;
    return make("td", {}, content);
  }

  /** @param {Record<string, Counts>} tallies A cloud's `counts`. */
  show(tallies) {
    for (const part of this.parts) {
      const { tp, fp, fn } = tallies[part];
      const ratios = {
        f1: (2 * tp) / (2 * tp + fp + fn),
        precision: tp / (tp + fp),
        recall: tp / (tp + fn),
      };
      for (const [name, ratio] of Object.entries(ratios)) {
        const cell = this.cells[`${part}-${name}`];
        cell.textContent = Number.isNaN(ratio) ? "–" : ratio.toFixed(DIGITS);
        cell.title = Number.isNaN(ratio) ? "Undefined: no documents to count" : "";
      }
      for (const [name, count] of Object.entries(tallies[part])) {
        this.cells[`${part}-${name}`].textContent = whole(count);
      }
    }
  }
}
