"""Unpack Debian packages beside the built programs, instead of installing them.

That needs no root, and runs none of a package's scripts: installing openarena-server would start
a public game server. The packages are GPL, so the project does not ship their files.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def unpack(package: str, programs: Path) -> Path:
    """The folder that holds the package's files. Only the first call downloads it."""
    folder = programs.parent / "bench-packages" / package
    if folder.is_dir():
        return folder
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        sys.exit(f"Debian's {package} is needed, and apt-get or dpkg-deb is missing here. "
                 f"Unpack that package into {folder}")
    print(f"downloading Debian's {package} into {folder}", file=sys.stderr)
    folder.parent.mkdir(exist_ok=True)
    # The folder takes its name last, so that an interrupted run leaves nothing that looks whole.
    with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        download = subprocess.run(
            ["apt-get", "-qq", "download", package], cwd=draft, capture_output=True, text=True
        )
        if download.returncode != 0:
            sys.exit(f"{download.stderr}cannot download Debian's {package}. "
                     "If apt's lists are missing or old, run apt-get update")
        archive = next(Path(draft).glob("*.deb"))
        if subprocess.run(["dpkg-deb", "-x", archive, "files"], cwd=draft).returncode != 0:
            sys.exit(f"cannot unpack Debian's {package} into {folder.parent}")
        Path(draft, "files").rename(folder)
    return folder


def find_file(package: str, pattern: str, programs: Path) -> Path:
    folder = unpack(package, programs)
    for path in folder.glob(pattern):
        return path
    sys.exit(f"Debian's {package} has no {pattern}. Delete {folder} to download it again")


def openarena_maps(programs: Path) -> Path:
    """The zip archive from which every server in the comparison gets its map."""
    return find_file("openarena-088-data", "**/baseoa/pak6-patch088.pk3", programs)
