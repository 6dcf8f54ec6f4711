"""The Rasch models, with any further facets, by marginal maximum likelihood: θ = mean + SD · z."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.anchors import held_sums, with_means_held
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.elements import logit_step
from rasch_desktop.estimation.marginal.likelihood import Likelihood
from rasch_desktop.estimation.marginal.optimum import Flat, Runaway, covariance, optimum
from rasch_desktop.estimation.marginal.problem import Problem, entries
from rasch_desktop.estimation.maximise import NoMaximum
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.estimation.structure import Structure
from rasch_desktop.models.population import Population
from rasch_desktop.progress import Progress

MOST_CELLS = 250_000
"""Of items × combinations of further elements × categories; each is tabulated at every node."""


@dataclass(frozen=True, eq=False)
class _Terms:
    """Each item, under each combination of further elements that it meets."""

    item: Ints
    further: dict[int, sparse.csr_array]
    """By position of the facet: terms × elements, holding the sign of each measure."""
    counts: Floats
    asked: sparse.csr_array
    raw: Floats | Ints
    size: Floats

    @classmethod
    def of(cls, sample: Sample) -> "_Terms":
        rows, responses, kept = sample.rows, sample.rows.responses, sample.kept_rows
        items, categories = sample.counts.shape
        if responses.plain:
            standing, merged = rows.merge(kept, sample.raw)
            asked, size = rows.answered(standing, sample.items), np.bincount(merged).astype(float)
            return cls(np.arange(items), {}, sample.counts, asked, sample.raw[standing], size)
        combination = np.zeros(len(kept), np.intp)
        for facet in responses.facets[2:]:
            key = combination * len(facet) + facet.element[rows.firsts[kept]]
            _, first, combination = np.unique(key, return_index=True, return_inverse=True)
        found = rows.observations(kept)
        key = np.repeat(combination * items, np.diff(rows.starts)[kept]) + responses.items.element[found]
        usable = sample.items[responses.items.element[found]]
        found, (distinct, term) = found[usable], np.unique(key[usable], return_inverse=True)
        if len(distinct) * categories > MOST_CELLS:
            raise Refusal(
                f"The items meet the other facets in {len(distinct):,} combinations, which is too many for "
                "marginal estimation. Use JMLE."
            )
        unit, score = (
            (sample.kept[PERSONS].cumsum() - 1)[responses.persons.element[found]],
            responses.score[found],
        )
        asked = entries(unit, term, 1.0, (unit.max() + 1, len(distinct)))
        counts = np.bincount(term * categories + score, None, len(distinct) * categories).astype(float)
        further = {
            f: design[kept[first[distinct // items]]] for f, design in rows.design.items() if f != PERSONS
        }
        raw = np.bincount(unit, score).astype(float)
        return cls(distinct % items, further, counts.reshape(-1, categories), asked, raw, np.ones(len(raw)))


def calibrate(sample: Sample, progress: Progress) -> Calibration:
    """The parameters are the structure's, the free elements of each further facet, the mean and the SD."""
    structure, terms, fixed = Structure.of(sample), _Terms.of(sample), sample.fixed
    if terms.asked.sum(1).max() < 2:
        raise Refusal("The model is not identified: no person answered two or more items that vary.")
    free: dict[int, Ints] = {f: np.flatnonzero(sample.kept[f] & ~fixed.anchored(f)) for f in terms.further}
    problem = _problem(structure, terms, free)
    split = len(structure)
    try:
        point, iterations = optimum(problem, progress)
        mean, sd = point.parameters[-2], abs(point.parameters[-1])
        if sd < 1e-3:
            raise Refusal(
                "The persons differ no more than chance would make them, so their SD is estimated as 0 and they "
                "cannot be measured. Check whether some items are worded in reverse, or do not belong together."
            )
        variances = covariance(point)
    except Runaway:
        raise Refusal(
            "The SD of the persons has no finite estimate: the answers put the persons in perfect order, with no "
            "exception to show how far apart they are. Add persons or items."
        ) from None
    except NoMaximum as failure:
        raise structure.no_maximum(failure.drift[:split], marginal=True) from None
    except Flat as failure:
        raise structure.no_maximum(failure.direction[:split], marginal=True) from None

    model, errors = structure.model(point.parameters[:split]), np.sqrt(np.maximum(variances.diagonal(), 0))
    item_se, threshold_se, andrich_se = structure.errors(model, variances[:split, :split])
    measures, se = {ITEMS: structure.measures(point.parameters[:split])}, {ITEMS: item_se}
    for f, elements in free.items():
        measures[f] = np.where(sample.kept[f], fixed.measures[f], np.nan)
        se[f] = np.full(len(measures[f]), np.nan)
        part, split = slice(split, split + len(elements)), split + len(elements)
        measures[f][elements], se[f][elements] = point.parameters[part], errors[part]
    of_item = entries(terms.item, np.arange(len(terms.item)), 1.0, (len(model), len(terms.item)))
    members = {ITEMS: of_item} | {f: abs(design).T for f, design in terms.further.items()}
    return Calibration(
        model,
        measures,
        se,
        threshold_se,
        andrich_se,
        of_item @ point.expected[..., 0],
        point.loglik,
        len(problem.start) - problem.held.shape[0],
        iterations,
        {f: _displacement(point, member) for f, member in members.items()},
        Population(float(mean), float(sd), float(errors[-2]), float(errors[-1])),
        len(point.grid.nodes),
    )


