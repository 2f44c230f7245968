"""Public datasets whose right answers were worked out independently."""

import html
import json
import math
import re
from collections import Counter
from zipfile import ZipFile

import pytest

from scoring.stats.permutation import holm
from tests.support.manuscripts import read_manuscript
from tests.support.studies import read_csv


def assert_same_rows(ours, expected, key):
    ours = {row[key]: row for row in read_csv(ours)}
    assert len(ours) == len(read_csv(expected))
    for row in read_csv(expected):
        for column, value in row.items():
            got = ours[row[key]][column]
            assert got == value or float(got) == pytest.approx(float(value), abs=1e-6)


def test_colon65(installation, real_data, tmp_path):
    expected, out = real_data / "colon65-simulated" / "expected", tmp_path / "out"
    assert "65 frames and 21 lesions" in installation.run(
        "import_study", real_data / "colon65", "--slug", "c"
    )
    installation.run("import_readings", "c", expected.parent / "readings.csv")
    installation.run("import_model", "c", real_data / "colon65" / "masks", "--name", "the masks")
    installation.run("export", "c", out)
    assert_same_rows(out / "readers.csv", expected / "readers.csv", "reader")
    assert_same_rows(out / "groups.csv", expected / "groups.csv", "experience")
    ours = {(row["a"], row["b"], row["metric"]): row for row in read_csv(out / "comparisons.csv")}
    assert len(ours) == (3 + 6) * 14
    for row in read_csv(expected / "comparisons.csv"):
        got, p = ours[row["a"], row["b"], row["metric"]], float(row["p"])
        assert float(got["difference"]) == pytest.approx(float(row["difference"]), abs=2e-6)
        assert float(got["p"]) == pytest.approx(p, abs=4 * math.sqrt(2 * p * (1 - p) / 1e6) + 3e-6)
    assert [(row["tp"], row["fp"], row["reaches_baseline"]) for row in read_csv(out / "models.csv")] == [
        ("21", "0", "true")
    ]
    assert_same_answer(out / "report.html", expected)

    text = read_manuscript(out).text
    for row in read_csv(expected / "groups.csv"):
        sens, spec, acc = (f"{float(row[name]):.1f}%" for name in ("sens", "spec", "acc"))
        said = re.sub(r" \(95% CI .*?\)", "", text)
        assert (
            f"group {row['experience']} ({row['n']} readers), mean sensitivity was {sens}, specificity {spec} and "
            f"accuracy {acc}."
        ) in said
    pairs = [
        row
        for row in read_csv(expected / "comparisons.csv")
        if (row["factor"], row["metric"]) == ("experience", "sens")
    ]
    sentence = text.partition("Mean sensitivity was higher ")[2].partition("Mean specificity")[0]
    stated = dict(re.findall(r"([\d.]+) percentage points, p [=<] (\d\.\d+)", sentence))
    for row, p in zip(pairs, holm([float(row["p"]) for row in pairs]), strict=True):
        assert float(stated[f"{abs(float(row['difference'])):.2f}"]) == pytest.approx(
            max(p, 0.001), abs=0.002
        )
    with ZipFile(out / "everything.zip") as packed:
        assert {*packed.namelist(), "everything.zip"} == {path.name for path in out.iterdir()}


def assert_same_answer(report, expected):
    text = html.unescape(report.read_text("utf-8")).split("<h2")[1]
    n = Counter(row["status"] for row in read_csv(expected / "readers.csv"))
    assert f"Of {n.total()} readers who started, {n['included']} were analysed" in text
    assert f"{n['partial']} did not finish and {n['outlier']} were outliers." in text
    groups = {row["experience"]: row for row in read_csv(expected / "groups.csv")}
    assert f"the {groups['>1000']['n']} readers of the reference group" in text
    ends = {
        row["metric"]: f"{float(row['set_low']):.1f} to {float(row['set_high']):.1f}"
        for row in read_csv(report.with_name("intervals.csv"))
        if row["experience"] == ">1000" and not row["model"]
    }
    tests = [row for row in read_csv(expected / "comparisons.csv") if row["factor"] == "experience"]
    for metric, name in (("sens", "sensitivity"), ("spec", "specificity")):
        means = {group: f"{float(row[metric]):.1f}%" for group, row in groups.items()}
        assert re.search(rf"a {name} of {means['>1000']} \([^)]*{ends[metric]}\)", text)
        best = min((row for row in tests if row["metric"] == metric), key=lambda row: float(row["p"]))
        assert 6 * float(best["p"]) < 0.05
        assert (
            f"{name} ({means[best['a']]} for “{best['a']}” against {means[best['b']]} for “{best['b']}”)"
            in text
        )
    assert "“the masks” is no worse (non-inferior) on these frames, but inconclusive on new cases." in text


def test_pranet_on_kvasir_without_a_database(installation, real_data, tmp_path):
    row = json.loads(
        installation.run("evaluate", real_data / "kvasir100", real_data / "kvasir100-pranet", "--json")
    )
    assert (row["tp"], row["fp"], row["fn"], row["spec"]) == (106, 13, 14, None)
    assert not (tmp_path / "data").exists()
