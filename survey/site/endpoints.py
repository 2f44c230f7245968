"""Views that take and give JSON, for pages that keep their work until they get a receipt."""

import io
import logging
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from django.db import DatabaseError
from django.http import Http404, HttpRequest, JsonResponse
from rest_framework.exceptions import APIException, MethodNotAllowed, UnsupportedMediaType, ValidationError
from rest_framework.parsers import JSONParser
from rest_framework.serializers import RegexField, Serializer

from survey.site.middleware import stated_length

Data = dict[str, Any]

log = logging.getLogger(__name__)


class Refused(Exception):
    """A request is turned down. `code` tells the page why, and `details` go with it."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code, self.details = code, details


def endpoint(view: Callable[..., Data]) -> Callable[..., JsonResponse]:
    """Make a view that takes and gives JSON. DRF's own would cost more than storing a trial does."""

    @wraps(view)
    def answer(request: HttpRequest, *given: Any, **arguments: Any) -> JsonResponse:
        if request.method != "POST":
            return _reply(
                {"detail": MethodNotAllowed(str(request.method)).detail}, 405, headers={"Allow": "POST"}
            )
        try:
            return _reply(view(request, *given, **arguments))
        except Refused as refusal:
            return _reply({"refused": refusal.code, "detail": str(refusal), **refusal.details}, 409)
        except ValidationError as error:
            return _reply({"refused": "invalid", "detail": error.detail}, 400)
        except APIException as error:
            return _reply({"detail": error.detail}, error.status_code)
        except RecursionError:
            return _reply({"refused": "invalid", "detail": "The JSON is nested too deeply."}, 400)
        except DatabaseError as error:
            # Not a refusal: the page keeps the answer and sends it again. The details may quote the link.
            log.error("The database failed a request: %s", str(error).partition("\n")[0])
            return _reply({"detail": "The server cannot store answers right now."}, 503)
        except Http404:
            return _reply({"refused": "unknown", "detail": "This link is not known."}, 404)

    return answer


def _reply(data: Data, status: int = 200, **options: Any) -> JsonResponse:
    return JsonResponse(data, status=status, json_dumps_params={"separators": (",", ":")}, **options)


def json_body(request: HttpRequest) -> Any:
    if not stated_length(request):
        return {}
    if request.content_type != "application/json":
        raise UnsupportedMediaType(request.META.get("CONTENT_TYPE", ""))
    return JSONParser().parse(io.BytesIO(request.body), parser_context={"encoding": "utf-8"})


@cache
def _checker(kind: type[Serializer]) -> Serializer:
    """Building a serializer costs more than using it, and these keep no state."""
    return kind()


def valid_body(kind: type[Serializer], request: HttpRequest) -> Data:
    return _checker(kind).run_validation(json_body(request))


def key_field(**options: Any) -> RegexField:
    """A random name that a page gave to something."""
    return RegexField(r"^[0-9a-f]{32}\Z", **options)
