"""What the statistics of raters share: the part each facet plays, and every residual at once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import ITEMS, Responses
from rasch_desktop.diagnostics.joining import joined
from rasch_desktop.diagnostics.residuals import CACHE_PIECE, Residuals, residuals
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.spec import Spec

_RATERS = "rater|judge|assessor|examiner|marker|scorer|reader|reviewer|grader|observer|referee|teacher"
_CRITERIA = "criteri|item|trait|domain|dimension|aspect|categor|skill"


@dataclass(frozen=True)
class Parts:
    """Positions of the facets that are rated, that rate, and that ratings are about."""

    person: int
    rater: int | None
    criterion: int | None

    @classmethod
    def of(cls, responses: Responses, spec: Spec) -> "Parts":
        """As the settings say; failing that, by the facets' names and order."""
        facets = responses.facets
        settings = {f: spec.facets.get(facets[f].name) for f in responses.measured}
        left = [f for f, given in settings.items() if not (given and given.dummy)] or list(settings)

        def named(pattern: str, among: Iterable[int]) -> list[int]:
            return [f for f in among if re.search(pattern, facets[f].name, re.IGNORECASE)]

        chosen = [f for f in settings if facets[f].name == spec.raters.facet]
        if not responses.statements:
            further = [f for f in left if f > ITEMS]
            return cls(0, next(iter(chosen + named(_RATERS, further) + further), None), ITEMS)
        raters = (chosen + named(_RATERS, left))[:1]
        left = [f for f in left if f not in raters] or left
        person = next((f for f in left if (given := settings[f]) and given.centred is False), left[0])
        left.remove(person)
        criteria = (named(_CRITERIA, left) + left[::-1])[:1]
        raters += [f for f in left if f not in criteria]
        return cls(person, next((f for f in raters if f != person), None), next(iter(criteria), None))


def rasch(model: object) -> PartialCredit:
    """These statistics rest on totals being sufficient, so the catalogue offers them for Rasch models alone."""
    assert isinstance(model, PartialCredit)
    return model


def sums_by(index: Ints, values: Floats, size: int = 0) -> Floats:
    return np.bincount(index, values, size).astype(float)


def all_residuals(fit: Fit) -> Residuals:
    return joined(list(residuals(fit)))


def subset(ratings: Residuals, keep: Bools | Ints) -> Residuals:
    if keep.dtype == bool and keep.all():
        return ratings
    return Residuals(*(getattr(ratings, f.name)[keep] for f in fields(Residuals)))


def whole_runs(member: Ints) -> list[Ints]:
    """The positions in order of `member`, in runs that fit the cache and keep equal members together."""
    order, ends = np.argsort(member, kind="stable"), np.bincount(member).cumsum()
    return np.split(order, ends[np.flatnonzero(np.diff(ends // CACHE_PIECE))]) if len(member) else []


def taking_part(responses: Responses, facet: int, observations: Ints | slice) -> Ints:
    """Each observation's element in the facet's first place, or −1 where the facet plays no part."""
    element, sign = responses.terms(facet, observations)[0]
    return np.where(sign != 0, element.astype(np.intp), -1)


def alike_in(responses: Responses, facets: Iterable[int], observations: Ints) -> Ints:
    """Numbers, from 0 without gaps, shared by the observations that agree in all these facets."""
    key, size = np.zeros(len(observations), np.int64), 1
    for facet in facets:
        values = 3 * len(responses.facets[facet])
        for element, sign in responses.terms(facet, observations):
            if size * values > 1 << 62:
                key, size = np.unique(key, return_inverse=True)[1], len(key)
            key, size = key * values + 3 * element.astype(np.int64) * (sign != 0) + sign + 1, size * values
    return np.unique(key, return_inverse=True)[1]
