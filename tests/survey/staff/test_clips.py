"""A study's clips in the admin: playing them, and settling their truth."""

import io
import re
import secrets
import zipfile

import pytest
from django.db import connection

from scoring.errors import InputError
from scoring.files.stimuli import read_stimuli
from scoring.rules.clips.borders import outlines
from survey.results.freshness import revision_of
from survey.site import ranges
from survey.studies import blanking, storage
from survey.studies.clips import read_tracks
from survey.studies.lifecycle import missing_truth, open_study
from survey.studies.models import Annotation
from tests.support.clips import LOWER, UPPER, make_clip_study
from tests.support.outlining import rectangle, stroke

PLAN = {"clear": [], "two": [UPPER, LOWER], "bare": None}
HOME = "/admin/studies/clips/"


@pytest.fixture
def study(db, tmp_path):
    made = make_clip_study(tmp_path, PLAN, opened=False)
    made.annotations.filter(stimulus__name="two").update(identities=Annotation.Identities.LINKED)
    return made


class Tab:
    """A clip's page, as it was when it was opened."""

    def __init__(self, client, study, name):
        self.client, self.clip = client, study.stimuli.get(name=name)
        self.text = client.get(f"{HOME}frames/{self.clip.id}/").text

    def send(self, action, **fields):
        """Returns what the next page says."""
        fields |= {"action": action, "version": self.clip.reference_id or ""}
        fields |= {"warned": "yes"} if "is scored again" in self.text else {}
        reply = self.client.post(f"{HOME}clips/{self.clip.id}/lesions/", fields, follow=True)
        return " ".join(map(str, reply.context["messages"]))


class Editor:
    def __init__(self, client, study, name):
        page = client.get(f"{HOME}clips/{study.stimuli.get(name=name).id}/outline/")
        self.client, self.config, self.is_behind = client, page.context["config"], page.context["is_behind"]
        (self.listed,) = self.post(self.config["list"], {})["frames"]
        self.key = self.listed["drawing"]["key"]

    def post(self, address, body):
        return self.client.post(address, body, "application/json").json()

    def save(self, edits, done=False):
        body = {"key": secrets.token_hex(16), "after": self.key, "strokes": edits, "done": done}
        reply = self.post(self.listed["save"], body)
        self.key = self.key if "refused" in reply else body["key"]
        return reply.get("refused")


def key(video_frame, left, lesion=1):
    strokes = [stroke("add", rectangle(left, 100, left + 30, 130))]
    return {"lesion": lesion, "video_frame": video_frame, "strokes": strokes}


def spans(study, name):
    return [lesion["spans"] for lesion in study.stimuli.get(name=name).lesions]


def test_a_video_comes_in_ranges_and_never_with_what_is_being_blanked(study, admin_client, monkeypatch):
    monkeypatch.setattr(ranges, "PIECE_BYTES", 1000)
    clip = study.stimuli.first()
    address, whole = f"{HOME}clips/{clip.id}.mp4", storage.read(clip.video.name)
    size = len(whole)
    for asked, first, last in [
        ("0-1", 0, 1),
        ("5-", 5, 1004),
        ("-3", size - 3, size - 1),
        (f"{size - 2}-{size + 9}", size - 2, size - 1),
    ]:
        reply = admin_client.get(address, headers={"Range": f"bytes={asked}"})
        assert (reply.status_code, reply["Content-Range"]) == (206, f"bytes {first}-{last}/{size}")
        assert reply.content == whole[first : last + 1]
    assert admin_client.get(address, headers={"Range": f"bytes={size}-"}).status_code == 416
    for headers in (
        {},
        {"Range": "bytes=9-1"},
        {"Range": "bytes=0-1,4-5"},
        {"Range": "bytes=0-1", "If-Range": '"old"'},
    ):
        assert admin_client.get(address, headers=headers).getvalue() == whole
    blanking.blank(study, study.stimuli.all(), [0, 0, 0.5, 0.5])
    assert admin_client.get(address).status_code == 409


