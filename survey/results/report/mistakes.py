"""What readers mistook for lesions."""

from collections import defaultdict

from scoring.rules.clips.spots import CLIP_RADIUS_SHARE, RADIUS_SECONDS
from scoring.rules.hotspots import MIN_READERS, MIN_SHARE, RADIUS_SHARE
from survey.results.analysis import Analysis
from survey.results.number_words import number_in_words, percentage, share_in_words
from survey.results.report.blocks import Block, TableBlock
from survey.results.spots import USUAL_CAUSES

UNNAMED = "No cause given yet"
FRAME_SPOT = f"a circle with a radius of {percentage(RADIUS_SHARE)} of the frame's width"
CLIP_SPOT = (
    f"a place and moment, with a radius of {percentage(CLIP_RADIUS_SHARE)} of the clip's width and of "
    f"{RADIUS_SECONDS:g} s in time,"
)


def blocks(analysis: Analysis) -> list[Block]:
    by_cause = defaultdict(list)
    for one in analysis.spots:
        by_cause[one.cause or UNNAMED].append(one)
    order = [*USUAL_CAUSES, *sorted(by_cause.keys() - {*USUAL_CAUSES, UNNAMED}), UNNAMED]
    listed = [(cause, by_cause[cause]) for cause in order if cause in by_cause]
    if len(listed) > 1:
        listed.append(("All", analysis.spots))
    rows = [
        (
            cause,
            len(spots),
            len({one.column for one in spots}),
            sum(one.spot.points for one in spots),
            sum(bool(one.models) for one in spots) if analysis.models else None,
        )
        for cause, spots in listed
    ]
    header = (
        "Cause",
        "Spots that misled readers",
        f"{analysis.facts.noun.title()}s",
        "Readers' false points",
        "Spots that also misled a model",
    )
    share, fewest = share_in_words(MIN_SHARE), number_in_words(MIN_READERS)
    false = ~analysis.counts.hit & analysis.included[analysis.facts.points.reader]
    note = (
        f"A spot is {CLIP_SPOT if analysis.facts.study.has_clips else FRAME_SPOT} that at least {share} of the "
        f"readers, and at least {fewest}, marked wrongly. The readers made {false.sum()} false points in all. Causes "
        "are the researcher's judgement."
    )
    empty = f"No place has been marked wrongly by {share} of the readers, and by at least {fewest}."
    return [TableBlock("Table 4", "Causes of false positives", header, rows, note, empty=empty)]
