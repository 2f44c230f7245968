"""When imported clicks on clips were made, and what lay under them then."""

from collections.abc import Sequence

import numpy as np

from scoring.files.clips.video_frame_column import check_video_frames, misplaced
from scoring.files.coordinates.coordinate_doubts import listed
from scoring.files.coordinates.doubts import Doubts
from scoring.files.options import ReadOptions
from scoring.files.tables import Row
from scoring.rules.clips.moments import Moments
from scoring.rules.coordinates.given import Indices
from survey.imports.cells import wrong
from survey.imports.imported import ClickRows, ImportedReading
from survey.studies.clips import lesions_of, read_tracks
from survey.studies.models import Stimulus


def video_frame_in(row: Row, has_point: bool) -> tuple[float, ...]:
    """What a row's point has beyond x and y."""
    video_frame = row.number("video_frame")
    if (video_frame is not None) != has_point:
        raise wrong(row, "a point needs video_frame, x and y. Leave all three empty for a clip without one.")
    return () if video_frame is None else (video_frame,)


def check_video_frames_of(readings: Sequence[ImportedReading], name: str, options: ReadOptions) -> list[str]:
    """Raises `Ambiguous` until they look like video frames: the whole file's, then each reader's. Returns notes."""
    doubts = Doubts(name, options)
    for some in [readings, *([one] for one in readings if len(readings) > 1)]:
        answers = [answer for reading in some for answer in reading.answers.values() if answer.clicks]
        clips = {answer.frame.id: answer.frame for answer in answers}
        index = {key: at for at, key in enumerate(clips)}
        given = np.array([click[2] for answer in answers for click in answer.clicks], float)
        clip = np.array([index[answer.frame.id] for answer in answers for _ in answer.clicks], np.intp)
        whose = "" if some is readings else listed([some[0].reader])
        checked = check_video_frames(given, clip, [one.timing for one in clips.values()], doubts, whose)
        doubts.stop()
        values = (int(value) if value.is_integer() else value for value in checked.tolist())
        for answer in answers:
            answer.clicks = [(x, y, next(values)) for x, y, _ in answer.clicks]
    return list(dict.fromkeys(doubts.notes))


def off_their_clips(clicks: ClickRows) -> list[str]:
    """The video frames that no correction has mended. One that is repeated is named once."""
    problems: dict[str, str] = {}
    for row, answer, click in clicks:
        if (fault := misplaced(click[2], answer.frame.name, answer.frame.timing)) and click in answer.clicks:
            problems.setdefault(fault, str(wrong(row, fault)))
    return list(problems.values())


def moments_of(clips: Sequence[Stimulus], clip: Indices, video_frame: Indices) -> Moments:
    names, timings = [one.name for one in clips], [one.timing for one in clips]
    lesions = list(map(lesions_of, clips))
    return Moments(names, timings, lesions, lambda at: read_tracks(clips[at]), clip, video_frame)
