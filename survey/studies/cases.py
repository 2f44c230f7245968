"""Saying which patient or video each frame came from, after the frames are stored."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.db.models import QuerySet

from scoring.errors import InputError, refuse
from scoring.files.details import LOOKALIKES, read_details
from scoring.files.layouts.videos import cases_of, is_grouping
from scoring.files.layouts.words import place_of, without_shared
from survey.site.text import plural
from survey.studies import audit
from survey.studies.models import Stimulus, Study

WORD = re.compile(r"[^\W_]+")
LAST_NUMBER = re.compile(r"[\W_]*\d+\W*$")
MOST_OFFERS, MOST_EXAMPLES = 4, 2


@dataclass(frozen=True)
class Offer:
    """A way to sort the frames into cases. `cases` maps the frames' names to theirs."""

    key: str
    source: str
    cases: dict[str, str]

    @property
    def sizes(self) -> Counter[str]:
        return Counter(self.cases.values())

    @property
    def examples(self) -> list[tuple[str, str, int]]:
        """The largest cases, each with one of its frames and the number of its others."""
        first = {case: frame for frame, case in reversed(self.cases.items())}
        return [(case, first[case], size - 1) for case, size in self.sizes.most_common(MOST_EXAMPLES)]


def needing_one(study: Study) -> QuerySet[Stimulus]:
    """The frames whose case matters: those that are scored, and those that teach."""
    return study.shown_frames.exclude(role=Stimulus.Role.PRACTICE)


def offers(study: Study) -> list[Offer]:
    """For the frames without a case, or for all of them if each has one."""
    frames = list(needing_one(study))
    frames = [frame for frame in frames if not frame.case] or frames
    found: dict[tuple[int, ...], Offer] = {}
    for key, source, cases in _candidates(frames):
        if all(cases) and 1 < len(set(cases)) < len(cases):
            offer = Offer(key, source, {frame.name: case for frame, case in zip(frames, cases, strict=True)})
            found.setdefault(_partition(cases), offer)
    found.pop(_partition([frame.case for frame in frames]), None)
    return list(found.values())[:MOST_OFFERS]


def _candidates(frames: Sequence[Stimulus]) -> Iterator[tuple[str, str, list[str]]]:
    for column in LOOKALIKES["case"]:
        yield (
            f"column-{column}",
            f'the column "{column}"',
            [frame.metadata.get(column, "") for frame in frames],
        )
    yield "folder", "the folders", _by_folder(frames)
    stems = [frame.name.rpartition("/")[2] for frame in frames]
    ends = [[word.end() for word in WORD.finditer(stem)] or [0] for stem in stems]
    for words in range(1, max(map(len, ends), default=0)):
        starts = [stem[: own[:words][-1]] for stem, own in zip(stems, ends, strict=True)]
        yield f"words-{words}", "the file names", starts
    yield "number", "the file names", [LAST_NUMBER.sub("", stem) for stem in stems]


def _by_folder(frames: Sequence[Stimulus]) -> list[str]:
    """The folders of videos or patients; or else any, unless they are splits, centres or the like."""
    found = without_shared([place_of(frame.folder.split("/")) for frame in frames])
    places = {frame.name: place for frame, place in zip(frames, found, strict=True)}
    videos = cases_of(places)
    if len(videos) == len(places):
        return list(videos.values())
    return ["/".join(place) if place and not is_grouping(place[-1]) else "" for place in found]


def _partition(cases: Sequence[str]) -> tuple[int, ...]:
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(case, len(numbers)) for case in cases)


def read_cases(study: Study, table: Path) -> dict[str, str]:
    """The cases in a table called "frames" or "clips", as a source would hold it."""
    names = list(study.stimuli.values_list("name", flat=True))
    details = read_details(table.parent, [Path(table.name)], names, study.noun)
    refuse("The cases were not changed:", details.problems)
    if cases := {frame: detail.case for frame, detail in details.frames.items() if detail.case}:
        return cases
    raise InputError(f'The table gives no cases. It needs the columns "{study.noun}" and "case".')


def set_cases(study: Study, cases: Mapping[str, str], source: str, actor: object) -> str:
    """Returns what was done. The cases replace any word that the frames are independent."""
    did = (
        f"Took {plural(len(set(cases.values())), 'case')} for {plural(len(cases), study.noun)} from {source}"
    )
    with audit.logged(study, actor, did):
        study.lock()
        frames = [frame for frame in study.stimuli.all() if frame.name in cases]
        for frame in frames:
            frame.case = cases[frame.name]
        Stimulus.objects.bulk_update(frames, ["case"], 200)
        Study.objects.filter(id=study.id).update(independent_frames=False)
    return did


def set_independent(study: Study, independent: bool, actor: object) -> str:
    did = f"{'Said' if independent else 'Took back'} that each {study.noun} without a case is from a different patient"
    with audit.logged(study, actor, did):
        Study.objects.filter(id=study.id).update(independent_frames=independent)
    return did
