"""Which version of the wording each reading saw. The page says so itself, since it may be older than the study."""

from collections import Counter

from django.db.models import Count, Q, Subquery, Value
from django.db.models.functions import Coalesce, Least
from django.http import HttpRequest

from survey.readings.models import Reading
from survey.studies.models import Study

MOST = 32_767


def version_in(request: HttpRequest) -> int:
    """From the address. A page that names none has the first."""
    given = request.GET.get("version", "")
    return min(max(int(given), 1), MOST) if given.isdecimal() and len(given) < 9 else 1


def note_version(study: int, reading: int, version: int) -> int:
    """Record that a page of this version has sent one of the reading's answers. Returns whether that is news."""
    # A server that was restored from a backup may know of fewer versions than the page.
    seen = Least(Value(version), Subquery(Study.objects.filter(id=study).values("version")))
    behind = Reading.objects.filter(Q(last_text_version=None) | Q(last_text_version__lt=seen), id=reading)
    return behind.update(text_version=Coalesce("text_version", seen), last_text_version=seen)


def readings_by_version(study: Study) -> Counter[int]:
    """How many began with each."""
    return Counter(dict(study.readings.without_pilots().values_list("text_version").annotate(Count("id"))))
