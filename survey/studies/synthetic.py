"""Synthetic colonoscopy frames, for the demo and for practice: no patient is in them.

Places are complex numbers, in half-heights of the field of view from its centre.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

Field = NDArray[np.float32]

ASPECT = 1.2
SPACING = 0.62  # more than two of the largest polyps, so that they never merge
# Colours of mucosa, of what blood lets through, and of stool, which narrow-band light turns red.
WHITE_LIGHT = np.array([(0.98, 0.68, 0.56), (0.85, 0.54, 0.60), (0.86, 0.66, 0.33)], np.float32)
NARROW_BAND = np.array([(0.76, 0.73, 0.64), (0.72, 0.50, 0.43), (0.80, 0.46, 0.42)], np.float32)


@dataclass(frozen=True)
class Drawing:
    image: Image.Image
    marked: NDArray[np.bool_]
    decoys: list[tuple[float, float]]


def draw_frame(seed: int, lesions: int, size: tuple[int, int] = (1280, 720), nbi: bool = False) -> Drawing:
    """Draw a frame with 0 to 2 polyps. The same arguments give the same frame."""
    if lesions not in (0, 1, 2):
        raise ValueError(f"A synthetic frame has 0 to 2 lesions, not {lesions}.")
    if min(size) < 144:
        raise ValueError("A synthetic frame needs at least 144 pixels on each side.")
    rng = np.random.default_rng(seed)
    unit = int(min(size[1], size[0] / ASPECT) / 2)
    scene = _Scene(rng, unit)
    scene.add_wall()
    places = scene.lit_places(lesions + int(rng.integers(1, 4)))
    marked = np.zeros(size[::-1], bool)
    left, top = (size[0] - scene.size[0]) // 2, (size[1] - scene.size[1]) // 2
    for place in places[:lesions]:
        marked[top : top + scene.size[1], left : left + scene.size[0]] |= scene.add_polyp(place)
    for place in places[lesions:]:
        (scene.add_bubbles, scene.add_stool, scene.add_glare)[rng.integers(3)](place)
    image = Image.new("RGB", size, (8, 8, 8))
    image.paste(scene.photograph(nbi), (left, top), _octagon(*scene.size))
    font = ImageFont.load_default(max(9, unit // 18))
    ImageDraw.Draw(image).text((unit // 24, size[1] - unit // 24), "Synthetic image", "#bbb", font, "ls")
    decoys = [(size[0] / 2 + p.real * unit, size[1] / 2 + p.imag * unit) for p in places[lesions:]]
    return Drawing(image, marked, decoys)


def _octagon(width: int, height: int) -> Image.Image:
    x, y = width * 0.16, height * 0.2
    upper = [(0, y), (x, 0), (width - x, 0), (width, y)]
    mask = Image.new("L", (width, height))
    ImageDraw.Draw(mask).polygon(upper + [(width - a, height - b) for a, b in upper], 255)
    return mask.filter(ImageFilter.BoxBlur(1))


def _ramp(values: NDArray, start: float, end: float) -> Field:
    t = (values - start) / (end - start)
    t.clip(0, 1, out=t)
    return (3 - 2 * t) * t * t


def _bell(values: NDArray, width: float) -> Field:
    power = values * values * (-1 / width**2)
    return np.exp(power.clip(-30, 0, out=power), out=power)  # capped, since subnormal floats are slow


def _grow_vessel(pen: ImageDraw.ImageDraw, rng: Generator, at: complex, step: complex, width: float) -> None:
    points = at + step * np.exp(1j * rng.normal(0, 0.33, 11).cumsum()).cumsum()
    path = [at.real, at.imag, *points.view(float).tolist()]
    pen.line(path, int(150 + 20 * width), round(width * abs(step) / 9) or 1)
    if width > 1:
        for fork, turn in ((10, 0), (rng.integers(1, 8), 0.9 if rng.random() < 0.5 else -0.9)):
            onward = (points[fork] - points[fork - 1]) * np.exp(1j * turn)
            _grow_vessel(pen, rng, points[fork], onward * 0.8, width * 0.68)


class _Scene:
    """Maps of light, blood, gloss and stool, painted from far to near."""

    def __init__(self, rng: Generator, unit: int) -> None:
        self.rng, self.unit = rng, unit
        self.size = (2 * int(unit * ASPECT), 2 * unit)
        x, y = (np.linspace(-n / 2, n / 2, n, dtype=np.float32) / unit for n in self.size)
        self.z = x + 1j * y[:, None]
        self.lumen = complex(rng.uniform(0.25, 0.6) * np.exp(1j * rng.uniform(0, 2 * np.pi)))
        self.broad, self.medium, self.fine = self.noise(4), self.noise(22), self.noise(95)
        self.light, self.blood, self.gloss, self.stool = np.zeros((4, *self.z.shape), np.float32)

    def noise(self, cells: int) -> Field:
        coarse = Image.fromarray(self.rng.standard_normal((cells, int(cells * ASPECT)), np.float32))
        return np.asarray(coarse.resize(self.size, Image.Resampling.BICUBIC))

    def vessels(self) -> Field:
        sheet = Image.new("L", self.size)
        for width in np.linspace(1.5, 3.6, 70):
            start = complex(*self.rng.uniform(0, self.size))
            step = self.unit * 0.011 * width**0.7 * np.exp(1j * self.rng.uniform(0, 2 * np.pi))
            _grow_vessel(ImageDraw.Draw(sheet), self.rng, start, step, width)
        soft = np.asarray(sheet.filter(ImageFilter.BoxBlur(self.unit / 330)), np.float32) / 400
        capillaries = _bell(self.noise(30) + 0.3 * self.fine, 0.25)
        return (soft + 0.13 * capillaries) * (0.85 + 0.2 * self.broad + 0.12 * self.medium)

    def add_wall(self) -> None:
        vessels, twist = self.vessels(), self.rng.uniform(0, 2 * np.pi)
        self.light += 0.02 + 0.7 * np.abs(self.z - self.lumen) ** 1.5
        radii = np.geomspace(0.17, 1.2, 6) * self.rng.uniform(0.92, 1.08, 6) * self.rng.uniform(0.85, 1.2)
        for index, radius in enumerate(radii.tolist()):
            vessels = np.flip(vessels, index % 2)  # no vessel runs on across a fold's edge
            self.add_fold(radius, twist + self.rng.normal(0, 0.6), vessels)
        self.light *= (1 + 0.05 * self.broad + 0.008 * self.medium) * (1.2 - 0.24 * np.abs(self.z) ** 2)
        self.blood += 0.18 + 0.07 * self.noise(7) + 0.025 * self.medium + 0.015 * self.fine
        self.gloss = np.maximum(self.gloss, 0.48 * _ramp(self.noise(8), 0.2, 1.6))

    def add_fold(self, radius: float, twist: float, vessels: Field) -> None:
        """A haustral fold: a rounded triangular opening that hides the wall behind it."""
        centre = self.lumen * (1.15 - 0.5 * radius) + complex(*self.rng.normal(0, 0.08 * radius, 2))
        box, offset = self.around(centre, radius, reach=3)  # nearer folds paint over the rest
        light, blood, gloss = self.light[box], self.blood[box], self.gloss[box]
        angle, (a, b) = np.angle(offset), self.rng.uniform(0, 2 * np.pi, 2).tolist()
        outline = 1 + 0.06 * np.sin(3 * angle + twist) + 0.07 * np.sin(2 * angle + a)
        out = np.abs(offset) - outline + 0.025 * self.broad[box] + 0.003 * self.medium[box]
        raised = _ramp(np.sin(angle + b), -1, 0.4)  # folds are crescents, which sink into the wall
        cover = _ramp(out / (0.007 / radius + 0.25 * (1 - raised) ** 2), -0.5, 0.5)
        crest = raised * _bell(out - 0.08, 0.1)
        relief = 1 + 0.2 * crest - 0.28 * raised * _bell(out + 0.02, 0.05)
        depth = np.tanh((1.3 * radius * (1 + 0.45 * out)) ** 1.4)
        light *= 1 - 0.3 * raised * _bell(out, 0.17)
        light += cover * (depth * relief - light)
        blood += cover * (vessels[box] * (1 - 0.7 * crest) - 0.1 * crest - blood)
        wet = _bell(out - 0.07, 0.028) * raised * _ramp(np.sin(3 * angle + a + b), 0.3, 1)
        gloss += cover * (0.7 * wet - gloss)

    def lit_places(self, count: int) -> list[complex]:
        """Up to `count` places far apart, the well lit first. There is always room for three."""
        spots = np.sqrt(self.rng.uniform(0.1, 0.5, 200)) * np.exp(2j * np.pi * self.rng.random(200))
        candidates = [complex(spot.real * ASPECT, spot.imag) for spot in spots]
        places: list[complex] = []
        for place in sorted(candidates, key=lambda p: -min(abs(p - self.lumen), 0.7)):
            if all(abs(place - other) > SPACING for other in places):
                places.append(place)
        return places[:count]

    def around(self, place: complex, radius: float, reach: float = 2.2) -> tuple[tuple[slice, ...], NDArray]:
        """The window round a place, and its pixels' offsets in radii."""
        x, y = self.size[0] / 2 + place.real * self.unit, self.size[1] / 2 + place.imag * self.unit
        half = reach * radius * self.unit
        box = tuple(slice(max(0, int(at - half)), int(at + half) + 1) for at in (y, x))
        return box, (self.z[box] - place) * (1 / radius)

    def add_polyp(self, place: complex) -> NDArray[np.bool_]:
        radius, bold = max(self.rng.uniform(0.085, 0.23), 7 / self.unit), self.rng.uniform(0.25, 1.05)
        box, offset = self.around(place, radius)
        offset = offset * abs(place - self.lumen) / (place - self.lumen)  # now +x points at the near wall
        angle, (a, b) = np.angle(offset), self.rng.uniform(0, 2 * np.pi, 2)
        outline = 1 + 0.05 * np.sin(3 * angle + a) + 0.025 * np.sin(5 * angle + b)
        r = np.hypot(offset.real * 1.22, offset.imag) / outline
        far = _ramp(offset.real, 1, -0.6)  # the far side stands clear; the near side slopes into the wall
        cover = _ramp((r - 1) / (0.025 + 0.22 * (1 - far)), 1, -1)
        dome = np.sqrt(np.clip(1 - r**2, 0, 1))
        pits = _bell(self.noise(140)[box], 0.55)
        light = self.light[box]
        shade = 1 + bold * (0.38 * dome - 0.19 + 0.1 * offset.real) + 0.025 * self.medium[box]
        lit = (light[r < 1].mean() * 0.9 + 0.1) * shade
        light *= 1 - bold * (0.04 + 0.33 * far) * _bell(r - 0.95, 0.28)
        light += cover * (lit - light)
        blood = 0.2 + bold * (0.68 - 0.2 * dome - 0.26 * pits) + 0.05 * self.medium[box]
        self.blood[box] += cover * (blood - self.blood[box])
        self.gloss[box] += cover * (0.8 * _bell(np.abs(offset - 0.2 - 0.2j), 0.38) - self.gloss[box])
        marked = np.zeros(self.z.shape, bool)
        marked[box] = r < 1
        return marked

    def add_bubbles(self, place: complex) -> None:
        for radius in (0.055, 0.03, 0.02):
            box, offset = self.around(place, radius)
            r = np.abs(offset)
            self.light[box] *= 1 + 0.2 * _bell(r - 0.9, 0.1) - 0.22 * _bell(r - 1.06, 0.1)
            self.blood[box] -= 0.2 * _ramp(r, 1, 0.8)
            self.gloss[box] += 1.5 * _bell(np.abs(offset - 0.3 + 0.3j), 0.2)
            place += 1.55 * radius * np.exp(1j * self.rng.uniform(0, 2.5))

    def add_stool(self, place: complex) -> None:
        box, offset = self.around(place, self.rng.uniform(0.05, 0.09))
        lump = _ramp(np.abs(offset) + 0.3 * self.medium[box] + 0.1 * self.fine[box], 1.5, 0)
        self.stool[box] += 0.4 * _ramp(lump, 0, 0.3) + 0.5 * _ramp(lump, 0.55, 0.7)
        self.light[box] *= 1 + lump * (0.12 + 0.04 * self.fine[box]) - 0.1 * _bell(lump - 0.5, 0.12)

    def add_glare(self, place: complex) -> None:
        box, offset = self.around(place, 0.09)
        self.light[box] *= 1 + 0.14 * _bell(np.abs(offset), 1)
        self.gloss[box] += 1.3 * _bell(np.abs(offset + 0.3 * self.medium[box]), 0.55)

    def photograph(self, nbi: bool) -> Image.Image:
        mucosa, blood, stool = (NARROW_BAND if nbi else WHITE_LIGHT)[..., None, None]
        mucosa = mucosa * self.rng.uniform(0.985, 1.015, (3, 1, 1)).astype(np.float32)
        colour = mucosa * np.exp(np.log(blood) * self.blood)
        colour += self.stool * (stool - colour)
        # Light that bounces into the shadows has lost more of the colours that mucosa absorbs.
        falloff = np.array((1.12, 0.98, 0.95) if nbi else (0.9, 1.16, 1.18), np.float32)[:, None, None]
        colour *= np.maximum(self.light, 0.01) ** falloff
        sparkle = _ramp(self.gloss * (1 + 0.36 * self.fine + 0.15 * self.medium), 0.66, 1)
        colour -= 0.6 * np.maximum(colour - 0.88, 0)  # a sensor saturates gently
        colour += (1.02 - colour) * (sparkle + 0.14 * self.gloss) * _ramp(self.light, 0.1, 0.6)
        colour += 0.025 * (self.rng.random(self.z.shape, np.float32) - 0.5)
        return Image.merge("RGB", [Image.fromarray(c) for c in (colour.clip(0, 1) * 255).astype(np.uint8)])
