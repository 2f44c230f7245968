"""What the report says of where the truth came from, and of how well the experts agreed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from scoring.rules.agreement import Agreement
from scoring.rules.consensus import INTERSECTION, MAJORITY, UNION
from scoring.rules.metrics import percent
from survey.results.analysis import Analysis
from survey.results.report.blocks import Block, Cell, TableBlock, worded
from survey.site.text import plural
from survey.studies.decisions import ONE_EXPERT
from survey.studies.models import Annotation, Stimulus

CORRECTED = "corrected"
SOURCES = {
    MAJORITY: "the pixels that more than half of the experts had marked",
    INTERSECTION: "the pixels that every expert had marked",
    UNION: "the pixels that any expert had marked",
    ONE_EXPERT: "one expert's outline",
    Annotation.Form.DRAWN: "an outline that the researchers drew or corrected",
    CORRECTED: "a mask that the researchers corrected",
    Annotation.Form.BOXES: "the pixels inside the supplied bounding boxes",
    Annotation.Form.POLYGONS: "the pixels inside the supplied polygons",
    Annotation.Form.MASK: "the supplied mask",
}
CLIP_FORMS: dict[str, str] = {
    Annotation.Form.MASK: "a supplied mask for each video frame",
    Annotation.Form.BOXES: "supplied bounding boxes in each video frame",
    Annotation.Form.POLYGONS: "supplied polygons in each video frame",
    Annotation.Form.KEY_FRAMES: "the researchers' outlines on key video frames",
}
IDENTITIES: dict[str, str] = {
    Annotation.Identities.GIVEN: "the supplied truth said which regions were one lesion",
    Annotation.Identities.SINGLE: "all regions were taken as one lesion, since no two were visible at once",
    Annotation.Identities.CONFIRMED: (
        "the researchers confirmed or corrected which regions were one lesion (those without ids were first linked "
        "by their overlap)"
    ),
}


def source_of(frame: Stimulus) -> str:
    """The key in SOURCES for the frame's truth."""
    truth = frame.truth
    if truth.rule:
        return truth.rule
    is_corrected = truth.origin == Annotation.Origin.CORRECTION and truth.form != Annotation.Form.DRAWN
    return CORRECTED if is_corrected else truth.form


def boxes_sentence(frames: Sequence[Stimulus], noun: str) -> str:
    """For every page, since a box is easier to hit than an outline. It is "" where no lesion is a box."""
    with_lesion = [frame for frame in frames if frame.lesions]
    boxed = sum(frame.truth.form == Annotation.Form.BOXES for frame in with_lesion)
    where = "" if boxed == len(with_lesion) else f" on {plural(boxed, noun)}"
    return f"The truth was bounding boxes{where}, not outlines. " if boxed else ""


def interpolation_sentence(frames: Sequence[Stimulus]) -> str:
    """Also for every page, since nobody drew those outlines. It is "" where there are none."""
    count = sum(frame.truth.is_interpolated for frame in frames)
    return (
        f"In {plural(count, 'clip')}, outlines were interpolated between key video frames." if count else ""
    )


def _of_clips(clips: Sequence[Stimulus]) -> Iterator[str]:
    truths = [clip.truth for clip in clips if clip.lesions]
    if forms := Counter(truth.form for truth in truths).most_common():
        listed = "; ".join(f"{CLIP_FORMS[form]} in {plural(count, 'clip')}" for form, count in forms)
        yield f"Lesions were marked by {listed}."
    yield from filter(None, [interpolation_sentence(clips)])
    # Drawn lesions never needed linking, whatever their `identities`.
    supplied = Counter(truth.identities for truth in truths if truth.form != Annotation.Form.KEY_FRAMES)
    for identities, count in supplied.most_common():
        yield f"In {plural(count, 'clip')}, {IDENTITIES[identities]}."


def sentences(analysis: Analysis) -> Iterator[str]:
    """For the methods paragraph. A study whose supplied masks stand unchanged needs none."""
    study, frames = analysis.facts.study, analysis.facts.frames
    yield from _of_clips(frames) if study.has_clips else _of_frames(analysis)
    if study.opened_at and (late := sum(frame.truth.created_at > study.opened_at for frame in frames)):
        yield f"The truth of {plural(late, study.noun)} was changed after the study had opened."


