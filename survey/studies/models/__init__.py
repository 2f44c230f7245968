"""The models, one module for each subject."""

from survey.studies.models.audit import AuditEntry
from survey.studies.models.corrections import Correction
from survey.studies.models.design import Arm, Condition, Design, Question, Round
from survey.studies.models.files import StorageId, Upload
from survey.studies.models.frames import WARNED, Annotation, SetAsideExpert, Stimulus
from survey.studies.models.study import (
    ANALYSE,
    DEFAULT_LANGUAGES,
    LANGUAGES,
    PendingScrub,
    Revision,
    Study,
    all_languages,
    copied,
    erasure,
    new_token,
    results_changed,
)
from survey.studies.models.translations import Translation

__all__ = [
    "ANALYSE",
    "DEFAULT_LANGUAGES",
    "LANGUAGES",
    "WARNED",
    "Annotation",
    "Arm",
    "AuditEntry",
    "Condition",
    "Correction",
    "Design",
    "PendingScrub",
    "Question",
    "Revision",
    "Round",
    "SetAsideExpert",
    "Stimulus",
    "StorageId",
    "Study",
    "Translation",
    "Upload",
    "all_languages",
    "copied",
    "erasure",
    "new_token",
    "results_changed",
]
