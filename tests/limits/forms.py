"""The forms and query strings that a page offers, as samples to spoil."""

from html.parser import HTMLParser
from urllib.parse import parse_qsl, urljoin, urlsplit

BLANK = {
    "number": "1",
    "email": "ana@example.org",
    "date": "2040-01-01",
    "datetime-local": "2040-01-01T10:00",
}


class Offers(HTMLParser):
    """`found` holds (method, path, fields), with empty fields filled in. A file's value is None."""

    def __init__(self, address, page):
        super().__init__()
        self.address, self.found, self.fields, self.open = address, [], {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        if tag == "form":
            self.fields = {}
            path = urlsplit(urljoin(self.address, given.get("action"))).path
            self.found.append((given.get("method", "get").upper(), path, self.fields))
        elif tag in ("input", "textarea", "select") and name and name != "csrfmiddlewaretoken":
            blank = "" if kind == "hidden" else BLANK.get(kind, "word")
            self.fields.setdefault(name, None if kind == "file" else given.get("value") or blank)
            self.open = name
        elif tag == "option" and (self.fields.get(self.open) == "word" or "selected" in given):
            self.fields[self.open] = given.get("value", "")
        elif (link := urlsplit(urljoin(self.address, given.get("href") or given.get("src")))).query:
            self.found.append(("GET", link.path, dict(parse_qsl(link.query))))
