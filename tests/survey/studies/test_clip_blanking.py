"""No pixel of a clip that is to be hidden gets out, before or after the worker has encoded it again."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from scoring.errors import InputError
from survey.backups.writing import back_up
from survey.integrity import files
from survey.integrity.models import MissingFiles
from survey.studies import blanking, storage, stored_files
from survey.studies.clips import read_tracks
from survey.studies.copying import copy_study
from survey.studies.deleting import delete_study
from survey.studies.lifecycle import open_study
from tests.support.clips import LENGTH, UPPER, make_clip_study, on
from tests.support.recordings import played

CORNER = [0, 0, 0.25, 0.125]


@pytest.fixture(
    params=["django.core.files.storage.FileSystemStorage", "django.core.files.storage.InMemoryStorage"]
)
def study(request, transactional_db, tmp_path, settings):
    """In a folder, and in a storage whose files are not on disk, as S3's are not."""
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": request.param}}
    return make_clip_study(tmp_path, {"one": [UPPER]}, opened=False)


def is_hidden(content, tmp_path):
    """Whether the corner is black in every picture of a JPEG or an MP4. The rest must not be."""
    if content.startswith(b"\xff\xd8"):
        pictures = np.array([Image.open(BytesIO(content))])
    else:
        (tmp_path / "seen.mp4").write_bytes(content)
        pictures = np.array([picture for _, picture in played(tmp_path / "seen.mp4")])
        assert len(pictures) == LENGTH
    assert pictures[:, :, 90:, 0].min() > 150
    return pictures[:, :30, :80].max() < 40


def stored_pictures():
    return [
        storage.read(name)
        for name in stored_files.present_files()
        if Path(name).suffix in (".jpg", ".mp4") and name.startswith("frames")
    ]


def test_blanking_from_the_request_to_the_opening(study, tmp_path):
    blanking.blank_area(study, None, CORNER, "Ana")
    clip = study.stimuli.get()
    for refused in (
        lambda: blanking.video_name(clip),
        lambda: open_study(study),
        lambda: copy_study(study, "Ana"),
    ):
        with pytest.raises(blanking.BeingBlanked):
            refused()
    with blanking.video_file(clip) as path:
        given = [path.read_bytes(), blanking.picture(clip), blanking.still(clip, 7)]
    back_up(tmp_path / "backup.zip", lambda *_: None)
    with ZipFile(tmp_path / "backup.zip") as backup:
        given += [backup.read(name) for name in backup.namelist() if name.endswith((".jpg", ".mp4"))]
    assert [is_hidden(one, tmp_path) for one in given] == [True] * 5

    blanking.blank_job(study.id)
    clip = study.stimuli.get()
    video = storage.read(blanking.video_name(clip))
    assert is_hidden(video, tmp_path) and clip.video_bytes == len(video)
    copied = copy_study(study, "Ana").stimuli.get()
    assert storage.read(copied.video.name) == video and not copied.unblanked_video
    assert read_tracks(copied).count == 1

    open_study(study)
    blanking.blank_job(study.id)
    assert [is_hidden(one, tmp_path) for one in stored_pictures()] == [True] * 4
    assert storage.read(study.stimuli.get().video.name) == video


def test_undoing_losing_and_deleting(study, tmp_path):
    original = storage.read(study.stimuli.get().video.name)
    blanking.blank_area(study, None, CORNER, "Ana")
    blanking.blank_job(study.id)
    blanking.undo_blanks(study, None, "Ana")
    assert storage.read(blanking.video_name(study.stimuli.get())) == original
    blanking.blank_job(study.id)
    assert [is_hidden(one, tmp_path) for one in stored_pictures()] == [False] * 2

    copy = copy_study(study, "Ana")
    blanking.blank_area(study, None, CORNER, "Ana")
    blanking.blank_job(study.id)
    delete_study(study, "Ana")
    clip = copy.stimuli.get()
    assert stored_files.present_files() == {clip.image.name, clip.video.name, clip.truth.tracks.name}

    # The lesion is last seen in video frame 14.
    x, y, _ = on(UPPER, 14)
    assert [Image.open(BytesIO(blanking.still(clip, k))).getpixel((x, y))[2] > 150 for k in (14, 15, 29)] == [
        True,
        False,
        False,
    ]
    with pytest.raises(InputError, match="no video frame 30"):
        blanking.still(clip, 30)

    default_storage.delete(clip.video.name)
    files.check()
    assert "lost the video or truth of 1 of its clips" in str(MissingFiles.objects.get())
