"""One video frame of a clip, with its lesions outlined."""

import io

import numpy as np
from django.http import Http404, HttpRequest
from PIL import Image

from scoring.rules.clips.borders import borders
from survey.results.gallery.scene import Label, Line, Scene
from survey.studies import blanking
from survey.studies.clips import read_tracks
from survey.studies.models import Stimulus


def asked_for(request: HttpRequest, clip: Stimulus, width: int) -> Scene:
    """The address may name a `video_frame`, and ask for it `plain`."""
    asked = request.GET.get("video_frame", str(telling_video_frame(clip)))
    if not asked.isdecimal() or int(asked[:18]) >= clip.timing.length:
        raise Http404
    return (plain if "plain" in request.GET else outlined)(clip, int(asked[:18]), width)


def telling_video_frame(clip: Stimulus) -> int:
    """Where a lesion is largest, with as many others as can be. Without a lesion, the first."""
    lesions = clip.lesions if clip.reference else []

    def in_view(video_frame: int) -> int:
        return sum(first <= video_frame <= last for lesion in lesions for first, last in lesion["spans"])

    return max((lesion["video_frame"] for lesion in lesions), key=in_view, default=0)


def plain(clip: Stimulus, video_frame: int, width: int) -> Scene:
    picture = Image.open(
        io.BytesIO(blanking.still(clip, video_frame) if video_frame else blanking.picture(clip))
    )
    size = (width, max(1, round(clip.height * width / clip.width)))
    picture.draft("RGB", size)
    return Scene(picture.resize(size, Image.Resampling.BICUBIC))


def outlined(clip: Stimulus, video_frame: int, width: int) -> Scene:
    scene, scale, stroke = plain(clip, video_frame, width), width / clip.width, max(2, width / 480)
    for number, parts in borders(read_tracks(clip), video_frame) if clip.reference else ():
        scene.lines += [Line(np.vstack([part, part[:1]]) * scale, stroke) for part in parts]
        if len(clip.lesions) > 1:
            x, y = parts[0][0] * scale
            scene.labels.append(Label(x, max(y - 9 * stroke, 9 * stroke), str(number), 14 * stroke))
    return scene
