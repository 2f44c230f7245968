"""The rules for clips in words, from their own constants."""

from scoring.rules.clips.alarms import ALARM_SECONDS
from scoring.rules.clips.matching import ALLOWANCE_SECONDS
from scoring.rules.clips.playback import DROPPED_SHARE
from scoring.rules.clips.shared_ratings import SHARED_SECONDS, SHARED_WIDTH
from survey.results.number_words import percentage

MOMENT = f"in the point's video frame or one up to {ALLOWANCE_SECONDS:g} s before it"
MERGED = f"less than {ALARM_SECONDS:g} s after the last one counted in its clip"
POOR_PLAYBACK = f"stalled, or dropped more than {percentage(DROPPED_SHARE)} of its video frames"
SHARED_RATING = (
    f"A run of points, each less than {SHARED_SECONDS:g} s and {percentage(SHARED_WIDTH)} of the clip's width "
    "from the one before, was rated once, and its points share that rating"
)