def _of_frames(analysis: Analysis) -> Iterator[str]:
    study, frames = analysis.facts.study, analysis.facts.frames
    yield from _experts(analysis)
    sources = Counter(map(source_of, frames)).most_common()
    if len(sources) > 1:
        listed = [f"{SOURCES[source]} on {plural(count, 'frame')}" for source, count in sources]
        yield f"The truth was {', '.join(listed[:-1])}, and {listed[-1]}."
    elif sources[0][0] != Annotation.Form.MASK or analysis.agreement:
        yield f"On every frame, the truth was {SOURCES[sources[0][0]]}."
    if dropped := study.stimuli.filter(out_for_disagreement=True).count():
        yield f"The experts' disagreement led to {plural(dropped, 'more frame')} being left out."


def _experts(analysis: Analysis) -> Iterator[str]:
    outlines = [own for own in analysis.outlines if own]
    if not outlines:
        return
    every = [outline for own in outlines for outline in own]
    experts, fewest, most = {one.author for one in every}, min(map(len, outlines)), max(map(len, outlines))
    which = "every frame" if len(outlines) == len(analysis.outlines) else f"{len(outlines)} of the frames"
    each = (
        ""
        if fewest == len(experts)
        else f" ({fewest if fewest == most else f'{fewest} to {most}'} to a frame)"
    )
    # How uploaded masks were made is not known here.
    blind = len(experts) > 1 and all(one.form == Annotation.Form.DRAWN for one in every)
    yield f"{plural(len(experts), 'expert')} outlined {which}{each}{', blind to each other' if blind else ''}."
    if aside := analysis.facts.study.experts_aside.count():
        yield f"The outlines of {plural(aside, 'more expert')} were set aside."
    if compared := _compared(analysis):
        marked = [one for one in compared if any(one.counts)]
        among = (
            f" ({_mean_dice(marked):.2f} over the {len(marked)} on which any marked a lesion)"
            if marked
            else ""
        )
        yield (
            f"Their mean pairwise Dice coefficient was {_mean_dice(compared):.2f} over "
            f"{plural(len(compared), 'frame')}{among}, and they counted the same number of lesions on "
            f"{sum(one.same_count for one in compared)}."
        )


def _compared(analysis: Analysis) -> list[Agreement]:
    """The agreement on each scored frame that two experts or more have done."""
    found = (analysis.agreement.get(frame.id) for frame in analysis.facts.frames)
    return [one for one in found if one and one.dice is not None]


def _mean_dice(agreements: Sequence[Agreement]) -> float:
    return fmean(one.dice or 0 for one in agreements)


def blocks(analysis: Analysis) -> list[Block]:
    dropped = analysis.facts.study.stimuli.filter(out_for_disagreement=True).values_list("id", flat=True)
    left_out = [one for frame in dropped if (one := analysis.agreement.get(frame)) and one.dice is not None]
    scored = _compared(analysis)
    sets = {
        "In the study": scored,
        "In the study, and marked by an expert": [one for one in scored if any(one.counts)],
        "Left out for disagreement": left_out,
        "In the study or left out for disagreement": scored + left_out if left_out else [],
    }
    rows = [_row(name, agreements) for name, agreements in sets.items() if agreements]
    header = ("Frames", "n", "Mean Dice", "Median Dice", "Lowest Dice", "Same number of lesions")
    note = (
        "A frame's Dice coefficient is the mean over its pairs of experts, and is 1 for two who both saw no lesion. "
        "Lesion-free frames therefore raise it, and so does leaving out those on which the experts disagreed. "
        "Frames that only one expert did are not counted."
    )
    return [TableBlock("Agreement", "Agreement between the experts", header, rows, note)] if rows else []


def _row(name: str, agreements: Sequence[Agreement]) -> list[object]:
    dice, same = [one.dice or 0.0 for one in agreements], sum(one.same_count for one in agreements)
    share = float(percent(same, len(dice)))
    counted = Cell(same, below=f"{worded(share, 0)}%", more={"%": share})
    return [name, len(dice), fmean(dice), median(dice), min(dice), counted]
