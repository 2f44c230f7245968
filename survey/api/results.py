"""What the worker stored. No request here scores anything."""

from typing import IO, Any

from django.core.files.storage import default_storage
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import APIException, NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from survey.api.base import Pages, StudyEndpoint
from survey.api.serializers import REFUSALS, ResultSerializer, TableSerializer
from survey.api.tables import TABLES, read_rows, typed
from survey.jobs.queue import owed
from survey.results.models import MARKS, Result
from survey.studies import audit
from survey.studies.models import ANALYSE


class NotReady(APIException):
    status_code = 409


class ResultEndpoint(StudyEndpoint):
    def latest(self) -> tuple[Result, dict[str, Any]]:
        """The result, and how fresh it is."""
        # Work owed is read first: were it to finish in between, old numbers would pass as current.
        failures = set(owed(ANALYSE, self.study.id).values_list("failed", flat=True).distinct())
        result = Result.objects.filter(study=self.study).first()
        if result:
            state = {"update_pending": bool(failures), "update_failed": True in failures}
            return result, {"computed_at": result.computed_at, **state}
        if not self.study.frames.exists():
            raise NotReady("The study has no frames yet, so it has no results.")
        if True in failures:
            raise NotReady("The results could not be computed. The study's Results page says why.")
        if not failures:
            self.study.results_changed()
        raise NotReady("The results are being computed. Ask again shortly.")

    def open(self, name: str) -> tuple[IO[bytes], dict[str, Any]]:
        # A worker may replace the result between our reading its row and opening its file.
        for _ in range(2):
            result, freshness = self.latest()
            if name == MARKS or name not in result.files:
                raise NotFound("The results have no such file.")
            if freshness["update_pending"] and result.may_hold_erased(name):
                break
            try:
                return default_storage.open(result.files[name]), freshness
            except FileNotFoundError:
                continue
        raise NotReady("The results are being replaced. Ask again shortly.")


class Overview(ResultEndpoint):
    @extend_schema(operation_id="read_results", responses={200: ResultSerializer, **REFUSALS})
    def get(self, request: Request, slug: str) -> Response:
        """How fresh the results are, and where their tables and files are. 409 until there are any."""
        result, freshness = self.latest()

        def addresses(view: str, names: Any) -> dict[str, str]:
            return {name: reverse(view, [slug, name], request=request) for name in names}

        listed = {
            "basis": result.summary["basis"],
            "flow": result.summary["flow"],
            "tables": addresses("api:table", TABLES),
            "files": addresses("api:file", sorted(set(result.files) - {MARKS})),
        }
        return Response(ResultSerializer(freshness | listed).data)


class Table(ResultEndpoint):
    @extend_schema(
        operation_id="read_table",
        parameters=[
            OpenApiParameter("table", str, "path", enum=TABLES),
            OpenApiParameter("page", int),
            OpenApiParameter("page_size", int),
        ],
        responses={200: TableSerializer, **REFUSALS},
    )
    def get(self, request: Request, slug: str, table: str) -> Response:
        """A page of one table. An undefined value is null."""
        if table not in TABLES:
            raise NotFound(f"The tables are {', '.join(TABLES)}.")
        file, freshness = self.open(f"{table}.csv")
        rows: Any = read_rows(file)
        pages = Pages()
        page: Any = pages.paginate_queryset(rows, request)
        shown = [typed(row) for row in page]
        if table == "readers":
            # Rows about people are as good as a download.
            audit.record(self.study, self.actor, f"Read {len(shown)} readers' scores through the API")
        return Response(TableSerializer(freshness | pages.get_paginated_response(shown).data).data)


class File(ResultEndpoint):
    @extend_schema(
        operation_id="download_file",
        parameters=[
            OpenApiParameter("Computed-At", OpenApiTypes.DATETIME, "header", response=[200]),
            OpenApiParameter("Update-Pending", bool, "header", response=[200]),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY, **REFUSALS},
    )
    def get(self, request: Request, slug: str, name: str) -> FileResponse:
        """One of the files that the results list, as it stands."""
        file, freshness = self.open(name)
        audit.record(self.study, self.actor, f"Downloaded {name} through the API")
        headers = {
            "Computed-At": freshness["computed_at"].isoformat(),
            "Update-Pending": str(freshness["update_pending"]).lower(),
        }
        prefix = "synthetic-" if self.study.synthetic else ""
        return FileResponse(file, as_attachment=True, filename=prefix + name, headers=headers)
