// The outline editor: for an expert's link, for a researcher's bare frames, and for correcting one mask.

import { find, reload, translate } from "../reader/page.js";
import { claimStorage, superseded } from "../reader/sync/storage.js";
import { listenForCommands, resumeEndings } from "./commands.js";
import { addCorner, corners, editableFrame, lesionsOf, outline, removeAt } from "./editing.js";
import { listenForGestures } from "./gestures.js";
import { frameToResume, showFrame } from "./navigation.js";
import { refreshFrames, refusals } from "./outbox.js";
import { showCorners, showLesions, showTrace } from "./overlay.js";
import { prepareOverview, showOverview } from "./overview.js";
import { changed, onChange, session, settings, stateOf, stored } from "./session.js";
import { showStatus, write } from "./status.js";
import { stage } from "./view.js";

/** @type {Pick<Session, "screen" | "frame">} */
let last = { screen: "opening", frame: null };
let shownCorners = corners();

const dropGesture = listenForGestures({
  mode() {
    if (!editableFrame() || session.tool === "move") return "pan";
    return session.tool === "remove" || session.shape === "polygon" ? "tap" : "trace";
  },
  preview: (points) => showTrace(session.picture === "shown" ? [...corners(), ...points] : []),
  trace(points) {
    resumeEndings();
    outline(points);
  },
  tap(point, reach) {
    const before = editableFrame()?.drawing;
    if (!before) return;
    if (session.tool === "remove") removeAt(point, reach);
    else if (session.shape === "polygon") addCorner(point, reach);
    else changed({ notice: "hold" });
    if (session.frame?.drawing !== before) resumeEndings();
  },
  ignoredFinger: () => changed({ notice: "pen" }),
});

/** @param {Frame} frame */
function showEditor(frame) {
  const other = refusals.get(frame.id)?.drawing;
  showLesions(lesionsOf(frame), other ? lesionsOf(frame, other.strokes) : []);
  showCorners(corners());
  if (shownCorners !== stored.corners) showTrace((shownCorners = corners()));
  stage.className = `${session.picture} ${session.tool}`;
  showStatus(frame);
}

/** Go straight to where the work was left. A newcomer, or one who has finished, sees the overview. */
function resume() {
  const { frames } = session;
  const asked = frames.find(({ id }) => id === settings.first) ?? (settings.correction && frames[0]);
  const hasBegun = stored.at || frames.some(({ drawing }) => drawing.key);
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // On a later visit, another device may have gone far past the frame that this one last showed.
  const stays = arrival?.type === "reload" || corners().length > 0;
  const unfinished = hasBegun ? frameToResume() : undefined;
  const frame =
    asked ?? (unfinished && stays ? frames.find(({ id }) => id === stored.at) : null) ?? unfinished;
  if (settings.first) {
    // Otherwise a reload would go back to that frame.
    const address = new URL(location.href);
    address.searchParams.delete("frame");
    history.replaceState(null, "", address);
  }
  if (corners().length) session.shape = "polygon";
  if (frame) showFrame(frame);
}

/** The frames with work that is no answer on the server. */
function countUnfinished() {
  const begun = session.frames.filter((frame) => stateOf(frame) === "begun").map(({ id }) => id);
  const unsent = stored.outbox.map((save) => save.frame);
  return new Set([...begun, ...(settings.begun ?? []), ...unsent, ...(corners().length ? [stored.at] : [])])
    .size;
}

function show() {
  const before = last;
  last = { screen: session.screen, frame: session.frame };
  if (before.screen === "opening" && session.screen === "overview") resume();
  // The frame has been left out, or given a mask, since.
  if (session.screen === "editor" && !session.frames.some((frame) => frame === session.frame))
    return changed({ screen: "overview" });
  const { screen, frame } = session;
  if (before.screen !== screen || before.frame !== frame) dropGesture();
  for (const name of ["opening", "overview", "editor", "ended", "elsewhere"])
    find(`#${name}`).hidden = name !== screen;
  find("#screens").hidden = screen === "editor";
  document.documentElement.classList.toggle("editing", screen === "editor");
  if (screen === "editor" && frame) showEditor(frame);
  if (screen === "overview") showOverview();
  const unsent = screen === "ended" && countUnfinished();
  write("#unsent", unsent ? translate("ended_unsent", { n: unsent }) : "");
  if (before.screen !== screen) find(`#${screen} h1[tabindex]`)?.focus();
}

onChange(show);
listenForCommands();
prepareOverview();
find("#here").addEventListener("click", reload);
superseded.addEventListener("abort", () => changed({ screen: "elsewhere" }));
// A page that comes back from the browser's history, or from the background, may be far behind.
addEventListener("pageshow", (event) => event.persisted && reload());
document.addEventListener("visibilitychange", () => document.hidden || refreshFrames());
claimStorage();
if (settings.ended) changed({ screen: "ended" });
else refreshFrames();
