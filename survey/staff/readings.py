"""The list of readers as they come in, and one reader frame by frame."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.rules.calibration import DEVICES
from survey.imports.storing import remove_imported
from survey.readings import exclusions, monitoring
from survey.readings.answer_columns import in_words
from survey.readings.exclusions import readers_of, with_reading
from survey.readings.models import PILOT_READING, Reading, imported_sources
from survey.readings.open_links import capped
from survey.site.text import plural
from survey.staff import reader_rows
from survey.staff.access import editor_view, study_page, study_view
from survey.staff.reader_standing import Rounds
from survey.studies.models import Design, Study

PAGE = 72
FLAGGED = Q(score__flags__gt="")


def _filters(study: Study) -> dict[str, tuple[str, Q]]:
    returning = {
        "waiting": ("Waiting", with_reading(study, monitoring.waiting()) & ~PILOT_READING),
        "overdue": ("Overdue", with_reading(study, monitoring.overdue()) & ~PILOT_READING),
    }
    outliers = {"outliers": ("Outliers", with_reading(study, Q(score__status="outlier")))}
    return {
        "": ("All", ~PILOT_READING),
        **(returning if monitoring.awaited_round(study) and not study.feedback_released_at else {}),
        "flagged": ("Flagged", with_reading(study, FLAGGED)),
        **(outliers if study.removes_outliers and study.condition.takes_points else {}),
        "excluded": ("Excluded", ~Q(reason="") & ~PILOT_READING),
        "pilots": ("Pilot runs", PILOT_READING),
    }


@study_view
def readings(request: HttpRequest, study: Study) -> HttpResponse:
    chosen, filters = request.GET.get("show", ""), _filters(study)
    listed = (
        readers_of(study, pilots=True)
        .filter(filters.get(chosen, filters[""])[1])
        .select_related("score")
        .order_by("-id")
    )
    page = Paginator(listed.defer("order", "unfinished"), PAGE).get_page(request.GET.get("page"))
    on_page = Reading.objects.filter(id__in=[reading.id for reading in page])
    rows, conditions = reader_rows.rows(study, list(page)), study.scored_conditions
    stops = Rounds(study).stopping_places() if conditions[1:] else monitoring.stopping_places(study)
    grouping = study.grouping
    return study_page(
        request,
        study,
        "readings",
        page=page,
        rows=rows,
        conditions=conditions,
        columns=reader_rows.columns(study, conditions[0], rows),
        noun=exclusions.counted_as(study),
        has_arms=study.design == Design.CROSSOVER,
        browsers=dict(on_page.values_list("id").annotate(Count("participant__browsers"))),
        frames=study.frames.count(),
        filters={name: label for name, (label, _) in filters.items()},
        chosen=chosen,
        capped=capped(study.channels.filter(revoked=False)),
        imported=not chosen and study.participants.filter(source__in=imported_sources(study)).exists(),
        flagged=study.readings.filter(FLAGGED).values("participant").distinct().count(),
        funnel=monitoring.funnel(study),
        groups=monitoring.complete_by_group(study),
        devices=DEVICES,
        stops=stops,
        most_stops=max(count for _, count in stops),
        factor=grouping.name,
        group_names=grouping.names,
    )


@study_view
def one_reading(request: HttpRequest, study: Study, reading: int) -> HttpResponse:
    """A person, with the frames of this reading of theirs."""
    found = get_object_or_404(study.readings.select_related("round__condition"), id=reading)
    person = readers_of(study, pilots=True).filter(participant=found.participant_id)
    if not (rows := reader_rows.rows(study, list(person))):
        raise Http404
    row, condition = rows[0], found.round.condition
    page = Paginator(found.trials.select_related("stimulus").order_by("position"), PAGE).get_page(
        request.GET.get("page")
    )
    return study_page(
        request,
        study,
        "reading",
        "readings",
        row=row,
        reading=row.first,
        shown=found,
        condition=condition,
        columns=reader_rows.columns(study, condition, rows),
        page=page,
        trials=[reader_rows.described(trial, condition) for trial in page],
        answers=[(one.name, in_words(one, row.first.participant)) for one in study.questions.all()],
        most_stills=reader_rows.MOST_STILLS,
        late=set(found.late_trials.values_list("position", flat=True)),
    )


@editor_view
@require_POST
def exclude(request: HttpRequest, study: Study, reading: int) -> HttpResponse:
    found = get_object_or_404(study.readings.without_pilots(), id=reading).participant
    if "undo" in request.POST:
        exclusions.put_back(found, request.user)
        messages.success(request, f"{found} is back in the results.")
    else:
        exclusions.exclude(found, exclusions.valid_reason(request.POST.get("reason", "")), request.user)
        messages.success(request, f"{found} is excluded from the results.")
    return redirect("staff:reading", study.slug, reading)


@editor_view
@require_POST
def undo_imports(request: HttpRequest, study: Study) -> HttpResponse:
    removed = plural(remove_imported(study, request.user), f"imported {exclusions.counted_as(study)}")
    messages.success(request, f"Removed {removed}.")
    return redirect("staff:readings", study.slug)
