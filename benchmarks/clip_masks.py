"""Importing 1080p clips with a mask for each video frame: its speed against playing, and the masks' memory.

The clips are synthetic. No two masks are alike, and every one marks a lesion.
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.measure import peak_megabytes, require, timed
from scoring.files.clips.checking import check_clips
from scoring.files.stimuli import read_stimuli
from scoring.rules.calibration import HD
from survey.studies.synthetic import draw_frame
from tests.support.clips import write_video

FPS = 25
FORMATS = {"grey PNG": ("L", "png"), "colour PNG": ("RGB", "png"), "colour JPEG": ("RGB", "jpg")}
# Then the 250,000 files that a source may have take under 1 GB.
MOST_KILOBYTES_A_MASK = 3.5


def draw_masks(folder: Path, length: int, mode: str, suffix: str) -> None:
    folder.mkdir(parents=True)
    for number in range(length):
        mask = Image.new(mode, HD)
        ImageDraw.Draw(mask).circle((500 + 3 * number % 900, 540), 200 + number % 97, "white")
        mask.save(folder / f"{number}.{suffix}", compress_level=1, quality=90)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=6, help="the clip's length")
    seconds = parser.parse_args().seconds
    length, picture, targets = FPS * seconds, np.asarray(draw_frame(1, 1, HD).image), {}
    with TemporaryDirectory() as scratch:
        video = write_video(
            Path(scratch, "a.mp4"), (np.roll(picture, 3 * at, 1) for at in range(length)), FPS
        )

        def source(name: str, mode: str, suffix: str, clips: int = 1) -> Path:
            draw_masks((folder := Path(scratch, name)) / "masks" / "0", length, mode, suffix)
            for clip in range(clips):
                (folder / f"{clip}.mp4").symlink_to(video)
                if clip:
                    (folder / "masks" / str(clip)).symlink_to(folder / "masks" / "0")
            return folder

        for name, form in FORMATS.items():
            folder = source(name, *form)
            _, checking = timed(lambda: check_clips(folder, ""))  # noqa: B023
            (clip,), whole = timed(lambda: list(read_stimuli(folder)))  # noqa: B023
            print(
                f"{name:12} {seconds} s import in {whole:.1f} s, of which {checking:.1f} s check and read masks"
            )
            targets[f"{name} as fast as it plays"] = whole <= seconds
            targets[f"{name} read whole"] = bool(
                clip.tracks and clip.tracks.lesions()[0].spans == [[0, length - 1]]
            )
        few, many = (source(f"{clips} clips", "L", "png", clips) for clips in (1, 6))
        low, high = (peak_megabytes(lambda: check_clips(folder, "")) for folder in (few, many))  # noqa: B023
    each = 1000 * (high - low) / (5 * length)
    print(
        f"Memory: {low:.0f} MB for {length} masks and {high:.0f} MB for {6 * length}, so {each:.1f} kB a mask"
    )
    require(targets | {f"under {MOST_KILOBYTES_A_MASK} kB a mask": each < MOST_KILOBYTES_A_MASK})


if __name__ == "__main__":
    main()
