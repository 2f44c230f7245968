"""Fatigue in sentences and tables: performance by position in the round, and by the reader's local hour."""

import math
from collections.abc import Iterator
from functools import partial

from scoring.rules.metrics import REACTION
from scoring.stats.fatigue import Estimate
from scoring.stats.intervals import MIN_READERS
from scoring.stats.levels import CONFIDENCE_LEVEL, SIGNIFICANCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.fatigue import HOURS, Fatigue
from survey.results.models import Status
from survey.results.protocol import imported
from survey.results.report import fatigue_figure
from survey.results.report.blocks import Block, Cell, FigureBlock, TableBlock, TextBlock, worded, worded_p
from survey.results.report.fatigue_words import WORDS
from survey.results.report.paired.words import RESTRICTED, listed, p_is
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural


def blocks(analysis: Analysis) -> list[Block]:
    found, noun = Fatigue(analysis), analysis.facts.noun
    if not found.measures and analysis.included.any():
        return []
    text, note = (" ".join(own) for own in ([*_on_position(found), *_on_hour(found)], _caveats(found)))
    answer = TextBlock("Did readers tire?", text, note)
    if not (found.trends or found.by_hour):
        return [answer]
    by = listed(["position"] * bool(found.trends) + ["hour"] * bool(found.by_hour))
    bars = f"Means with {CONFIDENCE_LEVEL} intervals for new readers of these {noun}s."
    restricted = f" In the reaction time, {RESTRICTED}." * (REACTION in found.measures)
    figure = FigureBlock(
        "figure-fatigue", f"Performance by {by}", partial(fatigue_figure.draw, found), bars + restricted
    )
    tables = [_position_table(found, bars), _hour_table(found, bars)]
    return [answer, figure, *(table for table in tables if table.rows)]


def sentences(study: StudyAnalysis) -> Iterator[str]:
    found, noun = [Fatigue(one) for one in study.conditions], study.uses.noun
    if any(one.trends for one in found):
        yield (
            f"The effect of position in the round was estimated by least squares with reader and {noun} effects, "
            "and tested by a jackknife over readers, with Holm's adjustment over the metrics."
        )
    if any(one.bands for one in found):
        yield "Performance by the reader's local hour is descriptive, and was not adjusted or tested."


def _on_position(found: Fatigue) -> Iterator[str]:
    noun, readers = found.analysis.facts.noun, int(found.ordered.sum())
    if readers < MIN_READERS:
        yield (
            f"Performance by position needs {MIN_READERS} readers who finished the {noun}s in a known order of "
            f"their own, and the study has {readers or 'none'}."
        )
        return
    if not found.trends:
        yield f"The {noun}s are too few, or their orders too alike, to tell the effect of position from theirs."
        return
    shown, others = list[str](), list[str]()
    for name, one in found.trends.items():
        words = WORDS[name]
        if found.adjusted_p[name] < SIGNIFICANCE_LEVEL:
            size, least, most = (
                worded(abs(own), words.decimals) for own in (one.value, *sorted((one.low, one.high), key=abs))
            )
            way = "rose" if one.value > 0 else "fell"
            shown.append(f"{words.name} {way} by {size}{words.change_unit} ({least} to {most})")
        else:
            bounds = _bounds(name, one, signed=True) or "with no interval"
            others.append(f"{words.name} ({_signed(name, one.value)}{words.change_unit}, {bounds})")
    opening = f"From the first {noun} to the last,"
    if shown:
        yield f"{opening} {listed(shown)}."
    if others:
        yield f"{'No' if shown else f'{opening} no'} change was shown in {listed(others, 'or')}."


def _on_hour(found: Fatigue) -> Iterator[str]:
    if not found.by_hour:
        if (found.analysis.facts.local_hour[found.analysis.included] >= 0).any():
            yield "No reading is known to have fallen mostly in one part of the day."
        elif found.analysis.included.any():
            yield "The hours at which these readings were made are not known."
        return
    name, own = next(iter(found.by_hour.items()))
    words = WORDS[name]
    means = [
        f"{worded(one.value, words.decimals)}{words.unit} {'at' if band == 'night' else 'in the'} {band} "
        f"({one.n} readers)"
        for band, one in zip(found.bands, own, strict=True)
        if one.n >= MIN_READERS
    ]
    if len(means) < 2:
        yield f"Hours cannot be compared until two parts of the day have {MIN_READERS} readers each."
    else:
        yield f"By the reader's clock, {words.name} was {listed(means)}."


