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
  /** On the widget of the assets: the exports of `main.js`, once they are asked for. */
  main?: Promise<Encoded>;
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
type Palette = Record<"toward" | "away", string>;
type Theme = Record<"ink" | "paper" | "typeface", string>;
// biome-ignore lint/suspicious/noExplicitAny: each script states what it decodes to
type Encoded = any;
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
  extent: Limits;
  hasWholeX?: boolean;
  /** They lie under those of the emphasis. */
  marks: Mark[];
}

/** What a gesture may change. A legend's entry is a label, a colour and a sign. */
interface Emphasis {
  title: string;
  home: Limits;
  legend?: [string, string, string][];
  caption?: string;
  /** Whether Python has more to compute, which it does only while it is asked to. */
  is_unfinished?: boolean;
  marks?: Mark[];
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

interface ListScene {
  title: string;
  hint: string;
  guide: string;
  note: string;
  query: string;
  columns: [string, string][];
  rows: Row[];
  steps_open: boolean;
  sort: [string, boolean] | null;
  first: number;
  total: number;
}
