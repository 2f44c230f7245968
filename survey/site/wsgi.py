"""The application that the web server calls."""

import gc
import io
import os
import re
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from survey.site import tempfiles
from survey.site.middleware import content_length
from survey.site.pool import Pool

# Django takes any codec that a caller names, before any middleware runs. Some crash it.
NAMED_CODEC = re.compile(r";(?:\s*charset\s*=|[^;=]*\*)[^;]*", re.IGNORECASE)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "survey.site.settings")
_django = get_wsgi_application()
_pool = Pool()
tempfiles.use()
# Load and draw now what the first readers would otherwise wait for.
import_module("survey.site.urls")
import_module("survey.site.celery")
import_module("survey.readings.drawn_images").practice_jpeg()
# Otherwise every full collection stops all requests to walk through everything that is imported.
gc.freeze()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Every request is read as UTF-8. A slow client holds up no other, except while it uploads files."""
    if "CONTENT_TYPE" in environ:
        environ["CONTENT_TYPE"] = NAMED_CODEC.sub("", environ["CONTENT_TYPE"])
    if 0 < (length := content_length(environ)) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        environ["wsgi.input"] = io.BytesIO(environ["wsgi.input"].read(length))
    with _pool.connection():
        response: Any = _django(environ, start_response)
    if response.streaming:
        return response
    response.close()
    # Granian sends a list in one step, and anything else through a queue.
    return [response.content]
