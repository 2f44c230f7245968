import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from scoring import score_model
from scoring.errors import InputError
from scoring.evaluation import count_detections, model_counts, model_metrics, reaches_baseline
from scoring.files.dataset import read_dataset
from scoring.files.predictions import read_predictions
from scoring.rules.metrics import COUNTS, METRICS


def mask(*corners, side=10):
    marked = np.zeros((40, 60), bool)
    for x, y in corners:
        marked[y : y + side, x : x + side] = True
    return marked


TRUTHS = [mask((5, 5), (40, 20)), mask((20, 20)), mask(), mask()]
PREDICTED = [mask((6, 6), (12, 12), side=2), mask((30, 20), side=1), mask((1, 1), side=1), mask()]


def counts(scores):
    return tuple(scores[name] for name in COUNTS)


def evaluate(source, predictions):
    truth = read_dataset(source)
    frames, found = truth.frame_set, read_predictions(predictions, truth.sizes, sweep=False)
    scores = model_metrics(frames, model_counts(frames, truth.labels, found))
    *_, in_a_study = count_detections(frames, lambda at: truth.labels(at).to_array(), found.frame, found.xy)
    assert scores == model_metrics(frames, in_a_study)
    return scores


@pytest.mark.parametrize(
    "convert",
    [
        lambda marked: marked,
        lambda marked: marked.astype(np.int64),
        lambda marked: marked * np.uint8(255),
        lambda marked: marked * 255.0,
        lambda marked: np.where(marked, 0.8, 0.1).astype(np.float16),
        lambda marked: np.where(marked, 200.5, 20.5),
        lambda marked: marked[None],
        lambda marked: marked[..., None].tolist(),
    ],
)
def test_every_kind_of_array_scores_alike(convert):
    scores = score_model(map(convert, TRUTHS), map(convert, PREDICTED))
    assert tuple(scores) == METRICS
    assert counts(scores) == (1, 1, 2, 2)  # One false point is a single pixel from a lesion.
    assert type(scores["tp"]) is int
    assert (scores["adr"], scores["image_spec"]) == (50, 50)


def test_cases_join_frames_unless_they_are_missing():
    assert score_model(TRUTHS, PREDICTED, cases=np.array([0, 0, 1, 1]))["adr"] == 100
    assert score_model(TRUTHS, PREDICTED, cases=[np.nan, np.nan, None, "a"])["adr"] == 50


def test_undefined_metrics_are_none():
    scores = score_model(TRUTHS[:1], [mask()])
    assert (scores["sens"], scores["spec"], scores["ppv"]) == (0, None, None)


def test_the_threshold_is_a_share_of_full_scale():
    assert score_model(TRUTHS[1:2], [TRUTHS[1] * 0.3])["tp"] == 0
    assert score_model(TRUTHS[1:2], [TRUTHS[1] * 0.3], threshold=0.3)["tp"] == 1


def test_the_scale_is_the_models(caplog):
    assert counts(score_model(TRUTHS[:2], [TRUTHS[0] * 1, TRUTHS[1] * 255])) == (1, 0, 0, 2)
    assert "predictions[0]" in caplog.text


def test_arrays_take_the_options_of_evaluate(caplog):
    classes = [mask((5, 5)) + 2 * mask((15, 5)), 2 * mask((30, 20)), 255 * mask((5, 5))]
    found = [mask((5, 5)), mask(), mask()]
    assert counts(score_model(classes, found)) == (1, 1, 0, 1)
    assert "as in labels=[1]" in caplog.text and "give instances=True" in caplog.text
    assert counts(score_model(classes, found, instances=True)) == (1, 1, 0, 2)
    assert counts(score_model(classes, found, labels=[1])) == (1, 2, 0, 0)
    assert counts(score_model(found, classes, labels=[1])) == (1, 2, 0, 0)
    with pytest.raises(InputError, match=r'labels names "3".*1 in 1 mask, 2 in 2 masks'):
        score_model(classes, found, labels=[1, 3])
    outline = [mask((5, 5), side=20) & ~mask((7, 7), side=16)]
    with pytest.raises(InputError, match=r"truths\[0\] holds hollow .* fill=True .* as_given=True"):
        score_model(outline, outline)
    assert [score_model(outline, outline, **{name: True})["tp"] for name in ("fill", "as_given")] == [1, 0]


def test_stretched_arrays_are_refused_and_sure_ones_are_not():
    logits = np.linspace(-30, 30, 2400, dtype=np.float32).reshape(40, 60)
    assert score_model(TRUTHS, [1 / (1 + np.exp(-logits))] * 4)["tn"] == 0
    with pytest.raises(InputError, match=r"no TN is possible.*as_given=True"):
        score_model(TRUTHS, [(logits + 30) / 60] * 4)


def test_a_generator_may_reuse_its_buffer():
    def outputs(buffer):
        for one in PREDICTED:
            buffer[:] = one
            yield buffer

    assert counts(score_model(TRUTHS, outputs(mask()))) == (1, 1, 2, 2)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([mask((1, 1)) * 9.0 - 4], r"predictions\[0\] holds values from -4 to 5, like logits"),
        ([mask((1, 1)) * 7.5], "up to 7.5, like logits"),
        ([mask() * np.nan], "NaN"),
        ([np.zeros((2, 40, 60))], r"shape \(2, 40, 60\).*only the polyp channel"),
        ([mask().T], "transposed"),
        ([mask(), mask()], "1 truths but 2 predictions"),
    ],
)
def test_arrays_that_would_be_misread_are_refused(predictions, message):
    with pytest.raises(InputError, match=message):
        score_model([mask()], predictions)


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 30)), max_size=6), st.integers(1, 4))
def test_enlarging_a_prediction_changes_nothing(corners, factor):
    small = mask(*corners, side=3)
    scores = score_model(TRUTHS[:1], [small])
    assert scores["tp"] + scores["fn"] == 2
    assert score_model(TRUTHS[:1], [small.repeat(2**factor, 0).repeat(2, 1)]) == scores


@pytest.mark.parametrize(
    ("spec", "expected"), [(70, True), (70 - 1e-12, True), (69.999, False), (None, None), (np.nan, None)]
)
def test_the_baseline_needs_all_three(spec, expected):
    group = {"sens": 80, "spec": 70, "acc": 75}
    assert reaches_baseline({"sens": 90, "spec": spec, "acc": 75}, group) is expected


def test_files_score_as_arrays_do(tmp_path):
    for folder, masks in (("set/images", TRUTHS), ("set/masks", TRUTHS), ("model", PREDICTED)):
        (tmp_path / folder).mkdir(parents=True)
        for name, marked in zip("abcd", masks, strict=True):
            Image.fromarray(marked).save(tmp_path / folder / f"{name}.png")
    truth = read_dataset(tmp_path / "set")
    assert (truth.sizes, truth.labels(0).to_array()[25, 45]) == (dict.fromkeys("abcd", (60, 40)), 2)
    assert evaluate(tmp_path / "set", tmp_path / "model") == score_model(TRUTHS, PREDICTED)


def test_pranet_on_kvasir(real_data):
    scores = evaluate(real_data / "kvasir100", real_data / "kvasir100-pranet")
    assert counts(scores) == (106, 0, 13, 14)
    truths, predictions = (
        (np.array(Image.open(file).convert("L")) for file in sorted((real_data / folder).iterdir()))
        for folder in ("kvasir100/masks", "kvasir100-pranet")
    )
    assert score_model(truths, predictions) == scores


def test_the_truth_finds_itself(real_data):
    assert counts(evaluate(real_data / "colon65", real_data / "colon65" / "masks")) == (21, 46, 0, 0)
