"""How a study is read, and what its readers are asked."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from django.db import models
from django.utils.text import slugify

from survey.studies.models.frames import Stimulus


def names_of(items: list[dict[str, Any]]) -> dict[str, str]:
    """What pages call each choice, row or diagnosis, by value: the value, or the `name` that a correction gave it.

    Should two then read alike, all keep their values.
    """
    names = {item["value"]: item.get("name", item["value"]) for item in items}
    return names if len(set(names.values())) == len(names) else {value: value for value in names}


class Design(models.TextChoices):
    SINGLE = "single", "Single reading"
    CROSSOVER = "crossover", "Crossover"
    SECOND_LOOK = "second-look", "Second look"
    TRAINING = "training", "Training"


class Condition(models.Model):
    """How frames are read. The fields in TASK are the same in all of a study's conditions.

    `name` is empty in a study with only one. Each of `diagnoses` has a `value`, as the column `diagnosis_column`
    of frames.csv has it, and a `label` per language.
    """

    class Name(models.TextChoices):
        UNAIDED = "unaided", "Without AI"
        AIDED = "aided", "With AI"
        PRETEST = "pretest", "Pre-test"
        TEACHING = "teaching", "Teaching"
        POSTTEST = "posttest", "Post-test"

    class Rating(models.TextChoices):
        POINT = "point", "Each point"
        FRAME = "frame", "Each frame"

    class Prompts(models.TextChoices):
        BOXES = "boxes", "Boxes"
        HEAT_MAP = "heat map", "Heat map"

    TASK = (
        "timed",
        "seconds",
        "max_points",
        "takes_points",
        "rating",
        "rating_levels",
        "diagnosis_column",
        "diagnoses",
        "diagnosis_seconds",
    )

    study = models.ForeignKey("Study", models.CASCADE, related_name="conditions")
    name = models.CharField(max_length=10, choices=Name, blank=True)
    # Without it, neither `seconds` nor `diagnosis_seconds` applies. Read them through the two limits below.
    timed = models.BooleanField(default=True)
    # A clip has its own length instead.
    seconds = models.PositiveSmallIntegerField("seconds per frame", default=10)
    # 0 sets no limit.
    max_points = models.PositiveSmallIntegerField("points per frame", default=3)
    takes_points = models.BooleanField(default=True)
    rating = models.CharField(max_length=10, choices=Rating, blank=True)
    # Readers rate from 1 to this. An import may bring any scale.
    rating_levels = models.PositiveSmallIntegerField(default=5)
    diagnosis_column = models.TextField(blank=True)
    diagnoses = models.JSONField(default=list)
    diagnosis_seconds = models.PositiveSmallIntegerField("seconds for a diagnosis", default=20)
    # How the study's prompting model is drawn. Empty where it is not shown.
    prompts = models.CharField(max_length=10, choices=Prompts, blank=True)

    class Meta:
        ordering = ["id"]

    @property
    def is_the_papers(self) -> bool:
        """The study's only condition, with points and nothing else."""
        return not (self.name or self.rating or self.diagnosis_column)

    @property
    def time_limit(self) -> int | None:
        return self.seconds if self.timed else None

    @property
    def diagnosis_limit(self) -> int | None:
        return self.diagnosis_seconds if self.timed else None

    @property
    def is_teaching(self) -> bool:
        """Its frames are the teaching frames. Each answer is followed by feedback, and none is scored."""
        return self.name == self.Name.TEACHING

    @property
    def frames(self) -> "models.QuerySet[Stimulus]":
        role = Stimulus.Role.TEACHING if self.is_teaching else Stimulus.Role.STUDY
        return Stimulus.objects.filter(study=self.study_id, role=role)

    @property
    def needs_masks(self) -> bool:
        """Points and ratings are scored against lesions, and a diagnosis alone is not."""
        return self.takes_points or bool(self.rating)

    @property
    def diagnosis_values(self) -> list[str]:
        return [choice["value"] for choice in self.diagnoses]

    @property
    def diagnosis_names(self) -> dict[str, str]:
        return names_of(self.diagnoses)


class Arm(models.Model):
    """A sequence of rounds. Each participant is in one arm."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="arms")


class Round(models.Model):
    """One pass through the frames under one condition. An arm's rounds are numbered from 1."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField(default=1)
    condition = models.ForeignKey(Condition, models.RESTRICT, related_name="rounds")
    # From the end of the round before.
    wait_days = models.PositiveSmallIntegerField(default=0)
    # It has the order of the round before, and each frame follows straight on its answer there.
    interleaved = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arm", "number"], name="one_round_per_number")]


class Question(models.Model):
    """`prompt` maps languages to words. A choice has a `value`, for files, and a `label` per language.

    A grid's `rows` have the same form, and its choices are the scale. Its answer maps rows to choices, by value.
    """

    class Kind(models.TextChoices):
        SINGLE = "single", "Single choice"
        MULTIPLE = "multiple", "Multiple choice"
        GRID = "grid", "Rating grid"
        NUMBER = "number", "Number"
        TEXT = "text", "Text"

    class Stage(models.TextChoices):
        BEFORE = "before", "Before the frames"
        AFTER = "after", "After the frames"
        FIELD = "field", "Carried by the link"

    study = models.ForeignKey("Study", models.CASCADE, related_name="questions")
    key = models.SlugField(max_length=40)
    name = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SINGLE)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.BEFORE)
    required = models.BooleanField(default=True)
    place = models.PositiveIntegerField(default=0)
    prompt = models.JSONField()
    choices = models.JSONField(default=list)
    rows = models.JSONField(default=list)
    # The value of the choice that comes with a text, which is answered under `other_key`.
    other = models.TextField(blank=True)
    # The values of the choices that end the study.
    screens_out = models.JSONField(default=list)
    # The key of an earlier question, and the values of which its answer must hold one.
    shown_if = models.CharField(max_length=40, blank=True)
    shown_for = models.JSONField(default=list)
    minimum = models.FloatField(null=True, blank=True)
    maximum = models.FloatField(null=True, blank=True)
    whole = models.BooleanField(default=False)

    class Meta:
        ordering = ["place", "id"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_question_per_key")]

    def __str__(self) -> str:
        return self.name

    @property
    def values(self) -> list[str]:
        return [choice["value"] for choice in self.choices]

    @property
    def names(self) -> dict[str, str]:
        return names_of(self.choices)

    @property
    def row_names(self) -> dict[str, str]:
        return names_of(self.rows)

    def name_of(self, value: str) -> str:
        return self.names.get(value, value)

    @property
    def is_field(self) -> bool:
        return self.stage == self.Stage.FIELD

    @property
    def is_clearable(self) -> bool:
        """Whether its radio buttons need a way back to no answer."""
        return not self.required and self.kind in (self.Kind.SINGLE, self.Kind.GRID)

    @property
    def row_values(self) -> list[str]:
        return [row["value"] for row in self.rows]

    @property
    def other_key(self) -> str:
        """No question's own key has a full stop."""
        return f"{self.key}.other"

    def take_key_and_place(self) -> None:
        """For a new one: an unused key from its name, and the last place."""
        others, stem = self.study.questions, slugify(self.name)[:35] or "question"
        taken = set(others.values_list("key", flat=True))
        self.key = next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)
        self.place = (others.aggregate(last=models.Max("place"))["last"] or 0) + 1

    def applies(self, answers: Mapping[str, Any]) -> bool:
        """Whether a reader with these answers is asked. A hidden question has no answer, so it hides its own."""
        if not self.shown_if:
            return True
        given = answers.get(self.shown_if)
        return any(one in self.shown_for for one in (given if isinstance(given, list) else [given]))
