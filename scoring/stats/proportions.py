"""The interval of a share of readers, on one lesion."""

from scipy.special import betaincinv

from scoring.stats.intervals import Interval, too_few_readers
from scoring.stats.levels import SIGNIFICANCE_LEVEL


def share_of_readers(part: int, readers: int) -> Interval:
    """In percent, with Clopper and Pearson's exact interval. Only the readers are a sample.

    >>> [round(end, 1) for end in share_of_readers(8, 10).bounds(on_set=True)]
    [44.4, 97.5]
    """
    estimate = 100 * part / readers if readers else None
    if why := too_few_readers(readers):
        return Interval(estimate, why=why)
    tail, rest = SIGNIFICANCE_LEVEL / 2, readers - part
    low = float(betaincinv(part, rest + 1, tail)) if part else 0.0
    high = float(betaincinv(part + 1, rest, 1 - tail)) if rest else 1.0
    return Interval(estimate, set_low=100 * low, set_high=100 * high)
