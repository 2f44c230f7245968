"""The reader's API. Each success is a receipt that names what was stored."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from survey.readings import checks, enrolment, recording, serializers, trials, waiting
from survey.readings.answers import check_after, check_before
from survey.readings.models import Invitation
from survey.readings.pages import link_config
from survey.readings.progress import progress
from survey.readings.schedule import schedule_of
from survey.readings.state import state_of
from survey.readings.text_versions import version_in
from survey.readings.timeline import progress_with_timeline
from survey.readings.tokens import find_channel
from survey.site.endpoints import Data, Refused, endpoint, json_body, valid_body
from survey.studies.models import Study
from survey.studies.versions import corrected_in


def _valid_start(request: HttpRequest, study: Study) -> Data:
    data = valid_body(serializers.StartIn, request)
    if (version := version_in(request)) > study.version:
        # As after a restore from a backup. What this reader consented to is not known here.
        raise Refused("stale", "The study has changed since this page loaded.")
    return data | check_before(study.id, data["answers"])._asdict() | {"version": version}


def _begun(invitation: Invitation, study: Study, start: Data) -> Data:
    """Call it once the start is committed, since a refusal would undo the count of one who is screened out."""
    if invitation.screened_out_by:
        raise Refused(
            "screened_out", "This study is not for this reader.", link=invitation.get_absolute_url()
        )
    corrected = corrected_in(study, start["version"])
    return {"receipt": "start", **progress_with_timeline(invitation.token, corrected=corrected)}


@endpoint
def start(request: HttpRequest, token: str) -> Data:
    invitation = get_object_or_404(Invitation, token=token, revoked=False, withdrawn_at=None)
    given = _valid_start(request, invitation.study)
    return _begun(enrolment.start_reading(invitation, given), invitation.study, given)


@endpoint
def start_open(request: HttpRequest, token: str) -> Data:
    channel = find_channel(token)
    invitation = enrolment.start_from_channel(channel, given := _valid_start(request, channel.study))
    return {
        "link": invitation.get_absolute_url(),
        **link_config(invitation),
        **_begun(invitation, channel.study, given),
    }


@endpoint
def answers(request: HttpRequest, token: str) -> Data:
    schedule = schedule_of(token)
    recording.record_answers(
        schedule, check_after(schedule.study, schedule.participant, json_body(request)), version_in(request)
    )
    return {"receipt": "answers"}


@endpoint
def resume(request: HttpRequest, token: str) -> Data:
    """The server's view of the reading, for a page that may have slept."""
    return {"receipt": "resume", **progress(state_of(schedule_of(token)))}


@endpoint
def skip_wait(request: HttpRequest, token: str) -> Data:
    waiting.skip_wait(schedule_of(token))
    return {"receipt": "skip-wait"}


@endpoint
def browser(request: HttpRequest, token: str) -> Data:
    data = valid_body(serializers.BrowserIn, request)
    recording.record_browser(schedule_of(token), data)
    return {"receipt": f"sitting-{data['key']}"}


@endpoint
def calibration(request: HttpRequest, token: str) -> Data:
    schedule = schedule_of(token)
    # Where none is asked, the request only says that the reader has been prepared.
    data = valid_body(
        serializers.CalibrationIn if schedule.asks_calibration else serializers.BrowserIn, request
    )
    cards = data.pop("cards", [])
    recording.record_calibration(schedule, data, cards)
    return {"receipt": f"calibration-{data['key']}"}


@endpoint
def calibration_alone(request: HttpRequest, token: str) -> Data:
    study = get_object_or_404(Study, calibration_token=token)
    data = valid_body(serializers.CalibrationIn, request)
    cards = data.pop("cards")
    recording.record_calibration_alone(study, data, cards)
    return {"receipt": f"calibration-{data['key']}"}


@endpoint
def unfinished(request: HttpRequest, token: str) -> Data:
    schedule = schedule_of(token)
    data = valid_body(
        serializers.UnfinishedClipIn if schedule.has_clips else serializers.UnfinishedIn, request
    )
    checks.check_frame(schedule, data)
    recording.record_unfinished(schedule, data)
    return {"receipt": "unfinished"}


@endpoint
def trial(request: HttpRequest, token: str) -> Data:
    schedule = schedule_of(token)
    data = valid_body(serializers.ClipTrialIn if schedule.has_clips else serializers.TrialIn, request)
    trials.require_possible(schedule, data)
    return {
        "receipt": f"trial-{data['position']}",
        "stored": trials.record_trial(schedule, data, version_in(request)),
    }
