"""Which of a model's image files is each frame's prediction."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from scoring.errors import InputError, refuse
from scoring.files.layouts.mask_files import MaskFiles
from scoring.rules.frames import Size

SUFFIX = re.compile(
    r"[ _.-](masks?|pred(s|icted|ictions?)?|seg(mentation)?|prob(s|ability)?|out(put)?|corrected)$",
    re.IGNORECASE,
)


def pair_predictions(
    files: Sequence[Path], name: str, frames: Mapping[str, Size]
) -> tuple[list[PurePath], list[str]]:
    """Each frame's file, in frame order, and a note on the files left over."""
    masks = MaskFiles(files, frames, SUFFIX)
    example = masks.strays[0][1] if masks.strays else None
    if not masks.by_frame:
        raise InputError(
            f'{name} holds no image that is named after a frame. It holds "{example}", and the first frame is '
            f'"{next(iter(frames))}". Give each mask the name of its frame.'
        )
    problems = [
        f'{one} and {two} could both be the prediction for "{frame}". Keep one.'
        for frame, one, two in masks.doubled
    ]
    problems += [
        f'The frame "{frame}" has no mask. Add one, all black for no detection.{masks.hint(frame)}'
        for frame in frames
        if frame not in masks.by_frame
    ]
    refuse(f"{name} cannot be used yet:", problems)
    ignored = f"Ignored for naming no frame: {len(masks.strays)} of the images, such as {example}."
    return [masks.by_frame[frame] for frame in frames], [ignored] if masks.strays else []
