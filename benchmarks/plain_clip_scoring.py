"""The rule for clips as a plain loop: the reference for the `clip_scoring` benchmark."""

import numpy as np

from scoring.rules.clips.tracks import Tracks


def count_look(
    tracks: Tracks, starts: list[float], xy: list[list[float]], video_frames: list[int], tolerance: float
) -> tuple[int, int]:
    """One reader's TP and FP in one clip. Each point is measured to every run of pixels in the second before it."""
    found, alarms = set(), []
    for video_frame, (x, y) in sorted(zip(video_frames, np.floor(xy).tolist(), strict=True)):
        nearest, lesion, at = np.inf, 0, video_frame
        while tracks.lesion.size and at >= 0 and starts[video_frame] - starts[at] < 1 + 1e-6:
            own = slice(tracks.offsets[at], tracks.offsets[at + 1])
            left, top, right, bottom = tracks.rectangles[own].T
            if left.size:
                gaps = np.hypot(x - np.clip(x, left, right - 1), y - np.clip(y, top, bottom - 1))
                if gaps.min() < nearest:
                    nearest, lesion = gaps.min(), tracks.lesion[own][gaps.argmin()]
            at -= 1
        if nearest <= tolerance:
            found.add(lesion)
        elif not alarms or starts[video_frame] - alarms[-1] > 1 - 1e-6:
            alarms.append(starts[video_frame])
    return len(found), len(alarms)
