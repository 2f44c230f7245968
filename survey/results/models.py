"""Derived from the readings. Any row here can be deleted and computed again."""

from django.db import models

from survey.readings.models import Reading
from survey.studies.models import Study


class Status(models.TextChoices):
    INCLUDED = "included"
    OUTLIER = "outlier"
    PARTIAL = "partial"
    EXCLUDED = "excluded"


class Result(models.Model):
    """A study's latest analysis. `files` maps each download's name to its stored file."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="result")
    computed_at = models.DateTimeField()
    summary = models.JSONField()
    files = models.JSONField()


class Score(models.Model):
    reading = models.OneToOneField(Reading, models.CASCADE, primary_key=True, related_name="score")
    status = models.CharField(max_length=10, choices=Status)
    reason = models.TextField(blank=True)
    metrics = models.JSONField()
