"""From a clip's regions to its lesions: by the truth's ids, by the number in `clips.csv`, or by overlap."""

from dataclasses import dataclass, field, replace

from scoring.errors import InputError
from scoring.files.clips.numbering import natural
from scoring.files.details import Detail
from scoring.rules.clips import linking
from scoring.rules.clips.grouping import grouped
from scoring.rules.clips.linking import GIVEN, LINKED, SINGLE, Sighting
from scoring.rules.clips.stretches import ClipRegions
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA

# Tools mark "lesion" with any of these, so a change from one to another is no sign of a second lesion.
PLAIN_MARKS = frozenset({"", "1", "255", "65535"})


@dataclass(frozen=True)
class ClipMarks:
    """What `holder` marks on a clip, in the order of the video frames. With `has_ids`, the labels are the lesions."""

    holder: str
    form: str
    sightings: list[Sighting]
    has_ids: bool
    warnings: list[str] = field(default_factory=list)


def identify(
    clip: str, size: Size, length: int, regions: ClipMarks, detail: Detail
) -> tuple[Tracks, str, list[str]]:
    """The lesions, how their identities came about, and warnings."""
    sightings, said, warnings = regions.sightings, detail.lesions, list(regions.warnings)
    if not regions.has_ids:
        sightings = [one for one in sightings if one.area >= MIN_LESION_AREA]
    labels = sorted({one.label for one in sightings}, key=lambda label: (natural(label), label))
    ranks = {label: at for at, label in enumerate(labels)}
    by_label = [ranks[one.label] for one in sightings]
    several, values_differ = (
        linking.shows_several(sightings),
        len(labels) > 1 and not PLAIN_MARKS.issuperset(labels),
    )
    if regions.has_ids:
        linking.check_lesions(len(labels), regions.holder)
        numbers, identities = by_label, GIVEN
    elif said == 1 and several:
        numbers, identities = [1] * len(sightings), GIVEN
        warnings.append(
            f'"{clip}" shows several regions at once. They are one lesion, as {detail.place} says.'
        )
    elif not sightings or said == 1 or not (several or values_differ or said):
        numbers, identities = [1] * len(sightings), SINGLE
    elif values_differ and linking.labels_hold(sightings):
        numbers, identities = by_label, LINKED
    else:
        numbers, identities = linking.link_by_overlap(sightings, regions.holder), LINKED
    tracks = linking.as_tracks(size, length, sightings, numbers)
    if identities == LINKED and said and said != tracks.count:
        # The number helps the guess, but does not say which region is which lesion.
        own = ClipRegions.of(tracks)
        tracks = replace(tracks, lesion=grouped(own, size, said)[own.of_rectangle])
    if said not in (None, tracks.count):
        raise InputError(
            f'{detail.place}: "lesions" is {said}, but {regions.holder} gives "{clip}" {tracks.count} '
            f"(of {MIN_LESION_AREA} px or more). Correct the number or the truth."
        )
    if regions.sightings and not tracks.count:
        warnings.append(
            f'All that {regions.holder} marks on "{clip}" is under {MIN_LESION_AREA} px: no lesion.'
        )
    return tracks, identities, warnings
