"""Every kind of recording becomes the same kind of clip, video frame for video frame."""

from fractions import Fraction
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image

from scoring.rules.clips.timing import Timing
from scoring.video.clips import fingerprint, pictures, probe, transcode
from tests.support.recordings import SIZE, colour_error, number_of, numbered, played, record

LENGTH, NTSC = 20, Fraction(30000, 1001)
RECORDINGS = {
    "b-frames.mp4": {},
    "sound.mov": {"sound_seconds": 2},
    "rounded.mkv": {"rate": NTSC, "sound_seconds": 2},
    "late.mkv": {"milliseconds": range(500_000, 501_000, 40)},
    "fragments.mp4": {"container": {"movflags": "frag_keyframe+empty_moov"}, "g": "5"},
    "h264.avi": {},
    "xvid.avi": {"codec": "mpeg4", "bf": "2"},
    "jpeg.avi": {"codec": "mjpeg", "pixels": "yuvj422p", "full_range": True},
    "raw.avi": {"codec": "rawvideo", "pixels": "bgr24", "full_range": True},
    "program.mpg": {"codec": "mpeg2video", "bf": "2", "rate": NTSC},
    "transport.ts": {"rate": 50},
    "fields.ts": {"flags": "+ildct+ilme"},
    "windows.wmv": {"codec": "wmv2"},
    "709.mp4": {"matrix": "ITU709", "colorspace": "bt709"},
    "full.mp4": {"matrix": "ITU709", "colorspace": "bt709", "full_range": True, "color_range": "pc"},
    "10-bit.mov": {"pixels": "yuv422p10le"},
    "hevc.mp4": {"codec": "libx265", "x265-params": "log-level=none:pools=none"},
}


def check(source, target, timing, size=SIZE, first=0, fps=None):
    made = transcode(source, target, "it", fps)
    times, shown = zip(*played(target), strict=True)
    assert (made.size, made.timing, probe(source, "it", fps).timing) == (size, timing, timing)
    assert list(map(number_of, shown)) == list(range(first, first + timing.length))
    assert times == pytest.approx(timing.starts, abs=1e-6)
    assert max(map(colour_error, shown)) <= 5
    poster = Image.open(BytesIO(made.jpeg))
    assert (poster.size, number_of(poster)) == (size, first)
    with av.open(target) as container:
        assert container.duration / 1e6 == pytest.approx(timing.seconds, abs=1e-5)
    return made


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_keeps_its_video_frames_times_and_colours(tmp_path, name):
    source = record(tmp_path / name, LENGTH, **RECORDINGS[name])
    timing = Timing(LENGTH, float(LENGTH / Fraction(RECORDINGS[name].get("rate", 25))))
    check(source, tmp_path / "out.mp4", timing)


def test_the_file_suits_phones_and_tells_nothing(tmp_path):
    target = tmp_path / "out.mp4"
    transcode(record(tmp_path / "in.mov", 110, pixels="yuv444p", sound_seconds=1), target, "in.mov")
    with av.open(target) as container:
        [stream] = container.streams
        codec = stream.codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
        assert not codec.has_b_frames
        keys = [frame.time for frame in container.decode() if frame.key_frame]
        container.seek(0)
        # Each is one unit after its length, as the header says.
        assert all(int.from_bytes(bytes(one)[:4]) == one.size - 4 for one in container.demux() if one.size)
    assert np.diff([*keys, 4.4]).max() <= 2 + 1e-9
    content = target.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    assert not any(text in content for text in (b"Jane", b"x264", b"Lavf", b"Lavc"))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_varying_rate_keeps_each_time(tmp_path, suffix):
    milliseconds = [0, 40, 80, 200, 230, 260, 900, 940, 980, 1020]
    source = record(
        tmp_path / f"in.{suffix}", 10, milliseconds=milliseconds, bf="0" if suffix == "avi" else "2"
    )
    timing = probe(source, "it").timing
    assert timing.frame_times == tuple(time / 1000 for time in milliseconds)
    assert 1.02 < timing.seconds < 1.2
    check(source, tmp_path / "out.mp4", timing)


