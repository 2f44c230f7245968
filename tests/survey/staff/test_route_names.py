from collections import Counter

from django.urls import URLResolver

from survey.staff.urls import urlpatterns


def names_in(patterns):
    for one in patterns:
        yield from names_in(one.url_patterns) if isinstance(one, URLResolver) else [one.name]


def test_no_two_pages_share_a_name():
    """A page of results takes its name from the contents, and links to it would lead to the other page."""
    assert [name for name, uses in Counter(names_in(urlpatterns)).items() if uses > 1] == []
