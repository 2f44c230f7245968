"""The report's tables, figures and files."""

import re

import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

from survey.ai.runs import new_run, read_run, store_run
from survey.results.analysis import analyse
from survey.results.computing import refresh
from survey.results.exports.sheets import comparisons
from survey.results.facts import gather
from survey.results.spots import set_cause
from survey.studies.models import Stimulus
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import LEFT, make_study, read_csv

pytestmark = pytest.mark.figures

ALL = {"polyp-one": [(160, 180)], "polyp-two": [(160, 180), (480, 180)]}
FOOLED = {"polyp-one": [(160, 180)], "clear-a": [(300, 100)]}
READERS = [(f"expert {n}", ">1000", "desktop", ALL) for n in range(3)]
READERS += [(name, "<200", "phone", FOOLED) for name in ("=1+1", "{=2+2}", "<i>Muñoz</i>")]


def table(result, title):
    blocks = (block for page in result.summary["pages"].values() for block in page)
    block = next(block for block in blocks if block["title"].startswith(title))
    return [[text for text, _, _ in row] for row in block["rows"]]


def add_model(study, folder, name, rows):
    (folder / "model.csv").write_text("frame,x,y\n" + rows)
    store_run(read_run(new_run(study, name), folder / "model.csv", 0.5))


def test_a_small_study_worked_by_hand(study, tmp_path):
    Stimulus.objects.filter(name__in=["polyp-one", "clear-a"]).update(
        modality="NBI", metadata={"site": "caecum"}
    )
    add_readers(study, READERS)
    ApiReader(study).begin().read({}, frames=1)
    add_model(study, tmp_path, "$\\bad{ <b>", "polyp-one,160,180\npolyp-two,193,180\nclear-a,305,100")
    add_model(study, tmp_path, "ideal", "polyp-one,160,180\npolyp-two,160,180\npolyp-two,480,180")
    set_cause(study.frames.get(name="clear-a"), (303, 98), " fold ", "test")
    result = refresh(study, tmp_path)

    assert [row[2] for row in table(result, "Flow of readers")] == ["1", "7", "1", "6", "0", "6"]
    assert table(result, "Demographics")[0] == ["Experience", "<200", "3", "50.0", "16", "0"]
    assert [row[1:6] for row in table(result, "Metrics by experience")] == [
        ["3", "1.00", "1.00", "1.00", "2.00"],
        ["0", "–", "–", "–", "–"],
        ["3", "3.00", "2.00", "0.00", "0.00"],
        ["", "1", "1", "2", "2"],
        ["", "3", "2", "0", "0"],
        ["2", "2.00", "1.50", "1.00", "1.00"],
    ]
    assert table(result, "Causes") == [["Fold", "1", "1", "3", "1"]]
    assert table(result, "Readers by")[-1] == ["All", "3", "0", "0", "3", "6"]
    assert table(result, "Simulated adenoma")[-1] == ["All", "100.00", "–", "–", "50.00", "75.00"]
    assert table(result, "Metrics by modality")[0][:7] == ["NBI", "<200", "3", "1.00", "0.00", "1.00", "0.00"]
    assert [row["reaches_baseline"] for row in read_csv(tmp_path / "models.csv")] == ["false", "true"]
    assert [float(row["rate"]) for row in read_csv(tmp_path / "lesions.csv")] == [100, 50, 50]
    assert [row["metadata_site"] for row in read_csv(tmp_path / "per_frame.csv")] == [
        "caecum",
        "",
        "caecum",
        "",
    ]
    test = read_csv(tmp_path / "comparisons.csv")[0]
    assert (float(test["difference"]), float(test["p"]), test["exact"]) == (-2, 2 / 20, "true")
    near_miss = next(row for row in read_csv(tmp_path / "points.csv") if row["x"] == "193.0")
    assert (near_miss["lesion"], float(near_miss["distance"]), near_miss["hit"]) == ("1", 2, "false")

    with CalamineWorkbook.from_path(tmp_path / "results.xlsx") as book:
        assert [
            row[0] for row in book.get_sheet_by_name("readers", load_merged_cells=False).to_python()[4:7]
        ] == [r[0] for r in READERS[3:]]
        assert book.get_sheet_by_name("comparisons", load_merged_cells=False).to_python()[1][4] == -2
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "bad{ &lt;b&gt;" in report
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', report))
    figures = list(tmp_path.glob("figure-*.png"))
    assert len(figures) == 10
    for path in figures:
        with Image.open(path) as figure:
            assert figure.info["dpi"] == pytest.approx((300, 300), abs=0.01)


@pytest.mark.parametrize(
    ("plan", "readers"),
    [({"a": [LEFT], "b": []}, 0), ({"a": [LEFT]}, 1), ({"b": []}, 2)],
    ids=["no readers", "one reader and no clear frame", "no lesions"],
)
def test_thin_studies_give_sensible_pages(db, tmp_path, admin_client, plan, readers):
    study = make_study(tmp_path, plan)
    add_readers(study, [(f"r{n}", ("<200", "200-1000")[n], "tablet", {}) for n in range(readers)])
    add_model(study, tmp_path, "silent", "")
    result = refresh(study, tmp_path)
    assert table(result, "Models against")[0][5] == "Cannot tell"
    pages = [(tmp_path / "report.html").read_text("utf-8")]
    for section in [*result.summary["pages"], "gallery", f"gallery/{study.frames.first().id}"]:
        pages.append(admin_client.get(f"/admin/studies/small/results/{section}/").text)
    for page in pages:
        assert f"Readers analysed: {readers} " in page
        assert not re.search(r"[>\s](nan|None|inf)[<%\s]", page.replace("None found", ""))


def test_the_same_readings_in_another_order_give_the_same_p(db, tmp_path):
    readers = [
        (f"r{n}", ("<200", ">1000")[n % 2], "laptop", {"clear-a": [(5, 5)] * (n * n % 7 % 4)})
        for n in range(30)
    ]
    tests = []
    for slug, order in (("one", readers), ("two", readers[::-1])):
        study = make_study(tmp_path, slug=slug)
        add_readers(study, order)
        tests.append(list(comparisons(analyse(gather(study)[0])))[3])
    assert tests[0] == tests[1]
    assert tests[0][-1] is False
