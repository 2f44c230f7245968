"""Copying a study."""

from collections import defaultdict
from itertools import count

from survey.studies import audit, branding, designs, masks, storage
from survey.studies.blanking import picture, require_done, video_name
from survey.studies.lifecycle import unused_slug
from survey.studies.models import Study, copied

COPIED = (
    "title",
    "team_id",
    "design",
    "has_clips",
    "synthetic",
    "independent_frames",
    "came_bare",
    "languages",
    "texts",
    "institution",
    "group_by",
    "reference_group",
    "margin",
    "calibrates",
    "removes_outliers",
    "positive_diagnosis",
    "diagnosis_threshold",
    "cut_points",
    "quotas",
)


def copy_study(study: Study, actor: object) -> Study:
    """A draft with the same design, truth and experts' outlines, and no readers. Its blanks cannot be undone."""
    require_done(study)
    copy = Study(**{name: getattr(study, name) for name in COPIED})
    frames = _frames(study)
    questions = list(study.questions.all())
    originals = {outline.id: outline for frame in frames for outline in frame.outlines}
    with storage.storing("frames") as store, storage.storing(branding.FOLDER) as store_logo:
        if study.logo:
            copy.logo = storage.copy(study.logo.name, store_logo)
        for frame, truth, outlines, _ in frames:
            content = picture(frame)
            frame.image, frame.image_bytes = store(content, ".jpg"), len(content)
            if frame.is_clip:
                frame.video, frame.unblanked_video = storage.copy(video_name(frame), store), ""
            frame.blanked, frame.unblanked, frame.permanent_blanks = frame.blanks, "", len(frame.blanks)
            if truth and truth.labels:
                truth.labels = storage.copy(truth.labels.name, store)
            if truth and truth.tracks:
                truth.tracks = storage.copy(truth.tracks.name, store)
            for annotation in filter(None, [truth, *outlines]):
                annotation.pk, annotation.previous = None, None
            frame.pk, frame.study, frame.reference = None, copy, None
        with audit.logged(copy, actor, f"Copied from {study.slug}"):
            # Two copies at once would otherwise choose the same names.
            study.lock()
            copy.slug, copy.label = unused_slug(study.slug), _unused_label(study)
            copy.save()
            designs.create(copy, **designs.settings_of(study))
            masks.save_frames(frames)
            for frame, *_ in frames:
                if frame.kept_despite:
                    frame.kept_despite = [originals[outline].id for outline in frame.kept_despite]
                    frame.save(update_fields=["kept_despite"])
            for expert in study.experts_aside.all():
                copy.experts_aside.create(name=expert.name)
            for question in questions:
                question.pk, question.study = None, copy
            copy.questions.bulk_create(questions)
            for template in study.mail_templates.values("kind", "language", "subject", "text"):
                copy.mail_templates.create(**template)
            for translation in study.translations.values("code", "name", "is_rtl", "words", "sources"):
                copy.translations.create(**translation)
            copied.send(Study, study=study, copy=copy)
    return copy


def _frames(study: Study) -> list[masks.NewFrame]:
    # The frames first, so that every outline that a reference rests on is among those read.
    stimuli, outlines = list(study.stimuli.all()), defaultdict(list)
    for outline in study.annotations.by_experts().order_by("id"):
        outlines[outline.stimulus_id].append(outline)
    frames = []
    for frame in stimuli:
        own, rests_on = outlines[frame.id], frame.reference.rests_on if frame.reference else []
        frames.append(masks.NewFrame(frame, frame.reference, own, [one for one in own if one.id in rests_on]))
    return frames


def _unused_label(study: Study) -> str:
    taken = set(Study.objects.filter(team=study.team_id, title=study.title).values_list("label", flat=True))
    return next(label for n in count(1) if (label := "Copy" if n == 1 else f"Copy {n}") not in taken)
