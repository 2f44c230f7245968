"""How a study is read, and what its readers are asked."""

from django.db import models


class Condition(models.Model):
    """How frames are read: the time limit, and the points that may be left on each."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="conditions")
    seconds = models.PositiveSmallIntegerField("seconds per frame", default=10)
    max_points = models.PositiveSmallIntegerField("points per frame", default=3)


class Arm(models.Model):
    """A sequence of rounds. Each participant is in one arm."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="arms")


class Round(models.Model):
    """One pass through the frames under one condition. An arm's rounds are numbered from 1."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField(default=1)
    condition = models.ForeignKey(Condition, models.RESTRICT, related_name="rounds")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arm", "number"], name="one_round_per_number")]


class Question(models.Model):
    """`prompt` maps languages to words. A choice has a `value`, for files, and a `label` per language."""

    class Kind(models.TextChoices):
        SINGLE = "single", "Single choice"
        MULTIPLE = "multiple", "Multiple choice"
        NUMBER = "number", "Number"
        TEXT = "text", "Text"

    class Stage(models.TextChoices):
        BEFORE = "before", "Before the frames"
        AFTER = "after", "After the frames"

    study = models.ForeignKey("Study", models.CASCADE, related_name="questions")
    key = models.SlugField(max_length=40)
    name = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SINGLE)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.BEFORE)
    required = models.BooleanField(default=True)
    place = models.PositiveIntegerField(default=0)
    prompt = models.JSONField()
    choices = models.JSONField(default=list)

    class Meta:
        ordering = ["place", "id"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_question_per_key")]

    def __str__(self) -> str:
        return self.name

    @property
    def values(self) -> list[str]:
        return [choice["value"] for choice in self.choices]
