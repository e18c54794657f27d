// What the map and its curve get from Python.

interface MapEmphasis extends Emphasis {
  /** What each entry of the legend selects. */
  codes: number[];
  /** Whether some dots stand out from all others. */
  is_lit: boolean;
}

interface GrowthEmphasis extends ForwardEmphasis {
  /** The number of documents in the subset. */
  size: number;
  /** Whether a new search is to play by itself. */
  plays: boolean;
}
