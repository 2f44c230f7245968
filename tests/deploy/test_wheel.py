"""The built wheel, far from the checkout."""

import ast
import io
import subprocess
import sys
from types import SimpleNamespace
from zipfile import ZipFile

import av
import pytest

from tests.deploy import wheel
from tests.deploy.programs import ROOT, attempt, bare_environment, fields, succeeded
from tests.deploy.visitor import Visitor
from tests.support.bodies import calibration_body, start_body
from tests.support.services import free_port, wait_until

PACKAGES = ["scoring", "survey", "frontend"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("wheel"), tmp_path_factory.mktemp("home")
    site = wheel.install(wheel.build(folder), folder / "env")
    options = {"cwd": home, "env": bare_environment(home)}
    return SimpleNamespace(site=site, bin=folder / "env" / "bin", home=home, options=options)


def python(installed, code):
    return succeeded(attempt([installed.bin / "python", "-c", code], **installed.options)).strip()


def files(root):
    paths = (path for package in PACKAGES for path in (root / package).rglob("*"))
    return {path.relative_to(root) for path in paths if path.is_file() and "__pycache__" not in path.parts}


def test_it_holds_every_file_and_is_what_gets_imported(installed):
    assert files(installed.site) == files(ROOT)
    assert python(installed, "import survey; print(survey.__file__)") == str(
        installed.site / "survey/__init__.py"
    )


def test_its_metadata_brings_everything_that_it_imports(installed):
    imported = set()
    for path in files(installed.site):
        for node in ast.walk(ast.parse((installed.site / path).read_text() if path.suffix == ".py" else "")):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    names = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert {"django", "numpy"} <= names
    # pytest is the control: it is installed here, and the wheel does not ask for it.
    absent = (
        f"from importlib.util import find_spec; print([n for n in {[*names, 'pytest']} if not find_spec(n)])"
    )
    assert python(installed, absent) == "['pytest']"


@pytest.mark.long
def test_the_demo_does_the_whole_job(installed):
    polypspot, port, log = installed.bin / "polypspot", free_port(), installed.home / "log"
    with log.open("w") as output:
        demo = subprocess.Popen(
            [polypspot, "demo", "--port", str(port)], stdout=output, stderr=output, **installed.options
        )
    try:
        wait_until(lambda: "Ctrl+C" in log.read_text() or demo.poll() is not None, "the demo", 240)
        assert demo.poll() is None, log.read_text()
        printed = fields(log.read_text())
        with Visitor(f"http://127.0.0.1:{port}") as visitor:
            visitor.read(printed["Reader link"], [])
            visitor.sign_in(printed)
            for page in ("/admin/", "/admin/system/", "/admin/studies/synthetic-demo/results/"):
                assert visitor.open_page(page)
            scored = visitor.readers("synthetic-demo")
            report = visitor.download("synthetic-demo", "report.html").decode()
            workbook = ZipFile(io.BytesIO(visitor.download("synthetic-demo", "results.xlsx")))
            models = visitor.download("synthetic-demo", "models.csv").decode()
            steps = visitor.ok(printed["Video"] + "start", "POST", json=start_body()).json()["timeline"]
            visitor.ok(printed["Video"] + "calibration", "POST", json=calibration_body())
            shown = next(step["stimulus"] for step in steps if step["type"] == "trial")
            clip = visitor.ok(printed["Video"] + shown["url"]).content
    finally:
        demo.terminate()
        demo.wait(60)
    assert "Traceback" not in log.read_text()
    # Never clicking misses all 13 lesions, and is right on the 19 clear frames.
    live = [(row["tp"], row["tn"], row["fp"], row["fn"]) for row in scored if row["source"] == "live"]
    assert live == [("0", "19", "0", "13")]
    assert "data:image/" in report
    assert "Toy network" in models
    with av.open(io.BytesIO(clip)) as video:
        assert sum(1 for _ in video.decode(video=0)) == shown["length"]
    assert workbook.testzip() is None
    assert (installed.home / ".polypspot" / "polypspot.sqlite3").exists()
