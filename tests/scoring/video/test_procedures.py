"""What is cut from a procedure is exactly what its preview showed."""

import av
import pytest

from scoring.errors import InputError
from scoring.video import cutting
from scoring.video.procedures import Landmark, cut_clip, make_preview, part_of, pick_still
from scoring.video.video_file import open_video
from tests.support.recordings import SIZE, number_of, numbered, played, record

LENGTH = 120
KEYS = {"g": "15", "sc_threshold": "0"}
OLD_KEYS = {"g": "15", "sc_threshold": "1000000000", "bf": "2"}
RECORDINGS = {
    "a.mp4": KEYS,
    "varying.mkv": KEYS | {"milliseconds": [40 * n + 25 * (n // 7) for n in range(LENGTH)]},
    "open.ts": KEYS | {"x264-params": "open-gop=1", "flags": "+ildct+ilme"},
    "a.mpg": OLD_KEYS | {"codec": "mpeg2video"},
    "bottom-up.avi": {"codec": "rawvideo", "pixels": "bgr24", "container": {"flipped_raw_rgb": "1"}},
    "a.avi": OLD_KEYS | {"codec": "mpeg4"},
}


def numbers_in(path):
    return [number_of(picture) for _, picture in played(path)]


@pytest.mark.parametrize("name", RECORDINGS)
def test_cuts_are_exact_and_need_no_count_from_the_start(tmp_path, name):
    pictures = (numbered(n)[:: -1 if name.startswith("bottom-up") else 1].copy() for n in range(LENGTH))
    source, out = record(tmp_path / name, pictures, **RECORDINGS[name]), tmp_path / "out.mp4"
    preview = make_preview(source, out, name, lambda _: None)
    assert (numbers_in(out), preview.damaged, preview.cut_short) == (list(range(LENGTH)), [], False)
    for first, last in ((0, 5), (74, 92), (110, 119)):
        cut_clip(source, out, name, preview.landmarks, first, timing := part_of(preview.timing, first, last))
        assert numbers_in(out) == list(range(first, last + 1))
        starts = preview.timing.starts[first : last + 1]
        assert timing.starts == pytest.approx(starts - starts[0])
    for video_frame in (0, 59, 60, 61, 119):
        still = pick_still(source, name, preview.landmarks, video_frame)
        assert (number_of(still), still.size) == (video_frame, SIZE)
    with open_video(source, name) as video:
        assert next(cutting._seek(video, preview.landmarks, 110))[0] >= 45
    strange = [Landmark(video_frame, stamp, 0) for video_frame, stamp, _ in preview.landmarks]
    assert number_of(pick_still(source, name, strange, 100)) == 100


def test_damage_costs_only_its_own_part(tmp_path):
    source, out = record(tmp_path / "a.ts", LENGTH, **KEYS), tmp_path / "out.mp4"
    with av.open(source) as container:
        start = [packet.pos for packet in container.demux()][50]
    source.write_bytes(source.read_bytes()[:start] + source.read_bytes()[start + 188 :])
    preview = make_preview(source, out, "it", lambda _: None)
    [damaged], shown = preview.damaged, numbers_in(out)
    assert abs(damaged - 50) <= 10
    with pytest.raises(InputError, match="damaged there"):
        cut_clip(source, out, "it", preview.landmarks, 40, part_of(preview.timing, 40, 70))
    assert number_of(pick_still(source, "it", preview.landmarks, 70)) == shown[70] == 71
