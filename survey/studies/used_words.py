"""Which of the product's words a study can show, so that nobody translates the others.

A word that is not named here counts as used.
"""

import re

from survey.studies.catalogues import Texts, by_key
from survey.studies.designs import ARMS
from survey.studies.models import Condition, Design, Question, Study
from survey.studies.placeholders import PLACEHOLDER


def _uses(study: Study) -> dict[str, object]:
    """Patterns of keys, each with whether the study needs them."""
    task, design = study.condition, study.design
    shown_rounds = {design} if design == Design.SECOND_LOOK else set(ARMS[design][0])
    is_aided, teaches = design in (Design.CROSSOVER, Design.SECOND_LOOK), design == Design.TRAINING
    calibrates = study.asks_calibration
    asked = list(study.questions.exclude(stage=Question.Stage.FIELD))
    kinds = {question.kind for question in asked}
    return {
        # The first two become the study's own, and the third page knows no study.
        r"reader\.(study|experience|unknown)\..*": False,
        r"(reader|outline)\.synthetic": study.synthetic,
        r"reader\.(calibration\.(title|text|why|start|done|another)|live\.(aim|slip|repeat))": calibrates,
        r"reader\.(practised|no_calibration)\..*": not calibrates,
        r"reader\.questions\.(after|send)": any(one.stage == Question.Stage.AFTER for one in asked),
        r"reader\.questions\.optional": not all(one.required for one in asked),
        r"reader\.questions\.clear": any(one.is_clearable for one in asked),
        r"reader\.(questions\.any|live\.choose)": Question.Kind.MULTIPLE in kinds,
        r"reader\.live\.(not_number|ambiguous)": Question.Kind.NUMBER in kinds,
        r"reader\.questions\.(whole|between|least|most)": Question.Kind.NUMBER in kinds,
        r"reader\.questions\.specify": any(one.other for one in asked),
        r"reader\.live\.write": Question.Kind.TEXT in kinds,
        r"reader\.(confirm|screened_out)\..*": any(one.screens_out for one in asked),
        r"reader\.ready\.(title|text)": design == Design.SINGLE,
        r"reader\.round\.counts": design != Design.SINGLE,
        **{
            rf"reader\.round\.{name}\..*": name in shown_rounds
            for name in (*Condition.Name.values, Design.SECOND_LOOK)
        },
        r"reader\.round\..*\.points": task.takes_points,
        r"reader\.(wait\..*|calendar\..*|live\.(round|next_round|not_skipped))": len(shown_rounds) > 1,
        r"reader\.(round\.(ai|you)|panels\.(some|none)|live\.awaiting_prompts)": is_aided,
        r"reader\.(panels\.(edit|replace|remove|which)|live\.keep)": design == Design.SECOND_LOOK,
        r"reader\.live\.(rate_point.*|which_mark|marks?_at)": task.rating == Condition.Rating.POINT,
        r"reader\.live\.rate_frame.*": task.rating == Condition.Rating.FRAME,
        r"reader\.live\.(diagnosis|confidence|high|low|time_up|right|wrong|unanswered)": task.diagnosis_column,
        r"reader\.live\.(feedback|awaiting_feedback|found|missed|outlined|stray|no_lesion)": teaches,
        r"reader\.(panels\.(feedback|seek)|live\.(right|wrong|unanswered|play|pause))": teaches,
        r"feedback\.(unaided|aided)": is_aided,
        r"feedback\.(pretest|posttest)": teaches,
        r"feedback\.change": design != Design.SINGLE,
        r"feedback\.(auc.*|doubted|suspected|rated)": task.rating,
        r"feedback\.(diagnosis_acc|misdiagnosed|truth|said)": task.diagnosis_column,
        r"mail\.(?!nameless|footer|opt_out\.(ask|done)).*": False,
    }


def used_words(study: Study, texts: Texts, path: str) -> dict[str, str]:
    """By key. A text that is only a placeholder is the same in every language."""
    unused = re.compile("|".join(pattern for pattern, is_used in _uses(study).items() if not is_used))
    return {
        key: text
        for key, text in by_key(texts, path).items()
        if PLACEHOLDER.sub("", text) and not unused.fullmatch(key)
    }
