"""What the worker stored. No request here scores anything."""

import threading
import time
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import APIException, NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from survey.api.base import Pages, StudyEndpoint
from survey.api.serializers import REFUSALS, ResultSerializer, TableSerializer
from survey.jobs.health import Health
from survey.results.archive import ARCHIVE
from survey.results.exports.catalogue import EXPORTS
from survey.results.freshness import Freshness, include_new_trials, layer_of, open_file, revision_of
from survey.results.models import Layer, Result, Score
from survey.results.pages import uses_of
from survey.site import pool
from survey.studies import audit

TABLES = {name: export.api for name, export in EXPORTS.items() if export.api}
NO_FILE = "The results have no such file."
FAILED = "The results could not be computed. The study's Results page says why."
COMPUTING = "The results are being computed. Ask again shortly."
# Under the 30 s after which many clients and proxies give up.
WAIT_SECONDS, POLL_SECONDS = 25, 0.2
# A wait takes one of the process's threads, and readers need the others.
MOST_WAITING = 8
_waiting = threading.BoundedSemaphore(MOST_WAITING)


class NotReady(APIException):
    status_code = 409


class ResultEndpoint(StudyEndpoint):
    def ready(self, state: Freshness) -> tuple[Result, dict[str, Any]]:
        """The result, and how fresh it is."""
        if result := state.result:
            return result, {
                "revision": result.revision,
                "computed_at": result.computed_at,
                "update_pending": state.behind,
                "update_failed": bool(state.failure),
            }
        if state.failure:
            raise NotReady(FAILED)
        if state.behind:
            raise NotReady(COMPUTING)
        raise NotReady(state.unscorable)

    def tables(self, scores: Result | None) -> list[str]:
        """The names of those that this study has."""
        uses = uses_of(self.study, scores)
        return [name for name in TABLES if EXPORTS[name].applies(uses)]

    def wait_for(self, layer: Layer, revision: int) -> None:
        """Ask for a layer that is made on request, and give the worker a while to make it.

        One that is then still older than the scores is refused: their reply may have said that all is current.
        """
        scores = Freshness.of(self.study, summary=False).result
        self._request_and_wait(layer, revision)
        state = Freshness.of(self.study, layer, summary=False)
        if scores and state.result and not state.covers(min(scores.revision, revision)):
            raise NotReady(FAILED if state.failure else COMPUTING)

    def _request_and_wait(self, layer: Layer, revision: int) -> None:
        state = Freshness.of(self.study, layer, summary=False)
        state.request(revision, download=True)
        if state.covers(revision) or not Health.now().worker_alive or not _waiting.acquire(blocking=False):
            return
        try:
            deadline = time.monotonic() + WAIT_SECONDS
            while time.monotonic() < deadline:
                state = Freshness.of(self.study, layer, summary=False)
                if state.covers(revision) or state.failure or not state.updating:
                    return
                pool.sleep(POLL_SECONDS)
        finally:
            _waiting.release()


class Overview(ResultEndpoint):
    @extend_schema(operation_id="read_results", responses={200: ResultSerializer, **REFUSALS})
    def get(self, request: Request, slug: str) -> Response:
        """Where the tables and files are, and whether all of them are current. 409 until there are any."""
        Freshness.of(self.study, Layer.FILES, summary=False).request()
        state = Freshness.of(self.study, Layer.FILES, summary=False)
        files, of_files = self.ready(state)
        scores, freshness = self.ready(Freshness.of(self.study))
        # A program may take this reply's word for every table and file.
        for flag in ("update_pending", "update_failed"):
            freshness[flag] |= of_files[flag]

        def addresses(view: str, names: Any) -> dict[str, str]:
            return {name: reverse(view, [slug, name], request=request) for name in names}

        listed = {
            "basis": scores.summary["basis"],
            "flow": scores.summary["flow"],
            "tables": addresses("api:table", self.tables(scores)),
            "files": addresses("api:file", sorted([*files.files, ARCHIVE])),
        }
        if conditions := scores.summary.get("conditions"):
            listed["conditions"] = conditions
        return Response(ResultSerializer(freshness | listed).data)


class Table(ResultEndpoint):
    @extend_schema(
        operation_id="read_table",
        parameters=[
            OpenApiParameter("table", str, "path", enum=list(TABLES)),
            OpenApiParameter("page", int),
            OpenApiParameter("page_size", int),
        ],
        responses={200: TableSerializer, **REFUSALS},
    )
    def get(self, request: Request, slug: str, table: str) -> Response:
        """A page of one table. An undefined value is null."""
        tables = self.tables(Freshness.of(self.study).result)
        if table not in tables:
            raise NotFound(f"The tables are {', '.join(tables)}.")
        # Later pages of a table do not wait, or a busy study would give each its own revision.
        layer, is_first = TABLES[table], request.query_params.get("page", "1") == "1"
        if layer > Layer.SCORES and (is_first or not Freshness.of(self.study, layer, summary=False).result):
            self.wait_for(layer, revision_of(self.study))
        pages = Pages()
        shown, freshness = self.read_page(table, pages)
        if table == "readers":
            # Rows about people are as good as a download.
            audit.record(self.study, self.actor, f"Read {len(shown)} readers' scores through the API")
        return Response(TableSerializer(freshness | pages.get_paginated_response(shown).data).data)

    def read_page(self, table: str, pages: Pages) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        while True:
            result, freshness = self.ready(Freshness.of(self.study, TABLES[table]))
            if table not in result.summary["tables"]:
                raise NotReady(COMPUTING)
            columns, *rows = result.summary["tables"][table]
            scores = Score.objects.filter(reading__study=self.study)
            scores = scores.order_by("reading__round__condition_id", "reading_id")
            listed: Any = scores.values_list("row", flat=True) if table == "readers" else rows
            page: Any = pages.paginate_queryset(listed, self.request)
            # The scores are of this revision only if no other was stored while they were read.
            if Result.objects.filter(id=result.id).exists():
                return [dict(zip(columns, row, strict=True)) for row in page], freshness


class File(ResultEndpoint):
    @extend_schema(
        operation_id="download_file",
        parameters=[
            OpenApiParameter("Revision", int, "header", response=[200]),
            OpenApiParameter("Computed-At", OpenApiTypes.DATETIME, "header", response=[200]),
            OpenApiParameter("Update-Pending", bool, "header", response=[200]),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY, **REFUSALS},
    )
    def get(self, request: Request, slug: str, name: str) -> FileResponse:
        """One of the files that the results list. If it is behind, the reply waits a while for the worker."""
        if layer_of(name) != Layer.FILES:
            raise NotFound(NO_FILE)
        self.wait_for(Layer.FILES, include_new_trials(self.study))
        file, state = open_file(self.study, name)
        _, freshness = self.ready(state)
        if not file:
            raise NotFound(NO_FILE)
        audit.record(self.study, self.actor, f"Downloaded {name} through the API")
        headers = {
            "Revision": freshness["revision"],
            "Computed-At": freshness["computed_at"].isoformat(),
            "Update-Pending": str(freshness["update_pending"]).lower(),
        }
        prefix = "synthetic-" if self.study.synthetic else ""
        return FileResponse(file, as_attachment=True, filename=prefix + name, headers=headers)
