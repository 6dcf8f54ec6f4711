"""Shows any figure, with its footnotes. Importing this module loads pyqtgraph."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from rasch_desktop.arrays import Ints
from rasch_desktop.gui.plot_view import PlotView
from rasch_desktop.gui.widgets import button, label
from rasch_desktop.results.figure import Figure

HELP = "To zoom, drag a box, hold Ctrl and scroll, or press + and −. Double-click or press 0 to reset."


class PlotPane(QWidget):
    picked = Signal(int, object)
    """The position of a facet, and the elements that the user chose."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.view = PlotView()
        self.notes = label(role="muted")
        self.reset = button("Reset Zoom", self.view.reset_zoom)
        self.reset.hide()
        corner = QHBoxLayout(self.view)
        corner.setContentsMargins(0, 4, 24, 0)
        corner.addWidget(self.reset, alignment=Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self.view, 1)
        self._layout.addWidget(self.notes)
        self.setFocusProxy(self.view)
        self.view.picked.connect(self.picked)
        self.view.zoom_changed.connect(self.reset.setVisible)

    def show_figure(self, figure: Figure) -> None:
        self.notes.setText(" ".join((*figure.notes, "Drag a box to zoom.")))
        # The notes settle the view's height first, so that the figure is drawn only once.
        self.view.figure = None
        self._layout.activate()
        self.view.setAccessibleName(figure.title)
        self.view.setAccessibleDescription(" ".join((*figure.notes, HELP)))
        self.view.figure = figure
        self.view.reset_zoom()
        self.view.centerOn(0, figure.start * self.view.page.height)
        for facet in self.view.selection:
            self.view.reveal(facet)

    def set_selection(self, facet: int, elements: Ints) -> None:
        """Highlight these elements, in this figure and in those shown later."""
        self.view.selection[facet] = elements
        self.view.redraw_selection()
        self.view.reveal(facet)
