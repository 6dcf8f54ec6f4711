"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence, QUndoGroup
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar

from rasch_desktop.bundled import NOTICES
from rasch_desktop.gui import recent, theme
from rasch_desktop.gui.help.commands import HELP_PAGES, Help
from rasch_desktop.gui.widgets import menu_text, tell
from rasch_desktop.version import __version__

if TYPE_CHECKING:
    from rasch_desktop.gui.window import MainWindow

Key = QKeySequence.StandardKey
_REVISING = {
    "&Drop Items…": "drop",
    "Drop Se&lected Persons": "drop persons",
    "R&everse Items…": "reverse",
    "&Merge Answers…": "merge",
    "&Combine into a Subtest…": "subtest",
    "Split &by Group…": "split",
    "&Anchor to an Earlier Analysis…": "anchor",
    "&Guided Reduction…": "reduce",
}


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._conditions: dict[QAction, Callable[[], bool]] = {}
        self.undo_group = QUndoGroup(window)
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._analysis(bar.addMenu("&Analysis"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def refresh(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(self._window.working and condition())

    def _add_for_work(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        *keys: Key | str,
        when: Callable[[], bool] = lambda: True,
    ) -> None:
        """An entry that needs the workspace to be showing."""
        self._conditions[_add(menu, text, act, *keys)] = when

    def _file(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add_for_work, menu)
        _add(menu, "&Open…", window.browse, Key.Open)
        recent_menu = menu.addMenu("Open &Recent")
        recent_menu.aboutToShow.connect(lambda: self._list_recent(recent_menu))
        _add(menu, "&Paste from a Spreadsheet", window.paste, "Ctrl+Shift+V")
        menu.addSeparator()
        add("&Save Project", lambda: window.document.save(), Key.Save)
        add("Save Project &As…", lambda: window.document.save_as(), Key.SaveAs, "Ctrl+Shift+S")
        add("&Export Report…", lambda: window.workspace.export_report(), "Ctrl+E", when=self._has_results)
        add("Export &Data with Measures…", lambda: window.workspace.export_data(), when=self._has_results)
        add("Export All Fi&gures…", lambda: window.workspace.export_figures(), when=self._has_results)
        add("Export &Facets Score File…", lambda: window.workspace.export_score_file(), when=self._has_facets)
        add(
            "Export Facets A&nchor File…",
            lambda: window.workspace.export_anchor_file(),
            when=self._has_facets,
        )
        add("Export &Winsteps Files…", lambda: window.workspace.export_winsteps_files(), when=self._is_rasch)
        menu.addSeparator()
        add("&Close Project", window.close_project, Key.Close)
        _add(menu, "&Quit", window.close, Key.Quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _is_rasch(self) -> bool:
        analysis = self._window.workspace.session.current_analysis
        return analysis is not None and analysis.fit.two_facet_rasch

    def _has_results(self) -> bool:
        return self._window.workspace.session.current_analysis is not None

    def _has_facets(self) -> bool:
        analysis = self._window.workspace.session.current_analysis
        return analysis is not None and analysis.fit.rasch and not analysis.fit.responses.plain

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent.files():
            _add(menu, menu_text(str(path)), partial(self._window.open, path))
        menu.addSeparator()
        _add(menu, "&Clear the List", self._clear_recent).setEnabled(bool(recent.files()))

    def _clear_recent(self) -> None:
        recent.clear()
        self._window.start_page.list_recent_files()

    def _edit(self, menu: QMenu) -> None:
        for action, key in (
            (self.undo_group.createUndoAction(menu, "&Undo"), Key.Undo),
            (self.undo_group.createRedoAction(menu, "&Redo"), Key.Redo),
        ):
            action.setShortcuts(key)
            menu.addAction(action)
        menu.addSeparator()
        for text, key in (("&Copy", Key.Copy), ("&Paste", Key.Paste), ("Select &All", Key.SelectAll)):
            # The keys are only displayed here; whatever has the focus gives them their meaning.
            _add(menu, text, partial(_press, key), key).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        menu.addSeparator()
        self._add_for_work(menu, "&Find in the Data", lambda: self._window.workspace.find_text(), Key.Find)

    def _analysis(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add_for_work, menu)
        add("&Settings…", lambda: window.workspace.change_settings(), "Ctrl+,")
        add("&Run", lambda: window.workspace.run(), "Ctrl+R", "F5")
        add(
            "S&top",
            lambda: window.workspace.estimating.cancel(),
            Key.Cancel,
            when=lambda: window.workspace.estimating.busy,
        )
        menu.addSeparator()
        for text, name in _REVISING.items():
            add(text, partial(self._revise, name), when=self._revisable)
        add(
            "Re&visions…",
            partial(self._revise, "revisions"),
            when=lambda: bool(window.workspace.session.spec.revisions),
        )
        menu.addSeparator()
        add(
            "&Publish as Instrument…",
            lambda: window.workspace.publish(),
            when=lambda: window.workspace.publishable and not window.workspace.session.stale,
        )
        for action in menu.actions():
            action.setMenuRole(QAction.MenuRole.NoRole)  # macOS would take Settings for the preferences.

    def _revise(self, name: str) -> None:
        self._window.workspace.revise(name)

    def _revisable(self) -> bool:
        analysis = self._window.workspace.session.current_analysis
        return analysis is not None and not analysis.fit.responses.statements

    def _view(self, menu: QMenu) -> None:
        window = self._window
        self._add_for_work(menu, "&Data", lambda: window.workspace.go_to(0), "Ctrl+1")
        self._add_for_work(menu, "&Results", lambda: window.workspace.go_to(1), "Ctrl+2")
        self._add_for_work(menu, "H&istory", lambda: window.workspace.go_to(2), "Ctrl+3")
        menu.addSeparator()
        _add(menu, "&Home", window.show_home)
        _add(menu, "&Clinic", window.show_clinic)
        menu.addSeparator()
        appearance, group = menu.addMenu("&Appearance"), QActionGroup(menu)
        for scheme, title in theme.SCHEMES.items():
            action = group.addAction(_add(appearance, f"&{title}", partial(theme.choose, scheme)))
            action.setCheckable(True)
            action.setChecked(scheme == theme.chosen())

    def _help(self, menu: QMenu) -> None:
        commands = Help(self._window)
        commands.offer_in_dialogs(_add(menu, "&Help on This Page", commands.show, "F1", Key.HelpContents))
        for text, address in HELP_PAGES.items():
            _add(menu, text, partial(commands.show, address))
        menu.addSeparator()
        _add(menu, "Self-&Test…", commands.self_test)
        if NOTICES.exists():
            _add(menu, "&Licence Notices", partial(commands.show, "licences"))
        _add(menu, "&About Rasch Desktop", self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _about(self) -> None:
        tell(
            self._window,
            f"Rasch Desktop {__version__}",
            "Rasch and item response analysis. It works offline: your data stay on this computer.",
        )


def _add(menu: QMenu, text: str, act: Callable[[], object], *keys: Key | str) -> QAction:
    action = QAction(text, menu)
    menu.addAction(action)
    action.triggered.connect(lambda: act())
    bindings = (
        QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in keys
    )
    # A sequence given twice would be ambiguous, and do nothing.
    action.setShortcuts(list({each.toString(): each for some in bindings for each in some}.values()))
    return action


def _press(key: Key) -> None:
    # The menu bar would answer the keys by calling this again.
    if (focused := QApplication.focusWidget()) and not isinstance(focused, QMenuBar):
        keys = QKeySequence(key)[0]  # type: ignore[index]
        QApplication.sendEvent(focused, QKeyEvent(QEvent.Type.KeyPress, keys.key(), keys.keyboardModifiers()))
