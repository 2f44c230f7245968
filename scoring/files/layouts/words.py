"""What the name of a folder or a file says it holds, and what is left of the name without that."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

FRAME_WORDS = r"(?:jpeg)?images?|imgs?|frames?|originals?"
MASK_WORDS = r"masks?|gts?|ground[ _-]?truths?|labels?|annotations?"
PREDICTION_WORDS = r"pred(?:s|icted|ictions?)?"
FORMAT_WORDS = r"png|tiff?|bmp|jpe?g"
# These count only as a folder's whole name: "Kvasir-SEG" holds more than masks.
FRAME_NAMES = r"rgb|raw|data|inputs?|photos|pictures|stills|img_dir"
MASK_NAMES = r"segmentation(?:class|object)(?:png|aug)?|segmentations?|segs?|ann_dir|annots?|truth"
EXPERTS_NAMES = r"experts|annotators|raters"

Place = tuple[str, ...]


def any_word(words: str) -> re.Pattern[str]:
    """A pattern that finds one of `words` in any letter case, as in "train_gt", "GT1" or "labelsTr"."""
    capital = "(?<=[a-z])(?=[A-Z])"
    return re.compile(rf"(?:(?<![^\W\d_])|{capital})(?i:{words})(?:(?![^\W\d_])|{capital})")


FRAME_WORD, MASK_WORD = any_word(FRAME_WORDS), any_word(MASK_WORDS)
ROLE_WORD = any_word("|".join([FRAME_WORDS, MASK_WORDS, PREDICTION_WORDS, FORMAT_WORDS]))
MASK_NAME = re.compile(rf"^(?:{MASK_NAMES})$|annot$", re.IGNORECASE)  # CamVid has train and trainannot.
ROLE_NAME = re.compile(rf"^(?:{FRAME_NAMES}|{EXPERTS_NAMES})$|{MASK_NAME.pattern}", re.IGNORECASE)


def without(words: re.Pattern[str], name: str) -> str:
    """A name without some words, and without the separators that they leave behind."""
    rest = words.sub("", name)
    return name if rest == name else re.sub(r"([ _.-])[ _.-]+", r"\1", rest).strip(" _.-")


@lru_cache(maxsize=4096)
def without_role(name: str) -> str:
    """A name without the words that only say what kind of file it holds.

    >>> [without_role(name) for name in ("images_C1", "Ground Truth", "trainannot", "labelsTr", "video 1")]
    ['C1', '', 'train', 'Tr', 'video 1']
    """
    return without(ROLE_WORD, without(ROLE_NAME, name))


def holds_masks(folders: Place) -> bool:
    """Whether the names of the folders that lead to an image say that it is a mask."""
    if any(map(MASK_WORD.search, folders)):
        return True
    telling = [folder for folder in folders if ROLE_NAME.search(folder) or FRAME_WORD.search(folder)]
    return bool(telling and MASK_NAME.search(telling[-1]))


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


def shared_start(places: Iterable[Place]) -> Place:
    """The folders that wrap all of the places."""
    shared = []
    for level in zip(*set(places), strict=False):
        if len(set(level)) > 1:
            break
        shared.append(level[0])
    return tuple(shared)


def without_shared(places: Sequence[Place]) -> list[Place]:
    """Without the folders that wrap all of the places, nor any other that all have, unless it has a number.

    >>> without_shared([("set", "train", "hd", "1"), ("set", "test", "hd", "1")])
    [('train', '1'), ('test', '1')]
    """
    start = len(shared_start(places))
    inner = [set(place[start:]) for place in set(places)]
    shared = {part for part in set.intersection(*inner or [set()]) if not re.search(r"\d", part)}
    return [tuple(part for part in place[start:] if part not in shared) for place in places]
