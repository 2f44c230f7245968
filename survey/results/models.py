"""Results and scores, which can be deleted and computed again, and the causes that feed them."""

from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from survey.readings.models import Reading
from survey.studies import storage
from survey.studies.models import Stimulus, Study, erasure


def gallery_file(condition: str = "") -> str:
    """The file that a condition's heat maps are drawn from. The second layer has no other files."""
    return f"gallery-{condition}.npz" if condition else "gallery.npz"


class Layer(models.IntegerChoices):
    """The parts of a study's results, by rising cost. Every change pays for the first alone."""

    SCORES = 1, "Scores and group means"
    STATISTICS = 2, "Tests and intervals"
    FILES = 3, "Figures and files"


class Status(models.TextChoices):
    INCLUDED = "included"
    OUTLIER = "outlier"
    PARTIAL = "partial"
    EXCLUDED = "excluded"


class Result(models.Model):
    """The latest version of one layer of a study's results. It holds every change up to `revision`.

    `files` maps each download's name to its stored file. Get a result from `Freshness`, never by a query.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="results", db_index=False)
    layer = models.PositiveSmallIntegerField(choices=Layer)
    revision = models.PositiveBigIntegerField(default=0)
    computed_at = models.DateTimeField()
    summary = models.JSONField()
    files = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "layer"], name="one_result_per_layer")]

    @classmethod
    def stored_files(cls) -> Iterator[str]:
        for files in cls.objects.values_list("files", flat=True):
            yield from files.values()


@receiver(erasure)
def _delete_results(study: Study, **_: Any) -> None:
    Result.objects.filter(study=study).defer("summary").delete()


@receiver(post_delete, sender=Result)
def _delete_files(instance: Result, **_: Any) -> None:
    storage.discard(instance.files.values())


class Score(models.Model):
    """A reading's part of the first layer, of that result's revision. `row` is its row of the table `readers`."""

    reading = models.OneToOneField(Reading, models.CASCADE, primary_key=True, related_name="score")
    status = models.CharField(max_length=10, choices=Status)
    reason = models.TextField(blank=True)
    flags = models.TextField(blank=True)
    metrics = models.JSONField()
    row = models.JSONField(default=list)


class Cause(models.Model):
    """What a researcher says misled readers at a place. It is tied to the place, since spots move a little."""

    frame = models.ForeignKey(Stimulus, models.CASCADE, related_name="causes")
    x = models.FloatField()
    y = models.FloatField()
    video_frame = models.PositiveIntegerField(null=True)
    name = models.CharField(max_length=60)
