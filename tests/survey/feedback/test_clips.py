"""A reader's own result in a study of clips."""

from tests.support.clips import NOWHERE, UPPER, make_clip_study, on
from tests.support.protocol import ApiReader


def test_a_miss_and_a_false_alarm_are_shown_at_their_moments_unless_withheld(tmp_path, results):
    study = make_clip_study(tmp_path)
    plan = {
        "polyp-one": [on(UPPER, 7)],
        "polyp-two": [on(UPPER, 7)],
        "clear-a": [(*NOWHERE, 12), (*NOWHERE, 14)],
    }
    reader = ApiReader(study).begin().read(plan)
    results.release(study)

    text, page = results.of(reader), reader.get("result").text
    assert "What you missed 1" in text
    assert "In view from 1.0 s to 3.0 s Found 1 of 2 Clips with a false alarm 1 At 1.2 s Marked where" in text
    assert "image" not in text.lower()
    assert "A la vista de 1,0 s a 3,0 s" in results.of(reader, "?lang=es")
    clip = study.frames.get(name="polyp-two")
    assert f'src="result/{clip.id}.jpg?video_frame=10"' in page
    assert 'd="M60 160l40 0 0 40-40 0z"' in page
    stills = [reader.get(f"result/{clip.id}.jpg?video_frame={at}") for at in (0, 10, 30, "x")]
    assert [one.status_code for one in stills] == [200, 200, 404, 404]
    assert stills[0].content != stills[1].content

    # Others are now being tested on the same clips.
    make_clip_study(tmp_path, slug="next", opened=False)
    type(study).objects.filter(slug="next").update(state="open")
    assert "Others are still being tested on the study's clips" in results.of(reader)
    assert "In view" not in results.of(reader)
    assert reader.get(f"result/{clip.id}.jpg?video_frame=10").status_code == 404
