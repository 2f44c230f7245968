import zipfile

import pytest

from scoring.errors import InputError
from scoring.files import folders, zips
from scoring.files.folders import list_files, open_folder


def pack(folder, *names):
    with zipfile.ZipFile(folder / "study.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "content")
    return folder / "study.zip"


def listing(path):
    with open_folder(path) as folder:
        return [file.relative_to(folder).as_posix() for file in list_files(folder)]


def test_clutter_is_left_out_of_zips_and_folders(tmp_path):
    path = pack(
        tmp_path, "s/a.png", "__MACOSX/s/a.png", "s/._a.png", ".DS_Store", "s/Thumbs.db", "s/~$f.xlsx"
    )
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "unpacked")
    assert listing(path) == listing(tmp_path / "unpacked") == ["s/a.png"]


def test_the_unpacked_copy_is_removed(tmp_path):
    with open_folder(pack(tmp_path, "a.png")) as folder:
        assert (folder / "a.png").read_text() == "content"
    assert not folder.exists()


def test_names_from_windows_and_macos(tmp_path):
    path = pack(tmp_path, "s\\Mu__oz.png")
    path.write_bytes(path.read_bytes().replace(b"__", "ñ".encode()))
    assert listing(path) == ["s/Muñoz.png"]


@pytest.mark.parametrize("name", ["../a.png", "s/../../a.png", "..\\a.png", "/a.png", "C:\\a.png"])
def test_entries_cannot_leave_the_folder(tmp_path, name):
    with pytest.raises(InputError, match="points outside"):
        listing(pack(tmp_path, name))


def test_one_entry_cannot_replace_another(tmp_path):
    with pytest.raises(InputError, match="twice"):
        listing(pack(tmp_path, "s/a.png", "s\\a.png"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-30], "damaged"),
        (lambda data: data.replace(b"content", b"CONTENT"), "damaged"),
        (lambda data: data[: (at := data.index(b"PK\1\2") + 8)] + b"\1" + data[at + 1 :], "password"),
    ],
)
def test_unusable_zips_say_why(tmp_path, spoil, message):
    path = pack(tmp_path, "a.png")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=f"^study.zip .*{message}"):
        listing(path)


@pytest.mark.parametrize(
    "limit", [(folders, "MAX_FILES", 1), (folders, "MAX_UNPACKED_BYTES", 1), (zips, "MAX_INDEX_BYTES", 100)]
)
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(*limit)
    with pytest.raises(InputError, match=r"^study\.zip .* more than"):
        listing(pack(tmp_path, "a.png", "b.png"))


def test_a_wrong_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere does not exist"):
        listing(tmp_path / "nowhere")
