"""Every question's table and columns, against counts worked out by eye."""

from survey.results.exports import participants, qualtrics, questionnaire
from survey.results.exports.dictionary import dictionary
from survey.results.report import questions
from survey.results.report.contents import pages_of
from survey.results.study_analysis import analyse_study
from survey.results.uses import Uses
from tests.support.protocol import ApiReader, add_readers
from tests.support.questions import BEFORE, read_through, start
from tests.support.studies import make_study


def shown(table):
    return [
        [f"{text} ({below})" if below else text for text, below, _ in row] for row in table.for_page()["rows"]
    ]


def by_heading(rows):
    header, *rest = rows
    return [dict(zip(header, row, strict=True)) for row in rest]


def test_the_papers_study_has_no_further_page(db, tmp_path):
    assert "questions" not in pages_of(Uses.of(make_study(tmp_path)))


def test_tables_and_files_tell_skipped_from_not_shown(study, admin_client):
    trainee = {"role": "Trainee", "experience": "<200"}
    rated = {"It helps": "Agree", "It tires": "Neutral"}
    first = read_through(study, {"aids": ["AI", "Else"], "aids.other": "=secret", "views": rated})
    read_through(study, {"aids": ["Cap"], "mentor": "A secret"}, year=2, **trainee)
    read_through(study, {}, year=5, **trainee)
    read_through(study, role="Other", **{"role.other": "secret"})
    add_readers(study, [("Imported", ">1000", "desktop", {})])
    start(ApiReader(study), **BEFORE)
    start(ApiReader(study), scopes="No")
    analysis = analyse_study(study)
    assert "questions" in pages_of(analysis.uses)

    tables = {table.title.removeprefix("Answers: "): table for table in questions.blocks(analysis)}
    assert (
        " ".join(" | ".join(tables["Aids"].header).split())
        == "Answer | All readers (n = 5) | <200 (n = 2) | >1000 (n = 3)"
    )
    assert shown(tables["Aids"]) == [
        ["AI", "1 (50.0%)", "0 (0.0%)", "1 (100.0%)"],
        ["Cap", "1 (50.0%)", "1 (100.0%)", "0 (0.0%)"],
        ["Else", "1 (50.0%)", "0 (0.0%)", "1 (100.0%)"],
        ["Else, with a text", "1", "0", "1"],
        ["Answered", "2", "1", "1"],
        ["Skipped", "1", "1", "0"],
        ["Not shown", "2", "0", "2"],
    ]
    assert [row[1] for row in shown(tables["Year"])] == [
        "3.50",
        "2.12",
        "3.50",
        "2.75",
        "4.25",
        "2.00",
        "5.00",
        "2",
        "3",
    ]
    assert [row[:2] for row in shown(tables["Mentor"])] == [
        ["Answered", "1"],
        ["Skipped", "1"],
        ["Not shown", "3"],
    ]
    assert shown(tables["Views"])[0] == ["It helps", "0 (0.0%)", "0 (0.0%)", "1 (100.0%)", "1", "0", "4"]
    assert shown(tables["Views, by group"])[0] == ["It helps", "<200", "0", "0", "0", "0", "0", "2"]
    assert shown(tables["Scopes"])[0][:2] == ["Yes", "4 (100.0%)"]
    assert 'answer "No", and not in the table: 1.' in tables["Scopes"].note
    assert "secret" not in str([table.for_page() for table in tables.values()])

    rows = by_heading(questionnaire.rows(analysis))
    assert [(row["q_aids.1"], row["q_aids.shown"], row["q_year"], row["status"]) for row in rows] == [
        (1, True, None, "included"),
        (0, True, 2, "included"),
        (None, True, 5, "included"),
        (None, False, None, "included"),
        (None, False, None, "included"),
        (None, False, None, "partial"),
    ]
    meanings = {
        column: meaning for file, _, column, meaning in dictionary(analysis) if file == "questionnaire.csv"
    }
    assert meanings["q_views.2"] == "About AI - It tires | One of: Disagree; Neutral; Agree"
    own = [row[2:] for row in participants.answers(analysis) if row[0] == rows[0]["reader"]]
    assert {("views.1", "Agree"), ("views.2", "Neutral"), ("aids.other", "=secret")} < set(own)
    _, *export = qualtrics.responses(analysis.first)
    response = by_heading(export)[1]
    columns = ("Which aids?", "Which aids? - Else - Text", "About AI - It tires")
    assert [response[name] for name in columns] == ["AI,Else", "=secret", "Neutral"]
    page = admin_client.get(f"/admin/studies/small/readings/{first.reading.id}/").text
    assert ("It helps: Agree; It tires: Neutral" in page, "<dd>Not shown" in page) == (True, True)
