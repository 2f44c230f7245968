// The shapes that the reader's modules share with each other and with the server. For the type check only.

// The timeline

/** One entry of the timeline. Its other fields are the parameters of its type. */
type Step = Partial<Presentation> & {
  type: string;
  skipIf?: "calibrated" | "finished";
  trials?: Presentation[];
  afterWait?: boolean;
};

/** Where the reader was when the page began. `finished` means that every frame has an answer. */
type Start = { position: number; calibrated?: boolean; finished?: boolean };

/** Runs a step. The signal aborts when the step ends, and the result goes to the outbox. */
type StepType<Parameters = any> = (
  parameters: Parameters,
  signal: AbortSignal,
  start: Start,
) => Promise<OutboxItem | void>;

// Trials

/** A file to show. `bytes` is its length, and `blob` holds it once it has arrived whole. */
type Stimulus = { type: string; url: string; bytes: number; blob?: Blob | null };

/** A video of `length` video frames. Where their rate varies, `times` is the address of `frameTimes`. */
type Clip = Stimulus & {
  width: number;
  height: number;
  length: number;
  seconds: number;
  times?: string | null;
  frameTimes?: number[] | null;
};

/** A stimulus with its place among the study's frames, or among the practice frames. A card has neither. */
type Presentation = { stimulus: Stimulus; position?: number; practice?: number };

/** A stimulus with a response and a time limit, or null for none. */
type Trial = Presentation & {
  response: { type: string };
  seconds: number | null;
  questions?: Questions;
  /** Where its prompts are, once `after` trials are stored, and the reply once it has come. */
  prompts?: { url: string; after: number; reply?: Prompts | null };
  secondLook?: boolean;
  /** The next trial has the same stimulus. */
  shownAgain?: boolean;
};

/** A decoded stimulus. Its size is in its own pixels, which marks use too. A late one waits for the reader. */
type Media = {
  element: HTMLElement;
  width: number;
  height: number;
  release(): void;
  isLate?: boolean;
  /** Its proportions on screen, where its pixels are not square. */
  shape?: { width: number; height: number };
  /** Shows it, where it keeps its own time. */
  expose?(exposure: Exposure): Promise<Ending>;
};

/** Decodes a stimulus, or resolves with null if it is damaged. */
type StimulusType = (blob: Blob) => Promise<Media | null>;

/** Takes one type of response. It holds no state: the draft's events do, so any page can resume them. */
type Responder = {
  /** Turn input into actions, until the signal aborts. `when` is an event's time stamp. */
  listen(record: (action: Action, when?: number) => void, signal: AbortSignal): void;
  draw(events: TrialEvent[]): void;
  /** The fields that this response adds to the stored trial. */
  answer(events: TrialEvent[]): { points: Point[] };
};

/** Something to show against the clock. `overtaken` tells whether another device is known to have got further. */
type Exposure = {
  draft: Pick<Draft, "events" | "visible_ms" | "left_at"> & Partial<Draft>;
  limitMs: number;
  /** It pauses after this long without any input. */
  idleMs?: number;
  takeInput(record: (action: Action, when?: number) => void, finish: () => void, signal: AbortSignal): void;
  save(): void;
  overtaken(): boolean;
  reveal?(shown: boolean): void;
};

/** On a clip, the video frame follows x and y. */
type Point = [number, number, ...number[]];
type Place = { x: number; y: number; video_frame?: number };
type Click = Place & { type: "click"; pointer: string };
type Action = Click | { type: "undo" } | (Place & { type: "kept" }) | (Place & { type: "remove" });

/** An action, with the milliseconds for which the stimulus had been visible. */
type TrialEvent = Action & { t: number };

/** A point that the reader has left. `id` is the index of the click that made it, and `t` is its time. */
type Mark = Place & { id: number; t: number };

type PauseKind = "hidden" | "reopened" | "stalled" | "idle";
type Pause = { kind: PauseKind; text: string };
type Interruption = { kind: PauseKind; t: number; away_ms: number };
type Ending = "next" | "timeout" | "hidden" | "stalled" | "idle" | "overtaken";

