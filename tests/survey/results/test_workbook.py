"""results.xlsx against the pages."""

import re

import pytest
from python_calamine import CalamineWorkbook

from survey.ai.runs import new_run, read_run, store_run
from survey.results.computing import refresh
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import LEFT, make_study

NUMBER = re.compile(r"[−-]?\d+(?:\.\d+)?")


def matches(written, value):
    decimals = len(written.partition(".")[2])
    return value == pytest.approx(float(written.replace("−", "-")), abs=0.51 * 10**-decimals)


def test_every_number_of_a_table_has_a_cell_of_its_own(db, tmp_path):
    study = make_study(tmp_path, {f"p{n}": [LEFT] for n in range(6)} | {f"c{n}": [] for n in range(6)})
    for frame in study.frames.all():
        study.frames.filter(id=frame.id).update(case=frame.name, modality=("WL", "NBI")[frame.id % 2])

    def clicks(n):
        found = {f"p{k}": [(160, 180)] for k in range(6) if (n + 1) * (k + 2) % 7 > 1}
        return found | {f"c{k}": [(9, 9)] for k in range(n % 3)}

    for n in range(6):
        ApiReader(study).begin(offset=(n + 3, n % 2)).read(clicks(n))
    add_readers(study, [(f"r{n}", "<200", "phone", clicks(n + 2)) for n in range(4)])
    (tmp_path / "model.csv").write_text("frame,x,y\np0,160,180\np1,160,180\np2,160,180\nc0,5,5")
    store_run(read_run(new_run(study, "net"), tmp_path / "model.csv", 0.5))
    pages = refresh(study, tmp_path).summary["pages"].values()

    with CalamineWorkbook.from_path(tmp_path / "results.xlsx") as book:
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
        ]
    smaller_lines = 0
    for table in (block for page in pages for block in page if block.get("rows")):
        sheet = next(
            rows for rows in sheets if any(str(row[0]).partition(". ")[2] == table["title"] for row in rows)
        )
        for shown, stored in zip(table["rows"], sheet[1:], strict=False):
            values = iter(value for value in stored if isinstance(value, float | int))
            for text, below, _ in shown[table["labels"] :]:
                smaller_lines += bool(NUMBER.search(below))
                for written in [*filter(NUMBER.fullmatch, [text]), *NUMBER.findall(below)]:
                    # In order, and each in a cell of its own. "<0.001" only bounds a p.
                    assert any(
                        matches(written, value) or (f"<{written}" in below and value < float(written))
                        for value in values
                    ), (table["title"], text, below, stored)
    assert smaller_lines > 200
