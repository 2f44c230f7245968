"""Showing and downloading what the worker computed. No request here scores anything."""

from collections.abc import Callable
from typing import IO, Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import urlencode

from scoring.errors import InputError
from survey.results.archive import ARCHIVE, CONTENTS
from survey.results.captions import point_labels
from survey.results.exports.catalogue import exports_of, file_sets_of
from survey.results.freshness import Freshness, include_new_trials, open_file, revision_of
from survey.results.models import Layer
from survey.results.pages import blocks_of, uses_of
from survey.results.report.contents import PAGES, steps_of, titles_of
from survey.results.report.listing import MAIN_FILES, described_files
from survey.results.scheduling import result_jobs
from survey.results.uses import Uses
from survey.site import links
from survey.staff.access import study_page, study_view
from survey.studies import audit
from survey.studies.models import Condition, Study

# live.js sends this header when it fetches the page that it is on.
LIVE = "Live-Update"
WAITS = "download_waits"
# After this long a wait may have been abandoned, so its address asks anew.
WAIT_SECONDS = 300
# The Downloads page leads with these, and groups the rest behind them.
LEADING = {"report.docx": "Word file", ARCHIVE: "Everything, as a zip"}


def chosen_condition(request: HttpRequest, study: Study) -> Condition:
    """The one that the address names, or else the first."""
    conditions = study.scored_conditions
    return next((one for one in conditions if one.name == request.GET.get("condition")), conditions[0])


def _path(uses: Uses, section: str) -> dict[str, Any]:
    """Each step with the page that it opens on, this page's step and its detail, and the step after it."""
    steps = steps_of(uses)
    openings = [(title, next(iter(pages))) for title, pages in steps.items()]
    at, (step, pages) = next((at, one) for at, one in enumerate(steps.items()) if section in one[1])
    return {"steps": openings, "step": step, "details": pages, "next_steps": openings[at + 1 : at + 2]}


def results_page(
    request: HttpRequest, study: Study, section: str, template: str, **context: Any
) -> HttpResponse:
    """Opening a page asks for its layers. Left open it asks no more, or each new reader would cost a report."""
    states = [Freshness.of(study, layer) for layer in Layer if layer <= PAGES[section].layer]
    scores, last = states[0], states[-1]
    uses = uses_of(study, scores.result)
    if section not in (sections := titles_of(uses)):
        return redirect("staff:results", study.slug)
    results = [state.result for state in states if state.result]
    condition, blocks = chosen_condition(request, study), blocks_of(section, results)
    has_switch = uses.conditions and (section == "gallery" or any(block.get("condition") for block in blocks))
    blocks = [block for block in blocks if (block.get("condition") or condition.name) == condition.name]
    is_incomplete = not last.result or any("undrawn" in block for block in blocks)
    if last.behind and (is_incomplete or LIVE not in request.headers):
        last.request()
        last = Freshness.of(study, last.layer)
    used = [block["result"] for block in blocks] or results
    earlier = [result for result in used if result.revision < results[0].revision]
    shown = {
        "result": scores.result,
        "updating": scores.updating,
        "section": section,
        "sections": sections,
        **_path(uses, section),
        "uses": uses,
        "condition": condition,
        "kept": f"?condition={condition.name}" if condition.name and "condition" in request.GET else "",
        "conditions": study.scored_conditions if has_switch else [],
        "blocks": blocks,
        "last": last,
        "earlier": min(earlier, key=lambda result: result.revision, default=None),
        "failure": scores.failure or last.failure,
    }
    return study_page(request, study, f"results/{template}", "results", **shown | context)


@study_view
def report_page(request: HttpRequest, study: Study, section: str = "answer") -> HttpResponse:
    link = links.absolute(study.calibration_path, request)
    return results_page(request, study, section, "page", metrics=point_labels(study.noun), link=link)


