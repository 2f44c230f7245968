// Gets a trial's frame or clip ready, with whatever its design adds.

import { undo, viewer } from "../ui/viewer.js";
import { loadAided } from "./aided.js";
import { keepForFeedback } from "./feedback.js";

/**
 * @typedef {object} Kind What differs between frames and clips.
 * @property {(trial: Trial) => Promise<Media | null>} load
 * @property {(media: Media, prompts: any) => Promise<Media | null>} overlay Null if the prompts are damaged.
 */

/** @param {Kind} kind @returns {Extension["load"]} */
export function loaderOf(kind) {
  return async (trial, draft) => {
    undo.hidden = trial.response.type === "none";
    viewer.dataset.response = trial.response.type;
    viewer.dataset.prompts = "";
    const media = await (trial.prompts ? loadAided(trial, draft, kind) : kind.load(trial));
    keepForFeedback(trial);
    return media;
  };
}
