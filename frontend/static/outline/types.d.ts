// The shapes that the editor's modules share with each other and with the server. For the type check only.

/** `add` and `cut` have a polygon's corners, `remove` has a point on a lesion, and `clear` has none. */
type Stroke = { kind: "add" | "cut" | "remove" | "clear"; points: Point[] };

/** A frame's strokes, and whether they are its answer. `key` names the save that holds them. */
type Drawing = { key: string; strokes: Stroke[]; done: boolean };

/** Marked pixels in a row. Runs of different instance numbers stay apart where they touch. */
type Run = [row: number, first: number, stop: number, instance: number];

/** An 8-connected region's runs, in reading order. */
type Lesion = Run[];

type FrameSize = { width: number; height: number };

/** `picture` and `save` are addresses. Only a researcher gets the `name`, and `start`, the mask to correct. */
type Frame = FrameSize & {
  id: string;
  bytes: number;
  picture: string;
  save: string;
  drawing: Drawing;
  name?: string;
  start?: Run[];
};

/** A save that waits for its receipt. `after` is the key of the one that it follows. */
type Save = { frame: string; path: string; body: Drawing & { after: string } };

/** Kept in local storage: what waits, the frame last shown, and the corners of its open polygon. */
type StoredWork = { outbox: Save[]; at?: string; corners?: Point[] };

/** With `changed` comes the drawing that the server has instead. */
type EditorReply = { refused?: string; detail: string; drawing?: Drawing; frames: Frame[]; erasure?: number };

type EditorConfig = {
  list: string;
  limits: { area: number; strokes: number; points: number; crossings: number };
  ended?: boolean;
  /** Once a link has ended: the ids of the frames that have strokes but no answer. */
  begun?: string[];
  /** For a researcher: where the editor leads back to, and the frame to begin with. */
  back?: string;
  first?: string | null;
  correction?: { isReference: boolean; scoresAgain: boolean };
};

type Session = {
  screen: "opening" | "overview" | "editor" | "ended" | "elsewhere";
  frames: Frame[];
  frame: Frame | null;
  picture: "loading" | "failed" | "shown";
  shape: "freehand" | "polygon";
  tool: "add" | "cut" | "remove" | "move";
  /** The name of a text about the last action. */
  notice: string;
  /** Set while a correction waits for the receipt with which its page closes. */
  isClosing: boolean;
  /** Changes when something is blanked. */
  erasure?: number;
};

/** What a button and its keys do. Keys are values of `KeyboardEvent.key`, with "Ctrl+" and "Shift+" before them. */
type Command = {
  run(): void;
  keys?: string[];
  isEnabled?(): boolean;
  isPressed?(): boolean;
  isShown?(): boolean;
  /** It ends a frame, so the second half of a double click must not end the next one too. */
  endsFrame?: boolean;
};
