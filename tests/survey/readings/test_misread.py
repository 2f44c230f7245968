"""Imported readings whose clicks or times look misread."""

import io
import re

import numpy as np
import pytest
from django.core.management import call_command

from scoring.errors import InputError
from scoring.rules.times import in_milliseconds
from survey.imports.jobs import import_job
from survey.readings.models import Trial
from survey.studies import upload_questions
from survey.studies.copying import copy_study
from tests.support.drawn_truth import HITS, LESIONS, PLAN, SIZE
from tests.support.studies import make_study
from tests.survey.qualtrics.surveys import response, table, write, write_map

HEADER = ["reader", "experience", "device", "frame", "position", "seconds", "x", "y"]
RIGHT = [[x, y] for _, x, y in HITS]
TAGS = {f"Q{number}": frame for number, frame in enumerate(LESIONS, 3)}
FRAME_SIZES = {
    **{"group": 0, "group-0-0": ">1000", "device": 1, "device-1-0": "desktop", "checked": "on"},
    **{f"frame-{number}": frame for number, frame in enumerate(LESIONS)},
    **{f"size-{number}": "480x270" for number in range(len(LESIONS))},
}


@pytest.fixture
def study(db, tmp_path):
    return make_study(tmp_path, PLAN, SIZE)


def rows(reader, write=lambda x, y: (x, y), device="desktop", seconds=4.5, nothing=("", "")):
    places = [(frame, *write(x, y)) for frame, x, y in HITS] + [("e", *nothing), ("f", *nothing)]
    return [[reader, ">1000", device, frame, "", seconds, x, y] for frame, x, y in places]


def half(x, y):
    return x / 2, y / 2


def command(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=printed)
    return printed.getvalue()


def points(reader):
    trials = Trial.objects.filter(reading__participant__name=reader).order_by("stimulus__name")
    return [point for trial in trials for point in trial.points]


@pytest.fixture
def load(study, tmp_path):
    return lambda body, *options: command(
        "import_readings", "small", write(tmp_path / "in.csv", [HEADER, *body]), *options
    )


@pytest.fixture
def admin(study, people, tmp_path):
    """Uploads a table, or answers its question with a choice. Returns the page once the worker is done."""

    def admin(body=None, choice=None, form=None):
        if body:
            with write(tmp_path / "in.csv", body).open("rb") as file:
                people.editor.post("/admin/studies/small/import/", {"files": [file]})
        upload = study.uploads.last()
        page = f"/admin/studies/small/import/{upload.id}/"
        if form:
            people.editor.post(page, form)
        if choice is not None:
            upload_questions.answer(upload, upload.question["key"], [choice], "editor")
        import_job(upload.id)
        return people.editor.get(page).text

    return admin


def test_every_doubt_is_named_at_once_and_as_given_goes_on(study, load):
    body = rows("r1", lambda x, y: (x / 480, y / 270), seconds=3750, nothing=(0, 0))
    with pytest.raises(
        InputError, match=r"(?s)\(0, 0\).*fractions.*0 of 12 .*milliseconds.*3.75 s.*--as-given"
    ):
        load(body)
    assert not Trial.objects.exists()
    assert load(body, "--as-given").count("They were taken as given.") == 3
    assert (points("r1")[-1], Trial.objects.first().visible_ms) == ([0, 0], 3_750_000)
    assert study.audit.first().action.count("taken as given") == 3


def test_the_admin_asks_in_turn_and_records_each_answer(study, admin):
    body = rows("r1", half, seconds=3750, nothing=(-1, -1))
    assert "They mean no click" in admin([HEADER, *body])
    page = admin(choice=0)
    assert "Keep them as given" in page and len(re.findall(r"\?show=\d-\d", page)) == 6
    assert "They are milliseconds" in admin(choice=1)
    assert not Trial.objects.exists()
    assert "1 readings added (0 of them partial)" in admin(choice=1)
    assert (points("r1"), Trial.objects.first().visible_ms) == (RIGHT, 3750)
    assert study.audit.first().action.count("as the researcher chose") == 3