def test_an_edit_list_hides_video_frames(tmp_path):
    source = record(tmp_path / "in.mp4", LENGTH, milliseconds=range(-200, 600, 40))
    check(source, tmp_path / "out.mp4", Timing(15, 0.6), first=5)


def test_a_recording_that_begins_between_key_frames(tmp_path):
    source = record(tmp_path / "in.ts", 30, g="10", sc_threshold="0", **{"x264-params": "open-gop=1"})
    with av.open(source) as container:
        start = [packet.pos for packet in container.demux()][3]
    source.write_bytes(source.read_bytes()[start:])
    check(source, tmp_path / "out.mp4", Timing(20, 0.8), first=10)


def test_a_program_stream_whose_stamps_slip_is_steady(tmp_path):
    assert probe(record(tmp_path / "in.mpg", 100, "mpeg2video"), "it").timing == Timing(100, 4.0)


def test_joined_recordings_whose_clock_begins_again(tmp_path):
    parts = [record(tmp_path / f"{n}.mpg", map(numbered, range(n, n + 30)), "mpeg2video") for n in (0, 30)]
    (source := tmp_path / "joined.mpg").write_bytes(b"".join(part.read_bytes() for part in parts))
    check(source, tmp_path / "out.mp4", Timing(60, 2.4))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_turned_recording_is_upright(tmp_path, degrees, mirrored):
    stored = (np.rot90(numbered(n)[:, :: -1 if mirrored else 1], -degrees // 90).copy() for n in range(3))
    source = record(
        tmp_path / "in.mov", stored, prepare=lambda it: it.set_display_rotation(degrees, mirrored)
    )
    check(source, tmp_path / "out.mp4", Timing(3, 0.12))
    with av.open(tmp_path / "out.mp4") as container:
        assert "DISPLAYMATRIX" not in next(container.decode()).side_data


def test_wide_pixels_keep_their_grid_and_their_shape(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    check(record(tmp_path / "in.mp4", 3, prepare=widen), tmp_path / "out.mp4", Timing(3, 0.12))
    with av.open(tmp_path / "out.mp4") as container:
        stream = container.streams.video[0]
        assert (stream.width, stream.sample_aspect_ratio) == (SIZE[0], Fraction(4, 3))


def test_interlaced_motion_loses_its_comb(tmp_path):
    woven = np.zeros((6, 96, 160, 3), np.uint8)
    for field in range(12):
        woven[field // 2, field % 2 :: 2, 10 * field : 10 * field + 30] = 220
    source = record(tmp_path / "in.mpg", woven, "mpeg2video", flags="+ildct+ilme")
    transcode(source, tmp_path / "out.mp4", "it")
    combs = [
        np.abs(np.diff(played(path)[3][1].astype(int), axis=0)).mean()
        for path in (source, tmp_path / "out.mp4")
    ]
    assert combs[0] > 20 * combs[1]


def test_images_of_an_odd_size(tmp_path):
    files = [tmp_path / f"{n}.{'png' if n % 2 else 'jpg'}" for n in range(5)]
    for number, file in enumerate(files):
        Image.fromarray(numbered(number, (161, 97))).save(file, quality=95)
    made = check(files, tmp_path / "out.mp4", Timing(5, 0.4), (161, 97), fps=12.5)
    assert made.fingerprint == fingerprint(files, "it") != fingerprint(files[::-1], "it")
    for source in (files, tmp_path / "out.mp4"):
        found = [(number_of(one), one.size) for one in pictures(source, [4, 1], size=made.size)]
        assert found == [(1, (161, 97)), (4, (161, 97))]


def test_a_fingerprint_is_of_the_pictures_alone(tmp_path):
    plain, loud = record(tmp_path / "a.mp4", 5), record(tmp_path / "b.mov", 5, sound_seconds=1)
    assert (
        fingerprint(plain, "a") == fingerprint(loud, "b") != fingerprint(record(tmp_path / "c.mp4", 6), "c")
    )
