"""The rates that CHERRIES asks for."""

import numpy as np

from scoring.rules.metrics import percent
from survey.results.models import Status
from survey.results.report.blocks import Cell, TableBlock, worded
from survey.results.study_analysis import StudyAnalysis
from survey.studies.designs import wait_of


def table(study: StudyAnalysis) -> TableBlock:
    facts, statuses = study.first.facts, np.array(list(study.statuses.values()), str)
    live = np.array([person.source == "live" for person in study.participants.values()], bool)
    kept, complete = statuses != Status.EXCLUDED, np.isin(statuses, [Status.INCLUDED, Status.OUTLIER])
    done, added = ("Complete in both conditions", "readers") if study.is_paired else ("Complete", "readings")
    personal = facts.started_personally + facts.screened_personally
    screened = (
        f". That includes {facts.screened_personally} then screened out" if facts.screened_personally else ""
    )
    withdrew = f". Not complete includes {facts.withdrawn} who withdrew" if facts.withdrawn else ""
    left_out = "screened out or excluded" if facts.screened_out else "excluded"

    def row(name: str, part: int, whole: int, meaning: str) -> list[object]:
        rate = float(percent(part, whole))
        return [name, meaning, part, whole, Cell(rate, worded(rate, 1))]

    rows = [
        row(
            "Participation",
            personal,
            facts.invited,
            f"Agreed to take part, of the personal links made{screened}",
        ),
        row(
            "Completion",
            int((complete & live).sum()),
            int((kept & live).sum()) + facts.withdrawn,
            f"{done}, of those who agreed here and are not {left_out}{withdrew}",
        ),
    ]
    if not live.all():
        kind = "simulated" if study.simulated == (~live).sum() else "imported"
        rows.append(
            row(
                f"Completion, {kind}",
                int((complete & ~live).sum()),
                int((kept & ~live).sum()),
                f"{done}, of the {added} added and not excluded",
            )
        )
    # After a wait, a cookie leads a reader back to their link.
    unkept = "address" if wait_of(facts.study) else "address or cookie"
    note = (
        f"CHERRIES divides participation by unique visitors. Visits are not tracked here, as no {unkept} is "
        "kept and mail scanners open links, so there is no view rate, and no participation rate for open links. A "
        "personal link allows one reading; an open link cannot stop a person from taking part twice."
    )
    return TableBlock(
        "Response rates",
        "Response rates (CHERRIES)",
        ("Rate", "Meaning", "Readers", "Of", "%"),
        rows,
        note,
        2,
    )
