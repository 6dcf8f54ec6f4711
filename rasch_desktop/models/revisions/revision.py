"""One change to the scale, and how it is put into words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rasch_desktop.words import counted, listed

EVERY = -1
Statistic = Literal["infit_z", "outfit_z", "infit", "outfit"]
STATISTICS: dict[Statistic, str] = {
    "infit_z": "standardised infit",
    "outfit_z": "standardised outfit",
    "infit": "infit mean square",
    "outfit": "outfit mean square",
}


@dataclass(frozen=True)
class Rule:
    """How guided reduction chooses the items to remove."""

    statistic: Statistic = "infit_z"
    limit: float = 3.0
    """An item misfits if its statistic is above this, so overfitting items stay."""
    share: float = 0.05
    """Removal stops once less than this share of the items misfit, or none does."""
    protected: tuple[str, ...] = ()
    pairs: tuple[tuple[str, ...], ...] = ()
    """Items that stay or go together."""

    @property
    def title(self) -> str:
        return f"{STATISTICS[self.statistic]} above {self.limit:g}"

    @property
    def aim(self) -> str:
        return f"{f'under {self.share * 100:g}% of items' if self.share else 'no item'} with {self.title}"


@dataclass(frozen=True)
class Revision:
    """Items go by the names that the revisions before this one have left them with."""

    kind: Literal["drop", "drop persons", "merge", "subtest", "split"]
    items: tuple[str, ...] = ()
    """A merge with none is for every item that has the answers, subtests apart."""
    persons: tuple[tuple[str, int], ...] = ()
    """Each one's label, and which of those that share it, counted from 0, or `EVERY`."""
    answers: tuple[tuple[str, ...], ...] = ()
    """Merge: each set of neighbouring codes, as in the data, that is to count as one."""
    name: str = ""
    """Of the subtest, or of the grouping column to split by."""
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Split: the column's values in each group. With none, each value is a group."""
    rule: Rule | None = None
    """The guided reduction that chose these items."""

    @classmethod
    def drop(cls, *items: str) -> "Revision":
        return cls("drop", items)

    @classmethod
    def drop_persons(cls, *labels: object) -> "Revision":
        return cls("drop persons", persons=tuple((str(label), EVERY) for label in labels))

    @classmethod
    def merge(cls, answers: Iterable[object], *items: str) -> "Revision":
        return cls("merge", items, answers=(tuple(map(str, answers)),))

    @classmethod
    def subtest(cls, *items: str, name: str = "") -> "Revision":
        return cls("subtest", items, name=name.strip() or subtest_name(items))

    @classmethod
    def split(cls, by: str, *items: str, groups: Mapping[str, Iterable[object]] | None = None) -> "Revision":
        values = {name: tuple(map(str, own)) for name, own in (groups or {}).items()}
        return cls("split", items, name=by, groups=values)


def sentence(revision: Revision, most: int = 6) -> str:
    """`dropped Q1 and Q2`: with no capital and no full stop, so that several can be joined."""
    items = item_list(revision.items, most)
    match revision.kind:
        case "drop" if revision.rule:
            count = counted(len(revision.items), "item")
            return f"dropped {count} by guided reduction ({revision.rule.aim}): {items}"
        case "drop":
            return f"dropped {items}"
        case "drop persons":
            labels = [label + f" (entry {n + 1})" * (n > 0) for label, n in revision.persons]
            return f"dropped {'persons' if len(labels) > 1 else 'person'} {listed(labels, most)}"
        case "merge":
            sets = ", and ".join(listed(codes, len(codes)) for codes in revision.answers)
            return f"merged answers {sets} in {items or 'all items that have them'}"
        case "subtest":
            named = revision.name != subtest_name(revision.items)
            return f"combined {items} into {f'the subtest {revision.name}' if named else 'a subtest'}"
        case "split":
            return f"split {items} by {revision.name}"


def item_list(items: Sequence[str], most: int = 6) -> str:
    """A name with a comma of its own is quoted."""
    return listed([f"“{item}”" if "," in item else item for item in items], most)


def differences(old: Sequence[Revision], new: Sequence[Revision]) -> list[str]:
    """What was done to get from one list of revisions to another."""
    taken_back = [f"took back ({sentence(each)})" for each in old if each not in new]
    return taken_back + [sentence(each) for each in new if each not in old]


def subtest_name(items: Sequence[str]) -> str:
    return " + ".join(items)


def split_name(item: str, level: str) -> str:
    return f"{item} ({level})"
