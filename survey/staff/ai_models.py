"""The Models page: adding and removing a study's own models."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.ai.networks import blanks_digest
from survey.ai.runs import remove_run
from survey.ai.uploads import dismiss_upload, latest_uploads, model_uploads, stop_upload, upload_model
from survey.staff.access import study_view
from survey.staff.model_forms import ModelUploadForm, NetworkForm
from survey.staff.results import results_page
from survey.staff.uploads import is_unsettled
from survey.studies.models import Study
from survey.studies.uploads import posted_files


@study_view
def models(request: HttpRequest, study: Study) -> HttpResponse:
    form = ModelUploadForm(request.POST or None, label_suffix="")
    network_form = NetworkForm(request.POST or None, label_suffix="")
    if form.is_valid() and network_form.is_valid():
        try:
            given = form.cleaned_data | network_form.cleaned_data
            upload_model(study, files=posted_files(request), actor=request.user, **given)
            return redirect("staff:models", study.slug)
        except InputError as error:
            form.add_error(None, str(error))
    runs = list(study.model_runs.defer("points", "sweep", "boxes"))
    blanks = blanks_digest(study) if any(run.network for run in runs) else ""
    return results_page(
        request,
        study,
        "models",
        "models",
        form=form,
        network_form=network_form,
        models=runs,
        outdated=[run for run in runs if run.network and run.network.get("blanks", blanks) != blanks],
        uploads=list(filter(is_unsettled, latest_uploads(study))),
    )


@study_view
@require_POST
def dismiss(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    """Hide an upload's error, or stop a network."""
    found = get_object_or_404(model_uploads(study), id=upload)
    if "stop" not in request.POST:
        dismiss_upload(found)
    elif stop_upload(found, request.user):
        messages.success(request, f"{found.options['name']} is stopped. Nothing was stored.")
    else:
        raise InputError(f"{found.options['name']} is no longer running, so nothing was stopped.")
    return redirect("staff:models", study.slug)


@study_view
@require_POST
def remove(request: HttpRequest, study: Study, model: int) -> HttpResponse:
    run = get_object_or_404(study.model_runs.defer("points", "sweep"), id=model)
    remove_run(run, request.user)
    messages.success(request, f"{run.name} is removed.")
    return redirect("staff:models", study.slug)
