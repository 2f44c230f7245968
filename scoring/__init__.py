"""The science: arrays and dataclasses in, values out. Nothing here needs Django."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scoring.evaluation import score_model

__all__ = ["score_model"]


def __getattr__(name: str) -> Any:
    # On demand, so that a command which scores nothing does not wait for SciPy to load.
    if name != "score_model":
        raise AttributeError(f"module 'scoring' has no attribute {name!r}")
    from scoring.evaluation import score_model

    return score_model
