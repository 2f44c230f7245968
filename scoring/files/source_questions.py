"""Questions about a source, whose frames are not stored yet and so must come with their pictures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from PIL import Image

from scoring.ambiguity import PREVIEWS, Ambiguous, Choice, Preview
from scoring.files.images.opening import display_jpeg
from scoring.files.layouts.bare import Doubt
from scoring.rules.frames import Size

FIX = 'Masks go in a folder called "masks", under the names of their frames. Remove any overlays.'


def ask_if_bare(name: str, doubts: Sequence[Doubt]) -> Ambiguous:
    why = " ".join([*(doubt.text for doubt in doubts), FIX])
    previews = [Preview(frame, (0, 0)) for frame in doubts[0].frames[:PREVIEWS]]
    detail = "If you go on, every image becomes a frame that readers see."
    return Ambiguous(
        f"{name} may not be bare frames. {why} If all of its images are frames, add --as-given.",
        f"Are these just frames, without masks? {why}",
        [Choice("They are all frames", detail, {"as_given": True}, previews)],
    )


def with_pictures(ambiguity: Ambiguous, image_of: Callable[[str], Image.Image]) -> Ambiguous:
    """The same question, with the size and picture of the frame in each preview."""

    @cache
    def picture(frame: str) -> tuple[Size, bytes]:
        image = image_of(frame)
        return image.size, display_jpeg(image)

    def shown(preview: Preview) -> Preview:
        size, jpeg = picture(preview.frame)
        return replace(preview, size=size, jpeg=jpeg)

    choices = [replace(choice, previews=list(map(shown, choice.previews))) for choice in ambiguity.choices]
    return Ambiguous(ambiguity.message, ambiguity.question, choices, ambiguity.multiple)
