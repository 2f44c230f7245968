// The shapes that the admin's player shares with the server and with the pages that use it.

/** The first and the last video frame of a stretch. */
type Span = [first: number, last: number];

type PlayerSettings = {
  video: string;
  still?: string;
  width: number;
  height: number;
  length: number;
  seconds: number;
  frameTimes: number[] | null;
  outlines?: string | null;
  lesions?: { spans: Span[]; largest: number }[];
};

/** Draws in the clip's pixels. `pixel` is the length of one CSS pixel in those. */
type Layer = (context: CanvasRenderingContext2D, videoFrame: number, pixel: number) => void;

/** A row of the timeline, with a bar for each span and a tick for each mark. */
type TimelineRow = { label: string; colour: string; spans?: Span[]; marks?: number[] };

/** One step in the editor of key frames: see scoring/rules/clips/key_frames.py. */
type KeyEdit = { lesion: number; video_frame: number; erase?: Span; strokes?: Stroke[]; onward?: string };

type KeyFrame = { lesion: number; video_frame: number; onward: string; can_keep: boolean };

/** What saving a draft would store. `spans` are by lesion. */
type ClipPreview = { spans: Record<number, Span[]>; keys: KeyFrame[]; outlines: ClipOutlines };

/** `lesions` is how many the clip had when the draft began. */
type KeyEditorConfig = EditorConfig & { preview: string; lesions: number; limits: { lesions: number } };

/** By video frame, each visible lesion's number and SVG path. */
type ClipOutlines = Record<number, [lesion: number, path: string][]>;
