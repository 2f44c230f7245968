"""The scoring rules, the statistics, and the readers of users' files. Nothing here needs Django."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scoring.assumed.sizing import plan_study
    from scoring.clip_evaluation import score_model_on_clips
    from scoring.evaluation import score_model
    from scoring.stats.comparison import compare_with_readers

__all__ = ["compare_with_readers", "plan_study", "score_model", "score_model_on_clips"]
_MODULES = {
    "compare_with_readers": "scoring.stats.comparison",
    "plan_study": "scoring.assumed.sizing",
    "score_model": "scoring.evaluation",
    "score_model_on_clips": "scoring.clip_evaluation",
}


def __getattr__(name: str) -> Any:
    # On demand, so that a command which scores nothing does not wait for SciPy to load.
    if name not in _MODULES:
        raise AttributeError(f"module 'scoring' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
