"""Uploads, and the claim on the file storage."""

from collections.abc import Iterator

from django.db import models
from django.utils import timezone

from survey.studies.models.study import Study, new_token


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


class StorageId(models.Model):
    """One row: what this database's claim on the file storage is made from."""

    value = models.CharField(max_length=32, default=new_token)
    # The database is older than claims, so files that nobody has claimed are its own.
    inherits = models.BooleanField(default=False)
    # The last sweep found another's claim too, and so deleted nothing.
    is_shared = models.BooleanField(default=False)