def _problem(structure: Structure, terms: _Terms, free: dict[int, Ints]) -> Problem:
    fixed = structure.sample.fixed
    offset = structure.offset[terms.item]
    categories = offset.shape[1]
    k = np.arange(categories) * np.isfinite(offset)
    cells = np.arange(offset.size)
    by_location = entries(cells, cells // categories, k.ravel(), (offset.size, len(offset)))
    for f, design in terms.further.items():
        offset = offset + k * (design @ np.nan_to_num(fixed.measures[f]))[:, None]
    by_intercept = sparse.hstack(
        [
            structure.design[(terms.item[:, None] * categories + np.arange(categories)).ravel()],
            *(by_location @ terms.further[f][:, elements] for f, elements in free.items()),
            entries(cells, 0, k.ravel(), (offset.size, 2)),
        ],
        "csr",
    )
    count, (sums, held_at) = by_intercept.shape[1], held_sums(fixed, free)
    held = sparse.csr_array((sums.data, sums.indices + len(structure), sums.indptr), (len(held_at), count))
    if not fixed.sets_origin:
        centred = np.arange(len(structure.free_items))
        held = sparse.vstack([held, entries(centred * 0, centred, 1.0, (1, count))], "csr")
    units = np.arange(len(terms.size))
    return Problem(
        offset=offset,
        by_intercept=by_intercept,
        by_scoring=entries(cells, count - 1, k.ravel(), by_intercept.shape),
        counts=terms.counts,
        asked=terms.asked,
        statistic=entries(units, count - 1, terms.raw, (len(units), count)),
        size=terms.size,
        held=held,
        gaps=sparse.csr_array((0, count)),
        gap_counts=np.empty(0),
        shift=entries(np.array([count - 2]), count - 1, 1.0, (count, count)),
        start=_start(structure, terms, free),
    )


def _start(structure: Structure, terms: _Terms, free: dict[int, Ints]) -> Floats:
    """The log-odds of the counts, widened as in PROX, since the persons' spread flattens them."""
    sample, k, size = structure.sample, np.arange(terms.counts.shape[1]), terms.size
    shares = sample.counts / np.maximum(sample.counts.sum(1), 1)[:, None]
    mean, variance = (shares @ k)[terms.item], (shares @ k**2 - (shares @ k) ** 2).clip(1e-3)[terms.item]
    low, high = (end[terms.item] for end in sample.ends)
    apart = size @ (terms.asked @ variance)
    together = size @ (terms.asked @ variance**0.5) ** 2 - apart
    # The mean correlation of two answers is the share of an answer's variance that lies between persons.
    between = np.clip((size @ (terms.raw - terms.asked @ mean) ** 2 - apart) / together, 0.05, 0.7)
    answers, within = terms.counts.sum(1), variance * (1 - between)
    stretch = answers @ ((mean - low) * (high - mean) / np.maximum(high - low, 1)) / (answers @ within)

    items, delta = structure.start / (1 - between), structure.start[: len(structure.free_items)]
    items[: len(delta)] = delta * stretch + delta.sum() / max(len(delta), 1) * (1 - stretch)
    items = items if sample.fixed.sets_origin else structure.centred(items)
    designs = [terms.further[f][:, elements] for f, elements in free.items()]
    further = np.concatenate(
        [[], *((terms.counts @ k - answers * mean) @ d / ((answers * within) @ abs(d) + 1) for d in designs)]
    )
    further = with_means_held(further, *held_sums(sample.fixed, free))
    odds = np.log((answers @ (mean - low) + 0.5) / (answers @ (high - mean) + 0.5))
    sd = np.sqrt(between / (1 - between) * answers.sum() / (answers @ within))
    return np.concatenate([items, further, [odds * stretch + np.nanmean(structure.measures(items)), sd]])


def _displacement(point: Likelihood, members: sparse.csr_array) -> Floats:
    """For elements × terms, with the persons' posteriors held as they are."""
    terms, counts = point.terms, point.problem.counts
    k, answers = terms.scores, counts.sum(1)
    by_term = counts @ k, point.expected[..., 0] @ k, k @ point.covariances[0] @ k
    sums = members @ np.column_stack([answers * terms.lowest, answers * terms.highest, *by_term])
    displacement, used = np.full(len(sums), np.nan), sums[:, 1] > sums[:, 0]
    displacement[used] = logit_step(*sums[used].T)
    return displacement
