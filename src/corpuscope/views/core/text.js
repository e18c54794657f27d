// A document's text with its tints, and the buttons that turn its pages.

import { directionOf } from "./bidi.js";
import { make } from "./dom.js";

// A tint's opacity in per cent, for the weakest pull and what the strongest adds.
const TINT = { least: 15, range: 35 };

/**
 * @param {string} words
 * @param {number} pull From -1 to 1.
 * @param {Palette} palette
 */
export function tint(words, pull, { toward, away }) {
  const colour = pull > 0 ? toward : away;
  const opacity = TINT.least + TINT.range * Math.abs(pull);
  const style = `background:color-mix(in srgb, ${colour} ${opacity}%, transparent)`;
  return make("mark", { class: pull > 0 ? "cs-toward" : "cs-away", style }, words);
}

/**
 * @param {Pieces} pieces
 * @param {Palette} palette
 */
export function textOf(pieces, palette) {
  const parts = pieces.map(([words, pull]) =>
    pull ? tint(words, pull, palette) : words,
  );
  const dir = directionOf(pieces.map(([words]) => words).join(""));
  return make("div", { class: "cs-text", tabindex: 0, dir }, ...parts);
}

/**
 * @param {import("./panel.js").Panel} panel
 * @param {{page: number, pages: number}} place
 */
export function pagersOf(panel, { page, pages }) {
  if (pages === 1) return null;
  const previous = panel.pager(-1, { disabled: page <= 0 });
  const next = panel.pager(1, { disabled: page + 1 >= pages });
  return make(
    "span",
    { class: "cs-pages" },
    `page ${page + 1} of ${pages}`,
    previous,
    next,
  );
}
