"""Readers who take part from start to thanks, and whose routes are asked on the way."""

from collections.abc import Callable
from functools import partial

from django.utils import timezone

from benchmarks.growth.meter import Meter, measured, undone
from benchmarks.growth.scenes.recruiting import mail_is_set_up
from benchmarks.growth.walk import OF_A_STUDY, Walk, admin
from survey.feedback.computing import feedback_job
from survey.feedback.releasing import release, unfinished_readers
from survey.feedback.withholding import revealed_frames
from survey.jobs.running import run_periodic_tasks
from survey.readings import pilots
from survey.readings.models import Invitation
from survey.results.computing import scores_job
from survey.studies import teaching
from survey.studies.lifecycle import close_study
from survey.studies.models import Study
from tests.support.bodies import calibration_body, sitting, start_body
from tests.support.protocol import ApiReader


def _reader(walk: Walk, study: Study, invitation: Invitation | None = None) -> ApiReader:
    reader = ApiReader(study, invitation)
    reader.client, walk.tokens["r"] = Meter(walk.notes), reader.invitation.token
    reader.get("")
    return reader.begin()


def _job(walk: Walk, name: str, work: Callable[[], None]) -> None:
    _, walk.notes.costs[f"job:{name}"] = measured(work)


def _ask_feedback(walk: Walk, reader: ApiReader) -> None:
    schedule = reader.schedule
    for position in range(1, len(schedule.slots) + 1):
        if schedule.slot(position).part.condition.is_teaching:
            for part in ("", "/clip", "/clip/times") if schedule.has_clips else ("", "/frame"):
                walk.get(f"{reader.link}feedback/{position}{part}")
            return


def piloting(walk: Walk) -> None:
    """A study of clips becomes a training, since no case has teaching clips."""
    draft = walk.copy()
    if draft.has_clips:
        walk.submit(admin(draft, "design/choose/"), "design", {"design": "training"})
        walk.post(admin(draft, "design/teaching/"), {"teach": teaching.cases_of(draft)[0].key})
    draft.refresh_from_db()
    reader = _reader(walk, draft, pilots.make_link(draft, walk.root))
    for part in ("clip", "clip/times") * draft.has_clips:
        walk.get(f"{reader.link}practice/0/{part}")
    reader.read()
    walk.call(f"{reader.link}skip-wait")
    _ask_feedback(walk, reader)


def take_part(walk: Walk) -> None:
    """It ends the study, so it comes last."""
    study = walk.study
    reader = _reader(walk, study, study.contacts.earliest("id").invitation)
    walk.call(f"/o/{walk.tokens['o']}/start", start_body())
    walk.call(f"/r/{study.invitations.latest('id').token}/remember")
    walk.call(f"/c/{walk.tokens['c']}/calibration", calibration_body())
    walk.call(f"{reader.link}sitting", sitting())
    with undone():
        walk.call(f"{reader.link}unfinished", reader.body(1) | {"left_at": 1000})
    walk.ask(study, "/r/")
    # Without a point, the reading would be excluded, and its reader shown no truth.
    plan = {frame.name: [(50, 50, 5)[: 2 + study.has_clips]] for frame in study.frames}
    for _ in study.conditions.all():
        reader.read(plan)
        if reader.readings.filter(stored=0, opens_at__gt=timezone.now()).exists():
            walk.ask(study, "/r/")
            reader.readings.filter(stored=0).update(opens_at=timezone.now())
            # This notice goes by itself, so its form only shows the page again.
            mail_is_set_up(walk.submit)(admin(study, "invite/email/round/"), "stamp", answers=200)
    _ask_feedback(walk, reader)
    walk.call(f"{reader.link}answers")
    _job(walk, "scores", partial(scores_job, study.id))
    _job(walk, "periodic", mail_is_set_up(run_periodic_tasks))
    walk.ask(study, "/r/")
    close_study(study)
    walk.ask(study, f"{OF_A_STUDY}readings/release/")
    study.outside_teams.update(revoked=True)
    release(study, unfinished_readers(study), "a benchmark")
    _job(walk, "feedback", partial(feedback_job, study.id))
    walk.ask(study, "/r/", f"{OF_A_STUDY}readings/")
    walk.get(f"{reader.link}result/{revealed_frames(study)[0].id}.jpg")
    mail_is_set_up(walk.submit)(admin(study, "invite/email/feedback/"), "stamp")
