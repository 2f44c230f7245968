"""The models against each other, on the page Models."""

import math
from collections.abc import Iterator

from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.bootstrap import DRAWS, worst_model_case
from scoring.stats.intervals import no_cases
from scoring.stats.levels import CONFIDENCE_LEVEL, SIGNIFICANCE_LEVEL
from survey.results.captions import metric_labels
from survey.results.model_pairs import MOST_MODELS, Pair
from survey.results.report.blocks import Block, Cell, TableBlock, worded, worded_p
from survey.results.report.citations import cite
from survey.results.report.paired.words import listed, metric_name, p_is
from survey.results.report.prose.phrases import POINTS
from survey.results.report.verdicts import worded_bounds
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural

KEY = "Model against model"
# Each metric that is shown, with its decimals.
SHOWN = {"sens": 1, "spec": 1, "image_spec": 1, ALARM_RATE: 2, REACTION: 2}
WORDED_PAIRS = 3
# An exact test on fewer cases cannot reach the level, even if all of them favour one model.
FEWEST_CASES = math.floor(math.log2(2 / SIGNIFICANCE_LEVEL)) + 1


def blocks(study: StudyAnalysis) -> list[Block]:
    if not (pairs := study.model_pairs):
        return []
    metrics = [name for name in SHOWN if name in pairs[0].differences]
    header = (
        "Models",
        *(metric_labels(study.uses.noun)[name].name for name in metrics),
        "Lesions only the first found",
        "Only the second",
    )
    rows = [
        [
            f"{pair.a} minus {pair.b}",
            *(_cell(pair, name, len(pairs)) for name in metrics),
            pair.only_a,
            pair.only_b,
        ]
        for pair in pairs
    ]
    frames, note = study.first.facts.frame_set, [f"Differences on the same {study.uses.noun}s."]
    if frames.cases_known:
        adjusted = ", with the Holm-adjusted p in brackets" * (len(pairs) > 1)
        note.append(
            f"Below each is its {CONFIDENCE_LEVEL} interval on new cases and p{adjusted}. Bold marks "
            f"significance at {SIGNIFICANCE_LEVEL:g}. They allow for an unseen case in which one model finds nothing "
            f"and leaves {worst_model_case(frames)}, so few cases settle little. {_few_cases(study)}"
        )
    note += dict.fromkeys(pair.differences[name].interval.why for pair in pairs for name in metrics)
    note += [_first_only(study), "The other metrics are in model_pairs.csv."]
    text = " ".join(filter(None, map(str.strip, note)))
    return [TableBlock(KEY, "Paired differences between models", header, rows, text)]


def sentences(study: StudyAnalysis) -> Iterator[str]:
    if not study.model_pairs:
        return
    paired = f"Models were compared in pairs on the same {study.uses.noun}s"
    if not study.first.facts.frame_set.cases_known:
        yield f"{paired}, without intervals or tests, since the cases were not known."
    else:
        holm = " Holm's adjustment was over the pairs on one metric." * (len(study.model_pairs) > 1)
        yield (
            f"{paired}. Intervals and two-sided p-values come from a paired Bayesian bootstrap over cases "
            f"({DRAWS:,} draws), with one added case that is one model's worst and the other's best. In its worst, "
            f"a model finds nothing and leaves {worst_model_case(study.first.facts.frame_set)}.{holm}"
        )
    yield from filter(None, [_first_only(study)])


def results(study: StudyAnalysis) -> Iterator[str]:
    if not (pairs := study.model_pairs):
        return
    frames = study.first.facts.frame_set
    lead = f"The {len(study.first.models)} models were compared in {plural(len(pairs), 'pair')}{cite(KEY)}."
    if len(pairs) <= WORDED_PAIRS:
        each = [_sentence(pair, len(pairs)) for pair in pairs]
    else:
        counts = [
            f"{sum(pair.p_holm[name] < SIGNIFICANCE_LEVEL for pair in pairs)} in {metric_name(name)}"
            for name in ("sens", "spec")
            if any(not math.isnan(pair.p_holm[name]) for pair in pairs)
        ]
        each = [
            f"After Holm's adjustment, the pairs that differed significantly were {listed(counts)}."
        ] * bool(counts)
    yield " ".join(filter(None, [lead, *each, _few_cases(study) if frames.cases_known else no_cases(frames)]))


def _sentence(pair: Pair, pairs: int) -> str:
    def phrase(metric: str) -> str:
        one, p = pair.differences[metric].interval, pair.differences[metric].p
        adjusted = f", Holm-adjusted {p_is(pair.p_holm[metric])}" * (pairs > 1)
        tested = f" ({CONFIDENCE_LEVEL} CI {worded_bounds(one.bounds())} on new cases; {p_is(p)}{adjusted})"
        return f"{worded(one.estimate, 1)}{POINTS} in {metric_name(metric)}{tested * bool(one.bounds())}"

    defined = [name for name in ("sens", "spec") if pair.differences[name].interval.estimate is not None]
    return (
        f"{pair.a} minus {pair.b} was {listed(list(map(phrase, defined)))}; {pair.a} alone found "
        f"{plural(pair.only_a, 'lesion')}, and {pair.b} alone {pair.only_b}."
    )


def _cell(pair: Pair, metric: str, pairs: int) -> Cell:
    one, p, adjusted = pair.differences[metric].interval, pair.differences[metric].p, pair.p_holm[metric]
    below = f"{worded_bounds(one.bounds(), SHOWN[metric])}\n{p_is(p)}" + f" ({worded_p(adjusted)})" * (
        pairs > 1
    )
    more = {"low": one.low, "high": one.high, "p": p, "Holm-adjusted p": adjusted}
    text = worded(one.estimate, SHOWN[metric])
    return Cell(one.estimate, text, below * bool(one.bounds()), adjusted < SIGNIFICANCE_LEVEL, more)


def _few_cases(study: StudyAnalysis) -> str:
    cases = study.first.facts.frame_set.lesion_cases
    if not 0 < cases < FEWEST_CASES:
        return "A difference that is not significant does not show that two models are alike."
    return f"With lesions in only {plural(cases, 'case')}, no difference in sensitivity can be significant."


def _first_only(study: StudyAnalysis) -> str:
    many = len(study.first.models) > MOST_MODELS
    return f"With over {MOST_MODELS} models, each was compared only with the one added first." * many
