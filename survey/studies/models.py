import secrets
from collections.abc import Iterator
from typing import Any

from django.db import models, transaction
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone

from scoring.errors import InputError
from survey.jobs.queue import enqueue
from survey.site.statements import execute
from survey.teams.models import Team
from survey.teams.roles import teams_of

ANALYSE = "analyse"
LANGUAGES = {"en": "English", "es": "Español"}

# Sent with `study` in the transaction of an erasure, so that whatever was derived from the data goes too.
erasure = Signal()


def new_token() -> str:
    # Hexadecimal survives mail clients, which cut a trailing "-" or "_" off a link.
    return secrets.token_hex(16)


def all_languages() -> list[str]:
    return list(LANGUAGES)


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
    synthetic = models.BooleanField(default=False)
    # The researcher's word that each frame without a case is from a different patient.
    independent_frames = models.BooleanField(default=False)
    # Frames came without truth, so outlining them is one of the study's steps.
    came_bare = models.BooleanField(default=False)
    languages = models.JSONField(default=all_languages)
    texts = models.JSONField(default=dict)
    group_by = models.CharField(max_length=40, default="experience")
    reference_group = models.CharField(max_length=200, default=">1000")
    margin = models.FloatField(default=5.0)
    public = models.BooleanField(default=False)
    closes_at = models.DateTimeField(null=True, blank=True)
    quotas = models.JSONField(default=dict)
    calibration_token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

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
    def frames(self) -> "models.QuerySet[Stimulus]":
        """The frames that are read and scored."""
        return self.stimuli.filter(role=Stimulus.Role.STUDY)

    @property
    def without_truth(self) -> "models.QuerySet[Stimulus]":
        """The frames that readers would see, and that have no truth yet."""
        return self.stimuli.filter(reference=None).exclude(role=Stimulus.Role.OUT)

    @property
    def needs_outlines(self) -> bool:
        return self.without_truth.exists()

    @property
    def annotations(self) -> "AnnotationQuerySet":
        return Annotation.objects.filter(stimulus__study=self)

    @property
    def condition(self) -> "Condition":
        """The condition of a study that has only one."""
        return self.conditions.get()

    @property
    def grouping(self) -> "Question":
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
    def calibration_path(self) -> str:
        return reverse("reader:calibration", args=[self.calibration_token])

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


class Condition(models.Model):
    """How frames are read: the time limit, and the points that may be left on each."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="conditions")
    seconds = models.PositiveSmallIntegerField("seconds per frame", default=10)
    max_points = models.PositiveSmallIntegerField("points per frame", default=3)


class Arm(models.Model):
    """A sequence of rounds. Each participant is in one arm."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="arms")


class Round(models.Model):
    """One pass through the frames under one condition. An arm's rounds are numbered from 1."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField(default=1)
    condition = models.ForeignKey(Condition, models.RESTRICT, related_name="rounds")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arm", "number"], name="one_round_per_number")]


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


# The frames whose `warnings` are not empty.
WARNED = ~models.Q(import_warnings=[]) | (
    models.Q(reference__isnull=False) & ~models.Q(reference__warnings=[])
)


class StimulusManager(models.Manager["Stimulus"]):
    def get_queryset(self) -> "models.QuerySet[Stimulus]":
        return super().get_queryset().select_related("reference")


class Stimulus(models.Model):
    """What a trial shows: a frame. `image` is what readers get, and `reference` what they are scored against.

    `blanks` are the rectangles to hide, as shares of the frame, and `blanked` those that `image` has
    lost already. `unblanked` allows a change of mind until they are final; it lacks only the first
    `permanent_blanks` of them.
    """

    class Role(models.TextChoices):
        STUDY = "study", "In the study"
        PRACTICE = "practice", "Practice"
        OUT = "out", "Left out"

    study = models.ForeignKey(Study, models.CASCADE, related_name="stimuli")
    name = models.CharField(max_length=255)
    # Where it lay in its source, which may tell its case.
    folder = models.TextField(blank=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.STUDY)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    image = models.FileField(max_length=200)
    image_bytes = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)
    blanks = models.JSONField(default=list)
    blanked = models.JSONField(default=list)
    unblanked = models.FileField(max_length=200, blank=True)
    permanent_blanks = models.PositiveIntegerField(default=0)
    # Null until the truth of a frame that came without one is drawn or agreed.
    reference = models.OneToOneField("Annotation", models.SET_NULL, null=True, related_name="+")
    # The ids of the experts' outlines that the researcher saw when they last chose to keep the reference as it is.
    kept_despite = models.JSONField(null=True)
    # It is left out, and the reason is that the experts disagreed.
    out_for_disagreement = models.BooleanField(default=False)
    case = models.TextField(blank=True)
    modality = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    # What its import warned of, if it came without a truth to hold that.
    import_warnings = models.JSONField(default=list)

    objects = StimulusManager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "stimuli"
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_frame_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def truth(self) -> "Annotation":
        """The reference. A frame without one is refused here, so that it cannot pass for lesion-free."""
        if not self.reference:
            raise InputError(f"{self} has no truth yet. Draw or agree it under Outlines.")
        return self.reference

    @property
    def lesions(self) -> list[dict[str, Any]]:
        return self.truth.lesions

    @property
    def warnings(self) -> list[str]:
        return [*self.import_warnings, *(self.reference.warnings if self.reference else [])]

    @property
    def undoable_blanks(self) -> bool:
        return len(self.blanks) > self.permanent_blanks and not self.study.blanks_are_final


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def by_experts(self) -> "AnnotationQuerySet":
        return self.filter(origin__in=[Annotation.Origin.EXPERT, Annotation.Origin.WITHDRAWN])

    def latest_outlines(self) -> "AnnotationQuerySet":
        """Each expert's latest outline of each frame, in the order in which they came."""
        own = self.filter(origin=Annotation.Origin.EXPERT).values("stimulus", "author")
        latest = own.annotate(latest=models.Max("id")).values("latest")
        return Annotation.objects.filter(id__in=latest).order_by("id")

    def current_outlines(self, study_id: int) -> "AnnotationQuerySet":
        """The outlines that count: the latest, less those of the study's experts who are set aside."""
        aside = SetAsideExpert.objects.filter(study=study_id).values("name")
        return self.exclude(author__in=aside).latest_outlines()


