"""Opening and decoding a user's video file, and noticing that it is damaged or cut short."""

import hashlib
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from functools import partial
from itertools import dropwhile
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from scoring.errors import InputError
from scoring.files.kinds import UNPACK, Expected, naming_other_kinds
from scoring.files.signatures import Family
from scoring.rules.clips.timing import Timing
from scoring.video import limits
from scoring.video.damage import avi_ends_early, matroska_faults
from scoring.video.times import timing_of

VIDEO = Expected(
    "a video that can be read",
    {Family.VIDEO},
    "Give an MP4, MOV, AVI, MKV or MPEG file.",
    {Family.ZIP: UNPACK, Family.ARCHIVE: UNPACK},
)
# FFmpeg gets an open file, and may open nothing itself: no playlist, and no file or address that one names.
CONFINED = {
    "format_whitelist": "mov,avi,matroska,mpeg,mpegts,mpegvideo,asf,mxf,dv",
    "protocol_whitelist": "none",
    "fflags": "-genpts",
}
# These have no index, state no length, and may reset their clock.
STREAMED, LONGEST_STREAMED_STEP = ("mpeg", "mpegts", "mpegvideo"), 10
# A program stream stamps only some video frames, and a stamp may be taken for a neighbour's.
FRAMES_OFF = {"mpeg": 1}
# These flag a picture that they had to repair. Others must be told to fail, which these would for harmless faults.
FLAG_DAMAGE = ("h264", "mpeg1video", "mpeg2video", "mpeg4")
NOT_VIDEO = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
MISSING_SECONDS = 0.25


