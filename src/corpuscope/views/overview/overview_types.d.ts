// What the confusion matrix gets from Python.

interface ConfusionScene extends Scene {
  names: string[];
  /** Row after row. */
  counts: Int32Array;
}
