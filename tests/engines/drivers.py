"""Starting Firefox and WebKit, cut off from everything but loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

GECKO = Path(__file__).parents[2] / ".venv" / "gecko" / "bin"
FIREFOX_QUIET = {
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,
}


def program(name):
    """Given a path, Selenium never runs its manager, which downloads drivers and sends statistics."""
    found = shutil.which(name) or shutil.which(name, path=GECKO)
    assert found, f"{name} is not installed: run tests/engines/install.sh"
    return found


def environment(home):
    kept = {name: os.environ[name] for name in ("PATH", "LANG", "TMPDIR") if name in os.environ}
    return kept | {"HOME": str(home), "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory"}


def confine(options, proxy):
    """Whatever no setting turns off goes to a proxy that refuses it."""
    options.set_capability(
        "proxy", {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]}
    )
    return options


@contextmanager
def dead_end():
    """A port that is held, and takes no connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def screen():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1100x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


@contextmanager
def firefox(home, proxy, display=None):
    options = confine(webdriver.FirefoxOptions(), proxy)
    options.binary_location = program("firefox-esr")
    if not display:
        options.add_argument("-headless")
    for name, value in FIREFOX_QUIET.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(
        program("geckodriver"), env=environment(home) | {"DISPLAY": display or ""}
    )
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(home, proxy):
    with screen() as display:
        settings = {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment(home) | settings)
        service.start()
        try:
            # Selenium's own class for WebKit trips one of Selenium's deprecation warnings.
            options = confine(webdriver.WebKitGTKOptions(), proxy)
            config = ClientConfig(service.service_url, timeout=120)
            with webdriver.Remote(RemoteConnection(client_config=config), options=options) as driver:
                driver.display = display
                yield driver
        finally:
            service.stop()
