// Which questions follow a frame. The server checks the answers by the same rule.

import { translate } from "../page.js";
import { ratedMarks } from "./rated_marks.js";

/** @typedef {{ question: string, point?: number, group?: number[], choices: Choice[], limitMs: number }} Question `point` is the first of the points in `group`. */

/** The confidence is left out once the diagnosis has timed out. @param {Look} look @param {Answer[]} answers @returns {Question[]} */
export function questionsOf({ trial, answer }, answers) {
  const { rating, diagnosis } = trial.questions ?? {};
  const limitMs = Infinity;
  /** @type {Question[]} */
  const questions = [];
  if (rating) {
    const choices = Array.from({ length: rating.levels }, (_, at) => ({ value: at + 1, label: `${at + 1}` }));
    for (const group of rating.of === "point" ? ratedMarks.group(trial, answer.points) : [undefined])
      questions.push({ question: "rating", point: group?.[0], group, choices, limitMs });
  }
  if (diagnosis) {
    questions.push({
      question: "diagnosis",
      choices: diagnosis.choices,
      limitMs: (diagnosis.seconds ?? Infinity) * 1000,
    });
    const choices = ["high", "low"].map((value) => ({ value, label: translate(value) }));
    if (diagnosisIn(answers) !== null) questions.push({ question: "confidence", choices, limitMs });
  }
  return questions;
}

/** @param {Answer[]} answers */
function diagnosisIn(answers) {
  return answers.find(({ question }) => question === "diagnosis")?.value;
}

/**
 * What the first look answered to the questions that follow `answers`, up to the first that it did not.
 * @param {Look} look @param {Answer[]} answers @returns {Choice[]}
 */
export function earlierChoices(look, answers) {
  const { kept = [], earlier } = look.trial.prompts?.reply ?? {};
  const diagnosis = diagnosisIn(answers);
  const found = [];
  for (const { question, group = [undefined], choices } of questionsOf(look, answers).slice(answers.length)) {
    // Confidence in one diagnosis says nothing of another.
    if (question === "confidence" && diagnosis && diagnosis !== diagnosisIn(earlier ?? [])) break;
    const before = group.map((point) => {
      const place =
        point === undefined ? point : kept.findIndex((xy) => `${xy}` === `${look.answer.points[point]}`);
      return earlier?.find((one) => one.question === question && one.point === place)?.value;
    });
    const choice = choices.find(({ value }) => before.every((one) => one === value));
    if (!choice) break;
    found.push(choice);
  }
  return found;
}
