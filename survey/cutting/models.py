"""Neither table is backed up or copied: an original shows the patient's details."""

from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from scoring.rules.clips.timing import Timing
from survey.studies import storage
from survey.studies.models import Stimulus, Study


class Procedure(models.Model):
    """An original video, until it is erased. `preview` is a small copy that browsers play, which a worker makes.

    `file_name` may name the patient, so only its editors' page shows it, and all else goes by `number`.
    """

    BULKY = ("frame_times", "landmarks")

    study = models.ForeignKey(Study, models.CASCADE, related_name="procedures")
    number = models.PositiveIntegerField()
    file_name = models.TextField()
    case = models.TextField()
    video = models.FileField(max_length=200, blank=True)
    preview = models.FileField(max_length=200, blank=True)
    percent_read = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    # The rest are those of a `Preview`.
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    length = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    frame_times = models.JSONField(null=True)
    landmarks = models.JSONField(default=list)
    damaged = models.JSONField(default=list)
    cut_short = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_procedure_per_number")]

    def __str__(self) -> str:
        return f"procedure {self.number}"

    @property
    def timing(self) -> Timing:
        return Timing(self.length, self.seconds, self.frame_times and tuple(self.frame_times))


class Cut(models.Model):
    """A clip from video frame `first` to `last`, both included, or without `last` a still.

    It waits for a worker until it has its `stimulus` or an `error`. `name` is the stimulus's.
    """

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="cuts")
    name = models.CharField(max_length=255)
    first = models.PositiveIntegerField()
    last = models.PositiveIntegerField(null=True)
    stimulus = models.OneToOneField(Stimulus, models.CASCADE, null=True, related_name="cut")
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["first", "last"]
        constraints = [models.UniqueConstraint(fields=["procedure", "name"], name="one_cut_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_clip(self) -> bool:
        return self.last is not None


@receiver(post_delete, sender=Procedure)
def _discard_files(instance: Procedure, **_: Any) -> None:
    storage.discard([instance.video.name, instance.preview.name])
