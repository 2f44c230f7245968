// What the editor's buttons and keys do.

import { reload } from "../../../reader/page.js";
import { adopt } from "../../../outline/outbox.js";
import { changed, session } from "../../../outline/session.js";
import { fit, zoom } from "../../../outline/view.js";
import * as draft from "./draft.js";
import {
  canDraw,
  chosen,
  closePolygon,
  corners,
  here,
  player,
  setCorners,
  shownPath,
  shownStrokes,
} from "./drawing.js";

const ZOOM_STEP = 1.5;
const { canEdit, config, edits, isPreviewed, preview } = draft;
const lastFrame = player.settings.length - 1;

export const ownKeys = () => preview.keys.filter(({ lesion }) => lesion === chosen.lesion);
export const keyHere = () => ownKeys().find((key) => key.video_frame === player.videoFrame);
const ownSpans = () => preview.spans[chosen.lesion] ?? [];
const keyBefore = () =>
  ownKeys()
    .filter((key) => key.video_frame < player.wanted)
    .pop();
const keyAfter = () => ownKeys().find((key) => key.video_frame > player.wanted);
const isOutlined = () => canDraw() && isPreviewed() && Boolean(shownPath());
const hasLesion = () => Object.keys(preview.spans).length > 0;

/** @param {typeof chosen.tool} tool @param {string} key @returns {Command} */
function toolCommand(tool, key) {
  return { keys: [key], isPressed: () => chosen.tool === tool, run: () => choose({ tool }) };
}

/** @param {Partial<typeof chosen>} choice */
export function choose(choice) {
  Object.assign(chosen, choice);
  changed({ notice: "" });
}

/** Show where an edit was undone or done again. @param {KeyEdit} edit */
function goTo({ lesion, video_frame }) {
  player.seek(video_frame);
  choose({ lesion });
}

/** The page closes once the server has this. @param {KeyEdit[]} all @param {boolean} isDone @param {(string | false)[]} questions */
function finish(all, isDone, ...questions) {
  const again =
    isDone && config.correction?.scoresAgain && "Save this? Every reader and model is scored again.";
  const asked = [...questions, again].filter(Boolean).join(" ");
  if (asked && !confirm(asked)) return;
  draft.setEdits(all, isDone);
  changed({ isClosing: true });
}

function save() {
  const brief = Object.entries(preview.spans).find(
    ([lesion, spans]) => Number(lesion) > config.lesions && spans.length === 1 && spans[0][0] === spans[0][1],
  );
  finish(
    edits(),
    true,
    Boolean(brief) &&
      `Lesion ${brief?.[0]} is outlined in one video frame only, so it counts as visible in no other. Save it so?`,
  );
}

function answerNoLesion() {
  /** @type {KeyEdit[]} */
  const erased = Array.from({ length: config.lesions || 1 }, (_, at) => ({
    lesion: at + 1,
    video_frame: 0,
    erase: [0, lastFrame],
  }));
  finish(
    erased,
    true,
    (hasLesion() || !isPreviewed()) && "Remove every outline, and save this clip as showing no lesion?",
  );
}

/** @param {(frame: Frame, other: Drawing) => void} take @returns {Command} */
function choiceCommand(take) {
  return {
    isShown: () => Boolean(draft.refusal()?.drawing),
    run: () => take(session.frames[0], /** @type {Drawing} */ (draft.refusal()?.drawing)),
  };
}

/** @type {Record<string, Command>} */
export const commands = {
  outline: toolCommand("outline", "O"),
  add: toolCommand("add", "A"),
  cut: toolCommand("cut", "C"),
  move: toolCommand("move", "M"),
  undo: {
    keys: ["Ctrl+Z", "Backspace"],
    isEnabled: () => canEdit() && edits().length + corners().length > 0,
    run: () => (corners().length ? setCorners(corners().slice(0, -1)) : goTo(draft.undo())),
  },
  redo: {
    keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
    isEnabled: () => canEdit() && draft.canRedo(),
    run: () => goTo(draft.redo()),
  },
  zoom_in: { keys: ["+", "="], run: () => zoom(ZOOM_STEP) },
  zoom_out: { keys: ["-"], run: () => zoom(1 / ZOOM_STEP) },
  fit: { keys: ["0"], run: fit },
  close: { keys: ["Enter"], isShown: () => canDraw() && corners().length >= 3, run: closePolygon },
  drop: { keys: ["Escape"], run: () => setCorners([]) },
  another: {
    isEnabled: () =>
      canEdit() && chosen.lesion <= draft.lastLesion() && draft.lastLesion() < config.limits.lesions,
    run: () => choose({ lesion: draft.lastLesion() + 1, tool: "outline" }),
  },
  key_before: {
    keys: ["["],
    isEnabled: () => Boolean(keyBefore()),
    run: () => player.seek(keyBefore()?.video_frame ?? 0),
  },
  key_after: {
    keys: ["]"],
    isEnabled: () => Boolean(keyAfter()),
    run: () => player.seek(keyAfter()?.video_frame ?? 0),
  },
  appears: {
    isShown: () => isOutlined() && ownSpans()[0][0] < player.videoFrame,
    run: () => draft.addEdit({ ...here(), erase: [0, player.videoFrame - 1], strokes: shownStrokes() }),
  },
  disappears: {
    isShown: () => isOutlined() && ownSpans().some(([, last]) => last > player.videoFrame),
    run: () =>
      draft.addEdit({ ...here(), erase: [player.videoFrame + 1, lastFrame], strokes: shownStrokes() }),
  },
  unkey: {
    keys: ["Delete"],
    isShown: () => isOutlined() && Boolean(keyHere()),
    run: () => draft.addEdit({ ...here(), strokes: [] }),
  },
  remove: {
    isShown: () => canEdit() && ownSpans().length > 0,
    run: () => draft.addEdit({ ...here(), erase: [0, lastFrame] }),
  },
  keep_this: choiceCommand(() => draft.setEdits(edits())),
  keep_other: choiceCommand(adopt),
  reload: {
    isShown: () => draft.refusal()?.refused === "outdated" || ["ended", "elsewhere"].includes(session.screen),
    run: reload,
  },
  discard: {
    isEnabled: () => canEdit() && edits().length > 0,
    run: () => finish([], false, "Discard your drawing on this clip?"),
  },
  none: { isEnabled: canEdit, run: answerNoLesion },
  save: {
    isEnabled: () => canEdit() && edits().length > 0 && isPreviewed() && hasLesion() && !corners().length,
    run: save,
  },
};
