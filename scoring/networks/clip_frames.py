"""The video frames of clips, as the frames that a network is run on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial

from PIL import Image

from scoring.networks.pipeline import Frame
from scoring.rules.clips.video_frames import VideoFrames
from scoring.video.clips import Source, pictures


class ClipFrames(Sequence[Frame]):
    """Iterating decodes each clip once, as its frames are taken. `source_of` opens a clip, by its index."""

    def __init__(
        self, video: VideoFrames, source_of: Callable[[int], AbstractContextManager[Source]]
    ) -> None:
        self.video, self._source_of = video, source_of

    def __len__(self) -> int:
        return len(self.video)

    def __getitem__(self, index: int) -> Frame:  # type: ignore[override]
        clip, number = self.video.place(index)
        return Frame(self.video.name(index), self.video.sizes[clip], partial(self._picture, clip, number))

    def __iter__(self) -> Iterator[Frame]:
        decoded = (picture for clip in range(len(self.video.clips)) for picture in self._pictures(clip))
        for (name, size), picture in zip(self.video.items(), decoded, strict=True):
            yield Frame(name, size, partial(lambda own: own, picture))

    def _picture(self, clip: int, number: int) -> Image.Image:
        (picture,) = self._pictures(clip, [number])
        return picture

    def _pictures(self, clip: int, numbers: list[int] | None = None) -> Iterator[Image.Image]:
        with self._source_of(clip) as source:
            yield from pictures(source, numbers, self.video.clips[clip], self.video.sizes[clip])
