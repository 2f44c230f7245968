import csv
import math
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from benchmarks.planning import experts, one_study
from benchmarks.simulator import PAPER, layout
from scoring.errors import InputError
from scoring.files.masks.true_masks import read_mask
from scoring.rules.counts import count
from scoring.rules.frames import FrameSet
from scoring.rules.matching import match_points
from scoring.rules.points import Points
from scoring.stats.intervals import Interval, Panel
from scoring.stats.verdict import Verdict, judge

HD_TOLERANCE = {"desktop": 4.10, "laptop": 4.11, "tablet": 16.18, "phone": 34.23}


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def truth_of(path):
    with Image.open(path) as mask:
        return read_mask(path, mask.size)


def test_on_colon65_a_perfect_model_passes_only_on_these_frames_and_a_blind_one_fails(real_data):
    source, folder = real_data / "colon65", real_data / "colon65-simulated"
    cases = {row["frame"]: row["case"] for row in rows(source / "frames.csv")}
    truths = [truth_of(next((source / "masks").glob(f"{frame}[._]*"))) for frame in cases]
    frames = FrameSet.build([len(truth.lesions) for truth in truths], list(cases.values()))
    listed = rows(folder / "expected" / "readers.csv")
    names = [row["reader"] for row in listed if (row["experience"], row["status"]) == (">1000", "included")]
    clicks = [row for row in rows(folder / "readings.csv") if row["reader"] in names and row["x"]]
    points = Points(
        np.array([names.index(row["reader"]) for row in clicks]),
        np.array([list(cases).index(row["frame"]) for row in clicks]),
        np.array([(row["x"], row["y"]) for row in clicks], float),
    )
    tolerance = np.array([HD_TOLERANCE[row["device"]] for row in clicks])
    matches = match_points(frames, lambda frame: truths[frame].labels, points)
    counts = count(frames, np.ones((len(names), 65), bool), points, matches, tolerance)
    readers, nothing = Panel(counts.tp, counts.fp), np.zeros((1, 65), int)
    best = judge(frames, readers, Panel(frames.lesions[None], nothing))
    assert (best.set_verdict, best.verdict) == ("non_inferior", "inconclusive")
    assert f"About {best.cases_needed} cases" in best.sentences("It", "them")[1]
    assert best.differences["sens"].estimate == pytest.approx(100 - 86.243386)
    assert best.differences["spec"].estimate == pytest.approx(100 - 75.941534)
    blind = judge(frames, readers, Panel(nothing, nothing))
    assert (blind.set_verdict, blind.verdict, blind.cases_needed) == ("inferior", "inferior", None)


def verdict(sens, spec):
    missing = Interval(1, why="An interval needs more readers.")
    found = [Interval(sum(ends) / 2, *ends, "", *ends) if ends else missing for ends in (sens, spec)]
    differences = dict(zip(("sens", "spec"), found, strict=True))
    return Verdict(differences, {}, 5.0, layout(), lambda metric, _: differences[metric])


@pytest.mark.parametrize(
    ("sens", "spec", "expected", "words"),
    [
        ((-4.9, 3), (0, 9), "non_inferior", "Net is non-inferior to the experts: with 95% confidence"),
        ((-5, 3), (0, 9), "inconclusive", "5 percentage points below their average in sensitivity."),
        ((0, 3), (-9, -5), "inconclusive", "neither show nor rule out"),
        ((0, 3), (-9, -5.1), "inferior", "below their average in specificity."),
        ((-9, -6), (-9, -6), "inferior", "in sensitivity and specificity."),
        ((0, 3), None, "inconclusive", "as specificity has no interval: an interval needs more readers."),
        ((-9, -6), None, "inferior", "Net is inferior to the experts"),
    ],
)
def test_the_rule_and_its_sentence(sens, spec, expected, words):
    result = verdict(sens, spec)
    assert result.verdict == result.set_verdict == expected
    on_set, on_new = result.sentences("Net", "the experts")
    assert on_set.startswith("On these frames") and words in on_set
    assert on_new.startswith(f"On new cases it is {expected.replace('_', '-')}")


@pytest.mark.parametrize(("found", "settled"), [(21, "non_inferior"), (14, "inferior")])
def test_the_cases_that_it_asks_for_settle_the_verdict_and_far_fewer_do_not(found, settled):
    people = experts("moderate", PAPER)
    readers, tp = one_study(people, 25, 0), people.frames.lesions.copy()
    tp[np.flatnonzero(tp == 1)[::2][: 21 - found]] = 0

    def repeated(times):
        panels = (
            Panel(np.tile(one.tp, times), np.tile(one.fp, times))
            for one in (readers, Panel(tp[None], 0 * tp[None]))
        )
        return judge(layout(PAPER * times), *panels)

    first = repeated(1)
    assert (first.set_verdict, first.verdict) == (settled, "inconclusive")
    assert repeated(math.ceil(first.cases_needed / 25)).verdict == settled
    assert repeated(int(0.75 * first.cases_needed / 25)).verdict == "inconclusive"


def test_the_margin_decides():
    people = experts("moderate", PAPER * 10)
    readers, model = one_study(people, 25, 0), one_study(people.model(76, 90), 1, 1)
    outcomes = [judge(people.frames, readers, model, margin).verdict for margin in (0, 10, 30)]
    assert outcomes == ["inferior", "inconclusive", "non_inferior"]


def test_a_few_long_videos_cannot_prove_a_flawless_model():
    people = replace(experts("weak", ("10" * 200,) * 5), miss=0.05, alarm=0.06)
    tp = people.frames.lesions[None]
    assert judge(people.frames, one_study(people, 25, 0), Panel(tp, 0 * tp)).verdict == "inconclusive"


def test_percentiles_count_ties_as_half():
    tp = np.tri(4, dtype=int)
    result = judge(layout(("1",) * 4), Panel(tp, 0 * tp), Panel(tp[2:3], 0 * tp[2:3]))
    assert result.percentiles == {"sens": 62.5, "spec": None, "acc": 62.5}
    assert result.verdict == "inconclusive"


@pytest.mark.parametrize("margin", [-1, 100, float("nan")])
def test_a_senseless_margin_is_refused(margin):
    nothing = Panel(np.zeros((1, 65), int), np.zeros((1, 65), int))
    with pytest.raises(InputError, match="percentage points"):
        judge(layout(), nothing, nothing, margin)
