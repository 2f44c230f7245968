"""Nothing that reaches a reader tells the answer, and nothing stored tells who they are."""

import io
import logging

import pytest
from django.apps import apps
from django.core import serializers
from django.utils import timezone
from PIL import Image

from survey.readings.lookahead import LOOKAHEAD
from survey.readings.withdrawal import withdraw
from survey.site.logs import WithoutTokens
from survey.studies import blanking
from survey.studies.models import Round, Study
from tests.support.bodies import start_body, trial_body
from tests.support.prompts import BOXES
from tests.support.protocol import ApiReader, one_in_each_arm
from tests.support.studies import PLAN, make_study


def test_no_name_mask_or_metadata_reaches_the_reader(study):
    reader = ApiReader(study).begin()
    replies = [reader.post("start", start_body())]
    replies += [
        reader.client.get(reader.link + path)
        for path in ("", "frames/1-4", "frames/1", "frames/2", "frames/3", "frames/4")
    ]
    sent = b"".join(reply.serialize() for reply in replies)
    for secret in [*PLAN, "secret note", "lesions", *(frame.image.name for frame in study.frames.all())]:
        assert secret.encode() not in sent
    image = Image.open(io.BytesIO(replies[-1].content))
    assert (image.size, dict(image.getexif())) == ((640, 360), {})


def test_frames_go_only_to_a_reader_whose_turn_is_near(db, tmp_path, client):
    study = make_study(tmp_path, {f"f{n}": [] for n in range(LOOKAHEAD + 2)}, (32, 18))
    reader = ApiReader(study)

    def served(position):
        return client.get(f"{reader.link}frames/{position}").status_code == 200

    assert not served(1)
    reader.begin().read({}, frames=1)
    assert [served(position) for position in (0, 1, 2, LOOKAHEAD + 1, LOOKAHEAD + 2)] == [0, 0, 1, 1, 0]
    last = LOOKAHEAD + 1
    batches = {"2-9": 1, f"{last - 3}-{last}": 1, "1-4": 0, f"{last - 3}-{last + 1}": 0, "2-10": 0, "5-2": 0}
    assert {batch: served(batch) for batch in batches} == batches
    assert client.get(f"/r/{study.calibration_token}/frames/2").status_code == 404
    assert client.get(f"/files/{study.frames.first().image.name}").status_code == 404


def test_a_frame_that_was_just_sent_is_not_sent_again_unblanked_revoked_or_withdrawn(study):
    reader = ApiReader(study).begin()

    def fetch():
        return reader.client.get(reader.link + "frames/1")

    assert Image.open(io.BytesIO(fetch().content)).getbbox()
    blanking.blank(study, study.frames, (0, 0, 1, 1))
    assert not Image.open(io.BytesIO(fetch().content)).getbbox()
    blanking.blank_job(study.id)
    assert not Image.open(io.BytesIO(fetch().content)).getbbox()
    study.invitations.update(revoked=True)
    assert fetch().status_code == 404
    study.invitations.update(revoked=False)
    withdraw(reader.invitation)
    assert fetch().status_code == 404


def served(reader, route):
    """The positions for which the route answers. Every other one gets the same reply as one that does not exist."""
    replies = {position: reader.get(route.format(position)) for position in range(10)}
    nothing = replies[0].content
    for reply in replies.values():
        assert "no-store" in reply["Cache-Control"] if reply.status_code == 200 else reply.content == nothing
    return [position for position, reply in replies.items() if reply.status_code == 200]


def test_a_second_look_gives_a_frames_prompts_only_between_its_two_answers(second_look):
    reader = ApiReader(second_look).begin()
    assert b"digest" not in reader.post("start", start_body()).content
    # An answer that was only reported is not stored.
    reader.post("unfinished", trial_body(1, left_at=1))
    assert [served(reader.read(frames=n), "prompts/{}") for n in range(4)] == [[], [2], [], [4]]
    frame = second_look.frames.get(id=reader.reading.order[1])
    drawn = reader.get("prompts/4").json()
    assert drawn.keys() == {"boxes", "heatMap", "digest", "kept", "earlier"}
    assert drawn["boxes"] == [list(box) for box in BOXES.get(frame.name, [])]
    assert served(reader, "feedback/{}") == served(reader, "feedback/{}/frame") == []
    Study.objects.update(feedback_released_at=timezone.now())
    assert served(reader, "prompts/{}") == served(reader, "frames/{}") == []


def test_a_crossover_gives_nothing_of_a_round_before_it_opens(crossover):
    def open_to(reader):
        return served(reader, "frames/{}"), served(reader, "prompts/{}")

    later, first = one_in_each_arm(crossover)
    assert [open_to(later), open_to(first.read(frames=2))] == [([1, 2, 3, 4], []), ([3, 4], [3, 4])]
    assert later.get("frames/4-5").status_code == 404
    assert open_to(later.read()) == open_to(first.read()) == ([], [])
    second = [5, 6, 7, 8]
    assert [open_to(later.wait_out()), open_to(first.wait_out())] == [(second, second), (second, [])]


def test_without_a_washout_the_prompts_still_wait_for_the_last_unaided_answer(crossover):
    Round.objects.update(wait_days=0)
    reader, _ = one_in_each_arm(crossover)
    assert served(reader.read(frames=3), "frames/{}") == [4, 5, 6, 7, 8]
    assert [served(reader.read(frames=n), "prompts/{}") for n in (3, 4)] == [[], [5, 6, 7, 8]]


def test_the_only_truth_is_a_teaching_frames_after_its_answer(training):
    reader = ApiReader(training).begin()
    assert b"behind" not in reader.post("start", start_body()).content + reader.get("").content
    assert [served(reader.read(frames=n), "feedback/{}") for n in (2, 3, 6)] == [[], [3], [3, 4]]
    assert (served(reader, "feedback/{}/frame"), served(reader, "prompts/{}")) == ([3, 4], [])
    sent = reader.get("feedback/3").text + reader.get("feedback/4").text
    assert not [name for name in PLAN if name in sent]
    Study.objects.update(feedback_released_at=timezone.now())
    assert served(reader, "feedback/{}") == []


@pytest.mark.parametrize("path", ["", "frames/1", "frames/99", "trial"])
def test_a_readers_routes_have_the_sites_security_headers_and_check_the_host(study, client, path):
    address, home = ApiReader(study).begin().link + path, client.get("/")
    for name in ("Content-Security-Policy", "X-Frame-Options", "X-Content-Type-Options"):
        assert client.get(address)[name] == home[name]
    assert client.get(address, headers={"Host": "elsewhere.example"}).status_code == 400


def test_no_address_is_stored(study):
    reader = ApiReader(study)
    reader.client.defaults |= {"REMOTE_ADDR": "192.0.2.77", "HTTP_X_FORWARDED_FOR": "192.0.2.77"}
    reader.begin().read({})
    rows = serializers.serialize("json", [row for model in apps.get_models() for row in model.objects.all()])
    assert "readings.trial" in rows
    assert "192.0.2.77" not in rows


def test_logs_hold_no_link(study):
    link = ApiReader(study).link
    record = logging.LogRecord("django", logging.ERROR, "", 0, "Failed: %s", (f"{link}trial",), None)
    assert WithoutTokens().format(record) == "Failed: /r/<link>/trial"


def test_a_title_stays_text(study, client):
    study.title = "<script>alert(1)</script>"
    study.save()
    assert b"<script>alert" not in client.get(ApiReader(study).link).content
