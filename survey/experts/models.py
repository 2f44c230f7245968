from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from survey.studies.models import Annotation, Stimulus, Study, new_token

MAX_NAME = 60


class Expert(models.Model):
    """A person who outlines a study's frames through a link. `name` is the author of their annotations."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="experts")
    name = models.CharField(max_length=MAX_NAME)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_expert_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experts:page", args=[self.token])


class DrawingQuerySet(models.QuerySet["Drawing"]):
    def begun(self) -> "DrawingQuerySet":
        """Those with strokes but no answer, on frames that are not left out."""
        return self.filter(annotation=None).exclude(strokes=[]).exclude(stimulus__role=Stimulus.Role.OUT)


class Drawing(models.Model):
    """The strokes of one expert or researcher on one frame, as last saved.

    `start` names the mask that a correction began from. `key` is the browser's name for the last save.
    `annotation` is the answer that the strokes gave, and is null while the frame is not done.
    On a clip, `strokes` are a researcher's edits of its key frames.
    """

    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="drawings")
    expert = models.ForeignKey(Expert, models.CASCADE, null=True, related_name="drawings")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="drawings")
    start = models.CharField(max_length=20, blank=True)
    strokes = models.JSONField(default=list)
    key = models.CharField(max_length=32)
    annotation = models.ForeignKey(Annotation, models.SET_NULL, null=True, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    objects = DrawingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stimulus", "expert"], name="one_drawing_per_expert"),
            models.UniqueConstraint(fields=["stimulus", "user", "start"], name="one_drawing_per_start"),
            models.CheckConstraint(
                condition=models.Q(expert=None) ^ models.Q(user=None), name="drawing_has_one_author"
            ),
        ]
