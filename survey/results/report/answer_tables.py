"""What the pages on ratings and on diagnoses share."""

from collections.abc import Iterable

from scoring.stats.intervals import MIN_READERS, NO_CASES, Interval
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.site.text import reworded

ALL_READERS = "All readers"
INTERVALS = (
    f"Intervals are {CONFIDENCE_LEVEL}. On these frames, only the readers are a sample. On new cases, the cases "
    "are too, with one added case that everyone gets wrong (or right, for the upper end), so few cases give a wide "
    "interval even where every answer was right."
)
PAIRED = (
    "The page Conditions tests the difference, which can be significant although these intervals overlap. It takes "
    "only the readers included in both conditions, so its means can differ from these."
)
METHOD = (
    f"Their {CONFIDENCE_LEVEL} intervals combine Student's t over readers with a beta distribution that has the "
    "jackknife's variance over cases, and add one worst (or best) case; on these frames they add one extreme reader."
)


def shown_groups(groups: Iterable[str | None]) -> list[str | None]:
    """All readers together are left out where they are one group."""
    names = [name for name in dict.fromkeys(groups) if name is not None]
    return [*names, *([None] if len(names) > 1 else [])]


def group_label(group: str | None) -> str:
    return ALL_READERS if group is None else group


def interval_note(intervals: Iterable[Interval], noun: str) -> str:
    too_few = f"Both need {MIN_READERS} readers with a value."
    lacking = (one for one in intervals if one.why and one.estimate is not None)
    whys = dict.fromkeys(NO_CASES if one.bounds(on_set=True) else too_few for one in lacking)
    return reworded(" ".join([INTERVALS, *whys]), noun)
