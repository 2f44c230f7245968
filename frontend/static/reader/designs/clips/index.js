// Makes prompts, the second look, ratings and feedback work on clips.

import { loadClip } from "../../clips/loading.js";
import { currentFrame, onFrame } from "../../clips/player.js";
import { extension } from "../../extension.js";
import { viewer } from "../../ui/viewer.js";
import { feedbackOn } from "../feedback.js";
import { loaderOf } from "../loading.js";
import { ratedMarks } from "../rated_marks.js";
import { keptPoints } from "./kept_points.js";
import { clipPrompts } from "./prompts.js";
import { ratedMoments, spreadRatings } from "./ratings.js";
import { replay } from "./replay.js";

/** @type {import("../loading.js").Kind["overlay"]} */
async function overlay(media, prompts) {
  const layer = await clipPrompts(prompts, media.width, media.height);
  if (!layer) return null;
  const shown = new AbortController();
  media.element.append(layer.element);
  layer.show(currentFrame());
  onFrame(layer.show, shown.signal);
  // To say that the AI finds nothing would tell what is still to come.
  viewer.dataset.prompts = "some";
  return { ...media, release: () => (shown.abort(), layer.release(), media.release()) };
}

const { fields } = extension;

extension.load = loaderOf({ load: loadClip, overlay });
extension.steps = { ...extension.steps, feedback: feedbackOn(replay) };
extension.responses = { ...extension.responses, editablePoints: keptPoints };
extension.fields = (trial, draft) => spreadRatings(trial, draft, fields?.(trial, draft) ?? {});
Object.assign(ratedMarks, ratedMoments);
