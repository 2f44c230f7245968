"""The former home of the limit on JSON files."""

from scoring.files.documents import MAX_JSON_BYTES as MAX_JSON_BYTES
