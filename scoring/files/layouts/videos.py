"""Which folders are videos or patients, and so give the frames their cases."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from scoring.files.layouts.words import Place, any_word, without
from scoring.files.names import fold

PARTS = r"videos?|vid|seq(?:uence)?|clip|series|polyp|lesion"
VIDEO = re.compile(
    rf"(?i:{PARTS}|case|patient|pat|pt|subject|study|exam|procedure|colonoscopy)(?:[ _.-]?\d|[ _.-]?[A-Z]$)"
    r"|^(?i:video|clip|patient|subject)[ _.-](?!(?i:data|files|set))\w|^(?i:video|case|seq)[ _.-]?[a-rt-z]$"
)
# Each of these holds many patients, and may number its videos anew.
COLLECTION = any_word(
    r"train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?|dev|tr|ts|fold|split|(?:data|sub)?set|batch|part"
    r"|cent(?:er|re)|site|hospital|clinic|c(?=[ _-]?\d$)|cvc|etis|kvasir|task|job"
)
# One patient may be in several of these.
MODALITY = any_word(r"wli?|wle|nbi|bli|lci|fice|i-?scan|txi")
GROUP = any_word(
    r"class|grade|type|group|category|positive|negative|day|round|run|version|reader|expert|rater"
)
# SUN-SEG cuts case1 into case1_1, case1_2 and so on.
PART_OF_CASE = re.compile(rf"(?<=\d)[ _.-]+(?:{PARTS}|part)[ _.-]?\d+$|^(case\d+)_\d+$", re.IGNORECASE)


def cases_of(places: Mapping[str, Place]) -> dict[str, str]:
    """The cases of the frames that lie in a video's or a patient's folder, by their names.

    Where in doubt, folders are joined: too few cases only weaken a claim, while too many make it wrong.
    """
    levels = video_levels(set(places.values()))
    collections: dict[Place, set[Place]] = defaultdict(set)
    for name, place in places.items():
        if (at := levels.get(place)) is not None:
            collections[(*place[at:], name.rpartition("/")[2])].add(_collections(place[:at]))
    # A video's frame is in one split. So if train/1/5 and test/1/5 are both there, they are of two videos.
    numbered_anew = any(len(found) > 1 for found in collections.values())
    cases: dict[Place, str] = {}
    spellings: dict[str, str] = {}
    for place, at in sorted(levels.items()):
        video = PART_OF_CASE.sub(r"\1", without(MODALITY, place[at]))
        case = "/".join([*(_collections(place[:at]) if numbered_anew else ()), video])
        cases[place] = spellings.setdefault(fold(case), case)
    return {name: cases[place] for name, place in places.items() if place in cases}


def video_levels(places: Collection[Place]) -> dict[Place, int]:
    """For each place that has one, the index of the outermost folder that is a video's or a patient's."""
    forms = Counter(_form(folder) for folder in {folder for place in places for folder in place})
    levels: dict[Place, int] = {}
    for place in places:
        for at, folder in enumerate(place):
            numbered = "#" in _form(folder) and forms[_form(folder)] > 1 and not is_grouping(folder)
            if numbered or VIDEO.search(folder):
                levels.setdefault(place, at)
    return levels


def is_grouping(folder: str) -> bool:
    """Whether a folder's name says that it is a split, a centre, a kind of light or the like."""
    kind_of_light = MODALITY.search(folder) and not re.search(r"\d", folder)
    return bool(COLLECTION.search(folder) or GROUP.search(folder) or kind_of_light)


def _collections(folders: Place) -> Place:
    return tuple(filter(COLLECTION.search, folders))


def _form(folder: str) -> str:
    return re.sub(r"\d+", "#", fold(without(MODALITY, folder)))
