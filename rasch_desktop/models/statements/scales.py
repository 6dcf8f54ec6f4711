"""The sets of thresholds that the statements call for."""

from collections import Counter
from dataclasses import dataclass, replace
from math import ceil, log, sqrt

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.columns import combinations
from rasch_desktop.data.limits import MAX_ITEMS
from rasch_desktop.errors import Refusal
from rasch_desktop.models.spec import NamedScale, Spec
from rasch_desktop.models.statements.matching import DROPPED, Matching
from rasch_desktop.models.statements.syntax import ScaleCode, Statement

_KINDS = {"D": "Dichotomy", "R": "Rating scale", "B": "Binomial trials", "P": "Counts"}


@dataclass(frozen=True)
class ThresholdSet:
    label: str
    ratings: tuple[int, ...]
    """From the lowest category up."""
    fixed: tuple[float, ...]
    names: tuple[str, ...]


def threshold_sets(found: Matching, spec: Spec) -> tuple[list[ThresholdSet], Ints, Ints]:
    """The sets, and each observation's set and score. Drops the observations of a set with a single category."""
    owners, owner = _owners(found, spec)
    live, rating = found.statement != DROPPED, found.rating
    cuts = np.array([s.code.number or 0 if s.code.kind == "D" else 0 for s in found.statements])[
        found.statement
    ]
    rating = np.where(live, np.where(cuts > 0, rating >= cuts, rating), 0)
    observed = np.zeros((len(owners), rating.max(initial=0) + 1), bool)
    observed[owner[live], rating[live]] = True
    unit = spec.scaling.given.unit
    sets, scores = [], np.zeros(observed.shape, np.uint8)
    for at, (label, statement) in enumerate(owners):
        named = spec.statements.scales.get(statement.scale_name, NamedScale())
        used = np.flatnonzero(observed[at]).tolist()
        ratings, fixed = _categories(label, statement.code, named, used, unit)
        scores[at, used] = np.searchsorted(ratings, used)
        words = found.observations.words if statement.code.kind == "R" else {}
        names = tuple(named.labels.get(each, words.get(each, "")) for each in ratings)
        sets.append(ThresholdSet(label, tuple(ratings), tuple(fixed), names))
    useful = np.array([len(each.ratings) > 1 for each in sets])
    found.drop(~useful[owner], "every rating on its scale is the same")
    sets = _distinct([each for each, keep in zip(sets, useful, strict=True) if keep])
    return sets, (useful.cumsum() - 1).astype(np.int32)[owner], scores[owner, rating]


def _owners(found: Matching, spec: Spec) -> tuple[list[tuple[str, Statement]], Ints]:
    """A label and a statement for each set, and each observation's set."""
    places, owners = found.observations.places, list[tuple[str, Statement]]()
    numbers: dict[object, int] = {}
    owner = np.zeros(len(found.statement), np.int32)
    several = sum(statement.code.kind != "M" for statement in found.statements) > 1
    for at, statement in enumerate(found.statements):
        if not len(rows := np.flatnonzero(found.statement == at)):
            continue
        name, kind = statement.scale_name, statement.code.kind
        shared = bool(name) and not spec.statements.scales[name].specific
        title = (name or _KINDS[kind]) + f" (statement {at + 1})" * (several and not shared)
        split = [
            p for p, term in zip(places, statement.terms, strict=True) if term.own_thresholds and kind == "R"
        ]
        which, first = combinations([p.element[rows] + 1 for p in split] or [np.zeros(len(rows), int)])
        if len(owners) + len(first) > MAX_ITEMS:
            raise Refusal(f"Statement {at + 1} calls for more than {MAX_ITEMS:,} sets of thresholds.")
        own = np.zeros(len(first), np.int32)
        keys = [tuple((p.name, int(p.element[row])) for p in split) for row in rows[first]]
        for met in sorted(range(len(keys)), key=keys.__getitem__):
            own[met] = numbers.setdefault((name if shared else at, keys[met]), len(numbers))
            if own[met] == len(owners):
                elements = [
                    p.labels[e] if e >= 0 else f"no {p.name}"
                    for p, (_, e) in zip(split, keys[met], strict=True)
                ]
                owners.append(
                    (
                        ": ".join(filter(None, (title * (several or not split), " × ".join(elements)))),
                        statement,
                    )
                )
        owner[rows] = own[which]
    return owners, owner


def _categories(
    label: str, code: ScaleCode, named: NamedScale, used: list[int], unit: float
) -> tuple[list[int], list[float]]:
    """The scale's ratings, and its thresholds unless they are to be estimated."""
    if code.kind == "B":
        return list(range(code.highest + 1)), [
            log(k / (code.highest + 1 - k)) for k in range(1, code.highest + 1)
        ]
    if code.kind == "P":
        # Far enough out that a mean half as large again as the largest count loses nothing to truncation.
        top = ceil(1.5 * used[-1] + 8 * sqrt(used[-1]) + 10)
        return list(range(top + 1)), [log(k) for k in range(1, top + 1)]
    if code.kind == "D":
        return [0, 1], [named.anchors.get(1, 0.0) / unit]
    if not named.anchors:
        return list(range(used[0], used[-1] + 1)) if code.keep else used, []
    # The lowest category has no threshold: it is listed with 0, or not anchored at all.
    ratings = sorted(named.anchors)
    below = [each for each in (*used, *named.labels) if each < ratings[0]]
    if below or named.anchors[ratings[0]]:
        ratings.insert(0, max(below, default=ratings[0] - 1))
    needed = range(min(used[0], ratings[0]), max(used[-1], ratings[-1]) + 1) if code.keep else used
    if ratings[0] < 0 or (loose := [each for each in needed if each not in ratings]):
        fault = (
            "its lowest category is anchored away from 0" if ratings[0] < 0 else f"category {loose[0]} is not"
        )
        raise Refusal(
            f"The thresholds of {label} are anchored, but {fault}. Anchor every threshold, or none."
        )
    return ratings, [named.anchors[each] / unit for each in ratings[1:]]


def _distinct(sets: list[ThresholdSet]) -> list[ThresholdSet]:
    """The label is what tells rating scales apart."""
    counts = Counter(each.label for each in sets)
    return [
        replace(each, label=f"{each.label} ({at})") if counts[each.label] > 1 else each
        for at, each in enumerate(sets, 1)
    ]
