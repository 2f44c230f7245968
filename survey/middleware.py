"""Headers, limits and compression for every response."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import render

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_policy(get_response: Handler) -> Handler:
    """Let pages load nothing from another host, and run no inline script."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return handle


def size_limit(get_response: Handler) -> Handler:
    """Refuse a large body by its stated length, unread. Only staff and token holders may upload."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        stated = request.META.get("CONTENT_LENGTH") or "0"
        length, limit = int(stated) if str(stated).isdecimal() else 0, settings.DATA_UPLOAD_MAX_MEMORY_SIZE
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


def _may_upload(request: HttpRequest) -> bool:
    # The API and the outside teams' page check the token before they read the body.
    return request.path.startswith(("/api/", "/t/")) or (
        request.path.startswith("/admin/") and request.user.is_staff
    )


class CompressText(GZipMiddleware):
    """Frames are compressed already, and would only cost time."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(("text/", "application/json", "image/svg"))
        return super().process_response(request, response) if is_text else response
