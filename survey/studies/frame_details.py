"""Changing a frame's role, case or modality."""

from scoring.errors import InputError
from survey.studies import audit
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Stimulus, Study


def roles_fixed(study: Study) -> bool:
    """Whether readers or a model have been given the study's frames, after which none can join or leave."""
    return is_frozen(study) or study.model_runs.exists()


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
    Stimulus.objects.filter(id=frame.id).update(
        role=role,
        out_for_disagreement=for_disagreement,
        was_practice=role == Stimulus.Role.OUT and frame.role == Stimulus.Role.PRACTICE,
    )


def _check_role(frame: Stimulus, role: str) -> None:
    if roles_fixed(frame.study):
        raise InputError("The study's frames are fixed.")
    if role != Stimulus.Role.STUDY and not frame.study.frames.exclude(id=frame.id).exists():
        raise InputError("The study needs at least one frame.")
