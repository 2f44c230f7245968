"""A study, and the count of its changes."""

import secrets
from typing import Any

from django.db import models, transaction
from django.dispatch import Signal
from django.utils import timezone

from survey.jobs.queue import enqueue
from survey.site.statements import execute
from survey.studies.models.design import Condition, Design, Question
from survey.studies.models.frames import Annotation, AnnotationQuerySet, Stimulus
from survey.teams.models import Team
from survey.teams.roles import teams_of

ANALYSE = "analyse"
# Those in frontend/locale, which a researcher can tick.
LANGUAGES = {
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "de": "Deutsch",
    "it": "Italiano",
    "pt": "Português",
}
DEFAULT_LANGUAGES = ("en", "es")


# Sent with `study` in the transaction of an erasure, so that whatever was derived from the data goes too.
erasure = Signal()
# Sent with `study` and `copy` in the transaction that makes a copy, once that has its frames.
copied = Signal()


def new_token() -> str:
    # Hexadecimal survives mail clients, which cut a trailing "-" or "_" off a link.
    return secrets.token_hex(16)


def all_languages() -> list[str]:
    """All that a new study offers. The first migration names this function."""
    return list(DEFAULT_LANGUAGES)


class StudyQuerySet(models.QuerySet["Study"]):
    def visible_to(self, user: Any) -> "StudyQuerySet":
        return self.all() if user.is_superuser else self.filter(team__in=teams_of(user))


