// The marks, as figures/marks.py describes their fields.

type Numbers = ArrayLike<number>;

interface Look {
  colour: string;
  width: number | Numbers;
  opacity: number | Numbers;
  dashes: "solid" | "dashed" | "dotted";
  role: string;
}

interface Polyline extends Look {
  kind: "Polyline";
  x: Numbers;
  y: Numbers;
}

interface Curves extends Look {
  kind: "Curves";
  x: Numbers;
  y: Numbers;
  offsets: Numbers;
  rows: Numbers;
  first: Numbers | null;
  last: Numbers | null;
  scale: number;
  is_dense: boolean;
}

interface Band extends Look {
  kind: "Band";
  x: Numbers;
  low: Numbers;
  high: Numbers;
}

interface Rule extends Look {
  kind: "Rule";
  line: Line;
}

interface Points extends Look {
  kind: "Points";
  x: Numbers;
  y: Numbers;
  radius: number;
  edge: string;
}

interface CloudMark extends Look {
  kind: "Cloud";
  x: Float64Array;
  y: Float64Array;
  layers: Uint8Array;
  colours: string[];
  ringed: boolean;
  radius: number;
  line: Line | null;
  sides: Uint8Array | null;
}

interface HeatMap extends Look {
  kind: "HeatMap";
  x: Numbers;
  y: Numbers;
  pixels: Uint8Array;
}

interface Boxes extends Look {
  kind: "Boxes";
  x: Numbers;
  y: Numbers;
  size: Numbers;
  is_filled: boolean;
  numbers: Numbers | null;
  dark: number;
}

type Mark = Polyline | Curves | Band | Rule | Points | CloudMark | HeatMap | Boxes;
