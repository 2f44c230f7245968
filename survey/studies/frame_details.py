"""Changing a frame's role, case or modality."""

from scoring.errors import InputError
from survey.studies import audit, diagnoses, pilot_runs
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Stimulus, Study


def roles_fixed(study: Study) -> bool:
    """Whether readers or a model have been given the study's frames, after which none can join or leave."""
    return is_frozen(study) or study.model_runs.exists()


def require_free_roles(study: Study) -> None:
    if roles_fixed(study):
        way = "" if is_frozen(study) else " A stored model was given these. Remove it first, under Results."
        raise InputError(f"The study's {study.noun}s are fixed.{way}")


def set_details(frame: Stimulus, given: dict[str, str], actor: object) -> None:
    """Store the values that differ. Call it with the study locked."""
    study, values = frame.study, {name: new for name, new in given.items() if new != getattr(frame, name)}
    if "role" in values:
        _check_role(frame, values["role"])
    if changes := ", ".join(f'{name} to "{new}"' for name, new in values.items()):
        with audit.logged(study, actor, f"Set {frame}: {changes}"):
            Stimulus.objects.filter(id=frame.id).update(**values)
            if "role" in values:
                _set_role(frame, values["role"])


def leave_out_for_disagreement(frame: Stimulus, actor: object) -> None:
    """Call it with the study locked."""
    _check_role(frame, Stimulus.Role.OUT)
    with audit.logged(frame.study, actor, f"Left out {frame}, on which the experts disagreed"):
        _set_role(frame, Stimulus.Role.OUT, for_disagreement=True)


def _set_role(frame: Stimulus, role: str, for_disagreement: bool = False) -> None:
    if Stimulus.Role.TEACHING in (frame.role, role):
        pilot_runs.end(frame.study)
    frame.give_role(role, for_disagreement)
    frame.save(update_fields=Stimulus.ROLE_FIELDS)
    diagnoses.follow_frames(frame.study)


def _check_role(frame: Stimulus, role: str) -> None:
    require_free_roles(frame.study)
    if role != Stimulus.Role.STUDY and not frame.study.frames.exclude(id=frame.id).exists():
        raise InputError(f"The study needs at least one {frame.study.noun}.")
