// What the scripts get from Jupyter and from Python.

/** The part of JupyterLab's kernel connection that tells whether it still works. */
interface Kernel {
  connectionStatus: string;
  isDisposed: boolean;
  status: string;
  hasComm(id: string): boolean;
}

/** A cell's output in JupyterLab. Setting no data has it rendered again. */
interface Output {
  data: Record<string, { model_id?: string } | undefined>;
  setData(options: object): void;
}

interface Cell {
  outputs?: { length: number; get(at: number): Output };
}

/** Knows the widgets of one kernel. Only some front ends have the optional parts. */
interface Manager {
  kernel?: Kernel | null;
  context?: { model: { cells: Iterable<Cell> } } | null;
  restoredStatus?: boolean;
  has_model(id: string): boolean;
  get_model(id: string): Promise<Model>;
}

/** The browser's side of a widget. */
interface Model {
  model_id: string;
  comm_live?: boolean;
  views?: Record<string, Promise<{ relayout?(): void }>>;
  widget_manager: Manager;
  // biome-ignore lint/suspicious/noExplicitAny: each script states its scene's type
  get(name: string): any;
  set(values: object): void;
  save_changes(): void;
  send(content: object, callbacks: object): void;
  on(event: string, callback: (...values: never[]) => void): void;
  off(event: string, callback: (...values: never[]) => void): void;
}

type Models = Record<string, Model>;
type Point = [number, number];
/** A slope and an intercept. An infinite slope is vertical at x = intercept. */
type Line = [number, number];
/** Left, right, bottom and top, in the data's units. */
type Limits = [number, number, number, number];
type Counts = Record<"tp" | "fp" | "fn" | "tn", number>;
/** A text in parts, each with its pull from -1 to 1. */
type Pieces = [string, number][];
type Mode = "replace" | "add" | "subtract";

/** What follows the pointer while a button is down. */
interface Drag {
  move(at: Point): void;
  end(event: PointerEvent): void;
}

/** A plot's data. With nothing to draw, it has a guide in place of all the rest. */
interface Scene {
  serial: number;
  guide?: string;
  palette: { rest: string; category: string; selected: string };
  extent: Limits;
}

/** What a gesture may change. A legend's entry is a label, a colour and a sign. */
interface Emphasis {
  title: string;
  home: Limits;
  legend?: [string, string, string][];
  caption?: string;
}

interface ForwardScene extends Scene {
  steps: DataView;
}

interface ForwardEmphasis extends Emphasis {
  step: number;
  colours: string[];
}

interface BundleScene extends ForwardScene {
  values: DataView;
  offsets: DataView;
  pieces: DataView;
  widths: DataView;
  streams: DataView;
  bands: DataView[];
  envelopes: DataView[][];
}

interface Bunch {
  run: number;
  size: number;
  colour: string;
  group: string | null;
}

interface BundleEmphasis extends ForwardEmphasis {
  bunches: Bunch[];
  picked: DataView;
  pickedWidths: DataView;
  own: DataView[] | null;
}

interface TracesScene extends ForwardScene {
  rows: DataView;
  levels: DataView;
  resolution: number;
}

interface TracesEmphasis extends ForwardEmphasis {
  layers: DataView;
  members: DataView;
}

interface PlaneScene extends Scene {
  x: DataView;
  y: DataView;
  flags: DataView;
  parts: string[];
}

interface PlaneEmphasis extends Emphasis {
  line: string[];
  layers: DataView;
  ringed: boolean;
  colours: string[];
  region: Line[] | null;
  tried: Line[];
}

interface SurfaceScene extends Scene {
  size: number;
  f1: DataView;
  pixels: DataView;
}

interface SurfaceEmphasis extends Emphasis {
  line: Line;
}

interface ConfusionScene extends Scene {
  names: string[];
  counts: DataView;
  depths: DataView;
  blocks: [number, number][];
}

/** Cells are known by their place in the square, row after row. */
interface ConfusionEmphasis extends Emphasis {
  marked: number[];
}

/** A share and its interval, as parts of a track's length. */
interface Interval {
  words: string;
  hint: string;
  low: number;
  share: number;
  high: number;
}

interface Row {
  key: number;
  cells: (string | Interval)[];
  state: string;
}

interface TableScene {
  title: string;
  hint: string;
  guide: string;
  note: string;
  query: string;
  columns: [string, string][];
  rows: Row[];
  sort: [string, boolean] | null;
  first: number;
  total: number;
}

interface ReaderScene {
  guide?: string;
  title: string;
  facts: string;
  pieces: Pieces;
  key: [string, string] | null;
  page: number;
  pages: number;
  palette: Scene["palette"];
}

interface PlaceScene extends Scene {
  x: DataView;
  y: DataView;
  first: DataView;
  colours: string[];
  suspect: Point;
}

interface ProgressScene extends Scene {
  x: DataView;
  y: DataView;
}

/** A document in a batch, or an example. */
interface Excerpt {
  row: number;
  id: string;
  text: string;
  verdict: string;
}

interface CardDocument {
  name: string;
  title: string;
  labels: string;
  verdict: string;
  columns: string;
  pieces: Pieces;
}

/** The suspect on the desk. With none, it has a guide in place of all the rest. */
interface Card {
  guide?: string;
  subject: string;
  title: string;
  progress: string;
  reason: string;
  /** Why it came up sooner than the audit had it, if it did. */
  leap: string;
  remarks: string[];
  opinions: string[];
  accept: string | null;
  documents: CardDocument[];
  page: number;
  pages: number;
  reading: number;
  batch: Excerpt[];
  ticked: number[];
  size: number;
  examples: { label: string; size: string; rows: Excerpt[] }[];
  own: string[];
  question: string | null;
  candidates: string[];
}

/** A label that was picked, and whether it was meant as a new one. */
interface Choice {
  label: string;
  isNew: boolean;
}

/** What the picker asks, and the labels in the order in which it offers them. */
interface Question {
  prompt: string;
  labels: string[];
  allowsNew: boolean;
}
