"""What the outputs of a many-facet analysis have in common. Call these through `Analysis.shared`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rasch_desktop.arrays import Bools, Ints
from rasch_desktop.data.columns import column_of
from rasch_desktop.data.responses import PERSONS, Facet
from rasch_desktop.diagnostics.fairness.groups import of_column
from rasch_desktop.diagnostics.raters.agreement import Agreement, agreement
from rasch_desktop.diagnostics.raters.averages import ChiSquare
from rasch_desktop.diagnostics.raters.bias import Bias, bias
from rasch_desktop.diagnostics.raters.drift import anchored, released
from rasch_desktop.diagnostics.raters.effects import Effects, rater_effects
from rasch_desktop.diagnostics.raters.ratings import Parts, all_residuals, taking_part
from rasch_desktop.diagnostics.residuals import Residuals
from rasch_desktop.errors import Refusal
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.wording import p_text
from rasch_desktop.words import capital, listed


def test_text(test: ChiSquare) -> str:
    return f"χ² = {test.value:,.1f}, df = {test.df:,}, {p_text(test.p)}"


def named(labels: Sequence[str], chosen: Bools) -> str:
    return listed([labels[e] for e in np.flatnonzero(chosen).tolist()], 5)


def parts(analysis: Analysis) -> Parts:
    return Parts.of(analysis.fit.responses, analysis.fit.spec)


def raters(analysis: Analysis) -> tuple[int, Facet]:
    position = parts(analysis).rater
    assert position is not None
    return position, analysis.fit.responses.facets[position]


def now(analysis: Analysis) -> tuple[Analysis, str]:
    """The analysis by which to judge raters, and what to say of it.

    One who has drifted from an anchor would otherwise seem as they once were, but biased on every criterion.
    """
    if not anchored(analysis.fit):
        return analysis, ""
    if free := analysis.shared(_released):
        return free, "Raters are judged as they rate in these data, from a second fit without the anchors."
    return analysis, (
        "The design needs its anchors, so severity is as anchored. A rater who has drifted shows a large "
        "displacement, and may seem biased on every criterion."
    )


def _released(analysis: Analysis) -> Analysis | None:
    return Analysis(fit) if (fit := released(analysis.fit)) else None


def ratings(analysis: Analysis) -> Residuals:
    return all_residuals(analysis.fit)


@dataclass(frozen=True, eq=False)
class Classes:
    """A facet's elements, or groups of them."""

    name: str
    labels: Sequence[str]
    facet: int
    group: Ints | None = None
    """For each element, its group, or −1 for none."""

    def of(self, analysis: Analysis, observations: Ints) -> Ints:
        element = taking_part(analysis.fit.responses, self.facet, observations)
        return element if self.group is None else np.where(element >= 0, self.group[element], -1)


def classes(analysis: Analysis) -> list[Classes]:
    """The facets, raters first and persons last; then every grouping of their elements."""
    responses, roles = analysis.fit.responses, parts(analysis)
    order = sorted(
        responses.measured, key=lambda f: (f != roles.rater, f == roles.person, f != roles.criterion)
    )
    found = [Classes(responses.facets[f].name, responses.facets[f].labels, f) for f in order]
    found += [
        Classes(each.name, each.labels, PERSONS, each.member)
        for each in map(of_column, responses.groups.values())
    ]
    for f in order:
        facet = responses.facets[f]
        if (settings := analysis.fit.spec.facets.get(facet.name)) and settings.groups:
            # These are never cut into bands: a Facets file numbers its groups.
            column = column_of(
                f"{facet.name} group", (settings.groups.get(label, "") for label in facet.labels)
            )
            filled = np.array([bool(text) for text in column.texts])[column.index]
            found.append(
                Classes(column.name, column.texts, f, np.where(filled, column.index.astype(int), -1))
            )
    return found


Pair = tuple[Classes, Classes]


def pairs(analysis: Analysis) -> list[Pair]:
    usable = [each for each in analysis.shared(classes) if len(each.labels) > 1]
    found = [(a, b) for a, b in combinations(usable, 2) if a.facet != b.facet]
    rater = parts(analysis).rater
    return [(b, a) if b.facet == rater else (a, b) for a, b in found]


def pair_name(pair: Pair) -> str:
    return f"{capital(pair[0].name)} × {capital(pair[1].name)}"


def bias_terms(analysis: Analysis, pair: int) -> Bias:
    residuals, chosen = analysis.shared(ratings), analysis.shared(pairs)[pair]
    first, second = (each.of(analysis, residuals.observations) for each in chosen)
    if not ((first >= 0) & (second >= 0)).any():
        raise Refusal(f"No rating involves both {chosen[0].name} and {chosen[1].name}.")
    return bias(analysis.fit, residuals, first, second, (chosen[0].facet, chosen[1].facet))


def bias_by_criterion(analysis: Analysis) -> Bias | None:
    roles = parts(analysis)
    for number, (a, b) in enumerate(analysis.shared(pairs)):
        if (a.facet, b.facet) == (roles.rater, roles.criterion) and a.group is None and b.group is None:
            return analysis.shared(bias_terms, number)
    return None


def effects(analysis: Analysis) -> Effects:
    return rater_effects(analysis.fit, analysis.shared(ratings), parts(analysis), bias_by_criterion(analysis))


def agreements(analysis: Analysis) -> Agreement:
    return agreement(analysis.fit, raters(analysis)[0])
