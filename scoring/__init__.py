"""The science: arrays and dataclasses in, values out. Nothing here needs Django."""

from scoring.evaluation import score_model

__all__ = ["score_model"]
