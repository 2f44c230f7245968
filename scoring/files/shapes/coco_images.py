"""Which frame a COCO `image_id` stands for. It is looked up, and never guessed from an order."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from scoring.errors import InputError, refuse
from scoring.files.documents import as_id, load_json, shown
from scoring.files.names import FrameNames
from scoring.files.shapes.shape import Space, stated_space


@dataclass
class Images:
    """By the value of an entry's `key`: its frame and stated size, or the name that is no frame's and a fault.

    `rival` is another way to read the same ids, which gives other frames.
    """

    frames: dict[str, str] = field(default_factory=dict)
    sizes: dict[str, Space] = field(default_factory=dict)
    unknown: dict[str, str] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    rival: "Images | None" = None
    key: str = "image_id"

    def add_unknown(self, key: str, written: str, names: FrameNames) -> None:
        hint = names.suggest(written[:200])
        self.unknown[key] = written
        self.faults[key] = (
            f"there is no frame {shown(written)}. Correct the name or remove its objects.{hint}"
        )


def has_images(document: Any) -> bool:
    return (
        isinstance(document, dict) and isinstance(document.get("images"), list) and bool(document["images"])
    )


def listed_images(document: Any, name: str, names: FrameNames) -> Images:
    """The frames of a document's own `images`. `name` is its path, which may tell one split from another."""
    images, problems, file = Images(), [], PurePath(name)
    folders = (
        f"{file.parent.as_posix()}/" if file.parent.name else "",
        "",
        f"{file.stem.rpartition('_')[2]}/",
    )
    paths: dict[str, str] = {}
    for number, entry in enumerate(document["images"], 1):
        place = f"{name}, image {number}"
        fields = entry if isinstance(entry, dict) else {}
        key, path, extra = as_id(fields.get("id")), fields.get("file_name"), fields.get("extra")
        if not key or not isinstance(path, str):
            problems.append(f'{place} needs an "id" and a "file_name".')
            continue
        # Roboflow renames images, and keeps the old name in "extra".
        old = [as_id(extra.get("name"))] if isinstance(extra, dict) else []
        spellings = (folder + spelling for spelling in (path, *old) for folder in folders)
        if key in images.frames or key in images.unknown:
            problems.append(f"{place} repeats the id {shown(key)}. Give each image its own.")
        elif (frame := next(filter(None, map(names.find_file, spellings)), None)) is None:
            images.add_unknown(key, path, names)
        elif frame in paths:
            problems.append(f'{place}: {shown(path)} and {shown(paths[frame])} are both "{frame}". Keep one.')
        else:
            paths[frame], images.frames[key] = path, frame
            try:
                if space := stated_space(fields.get("width"), fields.get("height")):
                    images.sizes[key] = space
            except InputError as error:
                problems.append(f"{place}: {error}")
    refuse(f"{name} cannot be used yet:", problems)
    return images


def predicted_images(
    document: Any, entries: list[dict[str, Any]], name: str, frames: Collection[str], beside: Sequence[Path]
) -> Images:
    """Resolve a model's entries by the document's own `images`, by their own names, or by a file beside it."""
    if has_images(document):
        return _of_model(document, name, frames)
    files = {as_id(entry.get("file_name")) for entry in entries}
    if "" in files or not (by_file := _named(files, frames)).frames:
        return _by_id(entries, name, frames, beside)
    # Ultralytics' ids are the files' stems, whatever a COCO file beside them says. That may still state sizes.
    with suppress(InputError):
        by_id = _by_id(entries, name, frames, beside)
        pairs = {(as_id(entry.get("image_id")), as_id(entry["file_name"])) for entry in entries}
        if by_id.sizes and all(by_id.frames.get(key) == by_file.frames.get(file) for key, file in pairs):
            by_id.rival = None
            return by_id
    by_file.key = "file_name"
    return by_file


def _by_id(
    entries: list[dict[str, Any]], name: str, frames: Collection[str], beside: Sequence[Path]
) -> Images:
    ids = {as_id(entry.get("image_id")) for entry in entries} - {""}
    named = _named(ids, frames)
    numbers = any(key.isdecimal() for key in ids)
    if numbers or named.unknown:
        if found := _beside(name, ids, frames, beside):
            if not named.unknown and any(found.frames.get(key) != named.frames[key] for key in ids):
                found.rival = named
            return found
        if numbers and not named.frames:
            raise InputError(
                f"{name} gives image ids such as {shown(min(ids))}, and nothing says which frames they are. "
                'Zip it with the COCO file that lists those "images", or use frame names as "image_id".'
            )
        if numbers:
            named.notes.append("Each image_id was read as a frame's name, not as its place in a list.")
    return named


def _named(ids: set[str], frames: Collection[str]) -> Images:
    names, images = FrameNames(frames), Images()
    # COCO's own convention: the image 000042.jpg has the id 42.
    padded: dict[str, list[str]] = {}
    for frame in filter(str.isdecimal, frames):
        padded.setdefault(frame.lstrip("0") or "0", []).append(frame)
    for key in sorted(ids):
        if found := names.find(key) or (len(padded.get(key, [])) == 1 and padded[key][0]):
            images.frames[key] = found
        else:
            images.add_unknown(key, key, names)
    return images


def _beside(name: str, ids: set[str], frames: Collection[str], files: Sequence[Path]) -> Images | None:
    """Of the files that list every id, one that names the frames. Two that disagree are refused."""
    found: dict[Path, Images] = {}
    for file in files:
        with suppress(InputError):  # Any other JSON may lie in the same folder.
            if has_images(document := load_json(file, file.name)):
                images = _of_model(document, file.name, frames)
                if ids <= images.frames.keys() | images.unknown.keys():
                    found[file] = images
    if not found:
        return None
    fitting = [file for file in found if ids <= found[file].frames.keys()] or list(found)[:1]
    first = found[fitting[0]]
    for file in fitting[1:]:
        other = found[file]
        sized = ids & first.sizes.keys() & other.sizes.keys()
        if any(first.frames[key] != other.frames[key] for key in ids) or any(
            first.sizes[key] != other.sizes[key] for key in sized
        ):
            raise InputError(
                f"{fitting[0].name} and {file.name} disagree on the images that the ids in {name} stand for. "
                "Keep only the right one beside it."
            )
        first.sizes = other.sizes | first.sizes
    first.notes.insert(0, f"The image ids were looked up in {fitting[0].name}.")
    return first


def _of_model(document: Any, name: str, frames: Collection[str]) -> Images:
    images = listed_images(document, name, FrameNames(frames))
    if not images.frames:
        first = next(iter(images.faults.values()))
        refuse(f"{name} cannot be used yet:", [f"None of its images is a frame: {first}"])
    listed = set(images.frames.values())
    if absent := [frame for frame in frames if frame not in listed]:
        images.notes.append(
            f'Not among the "images" of {name}, and counted as having no detection: '
            f'{len(absent)} of {len(frames)} frames, such as "{absent[0]}".'
        )
    return images
