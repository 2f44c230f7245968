"""Making a study from frames or clips, and their truth."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from django.db import transaction

from scoring.errors import InputError
from scoring.files.clips.source_clip import SourceClip
from scoring.files.options import ReadOptions
from scoring.files.sources import SourceFrame
from scoring.files.stimuli import read_stimuli
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import jobs_for
from survey.site.progress import Progress
from survey.studies import (
    audit,
    clips,
    designs,
    diagnoses,
    masks,
    outlines,
    switches,
    teaching,
    upload_questions,
    uploads,
)
from survey.studies.models import Annotation, Design, Stimulus, Study, Upload
from survey.studies.storage import Store, discard, storing
from survey.studies.texts import DEFAULT_TITLE, experience_question
from survey.teams.models import Team

SLUG = re.compile(r"[A-Za-z0-9][\w-]{0,59}", re.ASCII)
FRAMES_UPLOAD = "frames"


@transaction.atomic
def create_study(study: Study) -> Study:
    study.removes_outliers = switches.usually_removes_outliers(study.design)
    study.save()
    designs.create(study, designs.WAIT_DAYS.get(study.design, 0))
    experience_question(study).save()
    return study


def import_study(
    source: Iterable[SourceFrame | SourceClip],
    slug: str,
    title: str = DEFAULT_TITLE,
    synthetic: bool = False,
    team: Team | None = None,
    independent_frames: bool = False,
    design: str = Design.SINGLE,
    rating: str = "",
    diagnosis_column: str = "",
    rules: Mapping[str, bool] | None = None,
) -> Study:
    """Store all of the frames as a draft study, or nothing. `rules` turns any of `switches.RULES` on or off."""
    if not SLUG.fullmatch(slug):
        raise InputError(f'"{slug}" cannot be a slug. Use up to 60 letters, digits, "-" or "_".')
    if not 0 < len(title.strip()) <= 200:
        raise InputError("The title needs 1 to 200 characters.")
    if Study.objects.filter(slug=slug).exists():
        raise InputError(f'There is a study "{slug}" already. Choose another slug.')
    study = Study(
        slug=slug,
        title=title.strip(),
        synthetic=synthetic,
        team=team,
        independent_frames=independent_frames,
        design=design,
    )
    with storing("frames") as store:
        # Reading takes long, and a transaction around it would keep readers' trials waiting.
        frames = [new_frame(study, frame, store) for frame in source]
        with transaction.atomic():
            add_frames(create_study(study), frames)
            if design == Design.TRAINING:
                teaching.take_from_table(study, audit.COMMAND_LINE)
            study.conditions.update(rating=rating)
            if diagnosis_column:
                _ask_diagnosis(study, diagnosis_column)
            switches.set_rules(study, audit.COMMAND_LINE, **rules or {})
    return study


def _ask_diagnosis(study: Study, column: str) -> None:
    """Where no lesion is outlined and no rating is wanted, it is all that readers are asked."""
    diagnoses.use_column(study, column)
    if why := diagnoses.missing(study):
        raise InputError(why)
    if not study.condition.rating and not any(study.annotations.values_list("lesions", flat=True)):
        study.conditions.update(takes_points=False)


def import_job(upload_id: int) -> None:
    uploads.process(upload_id, _import_upload)


def _import_upload(upload: Upload, path: Path, progress: Progress) -> None:
    upload_questions.discard_replaced(upload, upload.study.uploads.filter(kind=FRAMES_UPLOAD))
    _require_no_frames(upload.study)  # Or its question would wait where no page shows it.
    with storing("frames") as store:
        source = read_stimuli(path, progress=progress, options=ReadOptions.of(upload.options))
        frames = at_low_priority(lambda: [new_frame(upload.study, one, store) for one in source])
        with transaction.atomic():
            _require_no_frames(upload.study.lock())
            add_frames(upload.study, frames)
            uploads.finish(upload)
            # One that the worker gave up on still holds the frames, and no blank would reach them there.
            for other in upload.study.uploads.filter(kind=FRAMES_UPLOAD, finished=False, id__lt=upload.id):
                jobs_for(FRAMES_UPLOAD, other.id).delete()
                discard(other.files.values())
                other.delete()


def _require_no_frames(study: Study) -> None:
    if study.stimuli.exists():
        raise InputError(f"The study has its {study.noun}s already.")


def add_frames(study: Study, frames: list[masks.NewFrame]) -> None:
    masks.save_frames(frames)
    if not study.has_clips and any(frame.stimulus.is_clip for frame in frames):
        clips.take_clips(study)
    if not all(frame.reference for frame in frames):
        study.came_bare = True
        study.save(update_fields=["came_bare"])
    study.results_changed()


def new_frame(study: Study, source: SourceFrame | SourceClip, store: Store) -> masks.NewFrame:
    if isinstance(source, SourceClip):
        return clips.new_clip(study, source, store)
    frame = Stimulus(
        study=study,
        name=source.name,
        folder=source.folder,
        width=source.width,
        height=source.height,
        image=store(source.jpeg, ".jpg"),
        image_bytes=len(source.jpeg),
        case=source.case,
        modality=source.modality,
        metadata=source.metadata,
        headings=source.headings,
        fingerprint=source.fingerprint,
    )
    experts = [outlines.new_outline(name, own, source.form) for name, own in source.experts.items()]
    if source.truth is None:
        frame.import_warnings = source.warnings
        return masks.NewFrame(frame, None, experts)
    origin = Annotation.Origin.CONSENSUS if source.rule else Annotation.Origin.IMPORT
    reference = masks.from_truth(source.truth, source.warnings, origin, store)
    reference.form, reference.rule = source.form, source.rule
    return masks.NewFrame(frame, reference, experts, experts)
