"""The audit log."""

from django.db import models
from django.utils import timezone

from survey.studies.models.study import Study
from survey.teams.models import Team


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
