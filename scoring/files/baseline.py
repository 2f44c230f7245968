"""A frozen baseline: one file that lets anyone compare a model with the readers, given the same frames and masks.

docs/baselines.md describes the format. Every later version must read formats 1 and 2. Frames are written in
format 1, and clips in format 2, which the versions that know only frames refuse as newer.
"""

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError, refuse
from scoring.files.clip_baseline import select_clips, timing_of
from scoring.files.clip_dataset import ClipDataset
from scoring.files.dataset import Dataset
from scoring.files.frame_baseline import select_frames
from scoring.files.kinds import UNPACK, Expected, naming_other_kinds
from scoring.files.signatures import Family
from scoring.rules.frames import FrameSet
from scoring.stats.intervals import Panel
from scoring.stats.verdict import check_margin

FORMAT, OF_FRAMES, OF_CLIPS = "polypspot-baseline", 1, 2
MAX_BYTES = 500_000_000
# The conditions that a model can be held to, each with what a sentence adds to "the readers".
BASELINE_READERS = {"": "", "unaided": " without AI", "pretest": " before teaching"}
BASELINE_FILE = Expected(
    "a Polypspot baseline file",
    {Family.JSON},
    "Give the JSON file that the study published.",
    {Family.ZIP: UNPACK, Family.ARCHIVE: UNPACK},
)


