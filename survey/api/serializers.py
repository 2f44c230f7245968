"""What the API takes and gives. Fields are named one by one, so that no link or token can slip in."""

from typing import Any

from rest_framework import serializers

from scoring.networks.settings import NORMALISATIONS, OUTPUTS, split_list
from scoring.rules.detections import DEFAULT_THRESHOLD
from survey.ai.models import ModelRun
from survey.readings.models import Participant
from survey.studies.designs import wait_of
from survey.studies.models import Design, Study
from survey.teams.models import Role
from survey.teams.roles import role_in


class RefusalSerializer(serializers.Serializer):
    detail = serializers.CharField(help_text="What is wrong, and what to do.")


REFUSALS: dict[Any, Any] = {"4XX": RefusalSerializer}


class ConditionSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="As in the column `condition` of the tables.")
    prompts = serializers.CharField(help_text="How prompts are drawn: boxes or heat map. Empty without any.")


class TaskSerializer(serializers.Serializer):
    takes_points = serializers.BooleanField()
    rating = serializers.CharField(help_text="What readers rate: point or frame. Empty if they do not.")
    rating_levels = serializers.IntegerField(help_text="A rating runs from 1 to this.")
    diagnosis_column = serializers.CharField(
        help_text="The frames' column with the truth. Empty if none is asked."
    )
    diagnoses = serializers.ListField(source="diagnosis_values", child=serializers.CharField())
    diagnosis_seconds = serializers.IntegerField(
        source="diagnosis_limit",
        allow_null=True,
        help_text="The time limit on a diagnosis, or null for none.",
    )


class StudySerializer(serializers.ModelSerializer):
    team = serializers.CharField(source="team.name", allow_null=True)
    role = serializers.SerializerMethodField(help_text="Yours: owner, editor or analyst.")
    frames = serializers.IntegerField(
        source="frames.count", help_text="Frames or clips that are read and scored."
    )
    readings = serializers.SerializerMethodField(help_text="Readers who started, pilots aside.")
    conditions = ConditionSerializer(many=True, help_text="One, without a name, in a single reading.")
    wait_days = serializers.SerializerMethodField(help_text="The washout between rounds, or 0.")
    teaching_frames = serializers.SerializerMethodField(help_text="Frames that teach, and are not scored.")
    task = TaskSerializer(source="condition")
    seconds = serializers.SerializerMethodField(
        help_text="The time limit on a frame. Null without one, and for clips, which play once."
    )
    timed = serializers.BooleanField(source="condition.timed", help_text="False if the time limit is off.")
    max_points = serializers.IntegerField(
        source="condition.max_points", help_text="Points per frame or clip; 0 for no cap."
    )
    languages = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Study
        fields = [
            *("slug", "title", "state", "synthetic", "team", "role", "has_clips", "frames", "readings"),
            *("seconds", "max_points", "languages", "group_by", "reference_group", "institution", "version"),
            *("design", "conditions", "wait_days", "teaching_frames", "task"),
            *("timed", "calibrates", "removes_outliers", "positive_diagnosis", "diagnosis_threshold"),
            *("created_at", "opened_at", "closes_at", "closed_at", "feedback_released_at"),
        ]
        read_only_fields = fields

    def get_readings(self, study: Study) -> int:
        return study.participants.exclude(source=Participant.Source.PILOT).count()

    def get_seconds(self, study: Study) -> int | None:
        return None if study.has_clips else study.condition.time_limit

    def get_wait_days(self, study: Study) -> int:
        return wait_of(study)

    def get_teaching_frames(self, study: Study) -> int:
        return study.teaching_frames.count() if study.design == Design.TRAINING else 0

    def get_role(self, study: Study) -> str:
        return Role(role_in(self.context["request"].user, study.team_id)).name.lower()


class FreshnessSerializer(serializers.Serializer):
    revision = serializers.IntegerField(help_text="Rises with each change that the results hold.")
    computed_at = serializers.DateTimeField(help_text="The results hold everything stored before this.")
    update_pending = serializers.BooleanField(help_text="Whether something has changed since.")
    update_failed = serializers.BooleanField(help_text="Whether the worker failed to catch up with it.")


class ResultSerializer(FreshnessSerializer):
    basis = serializers.CharField(help_text="The rules and readers that the results rest on.")
    flow = serializers.DictField(child=serializers.IntegerField(), help_text="Readers at each stage.")
    conditions = serializers.DictField(
        child=serializers.DictField(child=serializers.IntegerField()),
        required=False,
        help_text="With several conditions, each one's own flow. `flow` then counts those included in all.",
    )
    tables = serializers.DictField(child=serializers.URLField(), help_text="Each table's address.")
    files = serializers.DictField(child=serializers.URLField(), help_text="Each file's address.")


class TableSerializer(FreshnessSerializer):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = serializers.ListField(
        child=serializers.DictField(), help_text="Rows with the CSV file's columns: see dictionary.csv."
    )


class AiModelSerializer(serializers.ModelSerializer):
    notes = serializers.ListField(child=serializers.CharField())
    network = serializers.DictField(allow_null=True, help_text="A network's SHA-256 and settings.")
    prompts = serializers.BooleanField(source="shown_as_prompts", help_text="Whether aided readers see it.")

    class Meta:
        model = ModelRun
        fields = ["id", "name", "kind", "threshold", "notes", "network", "prompts", "created_at"]
        read_only_fields = fields


class NewModelSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    threshold = serializers.FloatField(default=DEFAULT_THRESHOLD, help_text="For soft maps and scored boxes.")
    files = serializers.ListField(
        child=serializers.FileField(),
        allow_empty=False,
        help_text="A zip of masks, the masks themselves, COCO JSON, a table, or a network as .onnx.",
    )
    labels = serializers.CharField(required=False, max_length=1000, help_text="The lesions' classes, as 1,2.")
    instances = serializers.BooleanField(required=False, help_text="Keep regions of different values apart.")
    as_given = serializers.BooleanField(required=False, help_text="Accept input that looks misread.")
    prompts = serializers.BooleanField(required=False, help_text="Show its output to aided readers.")
    normalise = serializers.ChoiceField(list(NORMALISATIONS), required=False, help_text="For a network.")
    output = serializers.ChoiceField(list(OUTPUTS), required=False, help_text="What a network gives.")
    input_size = serializers.CharField(required=False, max_length=20, help_text="As 352 or 640x480.")
    bgr = serializers.BooleanField(required=False, help_text="Whether a network takes blue first.")
    output_name = serializers.CharField(required=False, max_length=200, help_text="A network's final map.")

    def validate_labels(self, labels: str) -> list[str]:
        return split_list(labels)

    def validate_files(self, files: list[Any]) -> list[Any]:
        if len({file.name for file in files}) < len(files):
            raise serializers.ValidationError("Two of the files have the same name. Send a zip instead.")
        return files


class UploadSerializer(serializers.Serializer):
    url = serializers.URLField(help_text="Ask here until the status is done or failed.")
    name = serializers.CharField(help_text="The model's name.")
    status = serializers.ChoiceField(["pending", "done", "failed"])
    done = serializers.IntegerField(help_text="Files read so far, or a network's frames.")
    total = serializers.IntegerField(help_text="Files to read; 0 where that is not known.")
    error = serializers.CharField(allow_null=True)