@study_view
def downloads(request: HttpRequest, study: Study) -> HttpResponse:
    uses = uses_of(study, Freshness.of(study).result)

    about = described_files(uses)
    exports = {f"{name}.csv": export for name, export in exports_of(uses).items()}
    names = {
        "The report in other forms": [name for name in MAIN_FILES if name not in LEADING],
        "Tables of results": [name for name, export in exports.items() if export.in_workbook],
        "Raw answers": [name for name, export in exports.items() if not export.in_workbook],
        "For other programs": [name for files in file_sets_of(uses) for name in files.names],
    }
    groups = {title: {name: about[name] for name in own} for title, own in names.items()}
    leading = [(name, label, about[name]) for name, label in LEADING.items()]
    return results_page(request, study, "downloads", "downloads", leading=leading, groups=groups)


@study_view
def figure(request: HttpRequest, study: Study, name: str) -> HttpResponseBase:
    """A figure as it stands, for a page that says whether it is behind."""
    file, _ = open_file(study, f"{name}.svg")
    if not file:
        raise Http404
    response = FileResponse(file, content_type="image/svg+xml")
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    return response


@study_view
def freshness(request: HttpRequest, study: Study) -> HttpResponse:
    """Whether the wait for a layer at a revision is over."""
    layer = Layer.STATISTICS if request.GET.get("layer") == str(Layer.STATISTICS) else Layer.FILES
    state, wanted = Freshness.of(study, layer, summary=False), request.GET.get("revision", "")
    covered = state.covers(int(wanted[:18]) if wanted.isdecimal() else state.revision)
    return JsonResponse({"ready": covered or not state.updating or bool(state.failure)})


@study_view
def changes(request: HttpRequest, study: Study) -> HttpResponse:
    """A short text that changes whenever a page of results would. An open page asks for it every second."""
    results = study.results.order_by("layer").values_list("id", flat=True)
    jobs = result_jobs(study).order_by("kind", "failed").values_list("kind", "failed").distinct()
    return JsonResponse({"revision": revision_of(study), "results": list(results), "jobs": list(jobs)})


@study_view
def download(request: HttpRequest, study: Study, name: str) -> HttpResponseBase:
    def respond(file: IO[bytes]) -> HttpResponseBase:
        audit.record(study, request.user, f"Downloaded {name}")
        prefix = "synthetic-" if study.synthetic else ""
        return FileResponse(file, as_attachment=True, filename=prefix + name)

    def pack(contents: IO[bytes]) -> HttpResponseBase:
        contents.close()
        if not (file := open_file(study, ARCHIVE)[0]):
            return redirect(request.path)
        return respond(file)

    # The zip is packed only once the wait is over.
    if name == ARCHIVE:
        return when_current(request, study, name, CONTENTS, pack)
    return when_current(request, study, name, name, respond)


def when_current(
    request: HttpRequest,
    study: Study,
    name: str,
    source: str,
    respond: Callable[[IO[bytes]], HttpResponseBase],
) -> HttpResponseBase:
    """Answer from the result's file `source`, once it holds everything stored before the download was asked for.

    Until then a page waits. A large study takes a minute or more, so that page also offers the earlier version.
    """
    # The session says which wait is under way, so that an old or edited address cannot ask for less.
    now = timezone.now().timestamp()
    waits = {
        path: wait
        for path, wait in request.session.get(WAITS, {}).items()
        if abs(now - wait[1]) < WAIT_SECONDS
    }
    is_waiting = request.path in waits and request.GET.get("revision") == str(waits[request.path][0])
    wanted = waits[request.path][0] if is_waiting else include_new_trials(study)
    file, state = open_file(study, source)
    if file and (state.covers(wanted) or (is_waiting and "earlier" in request.GET)):
        if state.covers(wanted) and request.path in waits:
            request.session[WAITS] = {path: waits[path] for path in waits if path != request.path}
        return respond(file)
    if file:
        file.close()
    if state.unscorable:
        raise InputError(state.unscorable)
    if state.covers(wanted) or not state.behind:
        raise Http404
    state.request(wanted, download=True)
    if is_waiting:
        state = Freshness.of(study, state.layer, summary=False)
        waiting: dict[str, Any] = {"layer": state.layer, "revision": wanted, "failure": state.failure}
        return study_page(request, study, "waiting", name=name, earlier=file and state.result, **waiting)
    request.session[WAITS] = waits | {request.path: [wanted, now]}
    query = request.GET.dict() | {"revision": wanted}
    query.pop("earlier", None)
    return redirect(f"{request.path}?{urlencode(query)}")
