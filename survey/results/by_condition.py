"""Making a study's blocks and tables from those of each condition. With one condition, they are unchanged."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from survey.results.analysis import Analysis
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import SHEET_NAME_LENGTH
from survey.results.facts import Facts
from survey.results.report.blocks import Block, FigureBlock, TableBlock
from survey.results.study_analysis import StudyAnalysis
from survey.studies.models import Condition


def blocks(build: Callable[[Analysis], Sequence[Block]]) -> Callable[[StudyAnalysis], list[Block]]:
    """Each condition's blocks in turn, named after it."""
    return lambda study: [
        _named(block, analysis.facts.condition) for analysis in study.conditions for block in build(analysis)
    ]


def _named(block: Block, condition: Condition) -> Block:
    if not (name := condition.name):
        return block
    label = condition.get_name_display()
    block = replace(block, title=f"{block.title} ({label})", condition=name)
    if isinstance(block, FigureBlock):
        return replace(block, key=f"{block.key}-{name}", stamp=label, plain_key=block.key)
    if isinstance(block, TableBlock):
        return replace(
            block, key=f"{block.key[: SHEET_NAME_LENGTH - len(name) - 1]} {name}", plain_key=block.key
        )
    return block


def rows(
    table: Callable[[Analysis], Rows], of_teaching: Callable[[Facts], Rows] | None = None
) -> Callable[[StudyAnalysis], Rows]:
    """Each condition's rows in turn, named in a column `condition`. `of_teaching` adds the teaching round's."""
    return partial(_rows, table, of_teaching)


def trial_rows(table: Callable[[Facts], Rows]) -> Callable[[StudyAnalysis], Rows]:
    """The same for a table that needs no scoring, and so holds the teaching round too."""
    return rows(lambda analysis: table(analysis.facts), table)


def _rows(
    table: Callable[[Analysis], Rows], of_teaching: Callable[[Facts], Rows] | None, study: StudyAnalysis
) -> Rows:
    if not study.is_paired:
        return table(study.first)
    tables = {one.facts.condition.name: table(one) for one in study.conditions}
    if of_teaching and study.uses.teaching:
        tables[study.teaching.condition.name] = of_teaching(study.teaching)
    return _stacked(tables)


def _stacked(tables: dict[str, Rows]) -> Rows:
    """A column that only some of the tables have is empty in the others' rows."""
    headers = {name: list(next(table)) for name, table in tables.items()}
    columns: list[str] = []
    for header in headers.values():
        for at, column in enumerate(header):
            if column not in columns:
                columns.insert(columns.index(header[at - 1]) + 1 if at else 0, column)
    at = int(columns[0] == "reader")
    yield (*columns[:at], "condition", *columns[at:])
    for name, table in tables.items():
        is_whole = headers[name] == columns
        for row in table:
            cells = row if is_whole else list(map(dict(zip(headers[name], row, strict=True)).get, columns))
            yield (*cells[:at], name, *cells[at:])
