"""Installing the wheel in a fresh environment, without downloading its dependencies again."""

import shutil
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.deploy import compose
from tests.deploy.programs import ROOT, attempt, succeeded

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def build(folder):
    """From the files that the image copies, and no others."""
    source = folder / "source"
    for name in compose.copied(compose.resolve()["web"]):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, source / name)
    succeeded(attempt([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source]))
    shutil.rmtree(source)
    return next(folder.glob("*.whl"))


def install(wheel, folder):
    """Of our installed packages, it sees only those that the wheel's metadata asks for. Returns site-packages."""
    venv.create(folder, symlinks=True)
    succeeded(attempt([*PIP, "--python", folder / "bin" / "python", "install", "--no-deps", wheel]))
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (ours,) = metadata.distributions(path=[str(site)])
    for name in {name for name, _ in _needs(ours, "", set())}:
        package = metadata.distribution(name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(package.locate_file(top))
    return site


def _needs(package, extra, found):
    for need in map(Requirement, package.requires or []):
        if need.marker and not need.marker.evaluate({"extra": extra}):
            continue
        needed = metadata.distribution(need.name)
        assert need.specifier.contains(needed.version, prereleases=True), f"{need} is not what is installed"
        for wanted in {"", *need.extras}:
            if (key := (canonicalize_name(need.name), wanted)) not in found:
                found.add(key)
                _needs(needed, wanted, found)
    return found
