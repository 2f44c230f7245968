"""The three rules of the paper that a draft can turn off. Call these with the study locked."""

from survey.studies import audit, pilot_runs
from survey.studies.lifecycle import require_editable
from survey.studies.models import Design, Study

RULES = {"timed": "the time limit", "calibrates": "calibration", "removes_outliers": "the outlier rule"}


def usually_removes_outliers(design: str) -> bool:
    """Between two conditions, the rule could drop the very readers who changed most."""
    return design == Design.SINGLE


def settings_of(study: Study) -> dict[str, bool]:
    """Whether each of RULES is on."""
    return {name: getattr(study.condition if name == "timed" else study, name) for name in RULES}


def set_rules(study: Study, actor: object, **wanted: bool) -> None:
    """`wanted` holds any of RULES."""
    stored = settings_of(study)
    if not (changed := {name: on for name, on in wanted.items() if on != stored[name]}):
        return
    require_editable(study)
    did = ", ".join(f"{RULES[name]} {'on' if on else 'off'}" for name, on in changed.items())
    with audit.logged(study, actor, f"Turned {did}"):
        # A pilot's open page would send what the server now refuses.
        if changed.keys() - {"removes_outliers"}:
            pilot_runs.end(study)
        now = stored | changed
        study.conditions.update(timed=now["timed"])
        study.calibrates, study.removes_outliers = now["calibrates"], now["removes_outliers"]
        study.save(update_fields=["calibrates", "removes_outliers"])
