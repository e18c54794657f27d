// One page of a list that Python searches, sorts and pages.

import { directionOf, isolated } from "./bidi.js";
import { make, modeOf, scrollTo, swallow, whole } from "./dom.js";
import { Panel } from "./panel.js";

const TYPING_REST_MS = 250;

export default class List extends Panel {
  header = make("div", { class: "cs-header" });
  title = make("b");
  search = make("input", { type: "search", dir: "auto" });
  range = make("span", { class: "cs-range" });
  previous = this.pager(-1, { title: "Previous page" });
  next = this.pager(1, { title: "Next page" });
  body = make("div", { class: "cs-rows", tabindex: -1 });
  note = make("div", { class: "cs-footer" });
  /** The keys of the rows on the page. While they stay, so does the scrolling. */
  keys = "";
  opened = "";
  timer = 0;

  start() {
    const pages = [this.range, this.previous, this.next];
    const pager = make("span", { class: "cs-pages" }, ...pages);
    this.header.append(this.title, this.search, pager);
    this.el.append(this.header, this.body, this.note);
    this.on(this.search, "input", () => {
      clearTimeout(this.timer);
      const search = () => this.ask("search", { query: this.search.value });
      this.timer = setTimeout(search, TYPING_REST_MS);
    });
    this.on(this.body, "keydown", (event) => this.step(event));
    // A page is laid out after its lists are filled, which can hide the open row.
    const resized = new ResizeObserver(() => {
      this.opened = "";
      this.revealOpen();
    });
    resized.observe(this.body);
    this.signal.addEventListener("abort", () => resized.disconnect());
    super.start();
  }

  /**
   * Go to the row above or below, for an arrow key.
   * @param {KeyboardEvent} event
   */
  step(event) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    swallow(event);
    if (this.models.channel.get("scene").steps_open) {
      // The rows are replaced meanwhile, and a turned page has none of them.
      this.body.focus({ preventScroll: true });
      return this.ask("step", { by }, true);
    }
    const row = /** @type {Element} */ (event.target).closest("tbody tr");
    const next = by > 0 ? row?.nextElementSibling : row?.previousElementSibling;
    if (next instanceof HTMLElement) next.focus();
  }

  update() {
    /** @type {ListScene} */
    const scene = this.models.channel.get("scene");
    const { rows, first, total } = scene;
    const end = first + rows.length;
    this.title.textContent = isolated(scene.title);
    this.header.hidden = !(scene.title || scene.hint) && total === rows.length;
    this.search.hidden = !scene.hint;
    this.search.placeholder = scene.hint;
    this.search.ariaLabel = scene.hint;
    if (document.activeElement !== this.search) this.search.value = scene.query;
    const range = `${whole(first + 1)}–${whole(end)} of ${whole(total)}`;
    this.range.textContent = total ? range : "";
    this.previous.disabled = !first;
    this.next.disabled = end >= total;
    this.note.textContent = isolated(scene.note);
    this.note.title = isolated(scene.note);

    const focused = this.body.querySelector("tbody tr:focus")?.getAttribute("data-key");
    const guide = make("div", { class: "cs-guide" }, scene.guide);
    this.body.replaceChildren(rows.length ? this.table(scene) : guide);
    const again = this.body.querySelector(`[data-key="${focused}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
    const keys = String(rows.map((row) => row.key));
    if (keys !== this.keys) this.body.scrollTop = 0;
    this.keys = keys;
    this.revealOpen();
  }

  /** Scroll the list, and never the page, to a row that has just been opened. */
  revealOpen() {
    const row = this.body.querySelector("tr.cs-open");
    const key = row?.getAttribute("data-key") ?? "";
    if (row instanceof HTMLElement && key !== this.opened) scrollTo(this.body, row);
    this.opened = key;
  }

  /** @param {ListScene} scene */
  table({ columns, rows, sort }) {
    const [sorted, downward] = sort ?? [];
    const arrow = downward ? " ▾" : " ▴";
    const head = columns.map(([column, sizing]) => {
      const onclick = () => this.ask("sort", { column }, true);
      const button = make(
        "button",
        { title: "Sort", onclick },
        column,
        column === sorted && arrow,
      );
      return make("th", { class: `cs-${sizing}` }, sort ? button : column);
    });
    const sizings = columns.map(([, sizing]) => sizing);
    return make(
      "table",
      {},
      make("thead", {}, make("tr", {}, ...head)),
      make("tbody", {}, ...rows.map((row) => this.row(row, sizings))),
    );
  }

  /**
   * @param {Row} row
   * @param {string[]} sizings
   */
  row({ key, cells, state }, sizings) {
    const open = (/** @type {MouseEvent | KeyboardEvent} */ event) => {
      const mode = modeOf(event);
      const column =
        /** @type {Element} */ (event.target).closest("td")?.cellIndex ?? 0;
      const twice = event.detail === 2;
      this.ask("open", { key, mode, twice, column }, mode !== "replace");
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter") return;
      event.stopPropagation();
      open(event);
    };
    return make(
      "tr",
      { class: state, tabindex: 0, "data-key": key, onclick: open, onkeydown },
      ...cells.map((cell, at) =>
        typeof cell === "string" ? textCell(cell, sizings[at]) : intervalCell(cell),
      ),
    );
  }
}

/**
 * @param {string} text
 * @param {string} sizing The main column holds users' texts, and none of our sentences.
 */
function textCell(text, sizing) {
  const dir = sizing === "main" && directionOf(text);
  return make("td", { class: `cs-${sizing}`, title: text, dir }, text);
}

/** @param {Interval} interval */
function intervalCell({ words, hint, low, share, high }) {
  const range = make("i", { style: `--from:${low};--to:${high}` });
  const dot = make("b", { style: `--at:${share}` });
  const track = make("span", { class: "cs-interval" }, range, dot);
  return make("td", { class: "cs-short", title: hint }, track, words);
}
