"""The Instruments tab."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QSizePolicy, QWidget

from rasch_desktop.formats.instrument_file import SUFFIX, load_instrument, save_instrument
from rasch_desktop.gui.activity import FileWrites
from rasch_desktop.gui.clinic import library
from rasch_desktop.gui.clinic.dialog import Notice, confirmed
from rasch_desktop.gui.clinic.editor import EditorDialog
from rasch_desktop.gui.clinic.lists import two_line_list
from rasch_desktop.gui.clinic.panes import Pane, blank_map, sheet
from rasch_desktop.gui.clinic.wording import WordingDialog
from rasch_desktop.gui.file_dialogs import choose_open, choose_save
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import Footnotes, button, column, label, row
from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.words import counted


class LibraryPage(QWidget):
    listed = Signal(list)
    """All the instruments."""

    def __init__(self, writes: FileWrites) -> None:
        super().__init__()
        self._writes, self._reading, self._changing = writes, Jobs(self), Jobs(self)
        self.instruments: list[Instrument] = []
        self.list = two_line_list(QListWidget(), "Instruments")
        self.title, self.about = label(role="heading", wrap=False), Footnotes()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.problem, self.map, side = Notice("warning"), Pane(), QWidget()
        adding = (
            button("A&dd from a File…", self._browse),
            button("&New from a Table…", lambda: EditorDialog(self.refresh, self).open()),
            label("To make one from your own data, analyse them and choose Publish as Instrument.", "muted"),
        )
        side.setLayout(column(self.list, *adding))
        side.setFixedWidth(250)
        self.remove_button = button("Remove…", self._remove)
        wording = button("Item &Wording…", lambda: WordingDialog(self.chosen, self.refresh, self).open())
        top = row(self.title, wording, button("E&xport…", self._export), self.remove_button)
        top.setStretch(0, 1)
        self.setLayout(
            row(side, column(top, self.problem, self.about, sheet(self.map)), margin=12, spacing=16)
        )
        self.setFocusProxy(self.list)
        self.list.currentRowChanged.connect(self._show)

    @property
    def chosen(self) -> Instrument:
        return self.instruments[self.list.currentRow()]

    def refresh(self, wanted: Instrument | None = None) -> None:
        def show(found: tuple[list[Instrument], list[str]]) -> None:
            key = (wanted or self.chosen).key if wanted or self.instruments else ""
            self.list.clear()
            self.instruments, problems = found
            for each in self.instruments:
                origin = "  ·  built in" * library.is_bundled(each)
                self.list.addItem(f"{each.name}\nVersion {each.version}{origin}")
            self.list.setCurrentRow(
                next((n for n, each in enumerate(self.instruments) if each.key == key), 0)
            )
            self.problem.say("\n".join(problems[:3]))
            self.listed.emit(self.instruments)

        self._reading.start(lambda _: library.read_library(), show)

    def add_file(self, path: Path) -> None:
        def add(found: tuple[Instrument, list[Instrument]]) -> None:
            instrument, others = found
            twin = next((each for each in others if each.key == instrument.key), instrument)
            text = "The file has the same calibration. Its wording and description will replace those here."
            if twin == instrument or confirmed(self, f"Replace {twin.title}?", text, "Replace"):
                self._changing.start(lambda _: library.add(instrument), lambda _: self.refresh(instrument))

        self._changing.start(lambda _: (load_instrument(path), library.read_library()[0]), add)

    def _browse(self) -> None:
        if path := choose_open(self, "Add an Instrument", {"Instruments": [SUFFIX]}):
            self.add_file(path)

    def _show(self, place: int) -> None:
        if place < 0:
            return
        shown = self.chosen
        self.title.setText(shown.title)
        size = f"{counted(len(shown.calibrated), 'item')} make the score, which needs at least {shown.least_items}."
        size += " A higher score is worse." * (not shown.higher_is_better)
        lines = size, shown.population and f"Intended for: {shown.population}", shown.notes, shown.citation
        self.about.show_notes([line for line in lines if line])
        self.remove_button.setEnabled(library.is_added(shown))
        self.map.present(lambda: blank_map(shown))

    def _export(self) -> None:
        shown = self.chosen
        if path := choose_save(
            self, "Export the Instrument", f"{shown.name} {shown.version}", {"Instrument": SUFFIX}
        ):
            self._writes.write(path, lambda _: save_instrument(shown, path))

    def _remove(self) -> None:
        shown = self.chosen
        if library.is_bundled(shown):
            question, text = f"Remove your wording of {shown.name}?", "The built-in instrument stays."
        else:
            question, text = f"Remove {shown.title}?", "Assessments already saved keep their own copy of it."
        if confirmed(self, question, text, "Remove"):
            self._changing.start(lambda _: library.remove(shown), lambda _: self.refresh())
