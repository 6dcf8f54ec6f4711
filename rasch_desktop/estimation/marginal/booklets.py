"""Marginal estimation has one population, so it is refused where unequal groups met different items or raters."""

import numpy as np
from scipy import linalg, sparse, special

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.marginal.routing import routed, tailored
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.models.divide_by_total import Nominal
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.progress import Progress

NEARLY_COMPLETE = 0.85
"""With this share of the answers, any groups have most of the items in common."""
AXES, WEAKEST_AXIS = 8, 0.05
SEPARATE = 0.45
"""Just under the strength of the axis between two booklets that share half their items."""
LEVEL = 0.01
TOLERATED = 0.05
"""The root mean square bias of the measures, in SDs of the persons."""


def require_one_population(sample: Sample, calibration: Calibration, progress: Progress) -> tuple[str, ...]:
    """Returns a notice for each facet whose measures lean on the assumption."""
    responses, model = sample.rows.responses, calibration.model
    if (
        responses.plain
        and sample.counts.sum() >= NEARLY_COMPLETE * len(sample.kept_rows) * sample.items.sum()
    ):
        return ()
    notices = []
    progress("Checking the design", None)
    used = np.all([sample.kept[f][facet.element] for f, facet in enumerate(responses.facets)], axis=0)
    person, *elements = (facet.element[used] for facet in responses.facets)
    starts = np.append(0, np.bincount(person, minlength=len(responses.persons)).cumsum())
    for f, element in enumerate(elements, ITEMS):
        kept, free = sample.kept[f], ~sample.fixed.anchored(f)[sample.kept[f]]
        column = (kept.cumsum() - 1)[element]
        met = sparse.csr_array(
            (np.ones(len(column)), column, starts), (len(starts) - 1, len(free)), copy=True
        )
        met.sum_duplicates()
        shares = met / np.maximum(met.sum(1), 1)[:, None]
        links = met.T @ (shares.toarray() if met.nnz > 0.1 * np.prod(met.shape) else shares)
        links = links if isinstance(links, np.ndarray) else links.toarray()
        strength, axes = _axes(links)
        if not free.any() or not axes.size:
            continue
        item, score = elements[0], responses.score[used]
        if isinstance(model, Nominal):
            rising = model.scoring[item, score]
        else:
            rising = score * (1.0 if isinstance(model, PartialCredit) else np.sign(model.slopes)[item])
        chance, unexplained = _regression(met, shares @ axes, person, column, _standardised(rising, elements))
        if chance < LEVEL:
            if responses.plain and (tailored(person, unexplained) or routed(met, rising)):
                notices.append(
                    "The items seem to have been chosen from each person's own answers, as in an adaptive test, "
                    "which suits MML. If they were chosen by age, year or known ability instead, use CML."
                )
            elif (bias := _bias(sample, calibration, met, links, free)) > TOLERATED:
                raise _refusal(sample, calibration, f, bias)
        elif strength[-1] > SEPARATE:
            notices.append(
                f"Groups of persons met different {_named(sample, f)}, and MML takes those groups to be alike in "
                "level. The data show no clear difference, but may miss one where links are few. Unless they were "
                "assigned at random or from the person's own answers, compare with CML or JMLE."
            )
    return tuple(notices)


def _axes(links: Floats) -> tuple[Floats, Floats]:
    """The main ways in which persons differ in what they met: rising strengths up to 1, and elements × axes."""
    root = np.sqrt(links.sum(1))
    first = max(len(root) - AXES - 1, 0)
    strength, axes = linalg.eigh(links / np.outer(root, root), subset_by_index=(first, len(root) - 1))
    # The last is constant.
    return strength[:-1], (axes / root[:, None])[:, :-1][:, strength[:-1] > WEAKEST_AXIS]


def _standardised(score: Floats, elements: list[Ints]) -> Floats:
    """Less the effects of the item and of any further elements, in SDs of the item."""

    def mean(values: Floats, element: Ints) -> Floats:
        return (np.bincount(element, values) / np.maximum(np.bincount(element), 1))[element]

    for element in elements * (1 if len(elements) == 1 else 8):
        score = score - mean(score, element)
    return score / np.sqrt(mean(score**2, elements[0]) + 1e-12)


def _regression(
    met: sparse.csr_array, place: Floats, person: Ints, element: Ints, residual: Floats
) -> tuple[float, Floats]:
    """Among those who met the same element, do the answers vary with a person's place on the axes?

    Returns the p of a score test, in which a person's answers are correlated, and what the places leave unexplained.
    """
    length, takers = met.sum(1), met.sum(0)
    total = np.bincount(person, residual, len(length))
    shared = np.clip((total @ total - residual @ residual) / (length @ (length - 1)), 0, 1)
    centre = met.T @ place / takers[:, None]
    # The residuals of an element sum to 0, so its centre drops out of the score but not of the variance.
    apart = place * length[:, None] - met @ centre
    within = (place.T * length) @ place - (centre.T * takers) @ centre
    variance, score = shared * apart.T @ apart + (1 - shared) * within, total @ place
    # Most differences lie along the strongest axis, where a test of its own is more powerful.
    chance = 2 * min(
        special.chdtrc(k, score[-k:] @ linalg.pinvh(variance[-k:, -k:]) @ score[-k:]) for k in (1, len(score))
    )
    slopes = linalg.pinvh(within) @ score
    return float(chance), residual - (place @ slopes)[person] + (centre @ slopes)[element]


def _bias(
    sample: Sample, calibration: Calibration, met: sparse.csr_array, links: Floats, free: Bools
) -> float:
    """How far the elements would move if the persons were let go of the population, to first order."""
    population = calibration.population
    assert population
    found = Scorer(calibration.model, "eap", 0.3, population).measure(
        sample.rows, sample.rows.offset(calibration.measures)
    )
    unknown = min(np.nanmean(found.se**2) / population.sd**2, 0.9)
    pull = np.nan_to_num((found.measure - population.mean) / population.sd * unknown / (1 - unknown))
    takers = links.sum(1)
    pulls = met.T @ pull
    system = np.diag(takers) - links
    if free.all():
        pulls, system = pulls - takers * pulls.sum() / takers.sum(), system + takers.mean() / len(takers)
    shift = linalg.lstsq(system[np.ix_(free, free)], pulls[free], lapack_driver="gelsy")[0]
    return float(np.sqrt(np.mean(shift**2)))


def _named(sample: Sample, facet: int) -> str:
    return "items" if facet == ITEMS else f"elements of “{sample.rows.responses.facets[facet].name}”"


def _refusal(sample: Sample, calibration: Calibration, facet: int, bias: float) -> Refusal:
    responses = sample.rows.responses
    what = _named(sample, facet)
    remedy = "Use CML, which does not depend on who took which items." if responses.plain else "Use JMLE."
    if not isinstance(calibration.model, PartialCredit):
        remedy = "Use a Rasch model with CML, or fit this model to one group at a time."
    return Refusal(
        f"Groups of persons who met different {what} also differ in level, as with a booklet for each school "
        "year. Marginal estimation (MML) takes everyone to come from one population, so it would pull the groups "
        f"together and misplace those measures by roughly {bias:.2f} SD of the persons. {remedy}"
    )
