"""The flow diagram: its boxes add up, agree with the study, and hold their words."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg

from survey.readings import exclusions
from survey.readings.inviting import make_links
from survey.readings.withdrawal import withdraw
from survey.results.report import lettering, style
from survey.results.report.flow.boxes import MOST_PARTS, Person, Recruitment, flow_of
from survey.results.report.flow.drawing import draw
from survey.results.report.flow.figure import study_flow
from survey.results.study_analysis import analyse_study
from tests.support.designs import add_reading
from tests.support.protocol import ApiReader
from tests.support.studies import make_study

STAGES = ["First", "Second", "Analysed"]
NAMES = list("abcdefghijklmn")
COUNTS = st.integers(0, 40)


def n_of(box):
    return box.n if box else 0


def steps(lane):
    """Each box, after those who left before it."""
    return [(box.label, box.n, *box.parts) for one in lane for box in (one.lost, one.added, one.box) if box]


@settings(max_examples=100)
@given(
    st.sampled_from([[""], ["A"], ["A", "B", "C"]]),
    st.randoms(use_true_random=True),
    st.tuples(*[COUNTS] * 6),
)
def test_the_boxes_add_up(arms, random, counts):
    personal, by_open_link, screened, withdrawn, live, imported = counts
    people = [
        Person(
            random.choice(arms), random.choice(NAMES), random.choice([0, 0, 1, 2, 3, 3]), random.choice(NAMES)
        )
        for _ in range(live + imported)
    ]
    recruited = Recruitment(personal, by_open_link, screened, withdrawn, live, [("Imported", imported)])
    flow = flow_of(recruited, people, STAGES, NAMES)
    lanes = [flow.trunk, *flow.arms] if flow.total else [flow.trunk + flow.arms[0]]
    for lane in lanes:
        for before, after in pairwise(lane):
            assert before.box.n - n_of(after.lost) + n_of(after.added) == after.box.n
    assert flow.trunk[-1].box.n == len(people)
    if flow.total:
        assert sum(lane[0].box.n for lane in flow.arms) == len(people)
    analysed = sum(one.passed == len(STAGES) for one in people)
    assert sum(lane[-1].box.n for lane in flow.arms) == (flow.total or flow.arms[0][-1].box).n == analysed
    for box in filter(None, [flow.total, *(box for lane in lanes for stage in lane for box in stage)]):
        assert box.n >= 0
        assert len(box.parts) <= MOST_PARTS
        assert not box.parts or sum(n for _, n in box.parts) == box.n


def test_everyone_from_the_links_on_is_somewhere(study):
    make_links(study, 2, "test")
    ApiReader(study).begin().read({})
    ApiReader(study).begin().read({}, frames=1)
    exclusions.exclude(ApiReader(study).begin().read({}).reading.participant, "A colleague", "test")
    withdraw(ApiReader(study).begin().invitation)
    add_reading(study, "Ana", "", {}, "<200")
    flow = study_flow(analyse_study(study))
    assert steps(flow.trunk + flow.arms[0]) == [
        ("Invited", 6, ("Personal links made", 6)),
        ("Did not take part", 2),
        ("Consented", 4),
        ("Left", 1, ("Withdrew, and were erased", 1)),
        ("Added", 1, ("Imported from elsewhere", 1)),
        ("Started", 4),
        ("Left out", 2, ("Did not see every frame", 1), ("Excluded: A colleague", 1)),
        ("Complete", 2),
        ("Analysed", 2, ("<200", 1), (">1000", 1)),
    ]


@pytest.mark.django_db
def test_a_crossover_follows_each_arm_through_its_rounds(tmp_path):
    study = make_study(tmp_path, design="crossover")
    for name, conditions in {"A": ["unaided", "aided"], "B": ["unaided"], "C": ["aided", "unaided"]}.items():
        for number, condition in enumerate(conditions, 1):
            add_reading(study, name, condition, {}, round=number)
    exclusions.exclude(study.participants.get(name="C"), "A colleague", "test")
    flow = study_flow(analyse_study(study))
    assert list(map(steps, flow.arms)) == [
        [
            ("With AI first", 1),
            ("Finished the first round", 1),
            ("Finished the second round", 1),
            ("Left out", 1, ("Excluded: A colleague", 1)),
            ("Analysed", 0),
        ],
        [
            ("Without AI first", 2),
            ("Finished the first round", 2),
            ("Left out", 1, ("Did not begin the second round", 1)),
            ("Finished the second round", 1),
            ("Analysed", 1, (">1000", 1)),
        ],
    ]


def test_long_and_non_latin_names_stay_inside_their_boxes_and_off_the_numbers():
    names = [
        "W" * 200,
        "Consultants with more than ten years in screening " * 3,
        "أخصائي تنظير " * 6,
        "内镜专家" * 9,
    ]
    people = [Person(arm, name, passed, name) for arm in "AB" for name in names for passed in (0, 1)]
    with style.drawing():
        figure = draw(flow_of(Recruitment(outside=[("Imported", 16)]), people, ["Analysed"], names))
        figure.set_dpi(style.DPI)
        renderer, (axes,) = FigureCanvasAgg(figure).get_renderer(), figure.axes
        texts = [one.get_window_extent(renderer) for one in axes.texts]
    boxes = [one.get_window_extent(renderer) for one in axes.patches if hasattr(one, "get_xy")]
    for text in texts:
        assert any(box.contains(*text.min) and box.contains(*text.max) for box in boxes)
        middle = (text.y0 + text.y1) / 2
        assert sum(other.containsy(middle) and other.overlaps(text) for other in texts) == 1
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


@pytest.mark.parametrize(("name", "has_font"), [("أخصائي", True), ("ᠮᠣᠩᠭᠣᠯ", False)])
def test_a_name_without_a_font_stays_text_in_the_svg_and_is_warned_of(tmp_path, name, has_font):
    with style.drawing():
        (figure := style.sheet(1)).text(0, 0, style.short(name))
        style.save(lambda: figure, tmp_path / "figure", png=False)
    assert ("<text" in (tmp_path / "figure.svg").read_text("utf-8")) != has_font
    assert bool(lettering.missing_font([name])) != has_font
