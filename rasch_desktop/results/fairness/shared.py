"""What several of these outputs need, each worked out once for an analysis."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.diagnostics.fairness import dif, groups, occasions
from rasch_desktop.diagnostics.fairness.comparable import compared_measures, remeasured
from rasch_desktop.diagnostics.fairness.matched import ByItem
from rasch_desktop.estimation.fit import Estimates, Fit
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.table import Field, texts

T = TypeVar("T")
P = ParamSpec("P")


def once(compute: Callable[Concatenate[Analysis, P], T]) -> Callable[Concatenate[Analysis, P], T]:
    @wraps(compute)
    def cached(analysis: Analysis, *arguments: Any) -> T:
        return analysis.shared(compute, *arguments)

    return cached  # type: ignore[return-value]


@once
def groupings(analysis: Analysis) -> list[groups.Grouping]:
    return groups.groupings(analysis.fit, stacked(analysis))


@once
def compared_persons(analysis: Analysis) -> Estimates:
    return compared_measures(analysis.fit)


@once
def stacked(analysis: Analysis) -> occasions.Occasions | None:
    return occasions.occasions(analysis.fit)


@once
def answers(analysis: Analysis) -> ByItem:
    return ByItem(analysis.fit)


@once
def rows(analysis: Analysis) -> Rows:
    return Rows.of(analysis.fit.responses)


@once
def findings(analysis: Analysis) -> list[dif.Findings]:
    return dif.findings(analysis.fit, answers(analysis), groupings(analysis), individuals(analysis))


def individuals(analysis: Analysis) -> Ints:
    """For each measured row, a number that it shares with the same person's other occasions."""
    found = stacked(analysis)
    return found.individual if found else np.arange(len(analysis.fit.responses.persons))


def repeats_note(analysis: Analysis) -> tuple[str, ...]:
    repeated = individuals(analysis).max() + 1 < len(analysis.fit.responses.persons)
    note = "Each occasion counts as a separate person here, so p may be too small; “DIF findings” allows for repeats."
    return (note,) * bool(repeated)


def item_field(analysis: Analysis, items: Ints) -> Field:
    return Field("item", "Item", "The item's name.", texts(analysis.fit.responses.items.labels)[items])


def compared_on(fit: Fit) -> list[str]:
    """A note on the measures behind differences between groups or occasions, where they need one."""
    if remeasured(fit):
        return [
            "These are Warm's estimates, since the posterior measures of the person table shrink every difference."
        ]
    return ["Posterior measures are drawn towards one mean, which understates differences."] * fit.shrunken
