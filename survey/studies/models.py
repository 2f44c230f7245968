import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from survey.jobs.queue import owe

EXPERIENCE = ("<200", "200-1000", ">1000")
ANALYSE = "analyse"


def new_token() -> str:
    # Hexadecimal survives mail clients, which cut a trailing "-" or "_" off a link.
    return secrets.token_hex(16)


class Study(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    synthetic = models.BooleanField(default=False)
    seconds = models.PositiveSmallIntegerField("seconds per frame", default=10)
    max_points = models.PositiveSmallIntegerField("points per frame", default=3)
    calibration_token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    @property
    def calibration_path(self) -> str:
        return reverse("reader:calibration", args=[self.calibration_token])

    def results_changed(self) -> None:
        """Call this in the transaction of any change that a result depends on."""
        owe(ANALYSE, self.id)


class Frame(models.Model):
    """`image` is what readers get; `labels` numbers the lesions, and is empty where there is none."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="frames")
    name = models.CharField(max_length=255)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    image = models.FileField(max_length=200)
    image_bytes = models.PositiveIntegerField()
    labels = models.FileField(max_length=200, blank=True)
    lesions = models.JSONField(default=list)
    specks = models.JSONField(default=list)
    case = models.TextField(blank=True)
    modality = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    warnings = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_frame_per_name")]

    def __str__(self) -> str:
        return self.name


class Upload(models.Model):
    """Files on their way to a worker. `files` maps the user's paths to stored files."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    kind = models.CharField(max_length=30)
    files = models.JSONField()
    options = models.JSONField(default=dict)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    finished = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
