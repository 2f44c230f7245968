"""Whether 1080p imports as fast as it plays, in under 1 GB, and what a short clip or a procedure costs.

The import is the whole `import_study` command on a clip with boxes, and the memory that of it and its child.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.measure import output_of, require, timed
from benchmarks.pans import pan, record, repeat
from scoring.rules.calibration import HD
from scoring.video import clips, procedures
from survey.studies.synthetic import draw_frame

FPS, RECORDED_SECONDS, SHORT_CLIPS = 30, 2, 20
# As a recorder writes it: quickly, and at a high rate.
RECORDER = {"preset": "superfast", "b": "20M", "g": str(FPS)}
MOST_MEGABYTES = 1000


def megabytes(pid: int) -> float:
    """In use by a process and its children, on Linux."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = [
            int(one)
            for task in Path(f"/proc/{pid}/task").iterdir()
            for one in (task / "children").read_text().split()
        ]
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(megabytes, children))
    return 0


def import_clip(recording: Path, folder: Path, seconds: int) -> tuple[float, float]:
    """Its speed as a multiple of playing, and its peak memory."""
    (source := folder / f"s{seconds}" / "clips").mkdir(parents=True)
    repeat(recording, source / "clip.mp4", seconds // RECORDED_SECONDS)
    boxes = "".join(f"clip,{n},1,600,400,800,600\n" for n in range(FPS, seconds * FPS))
    (source.parent / "boxes.csv").write_text(f"clip,video_frame,lesion,xmin,ymin,xmax,ymax\n{boxes}")
    command = [sys.executable, "manage.py", "import_study", str(source.parent), "--slug", source.parent.name]
    start, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.05)
        if process.returncode:
            sys.exit(process.communicate()[1])
    speed = seconds / (time.perf_counter() - start)
    print(f"{seconds} s of 1080p at {FPS} a second: {speed:.2f} times as fast as it plays, {peak:.0f} MB")
    print(f"  {(sum(os.times()[2:4]) - used) / seconds:.2f} s of processor time for each second")
    return speed, peak


def time_cutting(recording: Path, folder: Path) -> None:
    video, out = repeat(recording, folder / "procedure.mp4", 10), folder / "out.mp4"
    preview, seconds = timed(lambda: procedures.make_preview(video, out, "it", lambda _: None))
    per_hour = 3600 / preview.timing.seconds
    print(
        f"A preview, for each hour: {seconds * per_hour / 60:.0f} min, {out.stat().st_size * per_hour / 1e6:.0f} MB"
    )
    _, seconds = timed(
        lambda: procedures.pick_still(video, "it", preview.landmarks, preview.timing.length - 1)
    )
    print(f"Its last still: {seconds:.2f} s")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--picture", type=Path, help="a real frame to pan over, in place of a drawn one")
    parser.add_argument(
        "--seconds", type=int, nargs="+", default=[10, 40], help="the clips' lengths, up to 120"
    )
    given = parser.parse_args()
    still = Image.open(given.picture).convert("RGB") if given.picture else draw_frame(1, 1, HD).image
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["POLYPSPOT_DATA"] = str(folder / "data")
        output_of([sys.executable, "manage.py", "migrate"])
        recording = record(folder / "hd.mp4", pan(still, HD, RECORDED_SECONDS * FPS), FPS, RECORDER)
        imports = [import_clip(recording, folder, seconds) for seconds in given.seconds]
        time_cutting(recording, folder)
        short = record(folder / "short.mp4", pan(still, (320, 240), FPS), FPS, {})
        _, seconds = timed(lambda: clips.transcode(short, folder / "out.mp4", "it"), SHORT_CLIPS)
        print(f"Each further clip of 1 s at 320×240: {1000 * seconds:.0f} ms")
    require(
        {
            "as fast as it plays": min(speed for speed, _ in imports) >= 1,
            f"under {MOST_MEGABYTES} MB": 0 < max(peak for _, peak in imports) < MOST_MEGABYTES,
        }
    )


if __name__ == "__main__":
    main()
