"""Model runs, and the outside teams that submit some of them."""

from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models import Q
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from scoring.networks.wording import methods_sentence
from survey.studies.models import Study, Upload, copied, erasure, new_token

MAX_NAME = 100


class OutsideTeam(models.Model):
    """A team that may submit `allowance` models to a study without seeing its masks. Its token is its link."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="outside_teams")
    name = models.CharField(max_length=MAX_NAME)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    allowance = models.PositiveSmallIntegerField(default=3)
    revoked = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def get_absolute_url(self) -> str:
        return reverse("baselines:team", args=[self.token])

    @property
    def submissions(self) -> "models.QuerySet[ModelRun]":
        return ModelRun.submissions.filter(outside_team=self)


class OwnRunManager(models.Manager["ModelRun"]):
    def get_queryset(self) -> "models.QuerySet[ModelRun]":
        return super().get_queryset().filter(outside_team__isnull=True)


class SubmissionManager(models.Manager["ModelRun"]):
    def get_queryset(self) -> "models.QuerySet[ModelRun]":
        return super().get_queryset().filter(outside_team__isnull=False)


class ModelRun(models.Model):
    """An AI model's detections on a study's frames: one of the study's own models, or an outside team's submission.

    `ModelRun.objects` and `study.model_runs` give only the study's own. Submissions have to be asked for, as
    `ModelRun.submissions` or `team.submissions`. A join through `model_runs__` uses no manager, and meets both.

    `points` holds [frame id, x, y], and `sweep` holds [threshold, points] for other thresholds. `kind`,
    `threshold`, `outside` and `notes` are those of `scoring.rules.detections.Detections`. The first release
    recorded no `kind` for a submission, which leaves it blank.

    On clips, `points` is empty, and the detections are in the files that `clip_files` lists.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="model_runs")
    name = models.CharField(max_length=MAX_NAME)
    kind = models.CharField(max_length=20)
    threshold = models.FloatField(null=True)
    points = models.JSONField(null=True)
    sweep = models.JSONField(default=list)
    outside = models.PositiveIntegerField(null=True)
    # Where the detections are boxes: each point's x, y, width and height, in the order of `points`.
    boxes = models.JSONField(null=True)
    # The same, where they are regions' centroids. These are only drawn, and never scored as boxes.
    bounds = models.JSONField(null=True)
    # Where they came from soft maps: as `heat_maps.py` writes them. Each is a kilobyte or so.
    heat_maps = models.JSONField(null=True)
    # Where Polypspot ran the network: its file's hash and its settings.
    network = models.JSONField(null=True)
    # Where the model gave scores: [frame id, x, y, score] at any score. With null for x and y, it rates a frame.
    ratings = models.JSONField(null=True)
    # By clip id: its stored `file`, the `count` of its detections and their `digest`.
    clip_files = models.JSONField(null=True)
    # Its output is what aided readers see.
    shown_as_prompts = models.BooleanField(default=False)
    notes = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    # A submission counts against its team's allowance from its arrival, so it has a row before it has points.
    outside_team = models.ForeignKey(OutsideTeam, models.CASCADE, null=True, related_name="+")
    upload = models.OneToOneField(Upload, models.CASCADE, null=True, related_name="model_run")
    # A submission's scores against the latest published baseline, once it has been read.
    totals = models.JSONField(null=True)

    # The first manager is the default, which `study.model_runs` uses too.
    objects = OwnRunManager()
    submissions = SubmissionManager()

    # The fields that grow with the study. A list of models defers them.
    DETECTIONS = ("points", "sweep", "boxes", "bounds", "heat_maps", "ratings")
    # Until it is stored: the ids of the frames that its detections were read for.
    read_for: frozenset[int] | None = None
    # And the content of its `clip_files`.
    unstored: dict[str, bytes] | None = None

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "name"], condition=Q(outside_team__isnull=True), name="one_own_run_per_name"
            ),
            models.UniqueConstraint(
                fields=["study"], condition=Q(shown_as_prompts=True), name="one_prompting_run_per_study"
            ),
            models.CheckConstraint(
                condition=Q(outside_team__isnull=True, points__isnull=False)
                | Q(outside_team__isnull=False, upload__isnull=False),
                name="run_has_points_or_is_a_submission",
            ),
        ]

    @classmethod
    def stored_files(cls) -> Iterator[str]:
        for files in cls._base_manager.values_list("clip_files", flat=True):
            yield from (own["file"] for own in (files or {}).values())

    @property
    def on_clips(self) -> bool:
        return self.clip_files is not None

    @property
    def detection_count(self) -> int:
        return len(self.points or []) + sum(own["count"] for own in (self.clip_files or {}).values())

    @property
    def is_submission(self) -> bool:
        return self.outside_team_id is not None

    @property
    def network_methods(self) -> str:
        """How the network was run, or "" if the model came as predictions."""
        return methods_sentence(self.network) if self.network else ""


@receiver(erasure)
def _blank_heat_maps(study: Study, **_: Any) -> None:
    from survey.ai.heat_maps import apply_blanks  # It imports this module.

    runs = study.model_runs.filter(heat_maps__isnull=False).only("study", "heat_maps")
    for run in apply_blanks(study, runs):
        run.save(update_fields=["heat_maps"])


@receiver(copied)
def _copy_prompts(study: Study, copy: Study, **_: Any) -> None:
    from survey.ai.copying import copy_prompts  # It imports this module.

    copy_prompts(study, copy)
