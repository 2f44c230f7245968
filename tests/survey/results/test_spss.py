"""readers.sav, read back."""

from datetime import UTC, datetime

import pyreadstat
import pytest

from survey.readings.models import Participant
from survey.results.exports import spss
from survey.results.exports.catalogue import EXPORTS
from survey.results.exports.sheets import records
from survey.results.study_analysis import analyse_study
from survey.studies.fields import choice
from tests.support.designs import add_reading
from tests.support.protocol import ApiReader
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db

LONG = "ñ😀 القاهرة " * 180 + "end"


def read(study, folder):
    spss.write(analyse_study(study), folder)
    return pyreadstat.read_sav(folder / "readers.sav", user_missing=True, output_format="dict")


@pytest.mark.parametrize(("design", "conditions"), [("single", [""]), ("crossover", ["unaided", "aided"])])
def test_it_holds_every_cell_of_readers_csv(tmp_path, design, conditions):
    study = make_study(tmp_path, design=design)
    assert len(read(study, tmp_path)[0]["reader"]) == 0
    for at, condition in enumerate(conditions):
        add_reading(study, "Muñoz", condition, {"polyp-one": [(160, 180)], "clear-a": [(9, 9)] * at}, "<200")
    ApiReader(study).begin()
    data, about = read(study, tmp_path)
    rows = records(EXPORTS["readers"].rows(analyse_study(study)))
    for name in rows[0]:
        labels = about.variable_value_labels.get(name, {})
        assert [labels.get(cell, cell) for cell in data[name]] == [row[name] for row in rows], name
    assert list(data["included"]) == [row["status"] == "included" for row in rows]
    assert set(data["included"]) == {0, 1}
    assert all(about.column_labels)
    assert not about.file_label.startswith("SIMULATED")


def test_answers_of_every_kind_are_coded_and_labelled(study, tmp_path):
    two = [choice(LONG[:190] + "A"), choice(LONG[:190] + "B")]
    asked = {
        "all": {"kind": "multiple", "choices": two, "other": two[1]["value"]},
        "1st-grid-": {"kind": "grid", "choices": [choice("Low"), choice("High")], "rows": two},
        "a-b": {"kind": "number"},
        "a_b": {"kind": "text"},
        "centre": {"stage": "field", "choices": [choice("Lyon")]},
    }
    first, second = (ApiReader(study).begin().reading for _ in range(2))
    for key, how in asked.items():
        study.questions.create(key=key, name=key, place=1, prompt={"en": LONG[:500]}, required=False, **how)
    b = two[1]["value"]
    given = {
        "all": [b],
        "all.other": LONG,
        "1st-grid-": {b: "High"},
        "a-b": -99.0,
        "a_b": LONG,
        "centre": "Lyon",
    }
    Participant.objects.filter(id=first.participant_id).update(answers=given)
    Participant.objects.filter(id=second.participant_id).update(source="simulated")
    study.readings.update(started_at=datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC))

    data, about = read(study, tmp_path)
    assert {name: list(data[name]) for name in data if name.startswith(("q_", "field_"))} == {
        "q_experience": [-99, 3],
        "q_all.1": [0, -98],
        "q_all.2": [1, -98],
        "q_all.other": [LONG, ""],
        "q_1st_grid_.1": [-99, -98],
        "q_1st_grid_.2": [2, -98],
        "q_a_b": [-99, -998],
        "q_a_b_2": [LONG, ""],
        "field_centre": [1, -98],
    }
    assert about.variable_value_labels["q_1st_grid_.2"] == {
        1: "Low",
        2: "High",
        -99: "Skipped",
        -98: "Not shown",
    }
    assert {one["lo"] for one in about.missing_ranges["q_a_b"]} == {-999, -998}
    assert [about.column_names_to_labels[f"q_all.{n}"][-1] for n in (1, 2)] == ["A", "B"]
    measures = [about.variable_measure[name] for name in ("q_all.1", "q_1st_grid_.1", "q_a_b")]
    assert measures == ["nominal", "ordinal", "scale"]
    assert data["started"][0] == datetime(2026, 3, 4, 5, 6, 7)
    assert about.file_label.startswith("SIMULATED")
