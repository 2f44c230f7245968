"""Excluding many readings at once, and putting them back."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Max, Min, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from scoring.rules.flags import CONSTANT_CLICKING, FLAGS, NEVER_CLICKED, POOR_PLAYBACK, RUSHED
from survey.readings import exclusions
from survey.readings.exclusions import counted_as
from survey.readings.models import Participant, imported_sources
from survey.site.text import plural
from survey.staff.access import editor_view, study_page
from survey.studies.models import Study

MINUTE = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
LISTED = 10


class ChoiceForm(forms.Form):
    link = forms.ChoiceField()
    since = forms.DateTimeField(required=False, label="Started at or after", widget=MINUTE)
    until = forms.DateTimeField(required=False, label="Started at or before", widget=MINUTE)

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, label_suffix="")
        self.study = study
        self.links = {
            "": ("Any link or import", Q()),
            **{
                str(one.id): (
                    f"Open link: {one.name}{' (revoked)' * one.revoked}",
                    Q(participant__invitation__channel=one),
                )
                for one in study.channels.order_by("-id")
            },
            "personal": (
                "A personal link",
                Q(participant__source=Participant.Source.LIVE, participant__invitation__channel=None),
            ),
            "imported": ("An import", Q(participant__source__in=imported_sources(study))),
        }
        choices = [(value, label) for value, (label, _) in self.links.items()]
        self.fields["link"] = forms.ChoiceField(required=False, label="Came through", choices=choices)
        applies = {
            NEVER_CLICKED: study.condition.takes_points,
            RUSHED: not study.has_clips,
            POOR_PLAYBACK: study.has_clips,
            CONSTANT_CLICKING: study.has_clips and study.condition.takes_points,
        }
        flags = [one for one in FLAGS if applies.get(one, True)]
        choices = [("", "Flagged or not"), *((one, one.capitalize()) for one in flags)]
        self.fields["flag"] = forms.ChoiceField(required=False, choices=choices)

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and not any(given.values()):
            self.add_error(None, "Choose a link, a time or a flag.")
        for name in ("since", "until"):
            if given.get(name) and not 2000 <= given[name].year < 3000:
                self.add_error(name, "Check the year.")

    def chosen(self) -> QuerySet[Any]:
        """Those that match every part, and are not excluded yet."""
        given = self.cleaned_data
        found = exclusions.readers_of(self.study).filter(self.links[given["link"]][1], reason="")
        if given["since"]:
            found = found.filter(started_at__gte=given["since"])
        if given["until"]:
            found = found.filter(started_at__lt=given["until"] + timedelta(minutes=1))
        if given["flag"]:
            found = found.filter(exclusions.with_reading(self.study, Q(score__flags__contains=given["flag"])))
        return found


class ShownForm(forms.Form):
    """What the researcher was shown. Readers who start after that are not among them."""

    count = forms.IntegerField(min_value=1)
    last = forms.IntegerField(min_value=1, max_value=2**62)


@editor_view
def exclude_many(request: HttpRequest, study: Study) -> HttpResponse:
    form = ChoiceForm(request.GET or None, study)
    if request.method == "POST":
        shown = ShownForm(request.POST)
        if not (form.is_valid() and shown.is_valid()):
            raise InputError("Choose the readings first.")
        count, reason = shown.cleaned_data["count"], exclusions.valid_reason(request.POST.get("reason", ""))
        chosen = form.chosen().filter(id__lte=shown.cleaned_data["last"])
        exclusions.exclude_readings(study, chosen, count, reason, request.user)
        messages.success(
            request, f"Excluded {plural(count, counted_as(study))}. You can put them back below."
        )
        return redirect("staff:exclude_many", study.slug)
    return study_page(
        request,
        study,
        "exclusions",
        "readings",
        form=form,
        noun=counted_as(study),
        found=_described(form.chosen()) if form.is_valid() else None,
        reasons=exclusions.reasons(study),
        zone=timezone.get_current_timezone_name(),
    )


def _described(chosen: QuerySet[Any]) -> dict[str, Any]:
    found = chosen.aggregate(last=Max("id"), earliest=Min("started_at"), latest=Max("started_at"))
    chosen = chosen.filter(id__lte=found["last"] or 0)
    return found | {
        "count": chosen.count(),
        "complete": chosen.filter(complete=True).count(),
        "first": chosen.order_by("id")[:LISTED],
    }


@editor_view
@require_POST
def put_back_many(request: HttpRequest, study: Study) -> HttpResponse:
    reason = request.POST.get("reason", "")
    if reason not in dict(exclusions.reasons(study)):
        raise InputError("No reading is excluded for that reason any more.")
    count = exclusions.put_back_readings(study, reason, request.user)
    messages.success(request, f"The exclusion of {plural(count, counted_as(study))} is undone.")
    return redirect("staff:exclude_many", study.slug)
