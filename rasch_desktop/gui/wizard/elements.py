"""One facet's elements, with their groups and anchors."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from rasch_desktop.data.codes import UNIT, number
from rasch_desktop.data.responses import Facet
from rasch_desktop.gui.widgets import tooltip
from rasch_desktop.models.spec import FacetSettings, GroupAnchor
from rasch_desktop.words import counted

HEADINGS = {
    "No.": "The number by which model statements know the element.",
    "Element": "As named in the data.",
    "Group": "Such as the type of rater. Results are summarised by group.",
    "Anchor": "A measure to hold fixed: in logits, or in a mean and unit that you have set under Options.",
    "Group anchor": "Holds the mean of the element's group at this value, leaving its members free to differ.",
}
NUMBER, ELEMENT, GROUP, ANCHOR, GROUP_MEAN = range(len(HEADINGS))
Index = QModelIndex | QPersistentModelIndex
_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag


class Elements(QAbstractTableModel):
    """A value typed with several rows selected goes to all of them."""

    def __init__(self, selected: Callable[[], list[int]], changed: Callable[..., None]) -> None:
        super().__init__()
        self._selected, self._changed = selected, changed
        self._facet: Facet | None = None
        self._settings = FacetSettings()
        self._held: dict[str, GroupAnchor] = {}

    def show_facet(self, facet: Facet, settings: FacetSettings) -> None:
        same = self._facet is not None and (self._facet.name, len(self._facet)) == (facet.name, len(facet))
        if not same:
            self.beginResetModel()
        self._facet, self._settings = facet, settings
        self._held = {label: group for group in settings.group_anchors for label in group.elements}
        if same:
            self.dataChanged.emit(self.index(0, 0), self.index(len(facet) - 1, GROUP_MEAN))
        else:
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._facet or ())

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, meaning = list(HEADINGS.items())[section]
        return title if role == _Role.DisplayRole else tooltip(meaning) if role == _Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        plain = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
        return plain | _Flag.ItemIsEditable if index.column() >= GROUP else plain

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        facet, settings = self._facet, self._settings
        if role not in (_Role.DisplayRole, _Role.EditRole) or facet is None or facet.numbers is None:
            return None
        label = facet.labels[index.row()]
        anchor, group = settings.anchors.get(label), self._held.get(label)
        size = (
            f" (mean of {counted(len(group.elements), 'element')})"
            if group and role == _Role.DisplayRole
            else ""
        )
        return (
            str(facet.numbers[index.row()]),
            label,
            settings.groups.get(label, ""),
            "" if anchor is None else f"{anchor:.10g}",
            f"{group.mean:.10g}{size}" if group else "",
        )[index.column()]

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        assert self._facet is not None
        text, settings = str(value).strip(), self._settings
        labels = [self._facet.labels[row] for row in sorted({index.row(), *self._selected()})]
        measure = None if (units := number(text)) is None else units / UNIT
        if index.column() == GROUP:
            groups = settings.groups | dict.fromkeys(labels, text)
            self._changed(groups={label: group for label, group in groups.items() if group})
        elif text and measure is None:
            return False
        elif index.column() == ANCHOR:
            anchors = settings.anchors | dict.fromkeys(labels, measure)
            self._changed(anchors={label: held for label, held in anchors.items() if held is not None})
        else:
            self._changed(group_anchors=self._group_anchors(labels, measure))
        return True

    def _group_anchors(self, labels: list[str], mean: float | None) -> tuple[GroupAnchor, ...]:
        """For the group anchor that each element is in, or else its group, or else the selection itself."""
        settings, chosen = self._settings, set(labels)
        kept = [group for group in settings.group_anchors if chosen.isdisjoint(group.elements)]
        if mean is None:
            return tuple(kept)
        kept += [replace(g, mean=mean) for g in settings.group_anchors if not chosen.isdisjoint(g.elements)]
        members: dict[str, list[str]] = {
            settings.groups.get(each, ""): [] for each in labels if each not in self._held
        }
        for label in self._facet.labels if self._facet else ():
            group = settings.groups.get(label, "")
            if group in members and label not in self._held and (group or label in chosen):
                members[group].append(label)
        return (*kept, *(GroupAnchor(tuple(own), mean) for own in members.values()))
