"""A source's clips, each encoded for readers once the whole source has been checked."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from scoring.errors import InputError
from scoring.files.clips.checking import check_clips
from scoring.files.clips.source_clip import SourceClip
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.video.clips import transcode


def read_clips(
    path: Path,
    name: str,
    options: ReadOptions = DEFAULT_OPTIONS,
    require_truth: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[SourceClip]:
    """For a folder or one video. `progress` is in percent, of which checking has the first 30."""
    report = progress or (lambda done, total: None)
    clips = check_clips(
        path, name, options, require_truth, lambda done, total: report(30 * done // total, 100)
    )
    done, total, seen = 0, sum(clip.timing.length for clip in clips), dict[str, str]()

    def encoded(video_frames: int) -> None:
        report(30 + 70 * (done + video_frames) // total, 100)

    with TemporaryDirectory(prefix="polypspot-") as temporary:
        video = Path(temporary, "clip.mp4")
        for clip in clips:
            made, detail = transcode(clip.source, video, clip.place, clip.fps, encoded), clip.detail
            resized = any(
                own - side not in (0, side % 2) for own, side in zip(made.size, clip.size, strict=True)
            )
            if resized or made.timing.length != clip.timing.length:
                raise InputError(f"{clip.place} changed while it was being read. Import it again.")
            if (twin := seen.setdefault(made.fingerprint, clip.place)) != clip.place:
                clip.warnings.append(f"{clip.place} is the same as {twin}, so readers will see it twice.")
            done += clip.timing.length
            yield SourceClip(
                name=clip.name,
                size=clip.size,
                timing=made.timing,
                video=video,
                jpeg=made.jpeg,
                fingerprint=made.fingerprint,
                tracks=clip.tracks,
                identities=clip.identities,
                form=clip.form,
                case=detail.case,
                modality=detail.modality,
                metadata=detail.metadata,
                headings=detail.headings,
                warnings=clip.warnings,
                folder=PurePath(clip.place).parent.as_posix(),
            )