def _caveats(found: Fatigue) -> Iterator[str]:
    analysis = found.analysis
    if found.trends:
        yield (
            f"Intervals are {CONFIDENCE_LEVEL}, for new readers of these {analysis.facts.noun}s: any change within "
            "one remains possible. One is stated only if it is significant once the number of metrics is allowed for. "
            "Practice acts over a round too, and can hide tiredness."
        )
        if stopped := int(((analysis.status == Status.PARTIAL) & (analysis.facts.seen > 0)).sum()):
            yield f"This leaves out {plural(stopped, 'reader')} who did not finish, and who may have tired most."
        if others := int((analysis.included & ~found.ordered).sum()):
            yield f"Position leaves out {plural(others, 'imported reading')} with no known order of their own."
        if analysis.is_second_look:
            yield "A second look has the position of its first look, and keeps that look's answers unless changed."
    if found.by_hour:
        yield _observational(analysis)


def _observational(analysis: Analysis) -> str:
    why = (
        "Hours are not known to have been randomised"
        if imported(analysis).any()
        else "Readers chose when to read"
    )
    return f"{why}, so a difference between hours may be one between the people who read then."


def _signed(name: str, value: float) -> str:
    text = worded(value, WORDS[name].decimals)
    return f"+{text}" if value > 0 and float(text) else text


def _bounds(name: str, one: Estimate, signed: bool = False) -> str:
    if math.isnan(one.low):
        return ""
    ends = (
        _signed(name, end) if signed else worded(end, WORDS[name].decimals) for end in (one.low, one.high)
    )
    return " to ".join(ends)


def _cell(name: str, one: Estimate) -> Cell:
    text = worded(one.value, WORDS[name].decimals)
    return Cell(one.value, text, _bounds(name, one), more={"low": one.low, "high": one.high})


def _trend_cell(name: str, one: Estimate, adjusted: float) -> Cell:
    bounds = _bounds(name, one, signed=True)
    below = bounds and f"{bounds}\n{p_is(one.p)} ({worded_p(adjusted)})"
    more = {"low": one.low, "high": one.high, "p": one.p, "Holm-adjusted p": adjusted}
    return Cell(one.value, _signed(name, one.value), below, adjusted < SIGNIFICANCE_LEVEL, more)


def _position_table(found: Fatigue, bars: str) -> TableBlock:
    rows = [
        (
            WORDS[name].heading,
            trend.n,
            *(_cell(name, one) for one in found.by_part[name]),
            _trend_cell(name, trend, found.adjusted_p[name]),
        )
        for name, trend in found.trends.items()
    ]
    header = ("Metric", "Readers", *map(fatigue_figure.span, found.parts), "First to last")
    note = (
        f"{bars} Each is adjusted for the readers and for which {found.analysis.facts.noun}s fell there. First to "
        "last is the change along a straight line, with p and, in brackets, p after Holm's adjustment over the "
        f"rows. Bold marks one under {SIGNIFICANCE_LEVEL:g}."
    )
    return TableBlock("By position", "By position in the round", header, rows, note)


def _hour_table(found: Fatigue, bars: str) -> TableBlock:
    rows = [(WORDS[name].heading, *(_cell(name, one) for one in own)) for name, own in found.by_hour.items()]
    header = (
        "Metric",
        *(
            f"{band.title()}, {HOURS[band][0]}:00–{HOURS[band][1]}:59 (n = {own.sum()})"
            for band, own in found.bands.items()
        ),
    )
    note = (
        f"{bars} An interval needs {MIN_READERS} readers. A reading counts where over half of it fell, on the "
        "reader's own clock."
    )
    if others := int(found.analysis.included.sum() - sum(own.sum() for own in found.bands.values())):
        note += f" That leaves out {plural(others, 'reading')} of unknown or scattered hours."
    return TableBlock(
        "By hour", "By the reader's local hour", header, rows, f"{note} {_observational(found.analysis)}"
    )
