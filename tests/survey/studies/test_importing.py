"""What an import holds while it reads."""

import tracemalloc

from scoring.files.sources import read_source
from survey.studies.importing import import_study
from tests.support.studies import LEFT, write_source


def test_memory_does_not_grow_by_a_label_image_for_each_frame(db, tmp_path):
    source = write_source(tmp_path, {f"frame-{n}": [LEFT] for n in range(8)}, (1920, 1080))
    frames = list(read_source(source))
    tracemalloc.start()
    try:
        import_study(frames, "large")
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 2 * 1920 * 1080
