"""The boxes that turn off the time limit, calibration and the outlier rule."""

from typing import Any

from django import forms

from survey.staff.forms import EditForm
from survey.studies import switches
from survey.studies.models import Study

# A ticked box turns its rule off.
BOXES = {"no_time_limit": "timed", "no_calibration": "calibrates", "no_outlier_rule": "removes_outliers"}


class SwitchesForm(EditForm):
    no_time_limit = forms.BooleanField(
        required=False,
        label="No time limit",
        help_text="Readers take as long as they like on each frame and any diagnosis, and see no clock. Times are "
        "still recorded. Results can then not be compared with the paper's.",
    )
    no_calibration = forms.BooleanField(
        required=False,
        label="No calibration",
        help_text="Readers click no crosses. A near miss is then forgiven by the click error that the paper "
        "measured for each kind of device.",
    )
    no_outlier_rule = forms.BooleanField(
        required=False,
        label="No outlier rule",
        help_text="The rule removes readers whose counts lie far from their group's, the best as well as the worst. "
        "Turn it off if you have fewer than about 20 lesions or 20 readers in a group: a find or two can then make "
        "an outlier, and a third of a group can go. Turn it off to compare two conditions, too, or it may drop those "
        "who changed most. Careless readings are excluded either way.",
    )

    def __init__(self, study: Study, data: Any) -> None:
        on = switches.settings_of(study)
        super().__init__(data, initial={box: not on[rule] for box, rule in BOXES.items()}, label_suffix="")
        self.study, task = study, study.condition
        # Only points have a click error, and counts to find outliers by.
        if not task.takes_points:
            del self.fields["no_calibration"], self.fields["no_outlier_rule"]
        if study.has_clips and not task.diagnosis_column:
            del self.fields["no_time_limit"]
        elif study.has_clips:
            self.fields["no_time_limit"].label = "No time limit on the diagnosis"
            self.fields["no_time_limit"].help_text = "A clip still plays once."

    @property
    def any_off(self) -> bool:
        return any(field.value() for field in self)

    def save(self, actor: object) -> None:
        """After the texts, since those that the page showed are the defaults of the rules as they were."""
        switches.set_rules(
            self.study, actor, **{BOXES[box]: not off for box, off in self.cleaned_data.items()}
        )
