"""What was entered for an item, sorted into numbers, words and ways of giving no answer."""

from collections import Counter
from dataclasses import dataclass, field

from rasch_desktop.data.answers import ItemCells
from rasch_desktop.data.codes import SUSPECT_CODES, key, means_no_answer, number
from rasch_desktop.data.word_scales import labelled

ENOUGH = 30
"""With fewer answers than this, a code's absence or rarity says nothing about the scale."""


@dataclass
class Tally:
    numbers: dict[int, int] = field(default_factory=dict)
    """Counts by value."""
    words: dict[str, int] = field(default_factory=dict)
    """Counts by key."""
    unanswered: list[str] = field(default_factory=list)
    written: Counter[str] = field(default_factory=Counter)
    """The words by their spelling."""

    @property
    def total(self) -> int:
        return sum(self.numbers.values()) + sum(self.words.values())

    @property
    def numeric(self) -> bool:
        """Largely numbers, and not a scale such as "1 - Never", 2, 3, "4 - Always"."""
        plain = sum(count for value, count in self.numbers.items() if value not in SUSPECT_CODES)
        return 2 * plain >= sum(self.words.values()) and not any(map(labelled, self.words))


def tally(item: ItemCells, missing: frozenset[str], kept: frozenset[str]) -> Tally:
    found = Tally()
    for _, text, count in item.counts():
        if (code := key(text)) in missing:
            continue
        if (value := number(text)) is not None:
            found.numbers[value] = found.numbers.get(value, 0) + count
        elif code not in kept and means_no_answer(label[1] if (label := labelled(code)) else code):
            found.unanswered.append(text)
        else:
            found.words[code] = found.words.get(code, 0) + count
            found.written[text] += count
    return found


def widespread(tallies: list[Tally]) -> set[int]:
    """The numbers that a good part of the items use."""
    users = Counter(value for found in tallies for value in found.numbers)
    return {value for value, count in users.items() if count >= max(2, len(tallies) / 3)}