@pytest.mark.parametrize("wrong", [["r2"], ["r1", "r3"], ["r0", "r1", "r2", "r3"]])
def test_only_the_readers_who_are_misread_are_corrected(study, admin, wrong):
    readers = [f"r{n}" for n in range(5)]
    devices = {"r1": "phone", "r3": "phone"}
    body = [
        rows(one, half if one in wrong else lambda *xy: xy, devices.get(one, "desktop")) for one in readers
    ]
    page = admin([HEADER, *(row for own in body for row in own)])
    assert "r4" not in study.uploads.get().question["text"]
    while "Which is right?" in page:
        page = admin(choice=1)
    assert [points(reader) for reader in readers] == [RIGHT] * 5
    assert not re.search(r"\br\d\b", " ".join(entry.action for entry in study.audit.all()))


def test_readers_who_each_had_their_own_screen_share_one_question(admin):
    factors = [0.3, 0.45, 0.62, 0.8, 1.4]
    body = [row for f in factors for row in rows(f"r{f}", lambda x, y, f=f: (x * f, y * f))]
    assert "5 readers or sets of readers each fit a convention of their own" in admin([HEADER, *body])
    admin(choice=0)
    assert np.array([points(f"r{f}") for f in factors]) == pytest.approx(np.array([RIGHT] * 5), abs=5)


def test_a_careless_reader_and_a_long_pause_stop_nothing(load):
    rng = np.random.default_rng(1)
    body = rows("r1") + rows("r2", lambda *_: rng.random(2) * SIZE) + rows("r3", seconds=900)[-1:]
    assert load(body) == "3 readings added (1 of them partial).\n"


def test_one_click_off_the_frame_is_a_wrong_row(load):
    with pytest.raises(InputError, match=r"row 16: \(4000, 5\) is off e"):
        load([*rows("r1"), ["r2", ">1000", "desktop", "e", "", 3, 4000, 5]], "--as-given")


@pytest.mark.parametrize(
    ("times", "limit", "readers"),
    [
        ([[3750, 4000], [150, 180]], 10, [0, 1]),
        ([[3750]], 10, [0]),
        ([[400]], 10, []),
        ([[4, 5, 6], [3750, 4000, 80, 900], [0, 0]], 10, [1]),
        ([[4, 5, 600], [700, 3, 2]], 10, []),
        ([[250, 280, 300]], 300, []),
    ],
)
def test_whose_times_are_milliseconds(times, limit, readers):
    assert in_milliseconds(times, limit) == readers


def test_an_export_is_checked_like_any_table_since_it_may_have_been_edited(study, load, tmp_path):
    load(rows("r1", half, seconds=3750, nothing=(0, 0)), "--as-given")
    command("export", "small", out := tmp_path / "out")
    first, second = (copy_study(study, "test").slug for _ in range(2))
    with pytest.raises(InputError, match="looks misread"):
        command("import_readings", first, out / "readings.csv")
    options = "--map", out / "qualtrics-map.csv", "--experience", "Q1", "--device", "Q2"
    with pytest.raises(InputError, match="looks misread"):
        command("import_qualtrics", second, out / "qualtrics.csv", *options)


def export():
    """Two clicks a frame, on pictures of 320×180."""
    clicks = {tag: [(x * 2 // 3, y * 2 // 3) for x, y in LESIONS[frame][:2]] for tag, frame in TAGS.items()}
    return table([response("R_1", tuple(TAGS), clicks)], tags=tuple(TAGS))


@pytest.mark.parametrize(
    ("size", "message"),
    [
        (SIZE, "All 8 clicks fit in 320×180.* not those of the original"),
        ((160, 90), "(?s)outside.* of 320×180"),
    ],
)
def test_a_qualtrics_map_with_another_size(study, tmp_path, size, message):
    files = write(tmp_path / "export.csv", export()), "--map", write_map(tmp_path / "map.csv", TAGS, size)
    with pytest.raises(InputError, match=message):
        command("import_qualtrics", "small", *files, "--experience", "Q1", "--device", "Q2")


def test_the_qualtrics_page_suggests_a_size_and_asks_about_a_wrong_one(admin):
    assert "a picture of 320×180: 8 of 8" in admin(export())
    assert "Read them as pixels of a picture of 320×180" in admin(form=FRAME_SIZES)
    admin(choice=1)
    assert points("R_1")[:2] == [[46.5 * 1.5, 133.5 * 1.5], [166.5 * 1.5, 50.5 * 1.5]]


def test_a_draft_whose_question_expired_says_so(study, admin, monkeypatch):
    admin(export())
    admin(form=FRAME_SIZES)
    monkeypatch.setattr(upload_questions, "KEPT_FOR", -upload_questions.KEPT_FOR)
    upload_questions.expire()
    assert "the files were deleted" in admin()
