"""Freeze the installed program, and pack it. scripts/build.py runs this in an empty folder."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from rasch_desktop.bundled import RESOURCES
from rasch_desktop.version import __version__

HERE, FROZEN = Path(__file__).parent, Path("frozen").resolve()
FOLDER, ICON = FROZEN / "rasch-desktop", RESOURCES / "icons" / "app.svg"


def draw_icons() -> None:
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save("icon.png")
    for name in ("icon.ico", "icon.icns"):
        Image.open("icon.png").save(name)


def pack_linux(stem: str) -> None:
    shutil.copytree(HERE / "linux", FOLDER, dirs_exist_ok=True)
    shutil.copy(ICON, FOLDER / "rasch-desktop.svg")
    (FOLDER / "NOTICES.txt").symlink_to("_internal/rasch_desktop/resources/NOTICES.txt")
    tar = [
        "tar",
        "--owner=0",
        "--group=0",
        "-I",
        "gzip -9",
        "-cf",
        f"{stem}.tar.gz",
        "-C",
        str(FROZEN),
        FOLDER.name,
    ]
    subprocess.run(tar, check=True)


def pack_windows(stem: str) -> None:
    shutil.copy("NOTICES.txt", FOLDER)
    shutil.make_archive(stem, "zip", FROZEN, FOLDER.name)
    usual = Path(os.environ["PROGRAMFILES(X86)"]) / "Inno Setup 6"
    compiler = shutil.which("iscc") or shutil.which("iscc", path=usual)
    if not compiler:
        sys.exit("The portable archive is built. The installer needs Inno Setup 6.3 or later.")
    defines = [f"/DVersion={__version__}", f"/DWork={Path.cwd()}"]
    output = [f"/O{Path(stem).parent}", f"/F{Path(stem).name}-setup"]
    subprocess.run([compiler, "/Q", *defines, *output, HERE / "windows" / "installer.iss"], check=True)


def pack_macos(stem: str) -> None:
    # Unlike zipfile, ditto keeps the links and modes that the app's signature covers.
    subprocess.run(
        ["ditto", "-c", "-k", "--keepParent", FROZEN / "Rasch Desktop.app", f"{stem}.zip"], check=True
    )


if __name__ == "__main__":
    system, pack = {
        "linux": ("linux", pack_linux),
        "win32": ("windows", pack_windows),
        "darwin": ("macos", pack_macos),
    }[sys.platform]
    out = Path(sys.argv[1])
    out.mkdir(exist_ok=True)
    draw_icons()
    places = ["--distpath", str(FROZEN), "--workpath", "work"]
    PyInstaller.__main__.run([str(HERE / "bundle.spec"), "--noconfirm", "--log-level", "WARN", *places])
    name = f"rasch-desktop-{__version__}-{system}-{platform.machine().lower()}"
    pack(str(out / name))
    for path in sorted(out.glob(f"{name}*")):
        print(f"Built {path} ({path.stat().st_size / 1e6:.0f} MB).")
