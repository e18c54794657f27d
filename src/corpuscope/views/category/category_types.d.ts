// What the plane, the heat map and the reader get from Python.

interface PlaneScene extends Scene {
  x: Float64Array;
  parts: string[];
}

interface SurfaceScene extends Scene {
  size: number;
  f1: Float32Array;
}

interface ReaderScene {
  guide?: string;
  title: string;
  facts: string;
  pieces: Pieces;
  key: [string, string] | null;
  page: number;
  pages: number;
  palette: Palette;
}
