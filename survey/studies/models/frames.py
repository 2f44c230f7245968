"""A study's frames, and the versions of their truth."""

from typing import Any

from django.db import models
from django.utils import timezone

from scoring.errors import InputError
from scoring.rules.clips.timing import Timing

# The frames whose `warnings` are not empty.
WARNED = ~models.Q(import_warnings=[]) | (
    models.Q(reference__isnull=False) & ~models.Q(reference__warnings=[])
)


class StimulusManager(models.Manager["Stimulus"]):
    def get_queryset(self) -> "models.QuerySet[Stimulus]":
        return super().get_queryset().select_related("reference")


class Stimulus(models.Model):
    """What a trial shows: a frame or a clip. `reference` is what readers are scored against.

    They get a frame's `image`, or a clip's `video`. A clip's `image` is its first video frame.

    `blanks` are the rectangles to hide, as shares of the frame, and `blanked` those that `image` has
    lost already. `unblanked` allows a change of mind until they are final; it lacks only the first
    `permanent_blanks` of them.
    """

    class Role(models.TextChoices):
        STUDY = "study", "In the study"
        PRACTICE = "practice", "Practice"
        TEACHING = "teaching", "Teaching"
        OUT = "out", "Left out"

    ROLE_FIELDS = ("role", "out_for_disagreement", "was_practice", "was_teaching")

    study = models.ForeignKey("Study", models.CASCADE, related_name="stimuli")
    name = models.CharField(max_length=255)
    # Where it lay in its source, which may tell its case.
    folder = models.TextField(blank=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.STUDY)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    image = models.FileField(max_length=200)
    image_bytes = models.PositiveIntegerField()
    video = models.FileField(max_length=200, blank=True)
    video_bytes = models.PositiveBigIntegerField(default=0)
    # A clip's `timing`. A frame has none of the three.
    length = models.PositiveIntegerField(null=True)
    seconds = models.FloatField(null=True)
    frame_times = models.JSONField(null=True)
    fingerprint = models.CharField(max_length=64)
    blanks = models.JSONField(default=list)
    blanked = models.JSONField(default=list)
    unblanked = models.FileField(max_length=200, blank=True)
    unblanked_video = models.FileField(max_length=200, blank=True)
    permanent_blanks = models.PositiveIntegerField(default=0)
    # Null until the truth of a frame that came without one is drawn or agreed.
    reference = models.OneToOneField("Annotation", models.SET_NULL, null=True, related_name="+")
    # The ids of the experts' outlines that the researcher saw when they last chose to keep the reference as it is.
    kept_despite = models.JSONField(null=True)
    # It is left out, and the reason is that the experts disagreed.
    out_for_disagreement = models.BooleanField(default=False)
    # It is left out, and was a practice or a teaching frame until then.
    was_practice = models.BooleanField(default=False)
    was_teaching = models.BooleanField(default=False)
    case = models.TextField(blank=True)
    modality = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    # The names in `metadata` are in lower case. This has those that the researcher wrote otherwise.
    headings = models.JSONField(default=dict)
    # When the true diagnosis in `metadata` was last corrected.
    diagnosis_changed_at = models.DateTimeField(null=True)
    # By language: what a teaching frame says after the reader's answer.
    explanation = models.JSONField(default=dict)
    # What its import warned of, if it came without a truth to hold that.
    import_warnings = models.JSONField(default=list)

    objects = StimulusManager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "stimuli"
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_frame_per_name")]

    def __str__(self) -> str:
        return self.name

    def give_role(self, role: str, for_disagreement: bool = False) -> None:
        """Set `ROLE_FIELDS`, without saving them."""
        left = self.role if role == self.Role.OUT else ""
        self.was_practice, self.was_teaching = left == self.Role.PRACTICE, left == self.Role.TEACHING
        self.role, self.out_for_disagreement = role, for_disagreement

    @property
    def is_clip(self) -> bool:
        return self.length is not None

    @property
    def timing(self) -> Timing:
        if self.length is None or self.seconds is None:
            raise ValueError(f"{self} is not a clip.")
        return Timing(self.length, self.seconds, self.frame_times and tuple(self.frame_times))

    @property
    def earlier_role(self) -> str:
        """The role to which a frame that is left out goes back."""
        if self.was_teaching:
            return self.Role.TEACHING
        return self.Role.PRACTICE if self.was_practice else self.Role.STUDY

    @property
    def truth(self) -> "Annotation":
        """The reference. A frame without one is refused here, so that it cannot pass for lesion-free."""
        if not self.reference:
            way = "Outline it under Clips" if self.is_clip else "Draw or agree it under Outlines"
            raise InputError(f"{self} has no truth yet. {way}.")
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
    A clip's has `tracks` in its place, and its `lesions` have the fields of a `ClipLesion`.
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
        KEY_FRAMES = "keyframes"

    class Identities(models.TextChoices):
        """How a clip's regions became lesions. Linked ones wait for the researcher."""

        GIVEN = "given"
        SINGLE = "single"
        LINKED = "linked"
        CONFIRMED = "confirmed"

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
    tracks = models.FileField(max_length=200, blank=True)
    identities = models.CharField(max_length=10, choices=Identities, blank=True)
    # Each with the lesion, the video frame and the `onward` of a `KeyFrame`.
    key_frames = models.JSONField(default=list)
    # What was done to a clip's truth to make this version, in words.
    change = models.TextField(blank=True)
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
    def is_interpolated(self) -> bool:
        """Whether any of a clip's outlines were interpolated between key frames."""
        return any(key["onward"] == "interpolated" for key in self.key_frames)

    @property
    def description(self) -> str:
        """What kind of version it is, as a page words it."""
        if self.tracks:
            return self.change or "Came with the clip"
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

    study = models.ForeignKey("Study", models.CASCADE, related_name="experts_aside")
    name = models.CharField(max_length=150)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_set_aside_per_name")]
