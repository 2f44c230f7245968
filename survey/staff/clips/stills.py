"""One video frame of a clip, with its lesions outlined."""

import numpy as np
from django.http import HttpRequest

from scoring.rules.clips.borders import borders
from survey.results.gallery.overlay import picture_at
from survey.results.gallery.scene import Label, Line, Scene
from survey.studies.clips import read_tracks, video_frame_or_404
from survey.studies.models import Stimulus


def asked_for(request: HttpRequest, clip: Stimulus, width: int) -> Scene:
    """The address may name a `video_frame`, and ask for it `plain`."""
    video_frame = video_frame_or_404(clip, request.GET.get("video_frame", str(telling_video_frame(clip))))
    return (plain if "plain" in request.GET else outlined)(clip, video_frame, width)


def telling_video_frame(clip: Stimulus) -> int:
    """Where a lesion is largest, with as many others as can be. Without a lesion, the first."""
    lesions = clip.lesions if clip.reference else []

    def in_view(video_frame: int) -> int:
        return sum(first <= video_frame <= last for lesion in lesions for first, last in lesion["spans"])

    return max((lesion["video_frame"] for lesion in lesions), key=in_view, default=0)


def plain(clip: Stimulus, video_frame: int, width: int) -> Scene:
    # The first is stored as a picture, and needs no decoding.
    return Scene(picture_at(clip, width, video_frame or None))


def outlined(clip: Stimulus, video_frame: int, width: int) -> Scene:
    scene, scale, stroke = plain(clip, video_frame, width), width / clip.width, max(2, width / 480)
    for number, parts in borders(read_tracks(clip), video_frame) if clip.reference else ():
        scene.lines += [Line(np.vstack([part, part[:1]]) * scale, stroke) for part in parts]
        if len(clip.lesions) > 1:
            x, y = parts[0][0] * scale
            scene.labels.append(Label(x, max(y - 9 * stroke, 9 * stroke), str(number), 14 * stroke))
    return scene
