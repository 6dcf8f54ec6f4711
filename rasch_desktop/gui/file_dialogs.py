"""Choosing files and folders."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QDir, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget
from shiboken6 import isValid

from rasch_desktop.gui.settings import settings
from rasch_desktop.gui.widgets import ask


def choose_open(
    parent: QWidget, title: str, kinds: dict[str, Sequence[str]], private: bool = False
) -> Path | None:
    """`kinds` gives the suffixes of each kind of file, such as `{"Projects": [".rasch"]}`."""
    filters = [f"{kind} ({' '.join('*' + s for s in suffixes)})" for kind, suffixes in kinds.items()]
    dialog = QFileDialog(parent, title, _last_folder(), ";;".join([*filters, "All files (*)"]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog, parent, private)


def choose_save(
    parent: QWidget, title: str, name: str, kinds: dict[str, str], private: bool = False
) -> Path | None:
    """`name` has no suffix; `kinds` gives each kind its suffix, such as `{"PNG image": ".png"}`."""
    suffixes = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds.items()}
    dialog = QFileDialog(parent, title, _last_folder(), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    first = next(iter(kinds.values()))
    dialog.setDefaultSuffix(first)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile("".join(c if c.isalnum() or c in " -_." else "_" for c in name) + first)
    path = _chosen(dialog, parent, private)
    if path is None or path.suffix.lower() in kinds.values():
        return path
    # Such as "study v1.2", or the data file itself. The dialog has not asked about the completed name.
    path = path.with_name(path.name + suffixes[dialog.selectedNameFilter()])
    if path.exists() and ask(parent, title, f"{path.name} exists.", ("Replace", "Cancel")) == "Cancel":
        return None
    return path


def choose_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, _last_folder(), "")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _chosen(dialog, parent, private=False)


def _last_folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    # Given a folder that does not exist, the dialog would offer its name as the file's.
    folders = (str(settings().value("folder", documents)), documents)
    return next((folder for folder in folders if QDir(folder).exists()), QDir.homePath())


def _chosen(dialog: QFileDialog, parent: QWidget, private: bool) -> Path | None:
    """A private choice is kept neither in our settings nor in Qt's: its folder may be named after a patient."""
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    if not isValid(parent):  # It closed when its own work ended, and took the dialog with it.
        return None
    if private:
        dialog.setDirectory(_last_folder())
        dialog.setHistory([])
    elif path:
        settings().setValue("folder", str(path.parent))
    dialog.deleteLater()
    return path
