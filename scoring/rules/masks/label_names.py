"""What a set's values are called, in messages and in `--labels`."""

import colorsys
from collections import Counter
from collections.abc import Collection, Mapping

from scoring.rules.masks.mask import Value

# Each name, and the hue in degrees at which it ends.
HUES = {
    "red": 15,
    "orange": 45,
    "yellow": 70,
    "green": 165,
    "cyan": 200,
    "blue": 260,
    "purple": 295,
    "pink": 340,
}
GREYS: dict[Value, str] = {0: "black", 255: "white"}


class LabelNames:
    """A value can be typed as its number or hex code, its class's name, its palette index, or its colour's name.

    `classes` has the names that came with the masks, by value or by palette index.

    >>> names = LabelNames([0, (128, 0, 0), (0, 255, 0)], {(128, 0, 0): 1}, {1: "polyp"})
    >>> names.find("Red"), names.find("#00FF00"), names.shown((128, 0, 0)), names.shown((0, 255, 0))
    ((128, 0, 0), (0, 255, 0), 'polyp (1)', 'green (00ff00)')
    """

    def __init__(
        self, values: Collection[Value], indices: Mapping[Value, int], classes: Mapping[Value, str]
    ) -> None:
        self.classes = {
            value: name
            for value in values
            if (name := classes.get(value) or classes.get(indices.get(value, -2)))
        }
        self._indices = {value: str(indices[value]) for value in values if value in indices}
        self._by_text: dict[str, Value] = {}
        colours = {value: name for value in values if (name := _colour_name(value))}
        for names in ({value: code(value) for value in values}, self.classes, self._indices, colours):
            uses = Counter(name.casefold() for name in names.values())
            for value, name in names.items():
                if uses[name.casefold()] == 1 and "," not in name:
                    self._by_text.setdefault(name.casefold(), value)

    def find(self, text: str) -> Value | None:
        return self._by_text.get(text.strip().removeprefix("#").casefold())

    def typed(self, value: Value) -> str:
        """The plainest text that finds this value."""
        return self._texts(value)[0]

    def shown(self, value: Value) -> str:
        first, *others = self._texts(value)
        return f"{first} ({others[0]})" if others else first

    def _texts(self, value: Value) -> list[str]:
        own = (
            [code(value)]
            if isinstance(value, int)
            else [self._indices.get(value), _colour_name(value), code(value)]
        )
        return [text for text in (self.classes.get(value), *own) if text and self.find(text) == value]


def code(value: Value) -> str:
    """A number, or a colour in hex. It has no #, at which a shell would start a comment."""
    return str(value) if isinstance(value, int) else bytes(value).hex()


def hue_name(value: Value) -> str:
    if isinstance(value, int):
        return "grey"
    degrees = colorsys.rgb_to_hsv(*value)[0] * 360
    return next((name for name, end in HUES.items() if degrees < end), "red")


def _colour_name(value: Value) -> str | None:
    return GREYS.get(value) if isinstance(value, int) else hue_name(value)
