"""What a user has said about how to read their files."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from scoring.rules.consensus import MAJORITY


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a command's option, or the answer to an `Ambiguous` question. None means "not said"."""

    # Someone is there to answer, so raise `Ambiguous` even where a command goes on with a note.
    ask: bool = False
    # The mask values that are lesions. Empty means all of them.
    labels: tuple[str, ...] = ()
    # Whether regions of different values stay apart where they touch.
    instances: bool | None = None
    # Whether hollow outlines are filled.
    fill: bool | None = None
    # How several experts' masks become one.
    truth: str = MAJORITY
    # Accept input that looks misread.
    as_given: bool = False
    # The corrections of coordinates or times that the user has chosen, by name.
    corrections: tuple[str, ...] = ()
    # Folders of numbered frames are clips of this rate, unless `clips.csv` gives another.
    fps: float | None = None
    # They are still frames.
    stills: bool = False
    # Where still frames and videos came together, the videos are meant.
    videos: bool = False
    # The predictions become one of a study's own models, which keeps its regions' boxes, peaks and heat maps.
    for_study: bool = False

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "ReadOptions":
        """From a command's parsed arguments or an upload's options, which hold other things too."""
        known = {field.name: given[field.name] for field in fields(cls) if given.get(field.name) is not None}
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in known.items()
        }
        return cls(**values)


DEFAULT_OPTIONS = ReadOptions()