def test_linked_lesions_are_corrected_confirmed_and_undone_version_by_version(study, admin_client):
    def tab(name="two"):
        return Tab(admin_client, study, name)

    assert [clip.name for clip in admin_client.get(f"{HOME}frames/").context["page"]] == [
        "two",
        "bare",
        "clear",
    ]
    assert "bare has no truth" in missing_truth(study)
    tab("bare").send("none")
    with pytest.raises(InputError, match="In two, it is not settled"):
        open_study(study)
    stale, revision = tab(), revision_of(study)
    assert "Joined lesions 1 and 2" in tab().send("join", lesion=2, other=1)
    assert "changed since" in stale.send("confirm")
    assert spans(study, "two") == [[[5, 29]]]
    tab().send("give", stretch=1, first=0, last=29, to=0)
    assert spans(study, "two") == [[[5, 14]], [[10, 29]]]
    tab().send("split", split=2, video_frame=20)
    tab().send("give", stretch=0, first=12, last=14, to=2, swap="yes")
    labels = read_tracks(study.stimuli.get(name="two")).labels
    assert [labels(at)[[50, 170], 80].tolist() for at in (11, 12)] == [[1, 2], [2, 1]]
    for action, fields, why in [
        ("split", {"split": 1, "video_frame": 5}, "nothing is split"),
        ("join", {"lesion": 1, "other": 9}, "no lesion 9"),
        ("join", {"lesion": 1, "other": "x"}, "whole numbers"),
        ("give", {"stretch": 99, "first": 0, "last": 9, "to": 1}, "not in video frames"),
        ("group", {"count": 0}, "can make from 1"),
    ]:
        assert why in tab().send(action, **fields)
    tab().send("undo")
    assert spans(study, "two") == [[[5, 14]], [[10, 19]], [[20, 29]]]
    tab().send("group", count=2)
    assert study.unconfirmed.exists()
    stored = study.stimuli.get(name="two").truth.tracks
    tab().send("confirm")
    assert (spans(study, "two"), study.stimuli.get(name="two").truth.tracks) == (
        [[[5, 14]], [[10, 29]]],
        stored,
    )
    assert revision_of(study) == revision + 7
    assert study.audit.filter(action="two: Joined lesions 1 and 2; 2 lesions before, 1 lesion now").exists()

    # Once it is open, a change needs its warning, and none may leave it without a settled truth.
    unwarned = tab()
    open_study(study)
    assert "has opened" in unwarned.send("join", lesion=1, other=2)
    assert "needs a settled truth" in tab().send("undo")
    assert "needs a settled truth" in tab("bare").send("undo")
    assert "scored again" in tab().send("join", lesion=1, other=2)
    assert not missing_truth(study)


def test_a_draft_outlasts_other_tabs_and_becomes_a_truth_that_downloads_as_it_is(
    study, admin_client, tmp_path, monkeypatch
):
    depth = len(connection.atomic_blocks)

    def traced_unlocked(tracks):
        assert len(connection.atomic_blocks) == depth, "Readers would wait for it."
        return outlines(tracks)

    monkeypatch.setattr("survey.studies.clips.outlines", traced_unlocked)

    def editor(name="bare"):
        return Editor(admin_client, study, name)

    edits, first, second = [key(2, 10), key(12, 210)], editor(), editor()
    assert first.post(first.config["preview"], {"strokes": edits})["spans"] == {"1": [[2, 12]]}
    assert [first.save([key(30, 10)]), first.save([], done=True), first.save(edits)] == [
        "invalid",
        "invalid",
        None,
    ]
    assert second.save([key(5, 99)]) == "changed"
    Tab(admin_client, study, "bare").send("none")
    assert first.save(edits, done=True) == "outdated"
    again = editor()
    assert (again.is_behind, again.listed["drawing"]["strokes"]) == (True, edits)
    assert again.save(edits, done=True) is None
    assert editor().save([key(20, 100), key(25, 10, 2), key(28, 10, 2)], done=True) is None
    assert spans(study, "bare") == [[[2, 20]], [[25, 28]]]
    truth = study.stimuli.get(name="bare").truth
    assert (truth.form, truth.is_interpolated, len(truth.key_frames)) == ("keyframes", True, 5)

    assert editor("two").save([key(0, 10)], done=True) is None
    assert admin_client.get(f"{HOME}outlines/masks.zip").status_code == 302
    Tab(admin_client, study, "two").send("confirm")
    zipfile.ZipFile(io.BytesIO(admin_client.get(f"{HOME}outlines/masks.zip").getvalue())).extractall(
        tmp_path / "again"
    )
    read = {clip.name: clip for clip in read_stimuli(tmp_path / "again")}
    for clip in study.stimuli.all():
        assert read[clip.name].identities != "linked"
        assert read[clip.name].tracks.lesions() == read_tracks(clip).lesions()


def test_pages_say_clip_and_what_is_for_frames_is_refused(study, admin_client):
    clip = study.stimuli.get(name="two").id
    for page in ("frames/", f"frames/{clip}/", f"frames/{clip + 1}/", f"clips/{clip}/outline/"):
        text = re.sub(r"(?s)<script.*?</script>|<[^>]*>", " ", admin_client.get(HOME + page).text)
        assert not re.findall(r"(?i)(?<!video )(?<!key )\b(?:frame|image|mask|expert)s?\b", text)
    assert admin_client.get(f"{HOME}outlines/").url == f"{HOME}frames/"
    for route in (
        "experts/",
        "draw/",
        f"frames/{clip}/draw/",
        f"frames/{clip}/mask/",
        f"outlines/{clip}/",
        "outlines/upload/",
    ):
        assert "are for still frames" in admin_client.post(HOME + route, {"name": "Ana"}, follow=True).text
    assert not study.experts.exists()
    stills = [
        admin_client.get(f"{HOME}frames/{clip}.jpg{query}") for query in ("", "?plain", "?video_frame=30")
    ]
    assert [reply.status_code for reply in stills] == [200, 200, 404]
    assert stills[0].content != stills[1].content
