// Adds rounds, prompts, questions and feedback to the page.

import { extension } from "../extension.js";
import { loadStimulus } from "../sync/downloads.js";
import { overlayFrame, prefetchPrompts } from "./aided.js";
import { askQuestions, questionFields } from "./asking.js";
import { feedbackOn, stillFrame } from "./feedback.js";
import { loaderOf } from "./loading.js";
import { editablePoints, none } from "./responses.js";
import { round } from "./round.js";
import { wait } from "./wait.js";

extension.steps = { feedback: feedbackOn(stillFrame), round, wait };
extension.responses = { editablePoints, none };
extension.ask = askQuestions;

extension.prepare = (shown) => {
  const trials = /** @type {Trial[]} */ (shown);
  for (const [index, trial] of trials.entries()) {
    if (!trial.secondLook) continue;
    if (trial.response.type === "points") trial.response.type = "editablePoints";
    // Both looks use the second's download, which the server gives until both are stored.
    if (index && trials[index - 1].position)
      Object.assign(trials[index - 1], { stimulus: trial.stimulus, shownAgain: true });
  }
  prefetchPrompts(trials.filter((trial) => trial.prompts));
  return trials.filter((trial) => !trial.shownAgain);
};

extension.load = loaderOf({ load: loadStimulus, overlay: overlayFrame });
extension.fields = (trial, draft) => ({ ...questionFields(draft), prompts: trial.prompts?.reply?.digest });
