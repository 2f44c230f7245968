"""report.docx, the numbers that it shares with report.html, and the zip of everything."""

from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from PIL import Image
from python_calamine import CalamineWorkbook

from survey.ai.runs import new_run, read_run, store_run
from survey.results import archive
from survey.results.computing import refresh
from survey.results.freshness import open_file
from survey.results.report import assembly, style
from survey.results.report.blocks import Cell, FigureBlock, TableBlock, TextBlock
from survey.results.report.citations import cite
from survey.results.report.numbering import Numbering, Section
from survey.results.report.word.elements import paragraph, runs
from survey.results.report.word.manuscript import write_manuscript
from survey.results.report.word.tables import word_tables
from survey.results.report.word.template import TEXT_WIDTH
from survey.studies.models import Study
from tests.support.answers import add_diagnoses, diagnosis_study, rated_crossover
from tests.support.manuscripts import read_manuscript
from tests.support.prompts import add_boxes
from tests.support.protocol import add_readers
from tests.support.studies import make_study, read_csv

ALL = {"polyp-one": [(160, 180)], "polyp-two": [(160, 180), (480, 180)]}
FOOLED = {"polyp-one": [(160, 180)], "clear-a": [(300, 100)]}


@pytest.fixture
def export(db, tmp_path, monkeypatch):
    """Writes a study's files, with a small picture for each figure, and checks what holds of every manuscript."""

    def save(figure, stem, *_):
        stem.with_suffix(".svg").write_text("<svg/>")
        Image.new("L", (40, 10)).save(stem.with_suffix(".png"), dpi=(4, 4))

    monkeypatch.setattr(style, "save", save)
    monkeypatch.setattr(assembly, "write_manuscript", write_manuscript)

    def write(study):
        (folder := tmp_path / "out").mkdir()
        refresh(study, folder)
        return SimpleNamespace(folder=folder, **vars(read_manuscript(folder)))

    return write


def test_the_text_has_the_studys_numbers_and_the_other_files_say_which_table_is_which(
    export, study, tmp_path
):
    add_readers(study, [(f"e{n}", ">1000", "desktop", ALL) for n in range(4)])
    add_readers(study, [(f"n{n}", "<200", "phone", FOOLED) for n in range(4)])
    (tmp_path / "model.csv").write_text("frame,x,y\npolyp-one,160,180\npolyp-two,160,180")
    store_run(read_run(new_run(study, "<w:br/> & net"), tmp_path / "model.csv", 0.5))
    Study.objects.update(title="Polyps\x0b\x01 " + "long " * 30, institution="St. Mary's")
    made = export(study)

    for said in (
        "Of 8 readers who started, all were analysed",
        "In the group <200 (4 readers), mean sensitivity was 33.3%, specificity 50.0% and accuracy 40.0%.",
        # Two of the 70 ways to split eight readers in halves are as extreme.
        "Mean sensitivity was higher for >1000 than for <200 (by 66.67 percentage points, p = 0.029).",
        "On these frames, the groups differ in sensitivity (33.3% for",
        "Groups and devices were compared by two-sided permutation tests (exact)",
        "with no claim about new cases.\nAn interval needs",
        "<w:br/> & net had sensitivity 66.7% and specificity 100.0%.",
        "was −33.3 percentage points in sensitivity",
    ):
        assert said in made.text
    assert "An interval needs at least 5 readers" in made.text
    assert [one.text.split()[0] for one in made.document.paragraphs[:2]] == ["Polyps", "St."]
    assert made.document.core_properties.author == "St. Mary's" and "simulated" not in made.header

    (label,) = (label for label, title in made.captions.items() if title.startswith("Metrics by experience"))
    assert label == "Table 2"
    assert [cell.text for cell in made.document.tables[1].rows[1].cells[:3]] == ["<200", "4", "1.00\n0.00"]
    with CalamineWorkbook.from_path(made.folder / "results.xlsx") as book:
        about = book.get_sheet_by_name("About", load_merged_cells=False).to_python()
    assert [label, "Table 3", made.captions[label]] in about
    listed = (made.folder / "contents.txt").read_text("utf-8")
    assert f'{label}. {made.captions[label]}: sheet "Table 3" of results.xlsx' in listed
    assert all(path.stem in listed for path in made.folder.iterdir() if path.name != "contents.txt")


def test_without_readers_nothing_is_claimed(export, study):
    Study.objects.update(synthetic=True)
    made = export(Study.objects.get())
    assert "No reader has started" in made.text and "mean sensitivity" not in made.text.lower()
    assert "were compared" not in made.text
    assert made.header.startswith("Demonstration: synthetic frames")


def test_nothing_is_said_to_be_compared_or_to_agree_where_nobody_could(export, study):
    add_readers(study, [("only", "<200", "phone", FOOLED)])
    add_boxes(study)
    text = export(study).text
    assert "The study scored 1 model, but the group >1000 had no readers to compare with" in text
    assert not any(claim in text for claim in ("permutation tests", "was measured by percent agreement"))


