"""Fields from Qualtrics' embedded data."""

from survey.imports.qualtrics import drafts, files
from survey.readings import field_editing
from tests.survey.qualtrics.surveys import ANA, BEN, table, write


def export(first, second):
    rows = [ANA | {"country": first}, BEN | {"country": second}]
    return table(rows, after=[("country", "country", {"ImportId": "country"})])


def test_a_column_named_as_a_field_gives_its_listed_values(study, run):
    field_editing.add(study, "Country", ["Spain"], "test")
    field_editing.add(study, "Centre", ["Lyon"], "test")
    said = run(export("SPAIN", "ben@example.org"))
    assert [one.answers.get("country") for one in study.participants.order_by("name")] == ["Spain", None]
    assert "Country was left empty for 1 response" in said
    assert 'Centre was left empty: no column "Centre"' in said


def test_it_waits_with_an_upload_only_if_all_its_values_are_listed(study, tmp_path):
    field_editing.add(study, "Country", ["Spain"], "test")
    for second, is_kept in (("", True), ("Elsewhere", False)):
        path = write(tmp_path / "export.csv", export("Spain", second))
        draft = drafts.create(study, {files.EXPORT: (path, path.name)})
        assert ("Spain" in str(drafts.responses_of(draft))) == is_kept
