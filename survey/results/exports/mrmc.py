"""The included readings and the models, as input for RJafroc, MRMCaov and iMRMC, with the keys to their ids."""

from collections.abc import Iterator
from functools import lru_cache
from operator import add
from pathlib import Path

from scoring.rules.ratings import UNMARKED
from survey.results.exports.mrmc_data import Dataset, Observer, Rated, datasets
from survey.results.exports.mrmc_workbook import Layout, write_rjafroc
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import write_csv
from survey.results.facts import Facts
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import reworded

FILES = {
    "rjafroc.xlsx": "For RJafroc: the readers' answers, in its Excel format",
    "mrmcaov.csv": "For MRMCaov: a rating, or a yes or no, for each case",
    "imrmc.imrmc": "For iMRMC: the same ratings in its format",
    "mrmc-readers.csv": "The reader or model behind each id in the RJafroc, MRMCaov and iMRMC files",
    "mrmc-cases.csv": "The frame, lesion and patient behind each case in those files",
}
ROC_FILES = {
    "rjafroc-roc.xlsx": "For RJafroc, as ROC data: each frame's highest rating, its own or a point's"
}
OWN_TREATMENT = "readers"
IMRMC_TITLES = {
    "FROC": "lesions and lesion-free frames, rated 1 if marked",
    "ROC": "frames, rated higher where more likely positive",
}


def write_mrmc(study: StudyAnalysis, folder: Path) -> None:
    workbook, table = datasets(study)
    fitting = write_rjafroc(folder / "rjafroc.xlsx", workbook)
    for name, lines in (("mrmcaov.csv", _mrmcaov(table)), ("imrmc.imrmc", _imrmc(table, study.uses.noun))):
        with (folder / name).open("w", encoding="ascii", newline="") as file:
            file.writelines(lines)
    # Unlike our other tables, no byte-order mark: R can take it for part of the first heading.
    write_csv(folder / "mrmc-readers.csv", _reader_key(table.models + table.readers, fitting), "utf-8")
    write_csv(folder / "mrmc-cases.csv", _case_key(study.first.facts, table), "utf-8")


def write_roc_workbook(study: StudyAnalysis, folder: Path) -> None:
    """Free-response data have no place for a rating without a point."""
    write_rjafroc(folder / "rjafroc-roc.xlsx", datasets(study).table)


def _truth(dataset: Dataset) -> list[int]:
    """MRMCaov's and iMRMC's cases are the lesions, and then the lesion-free frames."""
    lesions = dataset.frames.lesions
    return [1] * int(lesions.sum()) + [0] * int((lesions == 0).sum())


def _treatments(dataset: Dataset) -> list[str]:
    return [*(name or OWN_TREATMENT for name in dataset.conditions), *(one.id for one in dataset.models)]


def _crossed(dataset: Dataset) -> Iterator[tuple[str, str, list[str]]]:
    """Reader, treatment and ratings. A model is a treatment in which every reader gives its answers."""
    clear, treatments = dataset.frames.lesions == 0, _treatments(dataset)

    def ratings(own: Rated) -> list[str]:
        return list(map(_line_end, own.lesions.tolist() + own.frames[clear].tolist()))

    copied = [ratings(model.conditions[0]) for model in dataset.models]
    for reader in dataset.readers:
        for treatment, own in zip(treatments, [*map(ratings, reader.conditions), *copied], strict=True):
            yield reader.id, treatment, own


@lru_cache(1024)
def _line_end(rating: float) -> str:
    """A rating in full. Only where nothing is rated can a case be UNMARKED, and a mark is then 1."""
    return f"{0 if rating == UNMARKED else rating + 0}".removesuffix(".0") + "\n"


def _mrmcaov(dataset: Dataset) -> Iterator[str]:
    yield "reader,treatment,case,truth,rating\n"
    cases = [f"{case},{truth}," for case, truth in enumerate(_truth(dataset), 1)]
    for reader, treatment, ratings in _crossed(dataset):
        yield _lines(f"{reader},{treatment},", cases, ratings)


def _imrmc(dataset: Dataset, noun: str) -> Iterator[str]:
    truth, treatments = _truth(dataset), _treatments(dataset) if dataset.readers else []
    yield f"Polypspot: {reworded(IMRMC_TITLES[dataset.paradigm], noun)}\n"
    yield f"N0: {truth.count(0)}\nN1: {truth.count(1)}\n"
    yield f"NR: {len(dataset.readers)}\nNM: {len(treatments)}\nBEGIN DATA:\n"
    yield from (f"truth,{case},truth,{own}\n" for case, own in enumerate(truth, 1))
    cases = {name: [f"{case},{name}," for case in range(1, len(truth) + 1)] for name in treatments}
    for reader, treatment, ratings in _crossed(dataset):
        yield _lines(f"{reader},", cases[treatment], ratings)


def _lines(start: str, cases: list[str], ratings: list[str]) -> str:
    """Joined from ready-made parts, since a large study has millions of lines."""
    return start + start.join(map(add, cases, ratings))


def _reader_key(everyone: list[Observer], fitting: int) -> Rows:
    yield ("id", "name", "group", "rjafroc_index")
    for index, one in enumerate(everyone, 1):
        yield (one.id, one.name, one.group, index if index <= fitting else None)


def _case_key(facts: Facts, dataset: Dataset) -> Rows:
    yield ("case", facts.noun, "lesion", "patient", "cluster", "rjafroc_case", "rjafroc_lesion")
    layout, first = Layout.of(dataset.frames), dataset.frames.first_lesion
    units = [
        (column, lesion - first[column] + 1, *layout.lesion_ids[lesion])
        for lesion, column in enumerate(dataset.frames.frame_of_lesion.tolist())
    ]
    units += [(column, 0, layout.bundle[column], 0) for column in layout.clear.tolist()]
    for case, (column, number, bundle, in_bundle) in enumerate(units, 1):
        frame, cluster = facts.frames[column], facts.frame_set.case[column] + 1
        lesion = (None, None) if dataset.paradigm == "ROC" else (number, in_bundle)
        yield (case, frame.name, lesion[0], frame.case, cluster, bundle, lesion[1])
