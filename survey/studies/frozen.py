"""Caching what readers see, which only a new version changes once a study has been opened."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import TypeVar

from cachetools import LRUCache, cached

from survey.studies.models import Study

T = TypeVar("T")


def cached_once_opened(derive: Callable[..., T]) -> Callable[..., T]:
    """Cache a function of a study, and of any further arguments, in this process. A draft's is computed every time.

    It may read the study's texts, questions and design, and its frames' roles and sizes. It must not read
    the frames' files, which blanking changes at any time. The version comes with the study's row, so every
    process learns of a correction with no further query.
    """
    remembered = cached(
        LRUCache(200),
        lambda study, *rest: (study.id, study.opened_at, study.version, *rest),
        threading.Lock(),
    )(derive)

    @wraps(derive)
    def get(study: Study, *rest: Hashable) -> T:
        return (remembered if study.opened_at else derive)(study, *rest)

    return get
