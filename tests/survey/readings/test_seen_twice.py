"""What is kept when one reading is taken in two browsers."""

import pytest

from survey.readings.lookahead import LOOKAHEAD
from survey.readings.models import LateTrial, Trial
from survey.readings.seen_twice import MOST_PER_FRAME
from survey.studies.models import Revision
from tests.support.bodies import click, sitting, trial_body
from tests.support.protocol import ApiReader
from tests.support.studies import make_study


class Browser:
    def __init__(self, reader, device=None):
        self.reader, self.device, self.time = reader, device or "desktop", 0
        if device:
            body = sitting(device)
            assert reader.post("sitting", body).status_code == 200
        self.key = body["key"] if device else reader.reading.participant.browsers.get().key

    def answer(self, position, clicks=(), taken_up=None):
        pauses = [{"kind": "reopened", "t": taken_up, "away_ms": 9}] if taken_up else []
        body = trial_body(position, clicks, sitting=self.key, device=self.device, interruptions=pauses)
        return self.reader.post("trial", body).json()

    def look(self, position, ms, **more):
        look = {"position": position, "visible_ms": ms, "events": [click(7, 7)] if ms else []}
        body = look | {"interruptions": [], "left_at": 1, "sitting": self.key} | more
        assert self.reader.post("unfinished", body).json() == {"receipt": "unfinished"}

    def report(self, position, ms=0, hidden=True, at=None):
        self.time += 10
        self.look(position, ms, report={"at": at or self.time, "hidden": hidden})


@pytest.fixture
def reader(study):
    return ApiReader(study).begin()


def maybe_seen():
    return list(Trial.objects.filter(maybe_seen=True).order_by("position").values_list("position", flat=True))


def late():
    return [
        (one.position, one.answer["ended"], one.answer["points"]) for one in LateTrial.objects.order_by("id")
    ]


def test_a_late_answer_is_kept_once_and_changes_the_results(reader):
    desk, phone = Browser(reader), Browser(reader, "phone")
    phone.answer(1, [(5, 5)])
    before = Revision.objects.get().number
    assert [desk.answer(1, [(1 / 3, 9)])["refused"] for _ in range(2)] == ["answered"] * 2
    assert phone.answer(1, [(5, 5)]) == {"receipt": "trial-1", "stored": 1}

    kept, trial = LateTrial.objects.get(), Trial.objects.get()
    assert (kept.position, kept.stimulus_id, trial.points) == (1, trial.stimulus_id, [[5, 5]])
    assert kept.answer == {
        "device": "desktop",
        "events": [click(1 / 3, 9)],
        "points": [[1 / 3, 9]],
        "visible_ms": 2500.5,
        "ended": "next",
        "interruptions": [],
        "shown_width": 1280,
        "shown_height": 720,
    }
    assert Revision.objects.get().number == before + 1


def test_one_link_cannot_store_late_answers_without_end(reader):
    for x in range(MOST_PER_FRAME + 3):
        Browser(reader).answer(1, [(x, 1)])
    assert LateTrial.objects.count() == MOST_PER_FRAME


def test_a_silent_browser_may_have_shown_all_that_it_could_fetch_and_no_more(db, tmp_path):
    total = LOOKAHEAD + 4
    reader = ApiReader(make_study(tmp_path, {f"f{n}": [] for n in range(total)}, (32, 18))).begin()
    desk = Browser(reader)
    desk.answer(1)
    desk.answer(2)
    phone = Browser(reader, "phone")
    for position in range(3, total + 1):
        phone.answer(position)
    assert maybe_seen() == list(range(3, LOOKAHEAD + 3))


@pytest.mark.parametrize(
    ("reports", "doubted"),
    [
        ([(2, True, 10)], []),
        ([(4, True, 10)], [2, 3]),
        ([(2, True, 10), (2, False, 20)], [2, 3, 4]),
        ([(2, False, 20), (2, True, 10)], [2, 3, 4]),
        ([(1, True, 1)], [2, 3, 4]),
    ],
    ids=["left", "left with answers unsent", "came back", "a stale beacon", "read on after leaving"],
)
def test_a_browser_that_said_where_it_stopped_leaves_no_doubt_beyond(reader, reports, doubted):
    desk = Browser(reader)
    desk.answer(1)
    for position, hidden, at in reports:
        desk.report(position, hidden=hidden, at=at)
    phone = Browser(reader, "phone")
    for position in (2, 3, 4):
        phone.answer(position)
    assert (maybe_seen(), late()) == (doubted, [])


def test_going_back_to_the_first_device_doubts_the_second(reader):
    desk = Browser(reader)
    desk.report(1)
    Browser(reader, "desktop").answer(1)
    desk.answer(2)
    assert maybe_seen() == [2]


def test_an_answer_that_names_no_browser_is_taken_to_be_from_the_newest_of_its_kind(reader):
    Browser(reader).report(2)
    Browser(reader, "phone")
    for position in (1, 2):
        reader.post("trial", trial_body(position, device="phone"))
    assert maybe_seen() == [1]


@pytest.mark.parametrize("reported_first", [True, False])
@pytest.mark.parametrize(("taken_up", "kept"), [(1200, []), (None, [(1, "unfinished", [[7, 7]])])])
def test_a_look_is_a_second_one_unless_the_trial_took_it_up(reader, reported_first, taken_up, kept):
    desk, phone = Browser(reader), Browser(reader, "phone")
    if reported_first:
        desk.report(1, 1200)
    phone.answer(1, taken_up=taken_up)
    if not reported_first:
        desk.report(1, 1200)
    assert late() == kept
    desk.look(1, 1200, abandoned=True)
    assert late() == kept


def test_a_late_look_gives_way_to_the_answer_that_it_became(reader):
    desk, phone = Browser(reader), Browser(reader, "phone")
    phone.answer(1)
    desk.report(1, 1200)
    desk.answer(1, [(7, 7)], taken_up=1200)
    desk.report(1, 1200)
    assert late() == [(1, "next", [[7, 7]])]


@pytest.mark.parametrize(("pauses", "kept"), [([300], 0), ([], 1)])
def test_a_look_given_up_for_a_longer_one_is_kept_unless_it_is_part_of_it(reader, pauses, kept):
    desk, phone = Browser(reader), Browser(reader, "phone")
    phone.look(1, 2000, interruptions=[{"kind": "reopened", "t": t, "away_ms": 9} for t in pauses])
    desk.look(1, 300, abandoned=True)
    assert (len(late()), reader.reading.unfinished["visible_ms"]) == (kept, 2000)
