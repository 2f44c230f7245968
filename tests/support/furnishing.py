"""Studies with one of everything, for the tests that walk the whole admin."""

import numpy as np
from django.contrib.auth.models import User

from scoring.ambiguity import Ambiguous, Choice, Preview
from scoring.rules.lesions import find_lesions
from survey.api.models import issue_token
from survey.cutting import procedures
from survey.jobs.models import Job
from survey.readings import field_editing
from survey.results.computing import refresh
from survey.studies import blanking, outlines, upload_questions
from survey.studies.importing import create_study
from survey.studies.lifecycle import close_study
from survey.studies.models import ANALYSE, Study
from survey.teams.models import Role, Team
from tests.support import agreeing
from tests.support.clips import LOWER, UPPER, make_clip_study
from tests.support.figures import unrendered
from tests.support.prompts import add_heat_map, add_prompts
from tests.support.protocol import ApiReader, add_readers
from tests.support.recordings import record
from tests.support.studies import LEFT, make_study


def _refresh(study, word):
    with unrendered(word):
        refresh(study)


def _ask(study, name, frame):
    upload = study.uploads.create(kind="model", files={}, options={"name": f"{name}-question"})
    choice = Choice("Store it", "", {"as_given": True}, [Preview(frame, (640, 360))])
    upload_questions.ask(upload, Ambiguous("", "Is it right?", [choice]))


def _furnish_outlines(folder, team):
    """A draft without masks, whose frames two simulated experts have outlined."""
    bare = agreeing.make_bare_study(folder, "ab")
    bare.team = team
    bare.save()
    bare.experts.create(name="Expert A")
    bare.experts.create(name="Expert B", revoked=True)
    for frame in "ab":
        agreeing.outline(bare, frame, first=[agreeing.BOX], second=[agreeing.SHIFTED])
    bare.uploads.create(kind="outlines", files={}, finished=True, error="No expert's folder")


def _furnish_training(folder, team):
    """A draft with a teaching frame, which asks for a diagnosis."""
    study = make_study(folder, slug="training", opened=False, design="training", team=team)
    for index, frame in enumerate(study.frames):
        frame.case, frame.role = str(index), "study" if index else "teaching"
        frame.metadata = {"kind": "ab"[index % 2], "explanation": "A note", "size": str(4 * index)}
        frame.save()
    offered = [{"value": value, "label": {"en": value, "es": value}} for value in "ab"]
    study.conditions.update(diagnosis_column="kind", diagnoses=offered)
    study.translations.create(code="he", name="עברית", is_rtl=True)


def _furnish_clips(folder, team):
    """A draft with a clip whose two lesions wait to be confirmed."""
    study = make_clip_study(folder, {"linked": [UPPER, LOWER]}, slug="linked", opened=False)
    Study.objects.filter(id=study.id).update(team=team)
    study.annotations.update(identities="linked")


def _furnish_cutting(folder, team):
    """A draft with a video that is ready to be cut, from which one cut has failed."""
    study = create_study(Study(slug="cutting", title="Cutting", team=team))
    with record(folder / "procedure.mp4", 10).open("rb") as file:
        [procedure] = procedures.add(study, {"procedure.mp4": file}, "test")
    procedures.preview_job(procedure.id)
    procedure.cuts.create(name="failed", first=3, error="The video is damaged there.")


def furnish(folder, word):
    """A team whose study has one of everything, with `word` in each name."""
    team = Team.objects.create(name=f"{word}-team")
    for role in Role:
        user = User.objects.create_user(f"{word}-{role.name.lower()}", password="password", is_staff=True)
        team.memberships.create(user=user, role=role)
    plan = {f"{word}-frame-a": [LEFT], f"{word}-frame-b": []}
    study = make_study(folder, plan, slug=f"{word}-slug", title=f"{word}-title", team=team)
    field_editing.add(study, "Centre", [f"{word}-centre", "North"], "test")
    ApiReader(study).begin().read({f"{word}-frame-a": [(160, 180)]})
    invitation = study.invitations.create()
    study.contacts.create(invitation=invitation, name=f"{word}.contact", email=f"{word}.contact@example.org")
    mailing = study.mailings.create(kind="invitation", texts={})
    mailing.deliveries.create(invitation=invitation, state="refused", code=550)
    study.channels.create(name=f"{word}-channel")
    study.translations.create(code="ar", name=f"{word}-translation", is_rtl=True)
    study.model_runs.create(name=f"{word}-model", kind="points", points=[])
    study.outside_teams.create(name=f"{word}-outside_team")
    study.experts.create(name=f"{word}-expert")
    study.procedures.create(number=1, file_name=f"{word}-video", case=f"{word}-case", error=word)
    for name in ("expert", "careless-expert"):
        outlines.add_expert_outline(
            study.frames[1], f"{word}-{name}", find_lesions(np.zeros((360, 640), bool)), "drawn"
        )
    study.experts_aside.create(name=f"{word}-careless-expert")
    # The two studies' numbers differ, so that ours finds nothing under their slug.
    study.publications.create(number=study.id, content=f"{word}-baseline", masks=[], summary={})
    for kind in ("model", "readings"):
        study.uploads.create(kind=kind, files={}, options={"name": word}, finished=True, error=word)
    _ask(study, word, f"{word}-frame-a")
    _refresh(study, word)
    Job.objects.all().delete()
    return study


def furnish_every_state(folder):
    """Returns a superuser, to whom the admin then shows each of its forms."""
    root = User.objects.create_superuser("root", password="password")
    issue_token(root, "A token")
    running = furnish(folder, "open")
    team = running.team
    team.memberships.create(user=root, role=Role.OWNER)
    team.memberships.create(user=User.objects.create_user("newcomer", is_staff=True), role=Role.EDITOR)
    Team.objects.create(name="Another")
    running.uploads.filter(kind="readings").delete()
    running.dropped_parameters.create(name="utm_source")
    running.mail_templates.create(kind="reminder", language="en", subject="Again", text="{link}")
    waiting = running.invitations.create()
    running.contacts.create(invitation=waiting, email="waiting@example.org", fingerprint="waiting")
    # They all click on the same fold.
    clicks = {"open-frame-a": [(160, 180)], "open-frame-b": [(300, 100)]}
    add_readers(running, [(f"Imported {n}", ">1000", "desktop", clicks) for n in range(3)])
    _refresh(running, "open")

    closed = make_study(folder, slug="closed", team=team)
    closed.outside_teams.create(name="Lab")
    close_study(closed)

    draft = make_study(folder, slug="draft", opened=False, team=team, label="A label")
    draft.questions.create(key="notes", name="Notes", kind="text", place=1, prompt={"en": "Any notes?"})
    blanking.blank(draft, draft.stimuli.all(), [0, 0, 0.1, 0.1])
    draft.uploads.create(kind="network", files={}, options={"name": "Running"})
    aided = make_study(folder, slug="aided", opened=False, design="crossover", team=team)
    add_heat_map(aided, folder)
    add_prompts(aided)
    _furnish_outlines(folder, team)
    _furnish_training(folder, team)
    _furnish_clips(folder, team)
    _furnish_cutting(folder, team)
    create_study(Study(slug="empty", title="Empty", team=team))
    Job.objects.all().delete()
    Job.objects.create(kind=ANALYSE, subject=draft.id, failed=True, error="Out of memory")
    return root


def starts():
    """Where a crawl of those studies begins: no link leads to the later ones."""
    account = User.objects.get(username="open-editor")
    return [
        "/admin/",
        f"/admin/system/auth/user/{account.id}/change/",
        "/admin/studies/open-slug/readings/exclusions/?link=imported",
    ]
