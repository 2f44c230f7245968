"""Every route of the site, and every row of a team, found without a list to keep up."""

import re
from itertools import product
from typing import NamedTuple

from django.apps import apps
from django.contrib.admindocs.views import simplify_regex
from django.urls import URLResolver, get_resolver, is_valid_path
from django.urls.resolvers import RegexPattern

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


class Route(NamedTuple):
    template: str
    view: object

    @property
    def parameters(self):
        return {name: converter for converter, name in PARAMETER.findall(self.template)}

    def addresses(self, values):
        """Each address that `values(name, converter)` can make of this route."""
        if not self.parameters:
            return [self.template]
        choices = {name: values(name, converter) for name, converter in self.parameters.items()}
        for name, found in choices.items():
            assert found, f"Cannot fill <{name}> in {self.template}: give the walk a row or a word for it."
        made = []
        for chosen in product(*choices.values()):
            rest = iter(chosen)
            made.append(PARAMETER.sub(lambda _, rest=rest: str(next(rest)), self.template))
        # One that falls through to another route would test nothing.
        made = [address for address in made if (match := is_valid_path(address)) and match.func is self.view]
        assert made, f"No address reaches {self.template}."
        return made


def all_routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        part = str(entry.pattern)
        template = prefix + (simplify_regex(part)[1:] if isinstance(entry.pattern, RegexPattern) else part)
        if isinstance(entry, URLResolver):
            yield from all_routes(entry.url_patterns, template)
        else:
            yield Route(template, entry.callback)


def rows_under(*roots):
    """The rows of the querysets, and all that refer to them however indirectly, as {model: {key: values}}."""
    tables = {model: {row["pk"]: row for row in _rows(model)} for model in apps.get_models()}
    found = {model: {} for model in tables}
    fresh = {root.model: set(root.values_list("pk", flat=True)) for root in roots}
    while any(fresh.values()):
        for model, keys in fresh.items():
            found[model] |= {key: tables[model][key] for key in sorted(keys)}
        fresh = {
            model: {
                key
                for field in model._meta.concrete_fields
                for key, row in rows.items()
                if field.is_relation and key not in found[model]
                if row[field.attname] in found[field.related_model]
            }
            for model, rows in tables.items()
        }
    return found


def _rows(model):
    return model._base_manager.values("pk", *(field.attname for field in model._meta.concrete_fields))
