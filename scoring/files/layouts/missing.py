"""What to say of frames that have no truth: that it is missing, or that they may not be bare frames at all."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from scoring.files.kinds import FOLDER, other_kinds_in
from scoring.files.layouts.bare import Doubt, doubt_by_names, truth_like
from scoring.files.layouts.extras import some_of
from scoring.files.layouts.layout import Layout
from scoring.files.names import MAX_HINTS


def missing_truth(layout: Layout, frames: Sequence[str], shapes: Callable[[str], str] | None) -> list[str]:
    """The faults of `frames`, which lack the truth that others have. A whole folder without is one fault.

    Where the truth is not masks, `shapes` suggests a stray file for a frame.
    """
    files, suggest = layout.pairing.frames, shapes or layout.pairing.masks.hint
    article, noun = ("an", "annotation") if shapes else ("a", "mask")
    sizes = Counter(file.parent for file in files.values())
    lacking = Counter(files[frame].parent for frame in frames)
    problems = {}
    for at, frame in enumerate(frames):
        file, hint = files[frame], suggest(frame) if at < MAX_HINTS else ""
        if lacking[file.parent] == sizes[file.parent] > 1 and len(lacking) < len(sizes) and not hint:
            problems[file.parent] = (
                f"None of the {sizes[file.parent]} images in {file.parent} has {article} {noun}. If they are "
                "overlays, copies or unlabelled, remove them. If they are frames that show no lesion, give each "
                "lesions = 0 in frames.csv."
            )
        else:
            problems[file] = (
                f"The frame {file} has no {noun}. Add one or, if it shows no lesion, give it lesions = 0 in "
                f"frames.csv.{hint}"
            )
    return list(problems.values())


def doubts_about_bare(folder: Path, layout: Layout, frames: Sequence[str], any_truth: bool) -> list[Doubt]:
    """Why `frames` may have truth that went unread, or be something else than frames."""
    pairing, doubts = layout.pairing, []
    unlisted = [frame for frame in frames if not layout.details.frames[frame].place]
    if by_names := doubt_by_names(unlisted, pairing.frames, pairing.places):
        doubts.append(by_names)
    if not any_truth and (unread := truth_like(pairing.others, pairing.frames)):
        text = f"Some files may mark lesions, but are in no form that can be read: {some_of(unread)}."
        doubts.append(Doubt(" ".join([text, *other_kinds_in(folder, unread, FOLDER)]), list(frames)))
    return doubts
