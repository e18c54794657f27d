// Right-to-left text, alone or within an English sentence.

const SCRIPTS = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc";
// Signs such as the Arabic comma count too, since they stand only among such letters.
const LETTER = new RegExp(`[${SCRIPTS}]`, "g");
const OTHER_LETTER = new RegExp(`(?![${SCRIPTS}])\\p{L}`, "gu");
// What Python has isolated, a name in quotes, or else words up to the next punctuation
// of the English sentence.
const RUN = new RegExp(
  "\u2067[^\u2069]*\u2069|" +
    `(?<=['"“])[${SCRIPTS}][^'"”\\n]*(?=['"”])|` +
    `[${SCRIPTS}](?:[${SCRIPTS} \\d_./&\\u200c\\u200d-]*[${SCRIPTS}])?(?:[ _-]?\\d+)?`,
  "g",
);
// A sentence of ours that opens with such a label has more English than this leaves.
const MOSTLY = 0.67;
const HALF = 0.5;

/**
 * Return the share of a text's letters that run from right to left.
 * @param {string} text
 */
function shareOf(text) {
  const own = text.match(LETTER)?.length ?? 0;
  return own && own / (own + (text.match(OTHER_LETTER)?.length ?? 0));
}

/**
 * Return the `dir` for a user's text. "auto" would go by its first word alone, which
 * may be a name in Latin letters.
 * @param {string} text
 */
export function directionOf(text) {
  return shareOf(text) > HALF ? "rtl" : "auto";
}

/**
 * Tell a user's right-to-left text from an English sentence that quotes some.
 * @param {string} text
 */
export function isRightToLeft(text) {
  // A decision opens with an arrow, which must go on pointing at its label.
  const first = text.match(/[\p{L}→]/u)?.[0] ?? "";
  return shareOf(first) > 0 && shareOf(text) > MOSTLY;
}

/**
 * Keep right-to-left words from changing places with the numbers and names around them.
 * @param {string} text
 */
export function isolated(text) {
  return text.replace(/.+/g, (line) =>
    line.replace(isRightToLeft(line) ? /.+/ : RUN, "\u2067$&\u2069"),
  );
}