class Study(models.Model):
    """`texts` holds, per language, the texts that differ from the default. `group_by` is a question's key.

    Readers see `title`. `label` tells studies of one title apart in the admin.
    """

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True, related_name="studies")
    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=200)
    label = models.CharField(max_length=60, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    design = models.CharField(max_length=20, choices=Design, default=Design.SINGLE)
    # Every stimulus is a clip. No study has both kinds.
    has_clips = models.BooleanField(default=False)
    synthetic = models.BooleanField(default=False)
    # The researcher's word that each frame without a case is from a different patient.
    independent_frames = models.BooleanField(default=False)
    # Frames came without truth, so outlining them is one of the study's steps.
    came_bare = models.BooleanField(default=False)
    languages = models.JSONField(default=all_languages)
    texts = models.JSONField(default=dict)
    institution = models.CharField(max_length=200, blank=True)
    logo = models.FileField(blank=True)
    # Of the wording, the institution and the logo. Each correction raises it.
    version = models.PositiveSmallIntegerField(default=1)
    group_by = models.CharField(max_length=40, default="experience")
    reference_group = models.CharField(max_length=200, default=">1000")
    margin = models.FloatField(default=5.0)
    # Without it, readers click no crosses, and the paper's errors give the tolerance.
    calibrates = models.BooleanField(default=True)
    removes_outliers = models.BooleanField(default=True)
    # The diagnosis that a negative predictive value rules out, and the percentage that confident answers must reach.
    positive_diagnosis = models.TextField(blank=True)
    diagnosis_threshold = models.FloatField(default=90.0)
    # By numeric column of frames.csv: the numbers at which results start a new range of it.
    cut_points = models.JSONField(default=dict)
    public = models.BooleanField(default=False)
    closes_at = models.DateTimeField(null=True, blank=True)
    quotas = models.JSONField(default=dict)
    calibration_token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    # From then on readers see their results and misses, so no later answer is scored.
    feedback_released_at = models.DateTimeField(null=True)

    objects = StudyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic(savepoint=False):
            is_new = self._state.adding
            super().save(*args, **kwargs)
            if is_new:
                Revision.objects.create(study_id=self.id)

    @property
    def noun(self) -> str:
        """What pages and files call one of its stimuli."""
        return "clip" if self.has_clips else "frame"

    @property
    def frames(self) -> "models.QuerySet[Stimulus]":
        """The frames or clips that are read and scored."""
        return self.stimuli.filter(role=Stimulus.Role.STUDY)

    @property
    def teaching_frames(self) -> "models.QuerySet[Stimulus]":
        """They keep their role in any design, though only training shows them."""
        return self.stimuli.filter(role=Stimulus.Role.TEACHING)

    @property
    def shown_frames(self) -> "models.QuerySet[Stimulus]":
        """The frames that readers see, whether scored or not."""
        frames = self.stimuli.exclude(role=Stimulus.Role.OUT)
        return frames if self.design == Design.TRAINING else frames.exclude(role=Stimulus.Role.TEACHING)

    @property
    def without_truth(self) -> "models.QuerySet[Stimulus]":
        return self.shown_frames.filter(reference=None)

    @property
    def needs_outlines(self) -> bool:
        return self.without_truth.exists() and self.condition.needs_masks

    @property
    def unconfirmed(self) -> "models.QuerySet[Stimulus]":
        """The clips whose regions were linked into lesions by overlap, and that wait for the researcher."""
        linked = self.shown_frames.filter(reference__identities=Annotation.Identities.LINKED)
        return linked if self.has_clips and self.condition.needs_masks else linked.none()

    @property
    def annotations(self) -> AnnotationQuerySet:
        return Annotation.objects.filter(stimulus__study=self)

    @property
    def condition(self) -> Condition:
        """The first condition, whose limits and task all the others share."""
        return self.conditions.all()[0]

    @property
    def scored_conditions(self) -> list[Condition]:
        """One or two. A difference is the second minus the first."""
        return [one for one in self.conditions.all() if not one.is_teaching]

    @property
    def reference_name(self) -> str:
        return self.grouping.name_of(self.reference_group)

    @property
    def grouping(self) -> Question:
        return self.questions.get(key=self.group_by)

    @property
    def is_open(self) -> bool:
        """The closing time holds to the second, whether or not a worker has noticed it."""
        return self.state == self.State.OPEN and not (self.closes_at and self.closes_at <= timezone.now())

    @property
    def blanks_are_final(self) -> bool:
        """Readers or a baseline then depend on the pictures as they are."""
        return bool(self.opened_at) or self.publications.exists()

    @property
    def asks_calibration(self) -> bool:
        return self.calibrates and self.condition.takes_points

    @property
    def calibration_path(self) -> str:
        # `reverse` would load every view, which takes most of the time of `open_study`.
        return f"/c/{self.calibration_token}/"

    def results_changed(self) -> None:
        """Call this in the transaction of any change that a result depends on."""
        results_changed(self.id)

    def data_erased(self) -> None:
        """Call this in the transaction that deletes answers or hides pixels, in place of `results_changed`."""
        self.lock()
        self.results_changed()
        Revision.objects.filter(study=self).update(last_erasure=models.F("number"))
        erasure.send(Study, study=self)
        PendingScrub.objects.create()

    def lock(self) -> "Study":
        """Wait for others who are changing the study, and return it as it then stands.

        Rows are locked in the order Study, Channel, Invitation, Reading, Participant, Revision.
        """
        return Study.objects.select_for_update(no_key=True).get(id=self.id)


class Revision(models.Model):
    """Counts the changes that a study's results depend on. Saving a stale `Study` cannot set it back.

    `last_erasure` is the number that the latest erasure brought. Single trials are too frequent to count
    as changes, so `trials` says how many there were when they were last counted as one.
    """

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    number = models.PositiveBigIntegerField(default=1)
    last_erasure = models.PositiveBigIntegerField(default=0)
    trials = models.PositiveBigIntegerField(default=0)


def results_changed(study_id: int) -> None:
    with transaction.atomic(savepoint=False):
        execute("UPDATE studies_revision SET number = number + 1 WHERE study_id = %s", [study_id])
        enqueue(ANALYSE, study_id)


class PendingScrub(models.Model):
    """An erasure whose bytes may still lie in SQLite's files."""
