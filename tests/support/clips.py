"""Small studies of clips, whose right answers can be worked out by eye."""

from fractions import Fraction
from hashlib import sha256
from io import BytesIO

import av
import numpy as np
from PIL import Image

from scoring.files.clips.source_clip import SourceClip
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks

SIZE, FPS, LENGTH = (320, 240), 10, 30
SIDE, STEP = 40, 4
# A lesion is a square that moves right: its first and last video frame, and its top edge.
UPPER, LOWER = (5, 14, 40), (10, 29, 160)
CLIPS = {"polyp-one": [UPPER], "polyp-two": [UPPER, LOWER], "clear-a": [], "clear-b": []}
# No lesion comes near it.
NOWHERE = (300, 10)


def box_of(lesion, video_frame):
    """Left, top, right and bottom, or None where it is not visible."""
    first, last, top = lesion
    left = 20 + STEP * video_frame
    return (left, top, left + SIDE, top + SIDE) if first <= video_frame <= last else None


def on(lesion, video_frame):
    """A point at its centre."""
    left, top, *_ = box_of(lesion, video_frame)
    return left + SIDE / 2, top + SIDE / 2, video_frame


def tracks_of(lesions, size=SIZE, length=LENGTH):
    rows = [
        (video_frame, number, *box)
        for video_frame in range(length)
        for number, lesion in enumerate(lesions, 1)
        if (box := box_of(lesion, video_frame))
    ]
    table = np.array(rows, np.int32).reshape(-1, 6)
    return Tracks(size, length, table[:, 0], table[:, 1].astype(np.uint16), table[:, 2:].astype(np.int16))


def pictures_of(tracks, shade=0):
    for video_frame in range(tracks.length):
        picture = np.full((*tracks.size[::-1], 3), (200, 90 + 12 * shade % 100, 80), np.uint8)
        picture[tracks.labels(video_frame) > 0] = (240, 220, 200)
        yield picture


def write_video(path, pictures, fps=FPS, codec="libx264", pixels="yuv420p", **options):
    """`pictures` are RGB arrays. The suffix chooses the container."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as container:
        quick = {"preset": "ultrafast", "crf": "16"} if codec == "libx264" else {}
        stream = container.add_stream(codec, Fraction(fps).limit_denominator(1001), quick | options)
        for number, picture in enumerate(pictures):
            if not number:
                stream.height, stream.width, stream.pix_fmt = *picture.shape[:2], pixels
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    return path


def source_clips(folder, plan=CLIPS, size=SIZE, fps=FPS, length=LENGTH):
    """As a source would give them, each of a case of its own. A plan of None leaves a clip without truth."""
    for shade, (name, lesions) in enumerate(plan.items()):
        tracks, jpeg = tracks_of(lesions or [], size, length), BytesIO()
        video = write_video(folder / f"{name}.mp4", pictures_of(tracks, shade), fps)
        Image.fromarray(next(pictures_of(tracks, shade))).save(jpeg, "JPEG")
        fingerprint, timing = sha256(video.read_bytes()).hexdigest(), Timing(length, length / fps)
        truth = None if lesions is None else tracks
        yield SourceClip(name, size, timing, video, jpeg.getvalue(), fingerprint, truth, "given", case=name)


def make_clip_study(folder, plan=CLIPS, slug="clips", opened=True, design="single", **video):
    from survey.studies.importing import import_study
    from tests.support.studies import open_as_made

    study = import_study(source_clips(folder / slug, plan, **video), slug, design=design)
    return open_as_made(study) if opened else study
