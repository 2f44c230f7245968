"""The manual's links lead somewhere, and the README leads to every page."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).resolve().parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))


@cache
def tokens(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    titles = (tokens(page)[at + 1] for at, one in enumerate(tokens(page)) if one.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.content.lower()).replace(" ", "-") for title in titles}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    for child in (child for one in tokens(page) for child in one.children or ()):
        address = str(child.attrs.get("href") or child.attrs.get("src") or "")
        if address and "://" not in address:
            name, _, anchor = address.partition("#")
            yield (page.parent / name).resolve() if name else page, anchor


def test_every_link_and_anchor_resolves():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert MANUAL
    assert [page.name for page in MANUAL if page not in linked] == []
