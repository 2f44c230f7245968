// The edits of a clip's key frames. The outline editor's outbox keeps them, as the strokes of a single frame.

import { backOff } from "../../../reader/sync/requests.js";
import { refusals, request, saveDrawing } from "../../../outline/outbox.js";
import { changed, onChange, session, settings } from "../../../outline/session.js";

export const config = /** @type {KeyEditorConfig} */ (settings);
/** What the server makes of the edits `of`. @type {ClipPreview & { of?: KeyEdit[] }} */
export const preview = { spans: {}, keys: [], outlines: {} };
/** What was undone, while the edits stay as that left them. @type {{ from?: KeyEdit[], steps: KeyEdit[] }} */
let undone = { steps: [] };
/** @type {KeyEdit[]} */
const NONE = [];
let isFetching = false;

/** @returns {KeyEdit[]} */
export const edits = () => /** @type {any} */ (session.frames[0]?.drawing.strokes) ?? NONE;
export const refusal = () => refusals.get(session.frames[0]?.id);
export const isPreviewed = () => preview.of === edits();
export const canEdit = () => session.screen === "overview" && !session.isClosing && !refusal()?.drawing;
export const canRedo = () => undone.steps.length > 0 && undone.from === edits();

/** @param {KeyEdit[]} all @param {boolean} [isDone] Whether they become the clip's truth. */
export function setEdits(all, isDone = false) {
  session.notice = "";
  saveDrawing(session.frames[0], /** @type {any} */ (all), isDone);
}

/** @param {KeyEdit} edit */
export function addEdit(edit) {
  const all = [...edits(), edit];
  const strokes = all.flatMap((one) => one.strokes ?? []);
  const points = strokes.reduce((sum, stroke) => sum + stroke.points.length, 0);
  if (Math.max(all.length, strokes.length) > config.limits.strokes || points > config.limits.points)
    changed({ notice: "This drawing is as long as one can be. Save it, and open it again to go on." });
  else setEdits(all);
}

/** @returns The edit that was taken back. */
export function undo() {
  const [last] = edits().slice(-1);
  const from = edits().slice(0, -1);
  undone = { from, steps: [...(canRedo() ? undone.steps : []), last] };
  setEdits(from);
  return last;
}

export function redo() {
  const step = /** @type {KeyEdit} */ (undone.steps.pop());
  setEdits((undone.from = [...edits(), step]));
  return step;
}

/** The strokes that this draft has for a lesion in a video frame. @param {number} lesion @param {number} videoFrame */
export function strokesAt(lesion, videoFrame) {
  /** @type {Stroke[]} */
  let strokes = [];
  for (const edit of edits().filter((one) => one.lesion === lesion)) {
    if (edit.erase && edit.erase[0] <= videoFrame && videoFrame <= edit.erase[1]) strokes = [];
    if (edit.strokes && edit.video_frame === videoFrame) strokes = edit.strokes;
  }
  return strokes;
}

/** The highest number that a lesion has had. */
export function lastLesion() {
  return Math.max(config.lesions, ...edits().map(({ lesion }) => lesion));
}

/** One request at a time, for the edits as they then are. */
async function fetchPreview() {
  if (isFetching) return;
  isFetching = true;
  for (let failures = 0; session.screen === "overview" && !isPreviewed();) {
    const of = edits();
    const reply = await request(config.preview, { strokes: of }, "preview");
    // The save of the same edits is refused too, and the page says why.
    if (reply?.refused && of === edits()) break;
    if (!reply) await backOff(++failures);
    else if (!reply.refused) Object.assign(preview, reply, { of });
    changed();
  }
  isFetching = false;
}

/** @type {KeyEdit[] | undefined} */
let asked;
onChange(() => {
  if (session.screen !== "overview" || asked === edits()) return;
  asked = edits();
  fetchPreview();
});