def checksum(document: dict[str, Any]) -> str:
    """The SHA-256 of the parsed content, so that other line ends or indentation do no harm."""
    content = {key: value for key, value in document.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _whole_if_it_is(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def dump(content: dict[str, Any]) -> str:
    # JavaScript and jq save 5.0 as 5, which would change the checksum.
    plain = json.loads(json.dumps(content), parse_float=_whole_if_it_is)
    document = {"format": FORMAT, "format_version": OF_CLIPS if "clips" in plain else OF_FRAMES, **plain}
    document["checksum"] = checksum(document)
    return (
        "{\n"
        + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
        + "\n}\n"
    )


def anonymous(panel: Panel, seconds: NDArray[np.float64] | None = None) -> list[dict[str, list[Any]]]:
    """Readers in the order of their counts, so that a row's place says nothing of who it is.

    On clips, `seconds` is their (readers, lesions) reaction times.
    """
    if seconds is None:
        return [
            {"tp": tp, "fp": fp} for tp, fp in sorted(zip(panel.tp.tolist(), panel.fp.tolist(), strict=True))
        ]
    times = np.nan_to_num(seconds.round(6), nan=-1).tolist()
    return [
        {"tp": tp, "fp": fp, "seconds": [None if time < 0 else time for time in own]}
        for tp, fp, own in sorted(zip(panel.tp.tolist(), panel.fp.tolist(), times, strict=True))
    ]


def _reaction_times(readers: list[dict[str, Any]], lesions: int) -> NDArray[np.float64]:
    seconds = np.array([one["seconds"] for one in readers], float).reshape(len(readers), lesions)
    if (seconds < 0).any() or np.isinf(seconds).any():
        raise ValueError
    return seconds


@dataclass(frozen=True)
class Baseline:
    """On clips, `seconds` has each group's (readers, lesions) reaction times, with NaN for a miss."""

    document: dict[str, Any]
    frames: FrameSet
    groups: dict[str, Panel]
    reference: str
    margin: float
    title: str
    seconds: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    independence_assumed: bool = False

    @classmethod
    def parse(cls, content: bytes | str, name: str) -> "Baseline":
        try:
            document = json.loads(content)
            if document["format"] != FORMAT:
                raise ValueError
            if document["format_version"] > OF_CLIPS:
                raise InputError(f"{name} is in a newer format. Upgrade Polypspot to read it.")
            if document["checksum"] != checksum(document):
                raise InputError(
                    f"{name} was changed after it was published. Ask the study for the original."
                )
            return cls._build(document)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            raise InputError(f"{name} is not a Polypspot baseline file, or is cut short.") from None

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        with naming_other_kinds(path, path.name, BASELINE_FILE):
            if path.stat().st_size > MAX_BYTES:
                raise InputError(
                    f"{path.name} is over {MAX_BYTES // 10**6} MB, so it is not a baseline file."
                )
            return cls.parse(path.read_bytes(), path.name)

    @classmethod
    def _build(cls, document: dict[str, Any]) -> "Baseline":
        on_clips = document["format_version"] == OF_CLIPS
        listed, unused = (document[key + ("clips" if on_clips else "frames")] for key in ("", "unused_"))
        # Anyone can compute the checksum, so it does not vouch for the content.
        prints = [*unused, *(one for frame in listed for one in frame["pixels"])]
        if not all(isinstance(one, str) for one in [*prints, *(frame["mask"] for frame in listed)]):
            raise ValueError
        if not isinstance(unused, list) or "synthetic" not in document:
            raise ValueError
        if document.get("condition", "") not in BASELINE_READERS:
            raise ValueError
        check_margin(document["margin"])
        frames = FrameSet.build(
            [frame["lesions"] for frame in listed],
            [f"case {frame['case']}" for frame in listed],
            timings=[timing_of(clip) for clip in listed if on_clips],
        )
        # The first files do not say. There, a case for every frame is also how a lack of cases was written.
        known = document.get("cases_known", frames.cases < len(listed))
        if not isinstance(known, bool):
            raise ValueError
        frames = replace(frames, cases_known=known)

        def panel(readers: list[dict[str, Any]]) -> Panel:
            return Panel(
                *(
                    np.array([one[name] for one in readers], np.int32).reshape(-1, len(listed))
                    for name in ("tp", "fp")
                )
            )

        groups = {group["name"]: panel(group["readers"]) for group in document["groups"]}
        if not len(groups[document["reference_group"]].tp):
            raise ValueError
        for one in groups.values():
            if (
                one.tp.shape != one.fp.shape
                or ((one.tp < 0) | (one.tp > frames.lesions) | (one.fp < 0)).any()
            ):
                raise ValueError
        title = f"{document['study']}, baseline {document['number']}"
        " ".join([title, *groups, document.get("question", "")]).encode()  # Fails on what cannot be printed.
        timed, lesions = document["groups"] if on_clips else [], int(frames.lesions.sum())
        seconds = {group["name"]: _reaction_times(group["readers"], lesions) for group in timed}
        return cls(
            document, frames, groups, document["reference_group"], float(document["margin"]), title, seconds
        )

    def with_independent_frames(self) -> "Baseline":
        """Take each frame without a case as a different patient's."""
        if self.frames.cases_known:
            return self
        return replace(self, frames=replace(self.frames, cases_known=True), independence_assumed=True)

    @property
    def condition(self) -> str:
        return self.document.get("condition", "")

    @property
    def basis(self) -> str:
        """What the comparison rests on, for someone who has only the file."""
        frames, question = self.frames, self.document.get("question")
        answered = f', who answered {self.reference} to "{question}"' if question else ""
        cases = f"{frames.cases}, of which {frames.lesion_cases} with a lesion"
        if self.independence_assumed:
            cases += ", by --independent-frames and not by the study's word"
        return (
            f"{frames.noun.title()}s: {len(frames.lesions)}. Cases: {cases if frames.cases_known else 'not given'}. "
            f"Readers: {len(self.groups[self.reference].tp)}{BASELINE_READERS[self.condition]}{answered}"
        )

    def select_clips(self, truth: ClipDataset, name: str) -> ClipDataset:
        """As `select`, and with the baseline's timing and identities."""
        heading = self._refusal(name, "clip")
        clips = select_clips(self.document["clips"], self.document["unused_clips"], truth.clips, heading)
        if self.independence_assumed:
            given = FrameSet.build([0] * len(clips), [clip.case for clip in clips])
            self._check_independent([clip.name for clip in clips], given.case.tolist(), name)
        return ClipDataset(clips, self.frames, truth.warnings)

    def _refusal(self, name: str, noun: str) -> str:
        """The heading for a source of frames or clips that differs. One of the wrong kind is refused at once."""
        own = self.frames.noun
        heading = f"{name} is not the test set of {self.title}. Ask the study for its {own}s and masks."
        refuse(heading, [] if noun == own else [f"It holds {noun}s, and the readers saw {own}s."])
        return heading

    def select(self, truth: Dataset, name: str) -> Dataset:
        """The source's frames in the baseline's order and cases. Any other frame or mask is refused."""
        heading = self._refusal(name, "frame")
        order = select_frames(self.document["frames"], self.document["unused_frames"], truth, heading)
        if self.independence_assumed:
            self._check_independent(
                [truth.frames[at].name for at in order], truth.frame_set.case[order].tolist(), name
            )
        return Dataset([truth.frames[at] for at in order], self.frames, truth.warnings)

    def _check_independent(self, frames: list[str], given: list[int], source: str) -> None:
        """Refuse a source whose own cases join frames that the baseline keeps apart."""
        first: dict[int, int] = {}
        for place, case in enumerate(given):
            if self.frames.case[other := first.setdefault(case, place)] != self.frames.case[place]:
                raise InputError(
                    f"In {source}, {frames[other]} and {frames[place]} are of one case, so the "
                    f"{self.frames.noun}s are not independent. Leave out --independent-frames, and ask the study "
                    "for a baseline with cases."
                )
