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
        if roles_fixed(study):
            raise InputError("The study's frames are fixed.")
        if values["role"] != Stimulus.Role.STUDY and not study.frames.exclude(id=frame.id).exists():
            raise InputError("The study needs at least one frame.")
    if changes := ", ".join(f'{name} to "{new}"' for name, new in values.items()):
        with audit.logged(study, actor, f"Set {frame}: {changes}"):
            why = {"out_for_disagreement": False} if "role" in values else {}
            Stimulus.objects.filter(id=frame.id).update(**values, **why)
