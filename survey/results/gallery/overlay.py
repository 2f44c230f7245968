"""A frame with its lesion outlines, tolerance band, the readers' heat map and the models' points."""

import io
import math

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from scoring.rules.clips.spots import CLIP_RADIUS_SHARE
from scoring.rules.contours import contours
from scoring.rules.hotspots import RADIUS_SHARE
from scoring.rules.points import Point
from scoring.rules.regions import find_regions
from survey.results.gallery.data import Selection
from survey.results.gallery.scene import Label, Line, Scene
from survey.studies import blanking, masks
from survey.studies.models import Stimulus

HEAT_RADIUS_SHARE = 0.025
HEAT_COLUMNS = 160
MOST_SPECKS = 20
# Corners, the inner radius of a star, and the fill. The shape alone tells models apart.
SYMBOLS = [(3, None), (4, None), (5, 0.45), (16, None), (4, 0.35), (6, 0.55)]
FILLS = ("white", "#56B4E9", "#E69F00")


def _picture(frame: Stimulus, video_frame: int | None) -> Image.Image:
    content = blanking.picture(frame) if video_frame is None else blanking.still(frame, video_frame)
    return Image.open(io.BytesIO(content))


def picture_at(frame: Stimulus, width: int, video_frame: int | None = None) -> Image.Image:
    size = (width, max(1, round(frame.height * width / frame.width)))
    picture = _picture(frame, video_frame)
    picture.draft("RGB", size)
    return picture.resize(size, Image.Resampling.BICUBIC)


def outlined(frame: Stimulus, width: int, tolerance: float = 0) -> Scene:
    """The frame at a width, with its lesions outlined and numbered."""
    scene = Scene(picture_at(frame, width))
    size = scene.picture.size
    if not frame.reference or not frame.lesions:
        return scene
    scale, stroke = width / frame.width, max(1, width / 480)
    labels, count = masks.read_labels(frame), len(frame.lesions)
    cover = _cover(marked := labels > 0, size)
    # Lesions that touch need a line between them.
    is_plain = count == 1 or len(find_regions(marked).areas) == count
    parts = [cover] if is_plain else (_cover(labels == number, size) for number in range(1, count + 1))
    scene.lines += [Line(path, stroke) for part in parts for path in contours(part, 127)]
    if tolerance and (cover > 127).any():
        for path in contours(ndimage.distance_transform_edt(cover <= 127), tolerance * scale + 0.5):
            scene.lines += dashes(path, stroke)
    if len(frame.lesions) > 1:
        for number, lesion in enumerate(frame.lesions, 1):
            x, y = lesion["x"] * scale, (lesion["y"] - np.sqrt(lesion["area"]) * 0.75 - tolerance) * scale
            scene.labels.append(Label(x, max(y - 8 * stroke, 10 * stroke), str(number), 14 * stroke))
    return scene


def _cover(marked: NDArray[np.bool_], size: tuple[int, int]) -> NDArray[np.uint8]:
    """How much of each pixel is marked, at another size. It is padded, so that an outline closes along the edge."""
    return np.pad(
        np.asarray(Image.fromarray(marked.view(np.uint8) * 255).resize(size, Image.Resampling.BOX)), 1
    )


def dashes(path: NDArray[np.float64], stroke: float) -> list[Line]:
    length = round(5 * stroke)
    return [Line(path[start : start + length], stroke * 0.6) for start in range(0, len(path) - 1, 2 * length)]


def symbol(model: int, x: float, y: float, radius: float) -> Line:
    corners, inner = SYMBOLS[model % len(SYMBOLS)]
    radii = np.tile([1, inner], corners + 1)[:-1] if inner else np.ones(corners + 1)
    angles = np.linspace(0, 2 * np.pi, len(radii))
    outline = np.column_stack([np.sin(angles), -np.cos(angles)]) * radii[:, None] * radius + (x, y)
    return Line(outline, radius / 7, FILLS[model // len(SYMBOLS) % len(FILLS)])


def heat_colours(share: NDArray[np.floating]) -> NDArray[np.uint8]:
    """RGBA for points per reader. The square root keeps a few stray points visible beside a crowd."""
    level = np.sqrt(share.clip(0, 1))
    colours = colormaps["viridis"](level, bytes=True)
    colours[..., 3] = np.interp(level, [0.02, 0.12, 0.4], [0, 110, 175])
    return colours


def _heat(frame: Stimulus, xy: NDArray[np.float32], readers: int) -> Image.Image:
    rows = max(1, round(HEAT_COLUMNS * frame.height / frame.width))
    counts = np.histogram2d(xy[:, 1], xy[:, 0], (rows, HEAT_COLUMNS), ((0, frame.height), (0, frame.width)))[
        0
    ]
    reach = round(HEAT_RADIUS_SHARE * HEAT_COLUMNS)
    disc = np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1]) <= reach
    near = ndimage.gaussian_filter(ndimage.convolve(counts, disc, mode="constant"), 1)
    return Image.fromarray(heat_colours(near / readers))


def overlay(frame: Stimulus, column: int, selection: Selection, width: int) -> Scene:
    scene = outlined(frame, width, selection.tolerance(column))
    if len(xy := selection.points(column)):
        heat = _heat(frame, xy, selection.readers).resize(scene.picture.size, Image.Resampling.BILINEAR)
        scene.picture.paste(heat, mask=heat)
    scale, points = width / frame.width, selection.data.model_points
    for model, _, x, y in points[points[:, 1] == column].tolist():
        scene.lines.append(symbol(int(model), x * scale, y * scale, max(7, width / 90)))
    return scene


def close_up(frame: Stimulus, centre: Point, width: int = 480) -> Scene:
    """The surroundings of a spot, with nothing over them but its circle."""
    x, y = centre[:2]
    radius = (CLIP_RADIUS_SHARE if frame.is_clip else RADIUS_SHARE) * frame.width
    # A clip's spot is twice as wide, and is shown in as much of the picture.
    unit = RADIUS_SHARE * frame.width
    left, top, scale = round(x - 4 * unit), round(y - 3 * unit), width / (8 * unit)
    whole = _picture(frame, int(centre[2]) if frame.is_clip else None)
    picture = whole.crop((left, top, left + math.ceil(8 * unit), top + math.ceil(6 * unit)))
    angles = np.linspace(0, 2 * np.pi, 60)
    circle = (np.column_stack([np.cos(angles), np.sin(angles)]) * radius + (x - left, y - top)) * scale
    return Scene(picture.resize((width, width * 3 // 4), Image.Resampling.BICUBIC), [Line(circle, 2)])


def for_review(frame: Stimulus, width: int) -> Scene:
    """The frame with its lesions outlined, and a label at each speck that was dropped."""
    scene, scale = outlined(frame, width), width / frame.width
    specks = frame.reference.specks if frame.reference else []
    for speck in sorted(specks, key=lambda speck: -speck["area"])[:MOST_SPECKS]:
        x, y = speck["x"] * scale, speck["y"] * scale
        scene.lines.append(Line(symbol(1, x, y, width / 80).xy, 1))
        scene.labels.append(Label(x + width / 50, y, "speck", width / 45))
    return scene
