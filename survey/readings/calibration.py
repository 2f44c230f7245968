"""A study's stored calibration runs."""

from typing import Any

from django.db.models import OuterRef, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, NullIf

from scoring.rules.calibration import Card, Run, match_crosses
from survey.readings.exclusions import first_reason
from survey.readings.models import CalibrationRun, Participant
from survey.studies.models import Study


def runs_of(study: Study) -> QuerySet[Any]:
    """All but the pilots'. Each has the `reason` for which it or its participant is excluded, or "".

    Runs that a draft collected count for nothing while calibration is off.
    """
    own = first_reason(study, OuterRef("browser__participant"))
    reason = Coalesce(NullIf("exclusion", Value("")), own, Value(""), output_field=TextField())
    runs: QuerySet[Any] = study.calibration_runs.exclude(
        browser__participant__source=Participant.Source.PILOT
    )
    if not study.calibrates:
        runs = runs.none()
    return runs.select_related("browser").annotate(reason=reason)


def click_errors(stored: CalibrationRun) -> Run:
    aims = []
    for card in stored.cards:
        shown = Card(tuple(card["size"]), tuple(map(tuple, card["crosses"])))
        aims += match_crosses(shown, [(click["x"], click["y"]) for click in card["clicks"]])
    return Run(stored.browser.device, aims)
