"""Which items share a scale of words, and which words lie off it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rasch_desktop.data.tally import ENOUGH, Tally
from rasch_desktop.data.word_scales import given_order, known_order, known_part

Orders = Sequence[Sequence[str]]


@dataclass
class WordFamily:
    words: list[str]
    """Keys, lowest first if `ordered`."""
    ordered: bool
    items: list[str]
    answers: int


def word_families(
    tallies: dict[str, Tally], kept: frozenset[str], orders: Orders
) -> tuple[list[WordFamily], dict[str, list[str]]]:
    """The families, and each item's stray words."""
    users = Counter(word for found in tallies.values() for word in found.words)
    alike: dict[frozenset[str], list[str]] = defaultdict(list)
    strays = {}
    for item, found in tallies.items():
        known, total = known_part(found.words), found.total
        rare = [
            word
            for word in found.words
            if word not in known
            and word not in kept
            and users[word] < max(2, len(tallies) / 4)
            and found.words[word] <= max(1, total / 50)
            and (total >= ENOUGH or len(known) > 1)
            and not given_order([word], orders)
        ]
        # Y beside Yes is the same answer, not another one to be put in order.
        rare += [word[0] for word in ("yes", "no") if {word, word[0]} <= found.words.keys() - kept]
        strays[item] = rare if len(rare) < len(found.words) else []
        alike[frozenset(found.words) - set(strays[item])].append(item)
    families: list[WordFamily] = []
    for words, items in sorted(alike.items(), key=lambda entry: -len(entry[0])):
        order = given_order(words, orders) or known_order(words)
        seen = [word for word in tallies[items[0]].words if word in words]
        new = WordFamily(order or seen, bool(order), items, sum(tallies[item].total for item in items))
        if not any(_absorbs(family, new) for family in families):
            families.append(new)
    return families, strays


def _absorbs(family: WordFamily, new: WordFamily) -> bool:
    extra = [word for word in new.words if word not in family.words]
    shared = len(new.words) - len(extra)
    if not family.ordered:
        # No and Yes stay a scale of their own beside an unknown one that happens to hold them.
        if (new.ordered and len(new.words) > 1 and new.answers >= ENOUGH) or (extra and shared < 2):
            return False
        order = family.words + extra
    else:
        order = (known_order(family.words + extra) or []) if extra else family.words
        if (
            not order
            or (not shared and new.answers >= ENOUGH)
            or _coarser(new, order)
            or _coarser(family, order)
        ):
            return False
    family.words, family.items, family.answers = order, family.items + new.items, family.answers + new.answers
    return True


def _coarser(family: WordFamily, order: list[str]) -> bool:
    """Does it skip so much of the order that it must be a shorter scale, not one with an unused answer?"""
    places = [order.index(word) for word in family.words]
    skipped = max(places) - min(places) + 1 - len(places)
    return family.answers >= ENOUGH * len(family.items) and skipped >= (1 if len(family.items) > 2 else 2)
