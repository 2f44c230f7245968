"""One look for every figure: a journal's two-column width, and colours that colour-blind readers can tell apart."""

import gc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.typing import NDArray

from survey.results.report import lettering

WIDTH_INCHES = 7.2
# One column of a journal, which also fits a phone.
NARROW_INCHES = 3.5
# The widest figure whose letters can be read when it is fitted to a phone.
PHONE_INCHES = 4
DPI = 300
# From Okabe and Ito's palette. A marker goes with each, for print in grey.
COLOURS = ("#E69F00", "#56B4E9", "#0b3d6b", "#009E73", "#CC79A7", "#D55E00", "#0072B2", "#000000")
DEVICE_COLOURS = ("#0072B2", "#009E73", "#CC79A7", "#D55E00")
MARKERS = "os^Dv<>P"
SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 0.9,
    "lines.markersize": 2.5,
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.04,
    "svg.hashsalt": "polypspot",
    # Groups and models are named by users, and a dollar sign must not start a formula.
    "text.parse_math": False,
}


@contextmanager
def drawing() -> Iterator[None]:
    """Apply the report's Matplotlib settings. Make and save figures inside this context."""
    with matplotlib.rc_context(SETTINGS | {"font.family": lettering.families()}), warnings.catch_warnings():
        # `save` and `lettering.missing_font` deal with a script that no font has.
        warnings.filterwarnings("ignore", "Glyph")
        yield


def sheet(height: float, width: float = WIDTH_INCHES) -> Figure:
    return Figure((width, height), layout="constrained")


def series(
    levels: dict[str, NDArray[np.bool_]], devices: bool = False
) -> list[tuple[NDArray[np.bool_], dict[str, Any]]]:
    """Each level that has readers, with the style that it keeps in every figure."""
    colours = DEVICE_COLOURS if devices else COLOURS
    return [
        (
            members,
            {
                "color": colours[index % len(colours)],
                "marker": MARKERS[index % len(MARKERS)],
                "label": f"{short(name.title() if devices else name)} (n = {members.sum()})",
            },
        )
        for index, (name, members) in enumerate(levels.items())
        if members.any()
    ]


def short(name: str) -> str:
    # Legends skip a label that starts with an underscore.
    name = name.lstrip("_") or "Unnamed"
    return lettering.isolated(name if len(name) <= 22 else f"{name[:21]}…")


def save(draw: Callable[[], Figure], stem: Path, stamp: str = "", png: bool = True) -> None:
    """Write SVG and PNG. `stamp` labels the figure wherever it goes."""
    figure = draw()
    if stamp:
        figure.supxlabel(stamp, x=0.995, ha="right", size=7, color="#6b4700")
    if png:
        FigureCanvasAgg(figure)
        figure.set_dpi(DPI)
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        # With any engine, even "none", each `savefig` would first draw the figure once more.
        figure.set_layout_engine(None)
        figure.savefig(stem.with_suffix(".png"), dpi=DPI, pil_kwargs={"compress_level": 3})
    # Outlines look the same everywhere. Letters that no font here has are left to the viewer's fonts.
    outlined = all(lettering.can_draw(one.get_text()) for one in figure.findobj(Text))
    with matplotlib.rc_context({"svg.fonttype": "path" if outlined else "none"}):
        figure.savefig(stem.with_suffix(".svg"), dpi=DPI, metadata={"Date": None, "Creator": None})
    # A figure is full of cycles, and holds its pixels: tens of megabytes.
    del figure
    gc.collect(1)