def test_a_crossover_has_its_endpoints_with_both_intervals(export, tmp_path):
    made = export(rated_crossover(tmp_path))
    (row,) = (
        row
        for row in read_csv(made.folder / "conditions.csv")
        if row["experience"] == "all" and row["metric"] == "sens"
    )
    low, high, p = (float(row[name]) for name in ("low", "high", "p"))
    assert (
        f"Mean sensitivity was 53.33% without AI and 80.00% with AI, a difference of +26.67 percentage points (new "
        f"readers and cases: 95% CI {low:.2f} to {high:.2f}, p = {p:.3f}, adjusted"
    ).replace("CI -", "CI −") in made.text
    assert "With AI: For the group >1000 (5 readers), mean AUC was" in made.text


def test_a_study_of_many_groups_and_no_lesion(export, tmp_path):
    study = make_study(tmp_path, {"clear-a": [], "clear-b": []})
    names = [*"abcdef", ">1000"]
    choices = [{"value": name, "label": {"en": name}} for name in names]
    study.questions.filter(key=study.group_by).update(choices=choices)
    add_readers(
        study, [(name, name, "phone", {"clear-a": [(9, 9)]} if name == "a" else {}) for name in names]
    )
    assert (
        "Over the 7 groups, mean specificity was between 50.0% and 100.0% and accuracy was between 50.0% and "
        "100.0%. In the group >1000 (1 reader), mean sensitivity was undefined, specificity 100.0% and accuracy "
        "100.0%. Sensitivity cannot be measured without lesions."
    ) in export(study).text


def test_diagnoses_without_points(export, tmp_path):
    study = diagnosis_study(tmp_path, "aahh")
    for name, letters in enumerate(("AAHH", "AAHa", "Ah-H")):
        add_diagnoses(study, f"r{name}", letters)
    made = export(study)
    assert "diagnoses (Table\xa02) was 75.0% for the group >1000 (3 readers)." in made.text
    assert "High-confidence accuracy was 100.0%" in made.text and "True positives" not in made.text


def test_blocks_are_numbered_as_they_are_cited_and_the_empty_not_at_all():
    def table(key, rows=((1,),), **options):
        return TableBlock(key, key, ("n",), rows, **options)

    both = [
        table(f"b {one}", condition=one, plain_key="b", note=f"See{cite('b')}.")
        for one in ("aided", "unaided")
    ]
    blocks = [table("a"), table("empty", ()), *both, *map(table, "cde"), FigureBlock("f", "f", None)]
    text = f"First{cite('b', condition='unaided')}, then{cite('a', 'b', 'f')} but not{cite('empty')}."
    numbering = Numbering.of([Section.of("page", blocks, ("a", "b", "empty", "f"), [text])])
    assert [(one.title, one.note) for one in map(numbering.numbered, numbering.blocks)] == [
        ("Table 1. b unaided", "See (Table\xa01)."),
        ("Table 2. a", ""),
        ("Table 3. b aided", "See (Table\xa03)."),
        *((f"Table S{n}. {key}", "") for n, key in enumerate("cde", 1)),
    ]
    assert numbering.numbered(TextBlock("", *numbering.sections[0].paragraphs)).text.replace("\xa0", " ") == (
        "First (Table 1), then (Tables 1–3) but not. Further results are in the supplementary material (Tables S1–S3)."
    )


@pytest.mark.parametrize(("columns", "parts"), [(3, 1), (15, 1), (40, 4)])
def test_a_table_fits_the_page_with_every_column_once(columns, parts):
    header = ["Group", *(f"c{n}" for n in range(columns))]
    label = "A" if columns == 15 else "W" * 300
    tables = list(word_tables(TableBlock("", "", header, [[label, *[Cell(100.0)] * columns]])))
    headings = [table.xpath("w:tr[w:trPr/w:tblHeader]//w:t/text()") for table in tables]
    assert len(tables) == parts and [name for own in headings for name in own[1:]] == header[1:]
    assert all(own[0] == "Group" for own in headings)
    assert all(sum(map(int, table.xpath(".//w:gridCol/@w:w"))) <= TEXT_WIDTH.twips for table in tables)


def test_a_name_in_arabic_or_with_an_override_does_not_turn_our_words_round():
    made = paragraph("Normal", *runs("for خبير أول, 80% and \u202eother"))
    assert made.xpath("w:r[w:rPr/w:rtl]/w:t/text()") == ["خبير أول"]
    assert made.text == "for خبير أول\u200e, 80% and other"


def test_the_zip_is_of_one_result_even_if_a_newer_replaces_it_halfway(study, people, monkeypatch):
    add_readers(study, [("first", ">1000", "desktop", ALL)])
    old, on_disk = refresh(study), archive.storage.on_disk

    def replacing(name):
        if name == old.files["readers.csv"]:
            add_readers(study, [("second", ">1000", "desktop", ALL)])
            refresh(study)
            default_storage.delete(name)
        return on_disk(name)

    monkeypatch.setattr(archive.storage, "on_disk", replacing)
    file, state = open_file(study, "everything.zip")
    with file, ZipFile(file) as packed:
        assert state.result.revision > old.revision and "everything.zip" not in state.result.files
        for name, stored in state.result.files.items():
            assert packed.read(name) == archive.storage.read(stored)

    address = f"/admin/studies/{study.slug}/download/everything.zip"
    assert b"second" in ZipFile(BytesIO(people.analyst.get(address).getvalue())).read("readers.csv")
    assert people.outsider.get(address).status_code == 404
