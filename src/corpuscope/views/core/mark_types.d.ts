// The marks, as figures/marks.py, map_marks.py and name_marks.py describe their fields.

type Numbers = ArrayLike<number>;

interface Look {
  colour: string;
  width: number | Numbers;
  opacity: number | Numbers;
  dashes: "solid" | "dashed" | "dotted" | "dash and dot" | "long";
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

interface Dots extends Look {
  kind: "Dots";
  x: Float32Array;
  y: Float32Array;
  layers: Uint8Array;
  colours: string[];
  looks: [number, number][];
  filling: number;
  radii: [number, number];
}

interface Name {
  text: string;
  x: number;
  y: number;
  zooms: [number, number];
  colour: string;
  width: number;
  key: number | null;
  is_pinned: boolean;
  brief: Name | null;
  tries: Point[];
}

interface Names extends Look {
  kind: "Names";
  names: Name[];
  span: number;
  type: number;
  room: [number, number];
  edge: number;
  most_tags: number;
  least_area: number;
  has_leaders: boolean;
}

type Mark =
  Polyline | Curves | Band | Rule | Points | CloudMark | HeatMap | Boxes | Dots | Names;
