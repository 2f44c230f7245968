"""Headers, limits and compression for every response."""

from collections.abc import Callable
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import render
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, ResolverMatch, get_resolver
from django.views import defaults

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' blob:; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_policy(get_response: Handler) -> Handler:
    """Let pages load nothing from another host, and run no inline script."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return handle


def stated_length(request: HttpRequest) -> int:
    return content_length(request.META)


def content_length(environ: dict[str, Any]) -> int:
    stated = str(environ.get("CONTENT_LENGTH"))
    return int(stated) if stated.isdecimal() else 0


def size_limit(get_response: Handler) -> Handler:
    """Refuse a large body by its stated length, unread. Only staff and token holders may upload."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        length, limit = stated_length(request), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length > limit and request.content_type == "multipart/form-data" and _may_upload(request):
            limit = settings.MAX_UPLOAD_BYTES
        if length <= limit:
            return get_response(request)
        reason = f"The request has {length / 1e6:,.1f} MB, and the limit is {limit / 1e6:,.1f} MB."
        if not request.path.startswith("/admin/"):
            return JsonResponse({"refused": "too_large", "detail": reason}, status=413)
        hint = "" if request.user.is_staff else " To upload files, sign in first."
        return render(request, "413.html", {"reason": reason + hint}, status=413)

    return handle


def reader_routes(get_response: Handler) -> Handler:
    """Take a reader's request straight to its view. A link is their only credential, so they need no session."""
    routes = get_resolver("survey.readings.urls")

    @size_limit
    def call_view(request: HttpRequest) -> HttpResponseBase:
        match = cast(ResolverMatch, request.resolver_match)
        response = match.func(request, **match.kwargs)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    def handle(request: HttpRequest) -> HttpResponseBase:
        try:
            request.resolver_match = routes.resolve(request.path_info)
        except Resolver404:
            pass
        else:
            return call_view(request)
        return get_response(request)

    return handle


def no_nul(get_response: Handler) -> Handler:
    """PostgreSQL cannot take a NUL. Forms refuse one themselves, but a query may meet no form."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        if "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"refused": "invalid", "detail": "The address holds a NUL."}, status=400)
        return get_response(request)

    return handle


def passed_limit(error: Exception) -> str:
    """Django's own words name a setting, and not its value."""
    if isinstance(error, TooManyFilesSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        return f"The number of files is too large. Send more than {most:,} files as a zip."
    if isinstance(error, TooManyFieldsSent):
        return f"The request has more than {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
    return ""


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if reason := passed_limit(exception):
        return render(request, "413.html", {"reason": reason}, status=400)
    return defaults.bad_request(request, exception)


def _may_upload(request: HttpRequest) -> bool:
    # The API and the outside teams' page check the token before they read the body.
    return request.path.startswith(("/api/", "/t/")) or (
        request.path.startswith("/admin/") and request.user.is_staff
    )


class CompressText(GZipMiddleware):
    """Compresses text only. Images are compressed already."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(("text/", "application/json", "image/svg"))
        return super().process_response(request, response) if is_text else response
