"""A clip's truth as the bytes that a study stores. Later versions must read what this one writes."""

import io

import numpy as np

from scoring.rules.clips.tracks import Tracks


def encode_tracks(tracks: Tracks, outlines: bytes = b"") -> bytes:
    # A mask's runs differ little from row to row, so their steps pack several times better than they do.
    steps = np.diff(tracks.rectangles.T, prepend=np.zeros((4, 1), np.int16))
    out = io.BytesIO()
    drawn = np.frombuffer(outlines, np.uint8)
    np.savez_compressed(
        out, size=tracks.size, offsets=tracks.offsets, lesion=tracks.lesion, steps=steps, outlines=drawn
    )
    return out.getvalue()


def decode_tracks(content: bytes) -> Tracks:
    with np.load(io.BytesIO(content)) as stored:
        (width, height), counts = stored["size"].tolist(), np.diff(stored["offsets"])
        video_frame = np.arange(len(counts), dtype=np.int32).repeat(counts)
        rectangles = stored["steps"].cumsum(1, np.int16).T
        return Tracks((width, height), len(counts), video_frame, stored["lesion"], rectangles)


def decode_outlines(content: bytes) -> bytes:
    with np.load(io.BytesIO(content)) as stored:
        return stored["outlines"].tobytes()
