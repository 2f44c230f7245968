"""Setting the closing time and the quotas."""

from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from survey.readings.auto_closing import set_time_and_quotas
from survey.readings.exclusions import counted_as
from survey.readings.monitoring import OVERDUE_AFTER, by_group, expected_back, group_sizes
from survey.readings.quotas import full_groups, is_full, quota_obstacle
from survey.staff.access import editor_view, locked
from survey.staff.forms import EditForm
from survey.staff.recruiting.base import invite_page
from survey.studies.models import Study

FURTHEST = timedelta(days=3653)


def quota_field(study: Study, group: str) -> str:
    """The name of a group's field. It holds no position, since the choices may be reordered in another tab."""
    return "quota_" + sha256(f"{study.group_by} {group}".encode()).hexdigest()[:12]


class ClosingForm(EditForm):
    closes_at = forms.DateTimeField(
        required=False,
        label="Closing time",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, initial={"closes_at": study.closes_at}, label_suffix="")
        self.obstacle = quota_obstacle(study.grouping)
        names = study.grouping.names
        self.groups = {quota_field(study, group): group for group in names}
        self.lost_group = any(
            name.startswith("quota_") and name not in self.groups and value != data.get(f"initial-{name}", "")
            for name, value in (data or {}).items()
        )
        for name, group in self.groups.items():
            self.fields[name] = forms.IntegerField(
                required=False,
                min_value=1,
                max_value=1_000_000,
                label=names[group],
                initial=study.quotas.get(group),
            )
            self.fields[name].widget.attrs["placeholder"] = "No limit"

    def clean_closes_at(self) -> datetime | None:
        when, now = self.cleaned_data["closes_at"], timezone.now()
        if when and "closes_at" in self.changed_data:
            if when <= now:
                raise ValidationError("That time has passed. To close the study now, go to its Overview.")
            if when > now + FURTHEST:
                raise ValidationError("That is more than ten years away. Check the year.")
        return when

    def clean(self) -> None:
        if self.lost_group:
            raise ValidationError(
                "The groups have changed since you opened this page. Check the quotas again."
            )
        if self.obstacle and any(map(self.cleaned_data.get, self.groups)):
            raise ValidationError(f"{self.obstacle} Leave the quotas empty.")

    def quotas(self) -> dict[str, int]:
        return {group: quota for name, group in self.groups.items() if (quota := self.cleaned_data[name])}


@editor_view
@locked
def closing(request: HttpRequest, study: Study) -> HttpResponse:
    form = ClosingForm(request.POST if request.method == "POST" else None, study)
    if form.is_valid():
        if form.changed_data:
            set_time_and_quotas(study, form.cleaned_data["closes_at"], form.quotas(), request.user)
        messages.success(request, "The closing time and quotas are saved.")
        if study.is_open and is_full(study):
            messages.warning(request, "Every group has reached its quota, so the study is about to close.")
        return redirect("staff:closing", study.slug)
    complete, expected = group_sizes(study), by_group(study, expected_back(study))
    return invite_page(
        request,
        study,
        "closing",
        "closing",
        form=form,
        groups=[(form[name], complete[group], expected[group]) for name, group in form.groups.items()],
        overdue_days=OVERDUE_AFTER.days,
        noun=counted_as(study),
        full=() if form.obstacle else full_groups(study),
        factor=study.grouping.name,
        zone=timezone.get_current_timezone_name(),
    )