// Designs beyond the paper's

/** Where designs.js joins in. */
type Extension = {
  steps?: Record<string, StepType>;
  responses?: Record<string, (parameters: any) => Responder>;
  /** Takes all that the timeline will show, and returns the stimuli to download. */
  prepare?(shown: Presentation[]): Presentation[];
  /** Stands in for `loadStimulus`. */
  load?(trial: Trial, draft: Draft): Promise<Media | null>;
  /** Runs once the frame is over. Unless it ends as a finished look does, it runs again after a pause. */
  ask?(look: Look): Promise<Ending>;
  /** What it adds to the stored trial. */
  fields?(trial: Trial, draft: Draft): object;
};

/** A trial whose frame is over. */
type Look = Pick<Exposure, "save" | "overtaken"> & {
  trial: Trial;
  draft: Draft;
  media: Media;
  answer: { points: Point[]; ended: Ending; shown: Point };
};

type Choice = { value: number | string; label: string };
type Questions = {
  rating?: { of: "point" | "frame"; levels: number; shared?: { seconds: number; width: number } };
  diagnosis?: { seconds: number | null; choices: Choice[] };
};

/** A diagnosis that timed out has the value null. */
type Answer = { question: string; point?: number; value: number | string | null };

/** A second look also gets the unaided trial's points and answers. */
type Prompts = {
  boxes: [number, number, number, number][];
  heatMap: string | null;
  digest: string;
  kept?: Point[];
  earlier?: Answer[] | null;
};

// Kept in local storage. What a release wrote must stay readable.

/** A trial in progress. `left_at` is the wall-clock time at which it was last running. */
type Draft = {
  position: number;
  events: TrialEvent[];
  interruptions: Interruption[];
  visible_ms: number;
  left_at: number;
  asking?: Asking;
  playback?: Playback;
};

/** How a clip has played so far. Each video frame that is past was either shown or dropped. */
type Playback = { stalls: number; shown: number; dropped: number };

/** How a frame ended, and its questions so far. `ms` holds each one's time, or null if it was never shown. */
type Asking = { ended: Ending; shown: Point; device?: string; answers: Answer[]; ms: (number | null)[] };

/** This browser, with the device that the reader declared. */
type Browser = { key: string; device: string; equipment: object };

/** A request that stores something, and the receipt that will prove that it did. */
type OutboxItem = { path: string; receipt: string; body: object; position?: number; version?: number };

/** The names and values of a form's fields. */
type Entries = [string, string][];

/** How an open link remembers a reading that began from it in this browser. */
type Bookmark = {
  link: string;
  startedAt?: number;
  position?: number;
  total?: number;
  opensAt?: string;
  finished?: boolean;
  /** The browser's, of someone who was screened out. They have no reading to list. */
  key?: string;
};

// Sent by the server

/** What the server holds of a reading: `stored` trials, and the longest look at the frame in progress. */
type Progress = {
  calibrated: boolean;
  stored: number;
  unfinished: Draft | null;
  frameBytes: number[];
  practiceBytes: number[];
  answeredAfter: boolean;
  /** When the next round opens, while the reader waits for it. */
  opensAt: string | null;
  released: boolean;
};

type Reading = Progress & { timeline: Step[] };

type Config = {
  storageKey: string;
  language: string;
  lookahead: number;
  aspect: number;
  texts: Record<string, string>;
  /** Null until the reader has enrolled. */
  reading: Reading | null;
  /** The timeline of a calibration outside any reading. */
  timeline?: Step[];
  version?: number;
  ownThanks?: boolean;
  openLink?: boolean;
  withdrawn?: boolean;
  nextReader?: string;
};

/** A receipt or a refusal. From an open link, the receipt for a start holds the personal link. */
type Reply = Reading & { refused?: string; link: string; storageKey: string; nextReader: string };
