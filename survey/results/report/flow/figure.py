"""A study's people as the diagram counts them, and the diagram as a figure of the report."""

from collections import Counter
from functools import partial

from survey.results.analysis import Analysis
from survey.results.models import Status
from survey.results.paired.dropout import progress
from survey.results.report import lettering, participation, style
from survey.results.report.blocks import FigureBlock
from survey.results.report.flow.boxes import Flow, Person, Recruitment, flow_of
from survey.results.report.flow.drawing import draw, width_of
from survey.results.report.paired.arms import ROUNDS
from survey.results.study_analysis import StudyAnalysis

SOURCES = {"imported": "Imported from elsewhere", "simulated": "Simulated"}
OUTLIERS = "Outliers"


def block(study: StudyAnalysis) -> FigureBlock:
    flow = study_flow(study)
    lanes = [stage for lane in flow.arms for stage in lane]
    names = [name for stage in lanes for box in (stage.box, stage.lost) if box for name, _ in box.parts]
    note = (
        "Each shaded box counts the people in the one above it, after those who left or were added on the way. "
        f"Those analysed are listed by {study.first.factor.lower()}."
    )
    drawing = partial(draw, flow) if flow.trunk[0].box.n else None
    empty = "This figure appears once someone is invited or has started."
    note, narrow = note + lettering.missing_font(names), width_of(flow) <= style.PHONE_INCHES
    return FigureBlock("figure-flow", "Flow of participants", drawing, note, empty, narrow=narrow)


def study_flow(study: StudyAnalysis) -> Flow:
    n, sources = participation.study_flow(study), Counter(one.source for one in study.participants.values())
    recruited = Recruitment(
        n["invited"],
        study.study.invitations.filter(pilot=False).exclude(channel=None).count(),
        n["screened_out"],
        n["withdrawn"],
        n["live"],
        [(label, sources[source]) for source, label in SOURCES.items()],
    )
    people, stages = _in_two_conditions(study) if study.is_paired else _in_one_condition(study.first)
    return flow_of(recruited, people, stages, list(study.first.all_groups))


def _in_one_condition(analysis: Analysis) -> tuple[list[Person], list[str]]:
    facts = analysis.facts
    stages = [*["Complete"] * facts.removes_outliers, "Analysed"]
    ends = {
        Status.PARTIAL.value: (0, f"Did not see every {facts.noun}"),
        Status.OUTLIER.value: (1, OUTLIERS),
        Status.INCLUDED.value: (len(stages), ""),
    }
    people = [
        Person("", analysis.group_of(one.participant), *ends.get(status, (0, f"Excluded: {one.reason}")))
        for one, status in zip(facts.readings, analysis.status.tolist(), strict=True)
    ]
    return people, stages


def _in_two_conditions(study: StudyAnalysis) -> tuple[list[Person], list[str]]:
    comparison = study.comparison
    first, second = ROUNDS[study.study.design]
    arms = {one.name: f"{one.get_name_display()} first" for one in comparison.conditions}
    whys = {
        "incomplete_first": f"Did not finish {first}",
        "waiting": f"Waiting for {second}",
        "not_returned": f"Did not begin {second}",
        "incomplete_second": f"Did not finish {second}",
        "outlier": f"{OUTLIERS} in either condition",
        "analysed": "",
    }
    people = []
    for arm, stages, readings in progress(comparison):
        reason = next((one.reason for one in readings if one.reason), "")
        passed = [one in stages for one in ("finished_first", "finished_second", "analysed")]
        people.append(
            Person(
                arms.get(arm, "Order not known") if comparison.is_crossover else "",
                study.first.group_of(readings[0].participant),
                [*passed, False].index(False),
                whys.get(stages[-1], f"Excluded: {reason}"),
            )
        )
    return people, [f"Finished {first}", f"Finished {second}", "Analysed"]
