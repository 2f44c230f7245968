"""The tables of the lesions in clips, and of how soon each reader found them."""

import math

from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.clip_lesions import lesion_outcomes
from survey.results.exports.sheets import Rows

SHARE = ("n", "found", "rate", "set_low", "set_high")
LESION_COLUMNS = {
    "lesion": "The lesion's number in its clip",
    "first_video_frame": "The first video frame in which it is visible, from 0",
    "last_video_frame": "The last in which it is",
    "appears": "Seconds into the clip at which it is first visible",
    "visible_seconds": "Time for which it is visible, less any gaps",
    "video_frame": "The video frame in which it is largest. area, x and y are of that one",
    "set_low": f"The lower end of the rate's exact {CONFIDENCE_LEVEL} interval, for new readers of this lesion",
    "set_high": "Its upper end",
    "models": "Models that found it",
}
REACTION_COLUMNS = {
    "lesion": LESION_COLUMNS["lesion"],
    "found": "Whether a point of the reader found it",
    "seconds": "Video time from its first visible video frame to the first point that found it. Empty for a miss",
}


def lesions(analysis: Analysis) -> Rows:
    when = ("first_video_frame", "last_video_frame", "appears", "visible_seconds")
    yield ("clip", "lesion", *when, "video_frame", "area", "x", "y", *SHARE, "models")
    for one in lesion_outcomes(analysis):
        lesion, (*counts, share) = one.lesion, one.among(analysis.included)
        yield (
            *(one.clip.name, one.number, lesion.first, lesion.last, one.spans[0][0], one.visible_seconds),
            *(lesion.video_frame, lesion.area, lesion.x, lesion.y),
            *(*counts, share.estimate, share.set_low, share.set_high, "; ".join(one.models)),
        )


def by_group(analysis: Analysis) -> Rows:
    yield ("clip", "lesion", "experience", *SHARE)
    for one in lesion_outcomes(analysis):
        for group, members in analysis.groups.items():
            *counts, share = one.among(members)
            yield (one.clip.name, one.number, group, *counts, share.estimate, share.set_low, share.set_high)


def reactions(analysis: Analysis) -> Rows:
    """Of every reading, whatever its status. A clip that was never shown holds no miss."""
    yield ("reader", "clip", "lesion", "found", "seconds")
    facts, outcomes = analysis.facts, lesion_outcomes(analysis)
    shown = facts.shown[:, facts.frame_set.frame_of_lesion].tolist()
    for reading, seen, times in zip(facts.readings, shown, analysis.reactions.seconds.tolist(), strict=True):
        for one, is_shown, seconds in zip(outcomes, seen, times, strict=True):
            if is_shown:
                yield (reading.participant.name, one.clip.name, one.number, not math.isnan(seconds), seconds)
