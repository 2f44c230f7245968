"""The page of sensitivity analyses: how the baseline and the verdicts move when a choice changes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from scoring.evaluation import model_metrics
from scoring.rules.clips.matching import ALLOWANCE_SECONDS
from scoring.rules.metrics import ALARM_RATE
from scoring.stats.bootstrap import mean_and_error
from scoring.stats.intervals import case_counts
from scoring.stats.verdict import Verdict
from survey.results.analysis import Analysis
from survey.results.captions import METRIC_LABELS
from survey.results.model_comparison import VERDICT_WORDS
from survey.results.recounts import Recount
from survey.results.report import style
from survey.results.report.blocks import Block, Cell, FigureBlock, TableBlock, TextBlock, worded
from survey.results.report.citations import cite
from survey.results.report.clip_rules import POOR_PLAYBACK
from survey.results.report.paired.words import listed, metric_name
from survey.results.report.prose.phrases import span
from survey.results.report.ratings import MODEL_DASHES
from survey.results.report.verdicts import interval_cell, method
from survey.results.sensitivity import PRIMARY, SensitivityAnalyses, SensitivityAnalysis
from survey.site.text import plural

TITLE = "Sensitivity analyses"


def blocks(analysis: Analysis) -> list[Block]:
    subject = f"The {'means' if analysis.facts.condition.name else 'baseline'} of {analysis.reference_group}"
    title = f"{subject} under other choices"
    analyses = SensitivityAnalyses(analysis)
    of_models = [_model_table(analysis, analyses)] if analysis.judged_models else []
    if not analysis.included.any():
        empty = "This table fills once a reading is complete."
        return [TableBlock(TITLE, title, (), (), empty=empty), *of_models]
    choices, sweep = analyses.choices(), analyses.sweep()
    anew = ", and finds the outliers anew" if analysis.facts.removes_outliers else ""
    note = (
        f"Each row changes one choice{anew}. Other truths apply to readers and models alike, "
        f"and readers keep their tolerance on top. Bold marks verdicts that differ from the primary ones. "
    ) + method(analysis.facts.frame_set)
    if analysis.facts.disturbed[analysis.complete].any():
        note += f" Playback was poor where a clip {POOR_PLAYBACK}."
    sweeping = (
        "One tolerance for every device, and the readers of the primary analysis. Models get no tolerance."
    )
    return [
        *_answer(analysis, choices),
        _table(analysis, TITLE, title, choices, note),
        *of_models,
        *(_allowance_blocks(analyses, subject) if analyses.by_allowance else []),
        FigureBlock(
            "figure-10-tolerance",
            "Sensitivity and specificity by tolerance",
            partial(_curves, analysis, sweep, f"Tolerance ({analysis.facts.noun} pixels)"),
            sweeping,
        ),
        _table(
            analysis,
            "Tolerance sweep",
            f"{subject} by tolerance",
            sweep.values(),
            sweeping,
        ),
    ]


def _allowance_blocks(analyses: SensitivityAnalyses, subject: str) -> list[Block]:
    analysis, sweep = analyses.analysis, analyses.allowance_sweep()
    note = (
        "A point finds a lesion that was under it up to this long before. The primary analysis allows "
        f"{ALLOWANCE_SECONDS:g} s. Readers and models get the same allowance, and the readers are those of the "
        "primary analysis."
    )

    def draw() -> Figure:
        drawing = _curves(analysis, sweep, "Allowance (s)", list(analyses.by_allowance.values()))
        for axes in drawing.axes:
            axes.axvline(ALLOWANCE_SECONDS, color="#bbb", linewidth=0.6, zorder=0)
        return drawing

    return [
        FigureBlock("figure-allowance", "Sensitivity and specificity by allowance", draw, note),
        _table(analysis, "Allowance sweep", f"{subject} by allowance", sweep.values(), note),
    ]


def _answer(analysis: Analysis, choices: Sequence[SensitivityAnalysis]) -> list[TextBlock]:
    spans = []
    for name in ("sens", "spec"):
        if means := [mean for one in choices if (mean := one.intervals[name].estimate) is not None]:
            low, high = (f"{worded(float(end), 1)}%" for end in (min(means), max(means)))
            spans.append(f"{metric_name(name)} was {span(low, high)}")
    if not spans:
        return []
    text = (
        f"Under the primary analysis and {plural(len(choices) - 1, 'other choice')}, in the group "
        f"{analysis.reference_group}, mean {listed(spans)}{cite(TITLE, condition=analysis.facts.condition.name)}."
    )
    changed = [
        model.name
        for at, model in enumerate(analysis.model_comparisons)
        if any(_differs(verdict, model.verdict) for one in choices if (verdict := one.verdicts[at]))
    ]
    if changed:
        text += f" At least one choice changed a verdict on {listed(changed)}."
    elif analysis.model_comparisons:
        text += " No choice changed a model's verdict."
    return [TextBlock("Do the choices of analysis matter?", text)]


def _differs(verdict: Verdict, primary: Verdict) -> bool:
    return (verdict.set_verdict, verdict.verdict) != (primary.set_verdict, primary.verdict)


def _table(
    analysis: Analysis, key: str, title: str, analyses: Iterable[SensitivityAnalysis], note: str
) -> TableBlock:
    analyses = list(analyses)
    metrics = list(analyses[0].intervals)
    rows = [
        [
            one.name,
            len(one.groups[analysis.reference_group].tp),
            *(
                interval_cell(one.intervals[name], 2 if name == ALARM_RATE else 1, analysis.facts.noun)
                for name in metrics
            ),
            *(
                _verdict_cell(verdict, primary.verdict, analysis.facts.noun)
                for verdict, primary in zip(one.verdicts, analysis.model_comparisons, strict=True)
            ),
        ]
        for one in analyses
    ]
    return TableBlock(
        key,
        title,
        (
            "Choice",
            "n",
            *(METRIC_LABELS[name].short for name in metrics),
            *(one.name for one in analysis.model_comparisons),
        ),
        rows,
        note,
    )


def _model_table(analysis: Analysis, analyses: SensitivityAnalyses) -> TableBlock:
    swept = [replace(one, name=f"Allowance of {one.name}") for one in analyses.by_allowance.values()]
    recounts = analyses.recounts + swept
    shown, rows = ("tp", "tn", "fp", "fn", "sens", "spec", *[ALARM_RATE] * analysis.facts.study.has_clips), []
    for index, scored in enumerate(analysis.judged_models):
        choices = [(PRIMARY, analysis.facts.frame_set, scored.counts)]
        choices += [(one.name, one.frames, counts) for one in recounts if (counts := one.models[index])]
        for name, frames, counts in choices:
            rows.append([scored.model.name, name, *map(model_metrics(frames, counts).get, shown)])
    note = "Models get no tolerance."
    # The rules for boxes are for frames.
    of_frames = [] if analysis.facts.study.has_clips else [one.model for one in analysis.models]
    if any(model.boxes is not None for model in of_frames):
        note += (
            " The primary analysis takes a box's centre, which a loose box can have off its lesion. Under the other "
            "rules for boxes too, a box finds one lesion at most. IoU is the intersection over union of the box and "
            "the lesion's bounding box. A box as large as the frame contains every centre, so read the rules together."
        )
    if older := [model.name for model in of_frames if model.kind == "boxes" and model.boxes is None]:
        note += f" Only the boxes' centres were stored for {', '.join(older)}: add it again to have its boxes judged."
    header = ("Model", "Choice", *(METRIC_LABELS[name].short for name in shown))
    return TableBlock("Models under other choices", "The models under other choices", header, rows, note, 2)


def _verdict_cell(verdict: Verdict | None, primary: Verdict, noun: str) -> Cell:
    if not verdict:
        return Cell(None)
    on_set, on_new = VERDICT_WORDS[verdict.set_verdict], VERDICT_WORDS[verdict.verdict]
    return Cell(
        f"These {noun}s: {on_set.lower()}",
        below=f"new cases: {on_new.lower()}",
        strong=_differs(verdict, primary),
        more={"on new cases": on_new},
    )


def _curves(
    analysis: Analysis, sweep: dict[float, SensitivityAnalysis], across: str, recounts: Sequence[Recount] = ()
) -> Figure:
    """`recounts` has the models' counts at each step, if those change too."""
    drawing, metrics = style.sheet(2.5), ("sens", "spec")
    panels = drawing.subplots(1, 2)
    present = [name for name, members in analysis.groups.items() if members.any()]
    for group, (_, look) in zip(present, style.series(analysis.groups), strict=True):
        totals = [case_counts(analysis.facts.frame_set, one.groups[group]).totals for one in sweep.values()]
        for axes, name in zip(panels, metrics, strict=True):
            axes.plot(list(sweep), [mean_and_error(one.metric(name))[0] for one in totals], **look)
    for index, scored in enumerate(analysis.judged_models if recounts else []):
        own = [model_metrics(one.frames, counts) for one in recounts if (counts := one.models[index])]
        dashes, label = MODEL_DASHES[index % len(MODEL_DASHES)], f"Model: {style.short(scored.model.name)}"
        for axes, name in zip(panels, metrics, strict=True):
            axes.plot(
                list(sweep),
                np.array([one[name] for one in own], float),
                color="black",
                dashes=dashes,
                label=label,
            )
    for axes, name in zip(panels, metrics, strict=True):
        axes.set(xlabel=across, ylabel=f"{METRIC_LABELS[name].name} (%)")
    drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return drawing
