"""The key to the overlays."""

import numpy as np
from PIL import Image

from survey.results.gallery.data import Selection
from survey.results.gallery.overlay import dashes, heat_colours, symbol
from survey.results.gallery.scene import Label, Line, Scene, text_width

SCALE, TICKS = "Points nearby, per 100 readers", (1, 10, 25, 50, 100)


def with_legend(scene: Scene, selection: Selection, caption: str, ems: int = 62) -> Scene:
    """The scene with its key below, so that a downloaded picture explains itself. The key is `ems` wide."""
    width, top = scene.picture.size
    size = width / ems
    x, y = size, top + 1.3 * size
    lines, labels = [], [Label(x, y, caption, size)]
    y += 1.8 * size
    for index, name in enumerate(["Lesion", "Widest tolerance", *selection.data.models.tolist()]):
        room = 4.5 * size + text_width(name, size)
        if x + room > width and x > size:
            x, y = size, y + 1.8 * size
        stroke = np.column_stack(
            [np.arange(x, x + 2.4 * size), np.full(len(np.arange(x, x + 2.4 * size)), y)]
        )
        keys = [[Line(stroke, size / 8)], dashes(stroke, size / 8)]
        lines += keys[index] if index < 2 else [symbol(index - 2, x + 1.6 * size, y, 0.7 * size)]
        labels.append(Label(x + 2.9 * size, y, name, size))
        x += room
    y += 1.9 * size
    labels.append(Label(size, y, SCALE, size))
    left, length = round(2 * size + text_width(SCALE, size)), round(22 * size)
    if left + length > width:
        left, y = round(size), y + 1.5 * size
    picture = Image.new("RGB", (width, round(y + 2.6 * size)), "#111")
    picture.paste(scene.picture)
    bar = Image.fromarray(heat_colours(np.linspace(0, 1, length)[None] ** 2)[..., :3]).resize(
        (length, round(size))
    )
    picture.paste(bar, (left, round(y - size / 2)))
    for tick in TICKS:
        centre = left + length * np.sqrt(tick / 100) - text_width(str(tick), 0.85 * size) / 2
        labels.append(Label(centre, y + 1.3 * size, str(tick), 0.85 * size))
    return Scene(picture, scene.lines + lines, scene.labels + labels)


def legend(selection: Selection, width: int = 780) -> Scene:
    """As narrow as its scale allows, so that it can be read on a phone."""
    return with_legend(Scene(Image.new("RGB", (width, 0))), selection, selection.label, 26)
