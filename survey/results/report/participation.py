"""Who took part: the flow, the demographics and the counts by group and device."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from scoring.rules.metrics import group_deviations, group_means, percent
from scoring.rules.outliers import FENCE
from survey.readings.models import Participant
from survey.results.analysis import Analysis
from survey.results.facts import Facts
from survey.results.models import Status
from survey.results.protocol import imported
from survey.results.report.blocks import Block, Cell, TableBlock, worded
from survey.results.study_analysis import StudyAnalysis
from survey.studies.models import Design


def blocks(analysis: Analysis) -> list[Block]:
    return [
        _flow(analysis),
        _demographics(analysis),
        _by_device(analysis),
        *_exclusions(analysis),
        *_seen_twice(analysis),
    ]


def flow(analysis: Analysis) -> dict[str, int]:
    people = [reading.participant for reading in analysis.facts.readings]
    return _stages(analysis.facts, people, Counter(analysis.status.tolist()))


def study_flow(study: StudyAnalysis) -> dict[str, int]:
    """The same over all conditions: a reader is included only if each of their readings is."""
    return _stages(study.first.facts, study.participants.values(), Counter(study.statuses.values()))


def losses(n: dict[str, int], is_paired: bool, removed: str = "") -> list[str]:
    """Why those who started were left out, each reason with its count. `removed` comes before "outliers"."""
    reasons = {
        "partial": "did not finish" + " both conditions" * is_paired,
        "excluded": "was excluded" if n["excluded"] == 1 else "were excluded",
        "outlier": f"was {removed}an outlier" if n["outlier"] == 1 else f"were {removed}outliers",
    }
    return [f"{n[status]} {reason}" for status, reason in reasons.items() if n[status]]


def not_started(n: dict[str, int]) -> str:
    """Those of a flow who consented and are not counted as started, or ""."""
    gone = {
        "screened_out": f"{'was' if n['screened_out'] == 1 else 'were'} screened out",
        "withdrawn": "withdrew",
    }
    return " and ".join(f"{n[stage]} {what}" for stage, what in gone.items() if n[stage])


def _stages(facts: Facts, people: Collection[Participant], statuses: Counter[str]) -> dict[str, int]:
    live = sum(person.source == "live" for person in people)
    return {
        "invited": facts.invited,
        "withdrawn": facts.withdrawn,
        "screened_out": sum(facts.screened_out.values()),
        "live": live,
        "outside": len(people) - live,
        "started": len(people),
        "complete": statuses[Status.INCLUDED] + statuses[Status.OUTLIER],
        **{status: statuses[status] for status in Status.values},
    }


def _flow(analysis: Analysis) -> TableBlock:
    n, noun = flow(analysis), analysis.facts.noun
    sources = Counter(reading.participant.source for reading in analysis.facts.readings)
    kinds = {"imported": "collected elsewhere and imported", "simulated": "simulated"}
    outside = ", ".join(f"{sources[source]} {words}" for source, words in kinds.items() if sources[source])
    started = f"{n['live']} from a link, {outside}" if outside else "Consented and answered the questions"
    is_paired = bool(analysis.facts.condition.name)
    unbegun = sum(is_paired and not (one.stored or one.reason) for one in analysis.facts.readings)
    outliers = f"TP, TN, FP or FN more than {FENCE:g} IQR beyond their group's quartiles"
    analysed = f"In {'this condition' if is_paired else 'the study'}'s results, unless a note says otherwise"
    screened = "Consented, but a screening question ended the study. They are not counted as started"
    rows = [
        ("Invited", "Personal links made here", n["invited"] or None),
        *([("Screened out", screened, n["screened_out"])] if n["screened_out"] else []),
        ("Started", started, n["started"]),
        *([("− Excluded", "For the reasons below", n["excluded"])] if n["excluded"] else []),
        *([("− Not begun", f"Saw no {noun} in this condition", unbegun)] if unbegun else []),
        ("− Partial", f"Did not see every {noun}", n["partial"] - unbegun),
        ("Complete", f"Saw every {noun}, and are not excluded", n["complete"]),
        *([("− Outliers", outliers, n["outlier"])] if analysis.facts.removes_outliers else []),
        ("Analysed", analysed, Cell(n["included"], strong=True)),
    ]
    if n["withdrawn"]:
        rows.append(("Withdrew", "Had their answers erased, and are not counted as started", n["withdrawn"]))
    return TableBlock("Flow", "Flow of readers", ("Stage", "Meaning", "Readers"), rows, labels=2)


def _mean_and_sd(values: NDArray[np.float64]) -> list[Cell]:
    mean, sd, known = float(group_means(values)), float(group_deviations(values)), (~np.isnan(values)).sum()
    below = f"n = {known}" if 0 < known < len(values) else ""
    return [Cell(mean, worded(mean, 0), below, more={"n": int(known)}), Cell(sd, worded(sd, 0))]


def _span_note(analysis: Analysis) -> str:
    facts = analysis.facts
    if any(facts.readings[row].started_at for row in np.flatnonzero(imported(analysis))):
        return f"Start to finish also holds whatever came before and between the {facts.noun}s."
    if facts.study.design == Design.SECOND_LOOK:
        return f"Start to finish holds both looks at each {facts.noun}, and any break."
    if facts.condition.name:
        return "Start to finish is that of this round, with any break. A first round also holds the practice."
    calibration = ", calibration" if facts.study.asks_calibration else ""
    return f"Start to finish also holds the practice{calibration} and any break."


def _demographics(analysis: Analysis) -> TableBlock:
    complete, noun = analysis.complete, analysis.facts.noun
    spans = [
        (r.completed_at - r.started_at).total_seconds() if r.completed_at and r.started_at else np.nan
        for r in analysis.facts.readings
    ]
    times = {
        f"Time on {noun}s (s)": analysis.facts.seconds.sum(1),
        "Start to finish (s)": np.array(spans, float),
    }
    outliers = ", outliers included" if analysis.facts.removes_outliers else ""
    note = f"Complete readings{outliers}. Time on {noun}s is the sum of the {noun}s' visible times."
    if np.isnan(times["Start to finish (s)"][complete]).all():
        del times["Start to finish (s)"]
    else:
        note += f" {_span_note(analysis)}"
    levels = [(analysis.factor, name, members) for name, members in analysis.all_groups.items()]
    levels += [("Device", name.title(), members) for name, members in analysis.all_devices.items()]
    rows = []
    for item, name, members in [*levels, ("All", "", complete)]:
        chosen = members & complete
        share = float(percent(chosen.sum(), complete.sum()))
        durations = [cell for values in times.values() for cell in _mean_and_sd(values[chosen])]
        rows.append((item, name, int(chosen.sum()), Cell(share, worded(share, 1)), *durations))
    header = (
        "Item",
        "Value",
        "Readers",
        "%",
        *(part for name in times for part in (f"{name}, mean", f"{name}, SD")),
    )
    return TableBlock("Table 2", "Demographics and completion time", header, rows, note, labels=2)


def _by_device(analysis: Analysis) -> TableBlock:
    columns = {name.title(): members for name, members in analysis.devices.items()} | {
        "All": analysis.included
    }
    rows = [
        (name, *(int((members & column).sum()) for column in columns.values()))
        for name, members in [*analysis.groups.items(), ("All", analysis.included)]
    ]
    title = f"Readers by {analysis.factor.lower()} and device"
    note = "Outliers are left out." if analysis.facts.removes_outliers else ""
    return TableBlock("Table 6", title, (analysis.factor, *columns), rows, note)


def _exclusions(analysis: Analysis) -> list[TableBlock]:
    reasons = Counter(
        (reading.reason, "The researchers" if reading.participant.exclusion else "The default rule")
        for reading in analysis.facts.readings
        if reading.reason
    )
    rows = [(*why, count) for why, count in reasons.most_common()]
    table = TableBlock("Exclusions", "Readers excluded", ("Reason", "Excluded by", "Readers"), rows, labels=2)
    return [table] if rows else []


def seen_twice(analysis: Analysis) -> NDArray[np.bool_]:
    """As (readings, frames): the included readers' frames that were, or may have been, shown twice."""
    return (analysis.facts.answered_twice | analysis.facts.maybe_seen) & analysis.included[:, None]


def _seen_twice(analysis: Analysis) -> list[TableBlock]:
    facts, twice = analysis.facts, seen_twice(analysis)
    kinds = [
        ("Seen twice", "A second answer arrived late, from another browser", twice & facts.answered_twice),
        (
            "Possibly seen twice",
            "At most: another browser had fetched it, and did not say where it stopped",
            twice & ~facts.answered_twice,
        ),
    ]
    rows = [(name, meaning, int(cells.sum()), int(cells.any(1).sum())) for name, meaning, cells in kinds]
    note = (
        "Among the readers analysed. It happens when a reader changes device while answers are unsent. The answer "
        "that arrived first is scored, and the other is in late_answers.csv."
    )
    shown = f"{facts.noun.title()}s"
    table = TableBlock(
        "Seen twice", f"{shown} seen twice", (shown, "Meaning", "Number", "Readers"), rows, note, 2
    )
    return [table] if twice.any() else []
