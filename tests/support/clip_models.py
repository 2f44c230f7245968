"""Models on clips, made from planned points."""

import numpy as np

from scoring.rules.detections import Detections, cut_scores
from scoring.rules.heat_maps import CLIP_CELLS, LEVELS, HeatMap, cells_under
from survey.ai.clip_files import video_frames_of
from survey.ai.prompting import choose_prompts
from survey.ai.runs import new_run, set_detections, store_run


def add_clip_model(study, name, points, kind="boxes", prompts=False, side=40):
    """`points` has (x, y, video frame) by clip name, or those and a score. Each is the centre of a square.

    As prompts, "soft maps" are shown as a heat map.
    """
    clips = list(study.frames)
    video = video_frames_of(clips)
    rows = [(video.clips.index(clip), *point) for clip, own in points.items() for point in own]
    table = np.array(rows or np.empty((0, 4)), float)
    index, xy = video.index(table[:, 0], table[:, 3]), table[:, 1:3]
    squares = np.column_stack([xy - side / 2, np.full_like(xy, side)])
    details = {"points": {}, "boxes": {"boxes": squares}}.get(kind, {"bounds": squares})
    if kind == "soft maps":
        maps = {at: np.zeros((CLIP_CELLS, CLIP_CELLS), np.uint8) for at in index.tolist()}
        for at, corner in zip(index.tolist(), squares[:, :2], strict=True):
            size = video[video.name(at)]
            cells_under(maps[at], np.r_[corner / size, (corner + side) / size].clip(0))[:] = LEVELS
        details["heat_maps"] = {at: HeatMap.of(levels) for at, levels in maps.items()}
    found = Detections(index, xy, kind, **details)
    if table.shape[1] > 4:
        found = cut_scores(found, table[:, 4], 0.5, sweep=True)
    store_run(run := set_detections(new_run(study, name), clips, found))
    if prompts:
        choose_prompts(run, "a test", "heat map" if kind == "soft maps" else "boxes")
    return run
