"""Drawing the boxes. Everything is placed in inches from the top left, and the sheet is as high as it needs to be."""

from collections.abc import Sequence
from itertools import zip_longest

from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle

from survey.results.report import lettering, style
from survey.results.report.flow.boxes import Box, Flow, Stage

SIZE = 8.5
LINE, PADDING, GAP, MARGIN = 0.155, 0.06, 0.17, 0.04
ARM_INCHES, BETWEEN_ARMS = 1.84, 0.1
# A column's arrows run this far from its left edge, and the boxes of those lost or added begin at INDENT.
SPINE, INDENT = 0.12, 0.3
STAMP_ROOM = 0.2
MOST_LINES = 5
INK, MAIN, SIDE = "#17262b", "#e3eef7", "#ffffff"

Line = tuple[str, str, bool]


class Diagram:
    def __init__(self, width: float) -> None:
        self.figure = Figure((width, 1))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width))
        self.axes.set_axis_off()

    def box(self, box: Box, left: float, width: float, top: float, colour: str = MAIN) -> float:
        """Returns its bottom."""
        lines = _lines(box, width - 2 * PADDING)
        height = len(lines) * LINE + 2 * PADDING
        self.axes.add_patch(Rectangle((left, top), width, height, facecolor=colour, edgecolor=INK, lw=0.7))
        for index, (text, count, is_heading) in enumerate(lines):
            y, weight = top + PADDING + (index + 0.75) * LINE, "bold" if is_heading else "normal"
            self.axes.text(left + PADDING, y, text, size=SIZE, weight=weight, color=INK)
            if count:
                self.axes.text(
                    left + width - PADDING, y, count, size=SIZE, weight=weight, color=INK, ha="right"
                )
        return top + height

    def arrow(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.axes.add_patch(
            FancyArrowPatch(
                start, end, arrowstyle="-|>", mutation_scale=7, shrinkA=0, shrinkB=0, color=INK, lw=0.7
            )
        )

    def columns(self, lanes: Sequence[Sequence[Stage]], width: float, tops: list[float]) -> list[float]:
        """Lanes side by side, with their stages level. Each goes on from its top, and their bottoms are returned."""
        each = (width - BETWEEN_ARMS * (len(lanes) - 1)) / len(lanes)
        lefts = [MARGIN + index * (each + BETWEEN_ARMS) for index in range(len(lanes))]
        for stages in zip(*lanes, strict=True):
            below = max(self._sides(*one, each) for one in zip(stages, lefts, tops, strict=True))
            top = below + GAP if below else MARGIN
            for left, start in zip(lefts, tops, strict=True):
                if start:
                    self.arrow((left + SPINE, start), (left + SPINE, top))
            tops = [self.box(one.box, left, each, top) for one, left in zip(stages, lefts, strict=True)]
        return tops

    def _sides(self, stage: Stage, left: float, top: float, width: float) -> float:
        for box in filter(None, (stage.lost, stage.added)):
            begins = top + GAP * 0.6
            top = self.box(box, left + INDENT, width - INDENT, begins, SIDE)
            ends = [(left + x, begins + PADDING + LINE / 2) for x in (SPINE, INDENT)]
            self.arrow(*(ends if box is stage.lost else ends[::-1]))
        return top


def _lines(box: Box, inches: float) -> list[Line]:
    """Each line's text and number, and whether it is of the heading, whose bold letters are wider."""
    lines: list[Line] = []
    for index, (label, n) in enumerate([(box.label, box.n), *box.parts]):
        count, size = f"{n:,}", SIZE * (1 if index else 1.15)
        wrapped = lettering.wrapped(
            label, inches - 2 * PADDING - lettering.width(count, size), size, MOST_LINES
        )
        lines += [(text, own, not index) for text, own in zip_longest(wrapped, [count], fillvalue="")]
    return lines


def width_of(flow: Flow) -> float:
    return max(style.NARROW_INCHES, len(flow.arms) * (ARM_INCHES + BETWEEN_ARMS) - BETWEEN_ARMS + 2 * MARGIN)


def draw(flow: Flow) -> Figure:
    width = width_of(flow)
    diagram, inside = Diagram(width), width - 2 * MARGIN
    bottoms = diagram.columns([flow.trunk], inside, [0])
    bottoms = diagram.columns(flow.arms, inside, bottoms * len(flow.arms))
    bottom = max(bottoms)
    if flow.total:
        for index, start in enumerate(bottoms):
            x = MARGIN + SPINE + index * (inside + BETWEEN_ARMS) / len(bottoms)
            diagram.arrow((x, start), (x, bottom + GAP))
        bottom = diagram.box(flow.total, MARGIN, inside, bottom + GAP)
    diagram.figure.set_figheight(bottom + STAMP_ROOM)
    diagram.axes.set_ylim(bottom + STAMP_ROOM, 0)
    return diagram.figure
