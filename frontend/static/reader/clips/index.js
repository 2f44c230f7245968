// Adds clips to the page, on top of the designs.

import { extension } from "../extension.js";
import { config } from "../page.js";
import { showFinal } from "../ui/screens.js";
import { clipOf, loadClip, prefetchClips } from "./loading.js";
import { canPlayClips } from "./player.js";
import { clipPoints } from "./points.js";
import { announceSize } from "./size.js";

const { prepare, fields } = extension;

/** @param {Presentation} trial */
const isClip = (trial) => trial.stimulus.type === "video";

// Before consent, so that such a reader is not counted. One who has finished needs no clip.
const { reading } = config;
const hasClipsLeft = !reading || reading.stored < reading.frameBytes.length;
if (!canPlayClips() && hasClipsLeft) showFinal("unplayable");

extension.responses = { ...extension.responses, points: clipPoints };
extension.load = loadClip;
extension.fields = (trial, draft) => ({ ...fields?.(trial, draft), playback: draft.playback });

extension.prepare = (shown) => {
  const wanted = prepare?.(shown) ?? shown;
  const clips = wanted.filter(isClip);
  const next = shown.find(isClip)?.position;
  const opensRound = reading?.timeline.some((step) => step.afterWait && step.position === next);
  announceSize(clips.map(clipOf), Boolean(opensRound));
  if (canPlayClips()) prefetchClips(clips);
  return wanted.filter((trial) => !isClip(trial));
};
