"""What the name of a folder or a file says it holds, and what is left of the name without that."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

FRAME_WORDS = r"(?:jpeg)?images?|imgs?|frames?|originals?"
MASK_WORDS = r"masks?|gts?|ground[ _-]?truths?|labels?|annotations?"
# These name a folder of masks only by themselves: "Kvasir-SEG" is none.
MASK_NAMES = r"segmentation(?:class|object)(?:png)?|segmentations?|segs?|ann(?:_dir|ots?)?|truth"
PREDICTION_WORDS = r"pred(?:s|icted|ictions?)?"
FORMAT_WORDS = r"png|tiff?|jpe?g|bmp"

Place = tuple[str, ...]


def any_word(words: str) -> re.Pattern[str]:
    """A pattern that finds one of `words`, in any letter case, where no letter touches it."""
    return re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])", re.IGNORECASE)


ROLE_WORD = any_word("|".join([FRAME_WORDS, MASK_WORDS, PREDICTION_WORDS, FORMAT_WORDS]))
ROLE_NAME = re.compile(rf"^(?:{MASK_NAMES}|img_dir)$|annot$|^(?:images|labels)(?=T[rs]$)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def without_role(name: str) -> str:
    """A name without the words that only say what kind of file it holds.

    >>> [without_role(name) for name in ("images_C1", "Ground Truth", "trainannot", "labelsTr", "video 1")]
    ['C1', '', 'train', 'Tr', 'video 1']
    """
    rest = ROLE_WORD.sub("", ROLE_NAME.sub("", name))
    return name if rest == name else re.sub(r"([ _.-])[ _.-]+", r"\1", rest).strip(" _.-")


def place_of(folders: Iterable[str]) -> Place:
    """The folders that tell one video or split from another. A frame and its mask have the same.

    >>> place_of(["seq1", "images_seq1"]), place_of(["test", "GT", "1"])
    (('seq1',), ('test', '1'))
    """
    place: list[str] = []
    for folder in folders:
        rest = without_role(folder).strip()
        repeats = rest != folder and place and f"_{place[-1]}".casefold().endswith(f"_{rest}".casefold())
        if rest.strip(".") and not repeats:
            place.append(rest)
    return tuple(place)


def without_shared(places: Sequence[Place]) -> list[Place]:
    """Without the folders that every place starts or ends with."""
    left = list(places)
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while left and all(left) and len({place[end] for place in left}) == 1:
            left = [place[rest] for place in left]
    return left