class Annotation(models.Model):
    """One version of a stimulus's truth. Once it has been the reference, it is kept and never changes.

    `labels` is an image that numbers the lesions, and is empty where there is none. `origin` and `author`
    are empty where they are not known. Within a study, an expert is known by name: their outline of a frame is
    their latest annotation of it. That is never the reference itself, and has `runs` in place of `labels`.
    """

    class Origin(models.TextChoices):
        IMPORT = "import"
        CORRECTION = "correction"
        EXPERT = "expert"
        # An expert's outline of a frame that they have since left undone.
        WITHDRAWN = "withdrawn"
        CONSENSUS = "consensus"

    class Form(models.TextChoices):
        MASK = "mask"
        POLYGONS = "polygons"
        BOXES = "boxes"
        DRAWN = "drawn"

    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="annotations")
    origin = models.CharField(max_length=10, choices=Origin, blank=True)
    author = models.CharField(max_length=150, blank=True)
    form = models.CharField(max_length=10, choices=Form, default=Form.MASK)
    # For a consensus: one of `scoring.rules.consensus.RULES`, or "expert" where one expert's outline was taken.
    rule = models.CharField(max_length=20, blank=True)
    # That expert's name.
    taken_from = models.CharField(max_length=150, blank=True)
    # The ids of the experts' outlines that counted when it was agreed or drawn.
    rests_on = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    # It waits for the researcher to accept it.
    proposed = models.BooleanField(default=False)
    # The reference that it took over from, to which an undo goes back.
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    labels = models.FileField(max_length=200, blank=True)
    # As `packed_runs.py` writes them. Comparing thousands of outlines must not take a file and a decoding each.
    runs = models.TextField(blank=True)
    lesions = models.JSONField(default=list)
    specks = models.JSONField(default=list)
    warnings = models.JSONField(default=list)

    objects = AnnotationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["stimulus"], condition=models.Q(proposed=True), name="one_proposal_per_stimulus"
            )
        ]

    @property
    def description(self) -> str:
        """What kind of version it is, as a page words it."""
        if self.origin == self.Origin.CONSENSUS:
            if self.taken_from:
                return f"{self.taken_from}'s outline"
            experts = len(self.rests_on)
            return f"The {self.rule} of {experts} experts" if experts > 1 else "The one expert's outline"
        if self.origin == self.Origin.CORRECTION:
            return "Drawn here" if self.form == self.Form.DRAWN else "An uploaded mask"
        words = {"expert": "An expert's outline", "withdrawn": "An expert's outline, since taken back"}
        return words.get(self.origin, "Came with the frame")


class SetAsideExpert(models.Model):
    """An expert whose outlines are kept, but count in no agreement or consensus."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="experts_aside")
    name = models.CharField(max_length=150)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_set_aside_per_name")]


class StorageId(models.Model):
    """One row: what this database's claim on the file storage is made from."""

    value = models.CharField(max_length=32, default=new_token)
    # The database is older than claims, so files that nobody has claimed are its own.
    inherits = models.BooleanField(default=False)
    # The last sweep found another's claim too, and so deleted nothing.
    is_shared = models.BooleanField(default=False)


class Question(models.Model):
    """`prompt` maps languages to words. A choice has a `value`, for files, and a `label` per language."""

    class Kind(models.TextChoices):
        SINGLE = "single", "Single choice"
        MULTIPLE = "multiple", "Multiple choice"
        NUMBER = "number", "Number"
        TEXT = "text", "Text"

    class Stage(models.TextChoices):
        BEFORE = "before", "Before the frames"
        AFTER = "after", "After the frames"

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    key = models.SlugField(max_length=40)
    name = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SINGLE)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.BEFORE)
    required = models.BooleanField(default=True)
    place = models.PositiveIntegerField(default=0)
    prompt = models.JSONField()
    choices = models.JSONField(default=list)

    class Meta:
        ordering = ["place", "id"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_question_per_key")]

    def __str__(self) -> str:
        return self.name

    @property
    def values(self) -> list[str]:
        return [choice["value"] for choice in self.choices]


class Upload(models.Model):
    """Files on their way to a worker. `files` maps the user's paths to stored files.

    With a `question`, it counts as finished and keeps its files until that is answered: see `upload_questions.py`.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    kind = models.CharField(max_length=30)
    files = models.JSONField()
    options = models.JSONField(default=dict)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    finished = models.BooleanField(default=False)
    question = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def preview_files(self) -> list[str]:
        choices = self.question["choices"] if self.question else []
        previews = [preview for choice in choices for preview in choice["previews"]]
        return [name for preview in previews for name in (preview["overlay"], preview["picture"]) if name]

    @property
    def all_files(self) -> list[str]:
        return [*self.files.values(), *self.preview_files]

    @classmethod
    def stored_files(cls) -> Iterator[str]:
        for upload in cls.objects.only("files", "question"):
            yield from upload.all_files


class AuditEntry(models.Model):
    """Who did what. The actor is kept by name, so that the entry outlives the account."""

    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="audit")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="audit")
    actor = models.CharField(max_length=150)
    action = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "audit entries"
