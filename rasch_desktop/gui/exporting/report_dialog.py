"""What goes into the report."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QRadioButton, QTreeWidget, QTreeWidgetItem, QWidget

from rasch_desktop.gui.settings import settings
from rasch_desktop.gui.widgets import button, column, heading, label, row
from rasch_desktop.results.output import Output

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ReportDialog(QDialog):
    def __init__(self, outputs: Sequence[Output], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Report")
        self.workbook = QRadioButton("&Excel workbook: every row, and charts that you can restyle")
        self.pdf = QRadioButton("&PDF: pages to read, print or send")
        (self.pdf if settings().value("report") == ".pdf" else self.workbook).setChecked(True)

        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setColumnCount(2)
        self.tree.setColumnWidth(0, 380)
        self.tree.setAccessibleName("Tables and figures in the report")
        self.lines: dict[Output, QTreeWidgetItem] = {}
        sections: dict[str, QTreeWidgetItem] = {}
        bold = self.font()
        bold.setBold(True)
        for output in outputs:
            if output.section not in sections:
                section = sections[output.section] = QTreeWidgetItem(self.tree, [output.section])
                section.setFlags(section.flags() | Qt.ItemFlag.ItemIsAutoTristate)
                section.setFont(0, bold)
            texts = [output.title, "Figure" if output.kind == "figure" else ""]
            self.lines[output] = QTreeWidgetItem(sections[output.section], texts)
        self.tree.expandAll()

        self._count, self.export = label(role="muted", wrap=False), button("Export…", self.accept, "primary")
        self.export.setDefault(True)
        ticks = row(
            button("The Usual", lambda: self._tick(lambda output: output.in_report), "link"),
            button("All", lambda: self._tick(lambda _: True), "link"),
            button("None", lambda: self._tick(lambda _: False), "link"),
            None,
            self._count,
        )
        ends = row(None, self.export, button("Cancel", self.reject))
        self.setLayout(
            column(
                heading("Export the report"), self.workbook, self.pdf, 4, self.tree, ticks, 4, ends, margin=20
            )
        )
        self.resize(560, 620)
        self._tick(lambda output: output.in_report)
        self.tree.itemChanged.connect(self._recount)

    @property
    def suffix(self) -> str:
        return ".pdf" if self.pdf.isChecked() else ".xlsx"

    @property
    def chosen(self) -> list[str]:
        return [output.id for output, line in self.lines.items() if line.checkState(0) == _ON]

    def accept(self) -> None:
        settings().setValue("report", self.suffix)
        super().accept()

    def _tick(self, wanted: Callable[[Output], bool]) -> None:
        for output, line in self.lines.items():
            line.setCheckState(0, _ON if wanted(output) else _OFF)
        self._recount()

    def _recount(self) -> None:
        self._count.setText(f"{len(self.chosen)} of {len(self.lines)} chosen")
        self.export.setEnabled(bool(self.chosen))
