"""Storing a clip with its truth, and reading that back."""

import json
from dataclasses import asdict
from typing import Any, NamedTuple

from django.http import Http404

from scoring.files.clips.source_clip import SourceClip
from scoring.files.clips.stored_tracks import decode_outlines, decode_tracks, encode_tracks
from scoring.rules.clips.borders import outlines
from scoring.rules.clips.tracks import ClipLesion, Tracks
from survey.studies import storage
from survey.studies.masks import NewFrame
from survey.studies.models import Annotation, Stimulus, Study


class Packed(NamedTuple):
    """Tracks as an annotation holds them."""

    content: bytes
    lesions: list[dict[str, Any]]


def pack(tracks: Tracks) -> Packed:
    """With their outlines. Those take seconds to trace, so call it outside any transaction."""
    traced = json.dumps(outlines(tracks), separators=(",", ":")).encode()
    return Packed(encode_tracks(tracks, traced), list(map(asdict, tracks.lesions())))


def from_tracks(packed: Packed, identities: str, origin: str, store: storage.Store) -> Annotation:
    """An unsaved annotation, whose tracks are stored."""
    name = store(packed.content, ".npz") if packed.lesions else ""
    return Annotation(origin=origin, tracks=name, identities=identities, lesions=packed.lesions)


def new_clip(study: Study, source: SourceClip, store: storage.Store) -> NewFrame:
    """An unsaved clip, whose files are stored."""
    with source.video.open("rb") as file:
        video = store(file, ".mp4")
    clip = Stimulus(
        study=study,
        name=source.name,
        folder=source.folder,
        width=source.size[0],
        height=source.size[1],
        image=store(source.jpeg, ".jpg"),
        image_bytes=len(source.jpeg),
        video=video,
        video_bytes=source.video.stat().st_size,
        **asdict(source.timing),
        case=source.case,
        modality=source.modality,
        metadata=source.metadata,
        headings=source.headings,
        fingerprint=source.fingerprint,
    )
    if source.tracks is None:
        clip.import_warnings = source.warnings
        return NewFrame(clip, None)
    reference = from_tracks(pack(source.tracks), source.identities, Annotation.Origin.IMPORT, store)
    reference.form, reference.warnings = source.form, source.warnings
    return NewFrame(clip, reference)


def take_clips(study: Study) -> None:
    """Make a study one of clips, in the transaction that adds its first."""
    study.has_clips = True
    study.save(update_fields=["has_clips"])
    study.conditions.update(max_points=0)


def read_tracks(clip: Stimulus) -> Tracks:
    """Those of the clip's reference."""
    if clip.truth.tracks:
        return decode_tracks(storage.read(clip.truth.tracks.name))
    return Tracks.of_labels((clip.width, clip.height), clip.timing.length, [])


def video_frame_or_404(clip: Stimulus, asked: str) -> int:
    """The one that an address names."""
    if not asked.isdecimal() or int(asked[:18]) >= clip.timing.length:
        raise Http404
    return int(asked[:18])


def read_outlines(clip: Stimulus) -> bytes:
    """The reference's `outlines`, as JSON."""
    name = clip.reference and clip.truth.tracks.name
    return decode_outlines(storage.read(name)) if name else b"{}"


def lesions_of(clip: Stimulus) -> list[ClipLesion]:
    return [ClipLesion(**lesion) for lesion in clip.lesions]
