"""How a source of still frames is held to the frames and masks that a baseline names."""

from collections import defaultdict
from typing import Any

from scoring.errors import refuse
from scoring.files.dataset import Dataset


def select_frames(listed: list[dict[str, Any]], unused: list[str], truth: Dataset, heading: str) -> list[int]:
    """The source's index of each listed frame. Any other frame or mask is refused under the heading."""
    places = defaultdict(list)
    for place, entry in enumerate(listed):
        for pixels in entry["pixels"]:
            places[pixels].append(place)
    chosen: dict[int, int] = {}
    problems, seen = [], set()
    for index, given in enumerate(truth.frames):
        frame, pixels, mask = given.name, given.fingerprint, given.mask_fingerprint
        free = [place for place in places[pixels] if place not in chosen]
        drawn = mask, truth.frame_set.lesions[index]
        fitting = [place for place in free if (listed[place]["mask"], listed[place]["lesions"]) == drawn]
        seen.update(places[pixels])
        if fitting:
            chosen[fitting[0]] = index
        elif any(listed[place]["mask"] == drawn[0] for place in free):
            problems.append(
                f"The mask of {frame} has the right pixels, but another number of lesions. If lesions touch "
                "in it, give or leave out --instances, as the study did."
            )
        elif free:
            problems.append(
                f"The mask of {frame} marks other pixels than the one that the readers were scored on. "
                "If the study chose among the mask's values, give the same --labels."
            )
        elif pixels not in unused:
            problems.append(
                f"{frame} is not one of its frames, is there twice, or was resized or saved again."
            )
    if not problems and len(chosen) < len(listed):
        seen = set(chosen)
    if missing := len(listed) - len(seen):
        problems.append(f"Frames of the baseline that are missing: {missing} of {len(listed)}.")
    refuse(heading, problems)
    return [chosen[place] for place in range(len(listed))]
