import secrets

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from scoring.rules.calibration import DEVICES
from survey.studies.models import Arm, Round, Stimulus, Study, new_token

NO_GROUP = "Not given"
DEVICE_CHOICES = [(device, device.title()) for device in DEVICES]


def new_reader_name() -> str:
    return f"R-{secrets.token_hex(5).upper()}"


class Channel(models.Model):
    """An open link. Each reader who starts from it gets a personal one."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="channels")
    name = models.CharField(max_length=100)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    revoked = models.BooleanField(default=False)
    # The most readings that it may start.
    cap = models.PositiveIntegerField(default=1000)
    # By a field's key, the value that every reader from this link gets.
    field_values = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("reader:open", args=[self.token])


class Invitation(models.Model):
    """A personal link. A pilot link works in a draft too, and its reading never counts."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    channel = models.ForeignKey(Channel, models.RESTRICT, null=True, related_name="invitations")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    pilot = models.BooleanField(default=False)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)
    # The key of the question that turned its holder away. Nothing else is kept of them.
    screened_out_by = models.CharField(max_length=40, blank=True, db_default="", default="")
    # By a field's key, its value in the contact list or, from an open link, in the address that the reader opened.
    field_values = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        # `reverse` would load every view, which takes most of the time of `invite`.
        return f"/r/{self.token}/"


class DroppedParameter(models.Model):
    """The name of something that a link's address held after "?", and that was not kept. Its value is never stored."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="dropped_parameters", db_index=False)
    name = models.CharField(max_length=40)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_dropped_parameter")]


class Participant(models.Model):
    """A person who consented, or whose readings were imported. `name` is their pseudonym in pages and files."""

    class Source(models.TextChoices):
        LIVE = "live"
        PILOT = "pilot"
        IMPORTED = "imported"
        SIMULATED = "simulated"

    study = models.ForeignKey(Study, models.PROTECT, related_name="participants")
    arm = models.ForeignKey(Arm, models.PROTECT, related_name="participants")
    # False for an import that did not say which condition came first: `arm` then only holds its rounds.
    arm_known = models.BooleanField(default=True)
    invitation = models.OneToOneField(Invitation, models.PROTECT, null=True, related_name="participant")
    name = models.CharField(max_length=200, default=new_reader_name)
    source = models.CharField(max_length=10, choices=Source, default=Source.LIVE)
    language = models.CharField(max_length=10, blank=True)
    consent = models.TextField(blank=True)
    answers = models.JSONField(default=dict)
    answered_after = models.BooleanField(default=False)
    # The researcher's reason for leaving them out of the results.
    exclusion = models.CharField(max_length=300, blank=True)
    # The researcher put them back, although they are excluded by default.
    reinstated = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_participant_per_name")]

    def __str__(self) -> str:
        return self.name

    def group(self, study: Study) -> str:
        return self.answers.get(study.group_by, NO_GROUP)


class Block(models.Model):
    """The permuted block that a group is filling. `places` holds the index of an arm for each place left."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    group = models.TextField()
    places = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "group"], name="one_block_per_group")]


def imported_sources(study: Study) -> list[str]:
    """Simulated readers are a synthetic study's own, and come into any other from a file."""
    return [Participant.Source.IMPORTED, *([] if study.synthetic else [Participant.Source.SIMULATED])]


def has_simulated_readers(study: Study) -> bool:
    return study.synthetic or study.participants.filter(source=Participant.Source.SIMULATED).exists()


PILOT_READING = Q(participant__source=Participant.Source.PILOT)


class ReadingQuerySet(models.QuerySet["Reading"]):
    def without_pilots(self) -> "ReadingQuerySet":
        return self.filter(~PILOT_READING)


class Reading(models.Model):
    """One participant in one round. `order` holds stimulus ids; `stored` counts the trials.

    `device` is the one on which it began.
    """

    # The participant's, repeated to save the queries over a study's trials a join.
    study = models.ForeignKey(Study, models.PROTECT, related_name="readings")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="readings", db_index=False)
    round = models.ForeignKey(Round, models.PROTECT, related_name="readings")
    device = models.CharField(max_length=10, choices=DEVICE_CHOICES)
    order = models.JSONField(default=list)
    # False for an import that gave no order: its positions then only number the frames.
    order_known = models.BooleanField(default=True)
    # The participant has been prepared, and calibrated if the task takes points, so trials may follow.
    calibrated = models.BooleanField(default=False)
    stored = models.PositiveIntegerField(default=0)
    # The frame in progress when the page was last left, so that another device shows only the time left.
    # A participant's first reading holds it for all, and its position counts through all.
    unfinished = models.JSONField(null=True)
    # For a round after a wait: when it may begin. It is set when the round before ends.
    opens_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    # The study's version on the page where it began, and the highest on a page that sent an answer.
    # A reading that has not begun, or was not read here, has neither.
    text_version = models.PositiveSmallIntegerField(null=True)
    last_text_version = models.PositiveSmallIntegerField(null=True)
    # When its last trial arrived. It may still be excluded, and so not count as complete.
    completed_at = models.DateTimeField(null=True)
    # Set with the last trial, so that the default exclusion needs no look at the trials.
    median_ms = models.FloatField(null=True)
    point_count = models.PositiveIntegerField(null=True)

    objects = ReadingQuerySet.as_manager()

    # Only on those from `exclusions.readings_of`.
    reason: str

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "round"], name="one_reading_per_round")]

    def __str__(self) -> str:
        return self.participant.name


