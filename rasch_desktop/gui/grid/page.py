"""The data of a session, open to editing. Every change goes through the session, so it can be undone."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from rasch_desktop.arrays import Ints
from rasch_desktop.data import edit
from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.propose import Proposal, propose
from rasch_desktop.errors import Refusal
from rasch_desktop.gui.actions.marks import Marks
from rasch_desktop.gui.controls import pasted_rows, selected_spans, show_choice
from rasch_desktop.gui.grid import ranges
from rasch_desktop.gui.grid.cells import MISSING, STRAY, SYMBOLS
from rasch_desktop.gui.grid.column_panel import ColumnPanel
from rasch_desktop.gui.grid.finder import Finder
from rasch_desktop.gui.grid.layout_edits import Edit, set_reversed, set_role, spec_renamed
from rasch_desktop.gui.grid.link import SelectionLink
from rasch_desktop.gui.grid.view import CellView
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.session import Session
from rasch_desktop.gui.widgets import ask, button, column, label, menu_text, row, tell
from rasch_desktop.progress import Progress

T = TypeVar("T")
_KEYS = QKeySequence.StandardKey


class GridPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._copying, self._sorting = Jobs(self), Jobs(self)
        self.view, self.panel = CellView(editable=True), ColumnPanel()
        self.finder = Finder(self.view, session)
        self.status = label("", "muted", wrap=False)
        self.unsort = button(
            "Back to the file's order", lambda: self._arrange(np.sort(self.view.cells.rows), None), "link"
        )
        self.unsort.hide()
        tools = row(
            self.finder,
            self.status,
            None,
            self.unsort,
            label(f"{SYMBOLS[MISSING]} missing     {SYMBOLS[STRAY]} fits no code", "muted", wrap=False),
        )
        self.setLayout(row(column(tools, self.view), self.panel, margin=12, spacing=14))
        self.setFocusProxy(self.view)
        self._refresh()
        self._link = SelectionLink(self.view, session)

        session.data_changed.connect(self._refresh)
        self.view.installEventFilter(self)
        self.view.cells.typed.connect(self._type)
        self.view.role_chosen.connect(self._set_role)
        self.view.menu_opening.connect(self._extend_menu)
        self.view.selectionModel().currentChanged.connect(self._show_column)
        self.view.header.sectionDoubleClicked.connect(self._cycle_sort)
        self.panel.name.editingFinished.connect(self._rename)
        self.panel.role.activated.connect(self._role_picked)
        self.panel.backwards.clicked.connect(lambda: session.toggle_reversed(self.panel.item or ""))
        self.panel.editor.edited.connect(self._edit_layout)

    def find_text(self) -> None:
        self.finder.search.setFocus()
        self.finder.search.selectAll()

    def sort(self, position: int, descending: bool = False) -> None:
        """Only the view is sorted: the analysis and its tables keep the file's order."""
        by = self._session.dataset.columns[position]
        self._sorting.start(
            lambda _: edit.sort_order(by, descending),
            lambda rows: self._arrange(rows, (position, descending)),
        )

    def _arrange(self, rows: Ints, sorted_by: tuple[int, bool] | None) -> None:
        self.view.cells.arrange(rows, sorted_by)
        self.unsort.setVisible(sorted_by is not None)
        self._link.to_grid()
        self._show_column()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.matches(_KEYS.Copy):
            self._copy()
        elif event.matches(_KEYS.Paste):
            self._paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._clear()
        else:
            return False
        return True

    def _refresh(self) -> None:
        self.view.cells.marks = Marks(*self._session.inputs) if self._session.spec.revisions else None
        self.view.show_data(self._session.dataset, self._session.spec.layout)
        self._show_column()

    def _show_column(self) -> None:
        cells, at = self.view.cells, self.view.currentIndex()
        place, position = max(at.row(), 0), max(at.column(), 0)
        item = cells.item_at(cells.rows[place], position)
        self.panel.show_column(self._session.dataset, cells.layout, position, item)

    def _extend_menu(self, menu: QMenu, position: int) -> None:
        cells = self.view.cells
        menu.addSeparator()
        items = [cells.columns[at].name for at in self.view.selected_columns() if cells.role(at) == Role.ITEM]
        if items:
            backwards = set(items) <= set(cells.layout.reversed_items)
            reverse = menu.addAction(
                "Score in Reverse", lambda: self._edit_layout("Reverse", set_reversed(items, not backwards))
            )
            reverse.setCheckable(True)
            reverse.setChecked(backwards)
        menu.addAction("Sort Ascending", lambda: self.sort(position))
        menu.addAction("Sort Descending", lambda: self.sort(position, descending=True))
        menu.addAction("Rename", lambda: self._begin_rename(position))
        menu.addSeparator()
        for text, action in (("Copy", self._copy), ("Paste", self._paste), ("Clear Cells", self._clear)):
            menu.addAction(text, action)

    def _cycle_sort(self, position: int) -> None:
        self.sort(position, self.view.cells.sorted_by == (position, False))

    def _type(self, row: int, position: int, text: str) -> None:
        self._session.change("Edit Cell", edit.with_cells(self._session.dataset, [(row, position, text)]))

    def _copy(self) -> None:
        dataset, order = self._session.dataset, self.view.cells.rows
        if spans := selected_spans(self.view):
            self._copying.start(
                lambda p: ranges.copied(dataset, order, spans, p), QApplication.clipboard().setText
            )

    def _paste(self) -> None:
        dataset, order = self._session.dataset, self.view.cells.rows
        if (spans := selected_spans(self.view)) and (text := QApplication.clipboard().text()):
            self._edit_cells("Paste", lambda p: ranges.pasted(dataset, order, spans, pasted_rows(text), p))

    def _clear(self) -> None:
        dataset, order = self._session.dataset, self.view.cells.rows
        if spans := selected_spans(self.view):
            self._edit_cells("Clear Cells", lambda p: ranges.filled(dataset, order, spans, "", p))

    def _edit_cells(self, text: str, work: Callable[[Progress], Dataset]) -> None:
        self._in_background(work, lambda dataset: self._session.change(text, dataset))

    def _in_background(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """The outcome would overwrite an edit made meanwhile, so then it is dropped, with a message."""
        before, jobs = self._session.inputs, Jobs(self)

        def finish(outcome: T) -> None:
            if self._session.inputs == before:
                done(outcome)
            else:
                tell(self, "That change was not made", "The data changed while it was under way. Try again.")

        jobs.progressed.connect(lambda stage, _: self.status.setText(f"{stage}…"))
        jobs.start(work, finish)
        jobs.busy_changed.connect(self.status.clear)
        jobs.busy_changed.connect(jobs.deleteLater)

    def _edit_layout(self, text: str, change: Edit) -> None:
        spec = self._session.spec
        self._session.change(text, spec=replace(spec, layout=change(spec.layout)))

    def _role_picked(self) -> None:
        cells, position, role = self.view.cells, self.panel.position, Role(self.panel.role.currentData())
        # The box follows the session, which may yet refuse the change.
        show_choice(self.panel.role, cells.role(position).value)
        self._set_role([cells.columns[position].name], role)

    def _set_role(self, names: list[str], role: Role) -> None:
        layout = self._session.spec.layout
        if self._session.spec.statements.columns:
            tell(
                self,
                "The role was not changed",
                "These columns are set by the Facets file. To ignore a facet, leave its term blank under "
                "Settings, Statements.",
            )
            return
        self._complete(set_role(layout, names, role)(layout))

    def _complete(self, given: Layout) -> None:
        """New items need a coding, and what the data leave open is asked, never assumed."""

        def settle(proposal: Proposal) -> None:
            question = next((each for each in proposal.questions if each.must_ask), None)
            if question is None:
                self._edit_layout("Change Role", lambda _: proposal.layout)
                return
            answers = {menu_text(each.label): each for each in question.answers if not each.correction}
            if answer := answers.get(
                ask(self, "A question about the answers", question.text, (*answers, "Cancel"))
            ):
                self._complete(answer.apply(given))

        dataset = self._session.dataset
        self._in_background(lambda progress: propose(dataset, given, progress), settle)

    def _begin_rename(self, position: int) -> None:
        self.view.go_to(max(self.view.currentIndex().row(), 0), position)
        self.panel.name.setFocus()
        self.panel.name.selectAll()

    def _rename(self) -> None:
        session, position = self._session, self.panel.position
        old, new = session.dataset.columns[position].name, self.panel.name.text().strip()
        if new == old:
            return
        self.panel.name.setText(old)
        try:
            dataset = edit.with_column_name(session.dataset, position, new)
        except Refusal as refusal:
            tell(self, "The column was not renamed", str(refusal))
        else:
            session.change(f"Rename {old}", dataset, spec_renamed(session.spec, old, new))
