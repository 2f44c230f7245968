"""The tables of what readers changed, by whether the prompt was right."""

from typing import NamedTuple

from scoring.rules.clips.alarms import ALARM_SECONDS
from scoring.rules.clips.matching import ALLOWANCE_SECONDS
from scoring.rules.hotspots import RADIUS_SHARE
from survey.results.number_words import percentage
from survey.results.paired import prompt_use
from survey.results.paired.comparison import Comparison
from survey.results.paired.prompt_use import Use, prompting_model
from survey.results.report.blocks import Cell, TableBlock, worded
from survey.results.report.paired.words import condition_names
from survey.site.text import plural
from survey.studies.models import Design


class Wording(NamedTuple):
    """A row's name where the AI prompted, where it did not, and where there are no prompts."""

    prompted: str
    unprompted: str
    either: str

    def of(self, prompted: bool | None) -> str:
        return self.either if prompted is None else self.prompted if prompted else self.unprompted


ROWS = {
    prompt_use.LESION: Wording(
        "Lesions found, where the AI marked them", "Lesions found, where the AI missed them", "Lesions found"
    ),
    prompt_use.FALSE_POINT: Wording(
        "False points on a false prompt", "False points elsewhere", "False points"
    ),
    prompt_use.FALSE_ALARM: Wording(
        "False alarms on a false prompt", "False alarms elsewhere", "False alarms"
    ),
    prompt_use.DIAGNOSIS: Wording(
        "Right diagnoses, with a prompt", "Right diagnoses, without a prompt", "Right diagnoses"
    ),
    prompt_use.LESION_RATING: Wording(
        "With a lesion that the AI marked", "With a lesion, which the AI missed", "With a lesion"
    ),
    prompt_use.CLEAR_RATING: Wording(
        "Lesion-free, with a false prompt", "Lesion-free, without a prompt", "Lesion-free"
    ),
}
RATINGS = (prompt_use.LESION_RATING, prompt_use.CLEAR_RATING)
NO_MODEL = (
    "No model is stored as the study's prompts, so these cannot be split by whether the prompt was right. Add "
    "the model that readers saw on the AI prompts page."
)


def tables(comparison: Comparison, uses: list[Use]) -> list[TableBlock]:
    if not comparison.readings:
        return []
    outcomes, ratings = ([use for use in uses if (use.item in RATINGS) == kind] for kind in (False, True))
    found = [_outcomes(comparison, outcomes), _ratings(comparison, ratings)]
    return [table for table in found if table.rows]


def _outcomes(comparison: Comparison, uses: list[Use]) -> TableBlock:
    rows = []
    for item, prompted, changes in uses:
        gained, lost, kept = (int(own.sum()) for own in (changes.gained, changes.lost, changes.kept))
        net = (gained - lost) / len(comparison.readings)
        each = Cell(net, f"+{worded(net)}" if net > 0 else None)
        rows.append((ROWS[item].of(prompted), kept + lost, gained, lost, kept + gained, each))
    a, b = condition_names(comparison)
    notes = [f"Sums over {plural(len(comparison.readings), 'reader')}.", _prompts(comparison)]
    if comparison.a.facts.condition.takes_points and comparison.a.facts.study.has_clips:
        notes.append(
            f"A false alarm less than {ALARM_SECONDS:g} s from one in the reader's other reading counts as the same."
        )
        if any(use.prompted for use in uses):
            notes.append(f"It is on a prompt that was shown there up to {ALLOWANCE_SECONDS:g} s before.")
    elif comparison.a.facts.condition.takes_points:
        notes.append(
            f"A false point within {percentage(RADIUS_SHARE)} of the frame's width of the reader's earlier one "
            "counts as the same."
        )
    if comparison.a.facts.study.design != Design.SECOND_LOOK:
        notes.append(
            "Two separate readings also differ by chance, so compare what was gained with what was lost."
        )
    title = "What readers did with the prompts" if prompting_model(comparison) else "What readers changed"
    header = ("Answers", a, "Gained", "Lost", b, "Net for a reader")
    return TableBlock("Answers changed", title, header, rows, " ".join(filter(None, notes)))


def _ratings(comparison: Comparison, uses: list[Use]) -> TableBlock:
    rows = [
        (ROWS[item].of(prompted), *(int(own.sum()) for own in (changes.gained, changes.lost, changes.kept)))
        for item, prompted, changes in uses
    ]
    noun = comparison.noun
    note = (
        f"Each reader's highest rating of each {noun}. Higher is better with a lesion, and worse without one."
    )
    if not comparison.a.facts.condition.takes_points:
        note += f" {_prompts(comparison)}"
    return TableBlock(
        "Ratings changed", "Ratings changed", (f"{noun.title()}s", "Raised", "Lowered", "Same"), rows, note
    )


def _prompts(comparison: Comparison) -> str:
    facts, model = comparison.b.facts, prompting_model(comparison)
    if not model:
        return NO_MODEL if facts.condition.prompts else ""
    if not facts.condition.needs_masks:
        return f"The prompts are those of {model.model.name}."
    found, lesions, false = (
        int(own.sum()) for own in (model.counts.found, facts.frame_set.lesions, model.counts.fp)
    )
    return (
        f"{model.model.name} marked {found} of {plural(lesions, 'lesion')} and gave "
        f"{plural(false, 'false alarm' if facts.study.has_clips else 'false prompt')}, scored as on the Models page."
    )
