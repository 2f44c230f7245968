"""Log formatting."""

import logging
import re

LINK = re.compile(r"(/[rcoute]/|/welcome/[\w-]+/)[\w-]+")


class WithoutTokens(logging.Formatter):
    """Whoever holds a reader's or an expert's link can answer in their name, so no log may hold one."""

    def format(self, record: logging.LogRecord) -> str:
        return LINK.sub(r"\1<link>", super().format(record))
