"""About how long a study takes a reader."""

import math

from django.db.models import Avg

from survey.studies import designs
from survey.studies.models import Condition, Design, Study

# Consent, questions, practice and calibration.
OPENING_MINUTES = 2
# The share of the time limit that readers use, going by the paper's ten minutes for 65 frames.
TYPICAL_SHARE = 0.7
# These are allowances, not measurements.
RATING_SECONDS, DIAGNOSIS_SECONDS, FEEDBACK_SECONDS, GAP_SECONDS = 2, 4, 8, 1
UNTIMED_SECONDS = 10
SECOND_LOOK_SHARE = 0.5


def sittings(study: Study) -> list[int]:
    """The minutes of each sitting. A wait lies between two."""
    return sittings_under(study, study.design, designs.wait_of(study))


def sittings_under(study: Study, design: str, wait_days: int) -> list[int]:
    return sittings_of(study, design, wait_days, study.frames.count(), study.teaching_frames.count())


def sittings_of(study: Study, design: str, wait_days: int, frames: int, teaching: int) -> list[int]:
    """For a caller that has counted the frames."""
    clip_seconds = study.shown_frames.aggregate(mean=Avg("seconds"))["mean"] if study.has_clips else None
    return estimate(design, study.condition, frames, teaching, wait_days, clip_seconds)


def estimate(
    design: str,
    task: Condition,
    frames: int,
    teaching: int,
    wait_days: int,
    clip_seconds: float | None = None,
) -> list[int]:
    """With `frames` to score and `teaching` frames. A clip plays to its end, in a second look and feedback too."""
    asked = RATING_SECONDS * bool(task.rating) + DIAGNOSIS_SECONDS * bool(task.diagnosis_column)
    on_a_frame = task.seconds * TYPICAL_SHARE if task.timed else UNTIMED_SECONDS
    look = clip_seconds + GAP_SECONDS if clip_seconds else on_a_frame
    one_pass = frames * look + frames * asked
    taught = teaching * (look + asked + max(FEEDBACK_SECONDS, clip_seconds or 0))
    by_design: dict[str, list[float]] = {
        Design.SINGLE: [one_pass],
        Design.CROSSOVER: [one_pass, one_pass],
        Design.SECOND_LOOK: [one_pass * (2 if clip_seconds else 1 + SECOND_LOOK_SHARE)],
        Design.TRAINING: [one_pass + taught, one_pass],
    }
    parts = by_design[design] if wait_days else [sum(by_design[design])]
    return [OPENING_MINUTES + math.ceil(seconds / 60) for seconds in parts]
