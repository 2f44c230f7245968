"""The long tables: one row per trial, click or answer on a frame."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast

from scoring.rules.clips.playback import playback_faults
from scoring.rules.counts import Counts
from scoring.rules.metrics import COUNTS
from scoring.rules.points import POINT_FIELDS
from survey.readings.models import Trial
from survey.results.exports.readings import place_cells, place_columns
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import as_given
from survey.results.facts import Facts

PLAYBACK = ("playback", "stalls", "video_frames_shown", "video_frames_dropped")


def stored_trials(facts: Facts, listed: str, *columns: str, skip_empty: bool = False) -> Iterator[tuple]:
    """Trials as (row, column, the JSON list `listed`, *columns), but none stored since the facts were read."""
    # As text, because most of these lists are empty and need no parsing.
    trials = Trial.objects.filter(reading__study=facts.study, reading__round__condition=facts.condition)
    trials = trials.annotate(text=Cast(listed, TextField()))
    trials = (trials.exclude(text="[]") if skip_empty else trials).order_by("reading", "position")
    for reading, frame, text, *values in trials.values_list("reading", "stimulus", "text", *columns).iterator(
        5000
    ):
        row, column = facts.row_of.get(reading), facts.column_of.get(frame)
        if row is not None and column is not None and facts.position[row, column]:
            yield (row, column, [] if text in ("[]", None) else json.loads(text), *values)


def trials(facts: Facts, counts: Counts | None = None) -> Rows:
    """Without `counts`, the trials are not scored."""
    stored = ("position", "ended", "shown_width", "shown_height")
    cells = {"seconds": facts.seconds}
    if counts and facts.condition.takes_points:
        cells |= {name: getattr(counts, name) for name in COUNTS}
    has_prompts, has_clips = bool(facts.condition.prompts), facts.study.has_clips
    yield (
        "reader",
        "frame",
        *stored,
        *cells,
        "interruptions",
        "away_seconds",
        "maybe_seen",
        *["prompts"] * has_prompts,
        *(PLAYBACK if has_clips else ()),
        "local_hour",
    )
    current = -1
    for row, column, pauses, digest, playback, hour, *values in stored_trials(
        facts, "interruptions", "prompts", "playback", "local_hour", *stored
    ):
        if row != current:
            current = row
            scored = list(zip(*(values[row].tolist() for values in cells.values()), strict=True))
        away = sum(pause["away_ms"] for pause in pauses) / 1000
        kinds = " ".join(pause["kind"] for pause in pauses)
        yield (
            facts.readings[row].participant.name,
            facts.frames[column].name,
            *values,
            *scored[column],
            kinds,
            away,
            bool(facts.maybe_seen[row, column]),
            *[digest] * has_prompts,
            *(_playback(playback) if has_clips else ()),
            hour,
        )


def _playback(playback: dict[str, int] | None) -> tuple[Any, ...]:
    if not playback:
        return (None,) * len(PLAYBACK)
    return (
        " ".join(playback_faults(playback)) or "good",
        playback["stalls"],
        playback["shown"],
        playback["dropped"],
    )


def clicks(facts: Facts) -> Rows:
    places = place_columns(facts.condition)
    yield ("reader", "frame", "position", "step", "action", "at_seconds", *places, "pointer")
    for row, column, events, position in stored_trials(facts, "events", "position", skip_empty=True):
        for step, event in enumerate(events, 1):
            point = [] if event["type"] == "undo" else [event[name] for name in POINT_FIELDS if name in event]
            place = map(place_cells(point).get, places)
            when = event["t"] / 1000 if "t" in event else None
            trial = (facts.readings[row].participant.name, facts.frames[column].name, position)
            yield (*trial, step, event["type"], when, *place, event.get("pointer"))


def frame_answers(facts: Facts) -> Rows:
    places = place_columns(facts.condition)
    yield ("reader", "frame", "position", "question", *places, "answer", "seconds", "timed_out")
    for row, column, answers, position, points in stored_trials(facts, "answers", "position", "points"):
        trial = (facts.readings[row].participant.name, facts.frames[column].name, position)
        for one in answers:
            place = map(place_cells([] if one.get("point") is None else points[one["point"]]).get, places)
            seconds = one["ms"] / 1000 if "ms" in one else None
            yield (*trial, one["question"], *place, as_given(one["value"]), seconds, one["value"] is None)
