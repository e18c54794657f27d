// What the forward plots get from Python.

interface ForwardScene extends Scene {
  steps: Int32Array;
  /** If only a sample is drawn: the document that each curve is of. */
  rows?: Int32Array;
}

interface ForwardEmphasis extends Emphasis {
  step: number;
}

interface Bunch {
  run: number;
  size: number;
  colour: string;
  sign: string;
  group: string | null;
}

interface BundleEmphasis extends ForwardEmphasis {
  bunches: Bunch[];
}
