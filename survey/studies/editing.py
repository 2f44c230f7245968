"""Correcting a mask, and copying or deleting a study."""

from pathlib import Path

from django.db import transaction

from scoring.files.sources import read_mask
from survey.studies import audit, storage
from survey.studies.blanking import picture
from survey.studies.importing import set_truth
from survey.studies.lifecycle import counted, unused_slug
from survey.studies.models import Frame, Question, Study

COPIED = (
    "team_id",
    "synthetic",
    "seconds",
    "max_points",
    "languages",
    "texts",
    "group_by",
    "reference_group",
    "margin",
)


def correct_mask(frame: Frame, path: Path, name: str, actor: object) -> None:
    warnings: list[str] = []
    truth = read_mask(path, (frame.width, frame.height), name, warnings)
    change = f"{counted(len(frame.lesions), 'lesion')} before, {len(truth.lesions)} now"
    with (
        storage.storing("frames") as store,
        audit.logged(frame.study, actor, f"Corrected the mask of {frame}: {change}"),
    ):
        # The old mask stays on disk: an analysis under way may still read it.
        set_truth(frame, truth, store)
        frame.warnings = warnings
        frame.save(update_fields=["labels", "lesions", "specks", "warnings"])
        frame.study.results_changed()


def copy_study(study: Study, actor: object) -> Study:
    """A draft with the same design and no readers. Its blanks cannot be undone."""
    copy = Study(
        slug=unused_slug(study.slug), title=study.title, **{name: getattr(study, name) for name in COPIED}
    )
    frames, questions = list(study.all_frames.all()), list(study.questions.all())
    with storage.storing("frames") as store:
        for frame in frames:
            content = picture(frame)
            frame.image, frame.image_bytes = store(content, ".jpg"), len(content)
            frame.blanked, frame.unblanked = frame.blanks, ""
            frame.labels = store(storage.read(frame.labels.name), ".png") if frame.labels else ""
        with audit.logged(copy, actor, f"Copied from {study.slug}"):
            copy.save()
            rows: list[Frame | Question] = [*frames, *questions]
            for row in rows:
                row.pk, row._state.adding, row.study = None, True, copy
                row.save()
            copy.results_changed()
    return copy


@transaction.atomic
def delete_study(study: Study, actor: object) -> None:
    """The database refuses this while the study has readings."""
    for names in study.all_frames.values_list("image", "unblanked", "labels"):
        storage.discard(names)
    for files in study.uploads.values_list("files", flat=True):
        storage.discard(files.values())
    audit.record(study, actor, f"Deleted the study {study.slug}")
    study.delete()
