"""A file's timing from its packets, which is far quicker than decoding, where each is surely one video frame."""

from itertools import pairwise

from scoring.rules.clips.timing import Timing
from scoring.video import limits
from scoring.video.times import timing_of
from scoring.video.video_file import VideoFile

FORMATS, CODECS = ("mov", "matroska", "mpegts"), ("h264", "hevc", "prores", "mjpeg")
# Of FFmpeg's field orders, unknown and progressive. An interlaced video frame may come as two packets.
WHOLE_PICTURES = (0, 1)
LONGEST_STEP = 2


def timing_from_packets(video: VideoFile) -> Timing | None:
    """None if only decoding can tell, or can name what is wrong."""
    codec = video.stream.codec_context
    if video.format not in FORMATS or codec.name not in CODECS or codec.field_order not in WHOLE_PICTURES:
        return None
    packets: list[tuple[float, float]] = []
    for packet in video.packets():
        if (
            packet.pts is None
            or packet.is_corrupt
            or len(packets) > 2 * limits.MAX_CLIP_SECONDS * limits.MAX_FPS
        ):
            return None
        if not packet.is_discard:
            packets.append((packet.pts * video.tick, max(packet.duration or 0, 0) * video.tick))
    stamps = [stamp for stamp, _ in packets]
    is_plain = all(0 < abs(later - earlier) <= LONGEST_STEP for earlier, later in pairwise(stamps))
    # A video frame that is due before the first key frame may rest on one that was never recorded.
    if not stamps or not is_plain or min(stamps) < stamps[0] or video.faults or video.is_cut_short():
        return None
    timing = timing_of(sorted(stamps), video.rate, max(packets)[1])
    limits.check_timing(timing, limits.MAX_CLIP_SECONDS, video.name)
    return timing
