"""A many-facet model, without syntax."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHeaderView, QListWidget, QListWidgetItem, QWidget

from rasch_desktop.gui.controls import SheetView, choice_box, compact, selected_spans, show_choice
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import column, heading, label, row, scrolling, tooltip
from rasch_desktop.gui.wizard.draft import Draft
from rasch_desktop.gui.wizard.elements import NUMBER, Elements
from rasch_desktop.gui.wizard.facet_review import FacetReview
from rasch_desktop.models.choices import MODELS
from rasch_desktop.models.facet_edits import groups_from_column, settings_of
from rasch_desktop.models.statements.apply import bias_terms
from rasch_desktop.models.statements.routes import EXPRESSIBLE, own_thresholds, with_own_thresholds
from rasch_desktop.words import listed

QUALITIES = {
    "Own thresholds": "Each element uses the rating scale in its own way (partial credit).",
    "Positive": "A higher measure means higher scores: abler, more lenient, easier.",
    "Non-centred": "Its mean is free. The other facets average 0, unless they are anchored.",
    "Dummy": "Every element is held at 0. The facet serves only for fit and bias.",
}
_INTRODUCTION = (
    "A facet is anything that affects a rating, such as the raters; each rater is one of its elements. "
    "The settings shown suit most analyses."
)
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class FacetsPage(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._jobs = draft, Jobs(self)
        self._names: list[str] = []
        self._asked: list[tuple[str, ...]] = []
        self.boxes: dict[tuple[str, str], QCheckBox] = {}
        self._table = scrolling(QWidget())
        self.raters = choice_box("The raters", {})
        self.raters.activated.connect(lambda: self._set_raters(facet=self.raters.currentData()))
        self.interactions = QListWidget()
        self.interactions.setAccessibleName("Interactions")
        self.interactions.itemChanged.connect(self._tick)
        self.facet, self.group_column = choice_box("Facet", {}), choice_box("Groups from a column", {})
        self.facet.activated.connect(self.refresh)
        self.group_column.activated.connect(self._take_groups)
        for box in (self.raters, self.facet, self.group_column):
            box.setMinimumWidth(150)
            box.setMaximumWidth(230)
        self.view = SheetView()
        self.elements = Elements(
            lambda: [at for rows, _ in selected_spans(self.view) for at in rows],
            lambda **changes: draft.set_facet(self.facet.currentData(), **changes),
        )
        self.view.setModel(self.elements)
        compact(self.view, "Elements")
        self.view.verticalHeader().hide()
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.setColumnWidth(NUMBER, 56)

        self.meanings, self._bias = label("", "muted"), QWidget()
        self._bias.setLayout(column(6, label("Look for bias between", "subheading"), self.interactions))
        left = column(
            self._table,
            self.meanings,
            row(label("Which facet holds the raters?", wrap=False), self.raters, None),
            self._bias,
            None,
        )
        left.setStretchFactor(self._bias, 1000)
        right = column(
            row(label("Elements of", "subheading", wrap=False), self.facet, None, self.group_column),
            self.view,
            label(
                "Select several rows and type once to fill them all. Leave a cell empty for none.", "muted"
            ),
        )
        body = row(left, right, spacing=28)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self.setLayout(column(heading("How do the facets combine?"), label(_INTRODUCTION, "muted"), body))

    def refresh(self) -> None:
        draft, shown = self._draft, self._draft.facets
        self.setEnabled(shown is not None)
        if shown is None or draft.jobs.busy:
            return
        if list(shown.facets) != self._names:
            self._build(shown)
        # The ticks describe a Rasch model, and a click on one would change to it.
        rasch = draft.spec.model in EXPRESSIBLE
        self._table.setVisible(rasch)
        self._bias.setVisible(rasch)
        self.meanings.setText(
            "\n".join(f"{name}: {meaning}" for name, meaning in QUALITIES.items())
            if rasch
            else f"{MODELS[draft.spec.model].title}: the model itself says how the facets combine."
        )
        settings, own = settings_of(shown.spec, self._names), own_thresholds(shown.spec, shown.terms)
        for name, each in settings.items():
            states = own and name in own, each.positive, not (each.centred or each.held), each.dummy
            usable = own is not None, True, not each.held, True
            for quality, state, enabled in zip(QUALITIES, states, usable, strict=True):
                self.boxes[name, quality].setChecked(bool(state))
                self.boxes[name, quality].setEnabled(enabled)
        show_choice(self.raters, shown.spec.raters.facet)
        self._show_interactions(shown)
        name = self.facet.currentData()
        self.elements.show_facet(shown.facets[name], settings[name])

    def _build(self, shown: FacetReview) -> None:
        self._names, self.boxes, grid = list(shown.facets), {}, QGridLayout()
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setSpacing(12)
        for place, (title, meaning) in enumerate({"Facet": "", **QUALITIES}.items()):
            head = label(title, "muted", wrap=False)
            head.setToolTip(tooltip(meaning))
            grid.addWidget(
                head, 0, place, Qt.AlignmentFlag.AlignHCenter if place else Qt.AlignmentFlag.AlignLeft
            )
        for line, (name, facet) in enumerate(shown.facets.items(), 1):
            grid.addWidget(label(f"{name} ({len(facet):,})"), line, 0)
            for place, (quality, meaning) in enumerate(QUALITIES.items(), 1):
                box = self.boxes[name, quality] = QCheckBox()
                box.setAccessibleName(f"{name}: {quality}")
                box.setToolTip(tooltip(meaning))
                box.clicked.connect(
                    lambda _=False, name=name, quality=quality: self._set_quality(name, quality)
                )
                grid.addWidget(box, line, place, Qt.AlignmentFlag.AlignHCenter)
        grid.setRowStretch(len(self._names) + 1, 1)
        inner = QWidget()
        inner.setLayout(grid)
        self._table.setWidget(inner)
        self._table.setFixedHeight(min(inner.sizeHint().height() + 12, 240))
        reading, named = self._draft.reading, {name: name for name in self._names}
        columns = {name: name for name in reading.dataset.by_name} if reading else {}
        offers = {"": "Decide from the names"} | named, named, {"": "Groups from a column…"} | columns
        for choice, offer in zip((self.raters, self.facet, self.group_column), offers, strict=True):
            choice.clear()
            for value, text in offer.items():
                choice.addItem(text, value)
        self.group_column.setVisible(self._draft.table is not None)
        show_choice(self.facet, shown.spec.raters.facet or self._names[-1])

    def _show_interactions(self, shown: FacetReview) -> None:
        stated = set(map(frozenset, bias_terms(shown.spec, shown.terms))) if shown.sound else set()
        chosen = set(map(frozenset, shown.spec.raters.interactions))
        offered = [*combinations(self._names, 2), *combinations(self._names[:6], 3)]
        self.interactions.blockSignals(True)
        if offered != self._asked:
            self._asked = offered
            self.interactions.clear()
            self.interactions.addItems([listed(names) for names in offered])
        for at, names in enumerate(map(frozenset, offered)):
            entry = self.interactions.item(at)
            entry.setCheckState(_CHECKED if names in stated | chosen else _UNCHECKED)
            flags = entry.flags() | Qt.ItemFlag.ItemIsEnabled
            entry.setFlags(flags ^ Qt.ItemFlag.ItemIsEnabled if names in stated else flags)
            entry.setToolTip("A model statement asks for this, with B." * (names in stated))
        self.interactions.blockSignals(False)

    def _tick(self, entry: QListWidgetItem) -> None:
        names = self._asked[self.interactions.row(entry)]
        others = tuple(each for each in self._draft.spec.raters.interactions if set(each) != set(names))
        self._set_raters(interactions=(*others, names) if entry.checkState() == _CHECKED else others)

    def _set_raters(self, **changes: Any) -> None:
        self._draft.change(raters=replace(self._draft.spec.raters, **changes))

    def _set_quality(self, name: str, quality: str) -> None:
        on = self.boxes[name, quality].isChecked()
        draft, shown = self._draft, self._draft.facets
        assert shown
        if quality == "Own thresholds":
            draft.remodel(lambda spec: with_own_thresholds(spec, shown.terms, name, on))
        elif quality == "Non-centred":
            draft.set_facet(name, centred=not on)
        else:
            draft.set_facet(name, **{quality.lower(): on})

    def _take_groups(self) -> None:
        draft, name, source = self._draft, self.facet.currentData(), self.group_column.currentData()
        reading, table, spec = draft.reading, draft.table, draft.spec
        self.group_column.setCurrentIndex(0)
        if source and reading and table:
            self._jobs.start(
                lambda _: groups_from_column(reading.dataset, spec, table, name, source),
                lambda groups: draft.set_facet(name, groups=groups),
            )
