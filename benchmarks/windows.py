"""Chromium, Firefox and WebKit, each in a window on an X screen of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import sync_playwright

from tests.engines import drivers
from tests.support.browsers import launch

WIDTH, HEIGHT = 1000, 700


class Window(NamedTuple):
    """`run` takes the body of a function, and its arguments."""

    display: str
    open: Callable[[str], object]
    run: Callable[..., Any]


@contextmanager
def chromium(home: Path) -> Iterator[Window]:
    with drivers.screen() as display, sync_playwright() as playwright:
        settings = drivers.environment(home) | {"DISPLAY": display}
        browser = launch(playwright, f"--window-size={WIDTH},{HEIGHT}", headless=False, env=settings)
        page = browser.new_page(no_viewport=True)

        def run(body: str, *arguments: Any) -> Any:
            return page.evaluate(f"(all) => (function () {{ {body} }})(...all)", list(arguments))

        yield Window(display, page.goto, run)
        browser.close()


@contextmanager
def firefox(home: Path) -> Iterator[Window]:
    with (
        drivers.screen() as display,
        drivers.dead_end() as proxy,
        drivers.firefox(home, proxy, display) as driver,
    ):
        driver.set_window_size(WIDTH, HEIGHT)
        yield Window(display, driver.get, driver.execute_script)


@contextmanager
def webkit(home: Path) -> Iterator[Window]:
    with drivers.dead_end() as proxy, drivers.webkit(home, proxy) as driver:
        driver.set_window_size(WIDTH, HEIGHT)
        yield Window(driver.display, driver.get, driver.execute_script)


ENGINES = {"chromium": chromium, "firefox": firefox, "webkit": webkit}
