import pytest
import xlsxwriter

from scoring.errors import InputError
from scoring.files.predictions import read_predictions

FRAMES = {"b": (600, 400), "a": (600, 400)}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "upload").write_text(text.replace("|", "\n"))
        return read_predictions(tmp_path / "upload", FRAMES, name="model.csv", **options)

    return read


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("frame,x,y|a,30.5,15|b,,", "points"),
        ("[draft]|Frame;Y (px);X (px)|A.PNG;15;30,5", "points"),
        ("frame,x,y,width,height|a,20,10,21,10", "boxes"),
        ("frame,x_min,y_min,w,h|a,20,10,21,10", "boxes"),
        ("frame,xmin,xmax,ymin,ymax|a,20,41,10,20", "boxes"),
        ("frame,x1,y1,x2,y2|a,20,10,41,20", "boxes"),
        ("frame,x_center,y_center,w,h|a,30.5,15,21,10", "boxes"),
        ("frame,cx,cy|a,30.5,15", "points"),
        ("frame,width,height,xmin,ymin,xmax,ymax|a,600,400,20,10,41,20|b,600,400,,,,", "boxes"),
    ],
)
def test_layouts(read, text, kind):
    found = read(text)
    assert (found.frame.tolist(), found.xy.tolist()) == ([1], [[30.5, 15]])
    assert (found.kind, found.threshold, found.outside, found.sweep, found.notes) == (
        kind,
        None,
        None,
        [],
        [],
    )


def test_a_workbook_is_not_taken_for_a_zip_of_masks(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "upload") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["frame", "x", "y"])
        sheet.write_row(1, 0, ["a", 3, 4])
    assert read_predictions(tmp_path / "upload", FRAMES).xy.tolist() == [[3, 4]]


def test_scores_are_cut_and_swept(read):
    found = read("frame,x,y,Confidence|a,10,5,0.9|b,20,5,0.5|b,30,5,0.2")
    assert (found.threshold, found.xy[:, 0].tolist()) == (0.5, [10, 20])
    assert [(cut, frame.tolist()) for cut, frame, _ in found.sweep] == [
        (0.2, [1, 0, 0]),
        (0.5, [1, 0]),
        (0.9, [1]),
    ]


def test_a_long_sweep_is_thinned(read):
    text = "frame,x,y,score|" + "|".join(f"a,{step},5,{step}" for step in range(100))
    found = read(text, threshold=50.5)
    sizes = {cut: len(frame) for cut, frame, _ in found.sweep}
    assert list(sizes) == sorted(sizes)
    assert (len(sizes), sizes[0], sizes[50.5], sizes[99]) == (21, 100, 49, 1)


def test_the_far_edge_belongs_to_the_last_pixel(read):
    assert read("frame,x,y|a,600,400").xy.astype(int).tolist() == [[599, 399]]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("frame,x,y", "no detection"),
        ("frame,x,y,score|a,5,5,|b,5,5,", 'no scores: the column "score" is empty'),
        ("frame,x,y,class|a,5,5,tool", '"class"'),
        ("frame,x,y|a,5,5|a,5,5", "Repeated exactly: 1"),
        ("frame,x,y,w,h|a,500,300,150,20", "past the frame's edge"),
        ("frame,x,y" + "".join(f"|a,{x},9" for x in range(10)), "top left"),
    ],
)
def test_doubts_are_noted(read, text, note):
    assert note in read(text).notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frame,x,y|c,5,5|a,five,5", '(?s)row 2: there is no frame "c".*row 3.*not a number'),
        ("frame,x,y|a,0.4,0.7", "normalised"),
        ("frame,x,y,score|a,5,5,87", "model.csv: .* like percentages"),
        ("frame,x,y,score|a,5,5,-2", "like logits"),
        ("frame,x,y,score|a,5,5,0.7|b,5,5,", "row 3 has no score"),
        ("frame,x,y,score|a,,,0.7", "no position"),
        ("frame,x,y|a,5,", 'row 2 has no "y"'),
        ("frame,x,y|a,-1,-1|b,5,5", "row 2: the point .* off the 600×400 frame"),
        ("frame,x,y,width|a,5,5,5", "just one of these sets"),
        ("frame,x,y,box width,box height|a,5,5,5,5", '"box width" would not be read'),
        ("frame,x,y,det_score|a,5,5,0.1", '"det_score" would not be read'),
        ("frame,x,y,score,conf|a,5,5,1,1", "both give the score"),
        ("frame,x1,y1,x2,y2|a,50,50,20,20", "-30 wide"),
        ("frame,x,y,w,h|a,300,100,400,200|b,350,150,450,300", "far corner"),
        ("frame,x,y,width,height|a,30,10,600,400", "the frame's own"),
        ("frame,width,height,x1,y1,x2,y2|a,352,352,20,10,41,20", "neither the box's nor the frame's"),
        ("", "is empty"),
    ],
)
def test_tables_that_would_be_misread_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("threshold", [50, float("nan")])
def test_a_threshold_off_the_scale_is_refused(read, threshold):
    with pytest.raises(InputError, match="threshold is"):
        read("frame,x,y,score|a,5,5,0.7", threshold=threshold)
