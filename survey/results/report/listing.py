"""What each file of a result is, and where each of the report's tables and figures is among them."""

from collections.abc import Collection, Iterator

from survey.results.archive import ARCHIVE
from survey.results.exports.catalogue import exports_of, file_sets_of
from survey.results.exports.writers import SHEET_NAME_LENGTH
from survey.results.report.blocks import TableBlock
from survey.results.report.numbering import Numbering
from survey.results.uses import Uses
from survey.site.text import reworded

MAIN_FILES = {
    "report.docx": "A draft manuscript for Word, with methods, results, tables and figures",
    ARCHIVE: "Every file and figure in one zip, with each reader's own answers and typed words: check before sharing",
    "report.html": "The whole report in one file, ready to print",
    "results.xlsx": "Every table of the report in one workbook",
    "dictionary.csv": "What each column means",
}
OTHER_NUMBERS = (
    "A number in a sheet's or a file's name is not the report's: it stays the same in every study."
)


def described_files(uses: Uses) -> dict[str, str]:
    """All but the figures."""
    tables = {f"{name}.csv": f"Each row is {export.row_is}" for name, export in exports_of(uses).items()}
    others = {
        name: reworded(about, uses.noun)
        for files in file_sets_of(uses)
        for name, about in files.names.items()
    }
    return MAIN_FILES | tables | others


def places(numbering: Numbering) -> Iterator[tuple[str, str, str]]:
    """Each table's or figure's number in the report, its sheet or file, and its title."""
    for block in numbering.blocks:
        place = block.key[:SHEET_NAME_LENGTH] if isinstance(block, TableBlock) else f"{block.key}.png"
        yield str(numbering.labels[block.key]), place, block.title


def contents(heading: list[str], uses: Uses, numbering: Numbering, written: Collection[str]) -> str:
    files = [f"{name}: {about}" for name, about in described_files(uses).items() if name in written]
    blocks = [
        f"{label}. {title}: "
        + (f"{place} and .svg" if place in written else f'sheet "{place}" of results.xlsx')
        for label, place, title in places(numbering)
    ]
    return "\n".join([*heading, "", "FILES", *files, "", "TABLES AND FIGURES", OTHER_NUMBERS, *blocks, ""])
