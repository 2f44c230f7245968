"""Sources of tiny clips, laid out as users give them."""

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from scoring.files.masks.opening import NUMBERED
from tests.support.clips import write_video
from tests.support.layouts import picture, write

SIZE, LENGTH = (60, 40), 12
LEFT, RIGHT = (2, 5, 14, 17), (40, 20, 55, 35)


def video(folder, path, length=LENGTH):
    return write_video(folder / path, (np.asarray(picture(f"{path}{at}")) for at in range(length)))


def images(folder, pattern, numbers=range(1, LENGTH + 1)):
    write(folder, " ".join(map(pattern.format, numbers)))


def masks(folder, pattern, *lesions, numbers=range(1, LENGTH + 1), size=SIZE, numbered=False):
    """A lesion is its box, its first and last video frame, and perhaps its value."""
    text = PngInfo()
    text.add_text(*NUMBERED)
    for video_frame, number in enumerate(numbers):
        mask, path = Image.new("L", size), folder / pattern.format(number)
        for box, first, last, *value in lesions:
            if first <= video_frame <= last:
                mask.paste(value[0] if value else 255, box)
        path.parent.mkdir(parents=True, exist_ok=True)
        mask.save(path, pnginfo=text if numbered else None)


def voc(*objects):
    """Each is an id and a box."""
    corners = "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax>"
    inner = "".join(
        f"<object><name>lesion</name><unique_id>{key}</unique_id><bndbox>{corners.format(*box)}</bndbox></object>"
        for key, box in objects
    )
    return f"<annotation><size><width>{SIZE[0]}</width><height>{SIZE[1]}</height></size>{inner}</annotation>"
