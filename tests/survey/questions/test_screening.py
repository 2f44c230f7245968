"""Someone who is screened out is counted once, and is nobody's reader."""

from django.urls import reverse

from survey.readings import quotas
from survey.readings.models import Block, Browser, Invitation, Participant
from survey.readings.monitoring import funnel
from survey.recruiting.contacts import personal_links
from survey.recruiting.mailings import Kind, reachable
from survey.results.report import methods, participation
from survey.results.study_analysis import analyse_study
from tests.support.bodies import start_body
from tests.support.protocol import ApiReader
from tests.support.questions import BEFORE, ask_everything, read_through, start
from tests.support.studies import make_study, open_as_made


def test_a_no_ends_the_link_whatever_else_is_sent_then_or_later(db, tmp_path):
    study = open_as_made(ask_everything(make_study(tmp_path, opened=False, design="crossover")))
    study.texts = {"en": {"screened_out": "Only **endoscopists**, sorry."}}
    study.save()
    reader = ApiReader(study)
    assert ("Only <strong>" not in reader.get("").text, funnel(study)["screened_out"]) == (True, 0)
    for answers in ({"scopes": "No", "year": "junk"}, {"scopes": "No"}, BEFORE):
        assert start(reader, **answers).json()["refused"] == "screened_out"
    assert (funnel(study)["screened_out"], funnel(study)["started"]) == (1, 0)
    assert not (Participant.objects.exists() or Browser.objects.exists() or Block.objects.exists())
    page = reader.get("").text
    assert ("Only <strong>endoscopists" in page, "<form" in page) == (True, False)
    assert reader.get("frames/1").status_code == 404


def test_a_slip_is_undone_and_the_person_is_counted_once(study, admin_client):
    slipped, finished = ApiReader(study), read_through(study)
    start(slipped, scopes="No")
    listed = admin_client.get(reverse("staff:recruit", args=[study.slug])).text
    assert listed.count("Undo screening") == 2
    for reader, said in ((finished, "is not screened out"), (slipped, "starts the study afresh")):
        address = reverse("staff:revoke_link", args=[study.slug, reader.invitation.id])
        assert said in admin_client.post(address, {"reopen": ""}, follow=True).text
    assert start(slipped, **BEFORE).json()["receipt"] == "start"
    assert (funnel(study)["screened_out"], funnel(study)["started"]) == (0, 2)


def test_a_no_from_a_second_tab_leaves_a_reader_as_they_are(study):
    reader = ApiReader(study)
    start(reader, **BEFORE)
    assert start(reader, scopes="No").json()["receipt"] == "start"
    assert (Participant.objects.get().answers, funnel(study)["screened_out"]) == (BEFORE, 0)


def test_a_request_that_is_repeated_on_an_open_link_counts_once(study, client):
    address = f"{study.channels.create(name='Hall').get_absolute_url()}start"
    one, other = (start_body() | {"answers": {"scopes": "No"}} for _ in range(2))
    links = [client.post(address, body, "application/json").json()["link"] for body in (one, one, other)]
    assert (links[0] == links[1] != links[2], funnel(study)["screened_out"]) == (True, 2)


def test_neither_a_pilot_nor_a_visit_after_the_close_is_counted(study, admin_user):
    pilot = ApiReader(study, study.invitations.create(pilot=True, made_by=admin_user))
    assert start(pilot, scopes="No").json()["refused"] == "screened_out"
    study.state = "closed"
    study.save()
    assert start(ApiReader(study), scopes="No").json()["refused"] == "not_open"
    assert (funnel(study)["screened_out"], analyse_study(study).first.facts.screened_out) == (0, {})


def test_they_get_no_mail_and_their_name_does_not_show_their_answer(study):
    readers = [ApiReader(study) for _ in range(2)]
    for number, reader in enumerate(readers):
        study.contacts.create(invitation=reader.invitation, email=f"{number}@example.org", fingerprint=number)
    start(readers[0], scopes="No")
    assert list(reachable(study, Kind.REMINDER)) == [readers[1].invitation]
    assert [link.status for link in personal_links(study).order_by("id")] == ["Finished", "Not started"]


def test_every_count_says_where_they_went(study, admin_client):
    read_through(study)
    for _ in range(2):
        start(ApiReader(study), scopes="No")
    ApiReader(study)
    analysis = analyse_study(study)
    flow = participation.flow(analysis.first)
    assert [flow[stage] for stage in ("invited", "screened_out", "started", "included")] == [4, 2, 1, 1]
    paragraph, rates = methods.blocks(analysis)
    assert (
        '"No" to "Do you perform colonoscopy?" were screened out before they started (n = 2)'
        in paragraph.text
    )
    assert [row[2:4] for row in rates.rows] == [[3, 4], [1, 1]]
    assert "<b>2</b> screened out" in admin_client.get("/admin/studies/small/").text
    assert Invitation.objects.filter(screened_out_by="scopes").count() == 2


def test_a_group_that_is_screened_out_does_not_keep_a_full_study_open(study):
    study.questions.filter(key="experience").update(screens_out=["<200", "200-1000"])
    study.quotas = {">1000": 1}
    assert not quotas.is_full(study)
    read_through(study)
    assert quotas.is_full(study)
