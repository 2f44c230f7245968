"""Template filters and tags for every page."""

from typing import Any

from django import template
from django.template.defaultfilters import linebreaksbr
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from survey.site.bundle import served_folder

register = template.Library()
# No raw HTML, and no images: they would load from another host.
_markdown = MarkdownIt("commonmark", {"html": False}).disable("image")


@register.simple_tag
def bundled(name: str) -> str:
    """The address of the reader's script or style sheet with this name."""
    return static(f"{served_folder()}/{name}")


@register.filter
def logo_url(file: str) -> str:
    return reverse("reader:logo", args=[file.rpartition("/")[2]])


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


@register.filter
def figure(value: float | None, decimals: int = 2) -> str:
    """A number, or a dash where it is undefined."""
    if value is None or value == "":
        return "–"
    return str(value) if isinstance(value, int) else f"{value:.{decimals}f}"


@register.filter
def breaks_after_labels(text: str) -> SafeString:
    """Lines such as "new cases: 8.4 to 18.7", which a narrow screen may break only after the colon."""
    return mark_safe(linebreaksbr(text).replace(": ", ": <wbr>"))


@register.filter
def at(container: Any, key: Any) -> Any:
    return container.get(key) if container else None


@register.filter
def seconds(milliseconds: float | None) -> str:
    return "time unknown" if milliseconds is None else f"{milliseconds / 1000:.1f} s"
