"""Copying a study."""

from itertools import count

from survey.studies import audit, designs, masks, storage
from survey.studies.blanking import picture
from survey.studies.lifecycle import unused_slug
from survey.studies.models import Study

COPIED = (
    "title",
    "team_id",
    "synthetic",
    "independent_frames",
    "languages",
    "texts",
    "group_by",
    "reference_group",
    "margin",
    "quotas",
)


def copy_study(study: Study, actor: object) -> Study:
    """A draft with the same design and no readers. Its blanks cannot be undone."""
    copy = Study(**{name: getattr(study, name) for name in COPIED})
    frames = [masks.NewFrame(frame, frame.truth) for frame in study.stimuli.all()]
    questions = list(study.questions.all())
    with storage.storing("frames") as store:
        for frame, truth, _ in frames:
            assert truth
            content = picture(frame)
            frame.image, frame.image_bytes = store(content, ".jpg"), len(content)
            frame.blanked, frame.unblanked, frame.permanent_blanks = frame.blanks, "", len(frame.blanks)
            truth.labels = store(storage.read(truth.labels.name), ".png") if truth.labels else ""
            frame.pk, frame.study, frame.reference, truth.pk, truth.previous = None, copy, None, None, None
        with audit.logged(copy, actor, f"Copied from {study.slug}"):
            # Two copies at once would otherwise choose the same names.
            study.lock()
            copy.slug, copy.label = unused_slug(study.slug), _unused_label(study)
            copy.save()
            designs.copy_design(study, copy)
            masks.save_frames(frames)
            for question in questions:
                question.pk, question.study = None, copy
            copy.questions.bulk_create(questions)
            for template in study.mail_templates.values("kind", "language", "subject", "text"):
                copy.mail_templates.create(**template)
    return copy


def _unused_label(study: Study) -> str:
    taken = set(Study.objects.filter(team=study.team_id, title=study.title).values_list("label", flat=True))
    return next(label for n in count(1) if (label := "Copy" if n == 1 else f"Copy {n}") not in taken)
