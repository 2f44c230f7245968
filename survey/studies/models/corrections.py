"""The history of a study's wording."""

from django.db import models
from django.utils import timezone


class Correction(models.Model):
    """What turned the version before into `version`.

    Each of `changes` has a phrase's `key`, `language` and `label`, with its words `before` and `after`.
    """

    study = models.ForeignKey("Study", models.CASCADE, related_name="corrections", db_index=False)
    version = models.PositiveSmallIntegerField()
    actor = models.CharField(max_length=254)
    reason = models.CharField(max_length=300)
    changes = models.JSONField()
    # By language. A page that was loaded before the correction still shows it.
    consent_before = models.JSONField()
    logo_before = models.FileField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [
            models.UniqueConstraint(fields=["study", "version"], name="one_correction_per_version")
        ]
