// Which marks a rating is about, and how its question shows them. A study of clips replaces all three.

import { translate } from "../page.js";

export const ratedMarks = {
  /** The indices of the points that each question rates. @param {Trial} trial @param {Point[]} points */
  group: (trial, points) => points.map((_, index) => [index]),

  /** What goes before the question. @param {Look} look @param {number[]} group */
  name({ answer }, [point]) {
    const total = answer.points.length;
    return total > 1 ? translate("which_mark", { n: point + 1, total }) : "";
  },

  /** Adds to the drawing of the marks. @type {((svg: Element, look: Look, group: number[]) => void) | undefined} */
  annotate: undefined,
};