class Browser(models.Model):
    """A device, as its user declared it and as the page saw it. A participant's second one is a change of device.

    One that only took the stand-alone calibration has no participant.
    """

    study = models.ForeignKey(Study, models.PROTECT, related_name="browsers")
    participant = models.ForeignKey(
        Participant, models.CASCADE, null=True, related_name="browsers", db_index=False
    )
    key = models.CharField(max_length=32)
    device = models.CharField(max_length=10, choices=DEVICE_CHOICES)
    equipment = models.JSONField()
    # The last position that it may have shown, as far as the server knows, counting through all rounds.
    last_position = models.PositiveIntegerField(default=0)
    # Its latest report: when it was sent, whether the page was hidden, and the frame in progress.
    report = models.JSONField(null=True)
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["participant", "key"], name="one_browser_per_key"),
            models.UniqueConstraint(
                fields=["study", "key"], condition=Q(participant=None), name="one_lone_browser_per_key"
            ),
        ]


class Trial(models.Model):
    """One stimulus shown in one reading. It never changes once stored.

    `events` holds every click and take-back; `points` holds those left at the end. Each of `answers` has a
    `question`, a `value` and, unless imported, its time in `ms`. A rating of a point has its index as `point`.
    A diagnosis that timed out has the value None. On a clip, a point is x, y and its video frame.
    """

    class Ending(models.TextChoices):
        NEXT = "next"
        TIMEOUT = "timeout"
        UNKNOWN = "unknown"

    class Question(models.TextChoices):
        RATING = "rating"
        DIAGNOSIS = "diagnosis"
        CONFIDENCE = "confidence"

    class Confidence(models.TextChoices):
        HIGH = "high"
        LOW = "low"

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="trials", db_index=False)
    position = models.PositiveIntegerField()
    stimulus = models.ForeignKey(Stimulus, models.PROTECT, related_name="trials")
    device = models.CharField(max_length=10, choices=DEVICE_CHOICES)
    events = models.JSONField()
    points = models.JSONField()
    answers = models.JSONField(null=True)
    # The digest of the prompts that the browser drew.
    prompts = models.CharField(max_length=16, db_default="", default="")
    # Of a clip that was read here: its `stalls`, and how many video frames were `shown` and `dropped`.
    playback = models.JSONField(null=True)
    # From 0 to 23, by the reader's own clock, where it is known.
    local_hour = models.PositiveSmallIntegerField(null=True)
    visible_ms = models.FloatField(null=True)
    ended = models.CharField(max_length=10, choices=Ending, default=Ending.UNKNOWN)
    shown_width = models.FloatField(null=True)
    shown_height = models.FloatField(null=True)
    interruptions = models.JSONField(default=list)
    # Another device may have shown the frame first, and never said so.
    maybe_seen = models.BooleanField(default=False, db_default=False)
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "position"], name="one_trial_per_position"),
            models.UniqueConstraint(fields=["reading", "stimulus"], name="one_trial_per_stimulus"),
        ]


class LateTrial(models.Model):
    """An answer that is not scored: a second one to a frame, from a device that was offline while another went on,
    or any that arrived after the study's feedback was released.
    """

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="late_trials")
    position = models.PositiveIntegerField()
    stimulus = models.ForeignKey(Stimulus, models.PROTECT, related_name="late_trials")
    answer = models.JSONField()
    received_at = models.DateTimeField(default=timezone.now)


class CalibrationRun(models.Model):
    """A browser's completed calibration. Each card keeps its size and crosses beside its clicks."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="calibration_runs")
    browser = models.OneToOneField(Browser, models.CASCADE, related_name="calibration")
    # As it was during the run: a phone may have been turned since the browser was first seen.
    equipment = models.JSONField(default=dict)
    cards = models.JSONField()
    # The researcher's reason for leaving the run out of the tolerances.
    exclusion = models.CharField(max_length=300, blank=True)
    received_at = models.DateTimeField(default=timezone.now)

    # Only on those from `calibration.runs_of`.
    reason: str
