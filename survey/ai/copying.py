"""Giving a study's copy its prompts, which are part of what readers see. Other models are results, and stay."""

from typing import Any

from survey.ai.clip_files import storing_files
from survey.ai.prompting import aided_condition
from survey.studies import storage
from survey.studies.models import Study


def copy_prompts(study: Study, copy: Study) -> None:
    run = study.model_runs.filter(shown_as_prompts=True).first()
    if not (run and aided_condition(study)):
        return
    by_name = dict(copy.stimuli.values_list("name", "id"))
    ids = {frame: by_name[name] for frame, name in study.stimuli.values_list("id", "name")}

    def on_copy(rows: list[list[Any]] | None) -> list[list[Any]] | None:
        return rows and [[ids[frame], *rest] for frame, *rest in rows]

    run.pk, run.study, run.points, run.ratings = None, copy, on_copy(run.points), on_copy(run.ratings)
    run.sweep = [[threshold, on_copy(points)] for threshold, points in run.sweep]
    run.heat_maps = run.heat_maps and {str(ids[int(frame)]): entry for frame, entry in run.heat_maps.items()}
    if run.clip_files is not None:
        run.clip_files = {str(ids[int(clip)]): entry for clip, entry in run.clip_files.items()}
        run.unstored = {clip: storage.read(entry["file"]) for clip, entry in run.clip_files.items()}
    with storing_files(run):
        run.save()