@contextmanager
def open_video(path: Path, name: str) -> Iterator["VideoFile"]:
    """What FFmpeg cannot read in the block becomes an InputError."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror}). Check its name and place.") from error
    with file, ExitStack() as stack:
        with naming_other_kinds(path, name, VIDEO):
            try:
                with matroska_faults() as faults:
                    container = av.open(file, "r", container_options=CONFINED, metadata_errors="replace")
            except (av.FFmpegError, OSError) as error:
                raise InputError(
                    f"{name} is damaged, cut short or not a video. Copy it again, or save it as MP4."
                ) from error
            video = VideoFile(path, stack.enter_context(container), name, len(faults))
        try:
            yield video
        except (av.error.ArgumentError, av.error.InvalidDataError, av.error.PatchWelcomeError) as error:
            raise InputError(
                f"{name} holds video of a kind that cannot be converted. Save it as MP4 (H.264)."
            ) from error


class VideoFile:
    """A file's main video stream. `faults` counts the damage that decoding has met so far."""

    def __init__(self, path: Path, container: InputContainer, name: str, faults: int) -> None:
        self.container, self.name, self.faults = container, name, faults
        self._file, self._packets = path, 0
        streams = [one for one in container.streams.video if not one.disposition & NOT_VIDEO]
        if not streams:
            raise InputError(f"{name} holds no video. Give the recording itself.")
        if not (streams := [one for one in streams if one.codec_context]):
            raise InputError(f"{name} is compressed in a way that cannot be read. Save it as MP4 (H.264).")
        self.stream = max(streams, key=lambda one: one.width * one.height)
        if not self.stream.width:
            raise self.damaged(0)
        limits.check_size((self.stream.width, self.stream.height), name)
        self.format = container.format.name.partition(",")[0]
        self.tick = float(self.stream.time_base or 0)
        self.rate = self.stream.guessed_rate or self.stream.average_rate or Fraction(25)
        self.stamps: list[float | None] = []
        self.share_read = self._last_seconds = self._reached = 0.0
        self._decoder = self.stream.codec_context
        # With threads, an error in the last video frames is lost.
        self._decoder.thread_count = 1
        self._decoder.options = {"max_pixels": str(2 * limits.MAX_PIXELS)}
        if self._decoder.name not in FLAG_DAMAGE:
            self._decoder.options["err_detect"] = "crccheck+explode"

    @property
    def stated_seconds(self) -> float:
        """The length in the header, or 0 if there is none to trust."""
        if self.format in STREAMED:
            return 0
        if self.format == "matroska":  # It states when it ends.
            return ((self.container.duration or 0) - (self.container.start_time or 0)) / av.time_base
        return (self.stream.duration or 0) * self.tick or (self.container.duration or 0) / av.time_base

    def packets(self) -> Iterator[av.Packet]:
        """From the first key frame: a recording may begin between two, where there is nothing to show."""
        return dropwhile(lambda packet: not packet.is_keyframe, self._all_packets())

    def frames(self) -> Iterator[av.VideoFrame]:
        """Every video frame that can be decoded, whole or not. Each one's time is added to `stamps`."""
        for packet in self.packets():
            self.faults += packet.is_corrupt
            yield from self._decode(packet)
        yield from self._decode(None)

    def whole_frames(self) -> Iterator[av.VideoFrame]:
        """All of a clip's video frames, or else its refusal."""
        limits.check_length(0, self.stated_seconds, limits.MAX_CLIP_SECONDS, self.name)
        for frame in self.frames():
            if self.faults:
                break
            self.check_length(limits.MAX_CLIP_SECONDS)
            yield frame
        if self.faults or not self.stamps:
            raise self.damaged(len(self.stamps))
        if self.is_cut_short():
            raise InputError(
                f"{self.name} is cut short or damaged: it holds {len(self.stamps):,} video frames, and its header "
                "promises more. Copy it again."
            )

    def check_length(self, most: int) -> None:
        """Now and then, refuse a file whose header did not say that it is too long."""
        if not len(self.stamps) % (4 * most):
            limits.check_timing(self.timing(), most, self.name)

    def timing(self) -> Timing:
        """Of the video frames decoded so far."""
        longest = LONGEST_STREAMED_STEP if self.format in STREAMED else math.inf
        return timing_of(self.stamps, self.rate, self._last_seconds, longest, FRAMES_OFF.get(self.format, 0))

    def is_cut_short(self) -> bool:
        """Whether, now that all is read, the header promised more. Matroska's reader reports that as a fault."""
        entries, size = self.stream.index_entries, self.container.size or math.inf
        if self.format == "mov":
            return any(entry.pos + entry.size > size for entry in entries)
        if (
            self.format == "avi"
        ):  # Its index comes last, and it counts a video frame that the recorder dropped.
            lost = self._packets < len(entries)
            return lost or (
                self.stream.frames * self.tick > self._reached + self.tick / 2 and avi_ends_early(self._file)
            )
        return self.format != "matroska" and self.stated_seconds - self._reached > MISSING_SECONDS

    def damaged(self, video_frame: int) -> InputError:
        return InputError(
            f"{self.name} is damaged or cut short near video frame {video_frame:,}. "
            "Copy it again, or export it again from the recorder."
        )

    def fingerprint(self) -> str:
        digest = hashlib.sha256(b"video:")
        for packet in self.packets():
            # An edit list hides video frames that are still in the file.
            digest.update(b"hidden" if packet.is_discard else b"")
            digest.update(packet)
        return digest.hexdigest()

    def _all_packets(self) -> Iterator[av.Packet]:
        size = self.container.size or math.inf
        try:
            # The stated length may be that of the sound.
            for packet in iter(partial(self._next_packet, self.container.demux()), None):
                if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                    end = float((stamp + (packet.duration or 0)) * packet.time_base)
                    self._reached = max(self._reached, end)
                if packet.size and packet.stream_index == self.stream.index:
                    self._packets += 1
                    self.share_read = max(self.share_read, (packet.pos or 0) / size)
                    yield packet
        except (av.FFmpegError, OSError):
            self.faults += 1

    def _next_packet(self, packets: Iterator[av.Packet]) -> av.Packet | None:
        if self.format != "matroska":
            return next(packets, None)
        with matroska_faults() as faults:
            packet = next(packets, None)
        self.faults += len(faults)
        return packet

    def _decode(self, packet: av.Packet | None) -> Iterator[av.VideoFrame]:
        try:
            frames = self._decoder.decode(packet)
        except av.error.MemoryError:
            raise MemoryError from None
        except av.FFmpegError:
            self.faults += 1
            return
        for frame in frames:
            self.faults += frame.is_corrupt
            stamp = frame.best_effort_timestamp
            self.stamps.append(None if stamp is None else stamp * self.tick)
            self._last_seconds = max(frame.duration, 0) * self.tick
            yield frame
