"""What is known of how the readings were taken. Imported ones need not have followed the study's design."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from survey.readings.models import imported_sources
from survey.results.analysis import Analysis

# A timer that ends a page at the limit stops a little after it.
TIMER_SLACK_SECONDS = 0.5
# With fewer frames, random orders can agree by chance, so only one that all share is the survey's.
FRAMES_FOR_UNIQUE_ORDERS = 12


def imported(analysis: Analysis) -> NDArray[np.bool_]:
    """The complete readings that were collected elsewhere."""
    sources = imported_sources(analysis.facts.study)
    elsewhere = [reading.participant.source in sources for reading in analysis.facts.readings]
    return np.array(elsewhere, bool) & analysis.complete


def how_devices_were_chosen(analysis: Analysis) -> str:
    """Why devices cannot be compared as if at random. A study elsewhere may have provided them."""
    return (
        "Devices are not known to have been randomised"
        if imported(analysis).any()
        else "Readers chose their own device"
    )


def time_limit(analysis: Analysis) -> int | None:
    """The study's seconds per frame, if it has a limit and every complete reading is known to have kept within them."""
    if not (limit := analysis.facts.condition.time_limit):
        return None
    kept = analysis.facts.seconds[imported(analysis)] <= limit + TIMER_SLACK_SECONDS
    return limit if kept.all() else None


def own_order(analysis: Analysis) -> NDArray[np.bool_]:
    """The included readings that saw the frames in a known order of their own.

    An order that imported readings share is the survey's, whether or not their file said so.
    """
    facts, elsewhere = analysis.facts, imported(analysis)
    orders = [positions.tobytes() for positions in np.argsort(facts.position, 1)]
    uses = Counter(order for order, counted in zip(orders, elsewhere, strict=True) if counted)
    enough = 2 if len(facts.frames) >= FRAMES_FOR_UNIQUE_ORDERS else max(2, elsewhere.sum())
    shared = np.array([uses[order] >= enough for order in orders], bool) & elsewhere
    known = np.array([reading.order_known for reading in facts.readings], bool)
    return analysis.included & known & ~shared
