"""Pairwise conditional estimation (Zwinderman 1995), with free thresholds or principal components.

Given the total r of two items, P(X_i = k) ∝ exp(intercept[i, k] + intercept[j, r − k]) whatever the person.
The sum of these logs over all pairs is not a likelihood, since pairs overlap, so errors need the sandwich.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.estimation.structure import Structure
from rasch_desktop.models.components import polynomials
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.progress import Progress

BLOCK_CELLS = 100_000
MOST_THREADS = 4


@dataclass(frozen=True, eq=False)
class _Point:
    structure: Structure
    given: Floats
    """P(X_i = k | r), as i × j × r × k."""
    expected: Floats
    """`given`, times the number of persons with that total."""
    loglik: float
    gradient: Floats

    @property
    def covariance(self) -> Floats:
        """The information within each item."""
        items, _, _, k = self.given.shape
        products = self.expected.reshape(items, -1, k).transpose(0, 2, 1) @ self.given.reshape(items, -1, k)
        return products.sum(2)[:, :, None] * np.eye(k) - products

    def newton(self, gradient: Floats) -> Floats:
        return self.structure.newton(self.covariance, self.gradient, gradient)

    def information(self) -> Floats:
        """As items × categories × items × categories."""
        items, k = np.arange(len(self.given)), np.arange(self.given.shape[3])
        between = self.expected[:, :, k[:, None] + k, k[:, None]]
        between -= self.expected.transpose(0, 1, 3, 2) @ self.given.transpose(1, 0, 2, 3)
        between[items, items] = self.covariance
        return between.transpose(0, 2, 1, 3)


def calibrate(sample: Sample, progress: Progress, components: int = 0) -> Calibration:
    structure = _smoothed(sample, components) if components else Structure.of(sample)
    items, size = sample.counts.shape
    blocks = _score_blocks(sample)
    pairs = _summed(lambda chosen: chosen, blocks, size, progress)
    pairs = (
        pairs.reshape(size, items, size, items).transpose(1, 3, 0, 2)
        * ~np.eye(items, dtype=bool)[:, :, None, None]
    )
    observed, totals = pairs.sum((1, 3)), np.zeros((items, items, 2 * size - 1))
    for score in range(size):
        totals[:, :, score : score + size] += pairs[:, :, score]

    def evaluate(parameters: Floats) -> _Point:
        model = structure.model(parameters)
        given, log_sums = _conditionals(model)
        expected = given * totals[..., None]
        loglik = observed[model.possible] @ model.intercepts[model.possible] - (totals * log_sums).sum() / 2
        # A product sums over pairs and totals faster than `sum` does.
        counts = np.ones(totals[0].size) @ expected.reshape(items, -1, size)
        gradient = structure.design.T @ (observed - counts).ravel()
        return _Point(structure, given, expected, loglik, gradient)

    parameters, point, iterations = structure.maximise(evaluate, structure.start, progress)
    if centred := not sample.fixed.sets_origin:
        parameters = structure.centred(parameters)
    model = structure.model(parameters)

    bread = structure.covariance(point.information()[:, 1:, :, 1:].reshape(items * (size - 1), -1), centred)
    design = structure.design[np.arange(items * size) % size > 0]
    meat = design.T @ (design.T @ _score_products(blocks, point.given, progress)).T
    se, threshold_se, andrich_se = structure.errors(model, bread @ meat @ bread)
    expected, k = point.expected.sum((1, 2)), model.scores
    return Calibration(
        model,
        {ITEMS: structure.measures(parameters)},
        {ITEMS: se},
        threshold_se,
        andrich_se,
        sample.counts * expected / np.maximum(observed, 1),
        point.loglik,
        len(structure) - centred,
        iterations,
        {ITEMS: (expected - observed) @ k / np.maximum(k @ point.covariance @ k, 1e-12)},
    )


def filled(sample: Sample) -> Sample:
    """With unobserved middle categories made possible, since principal components reach across them."""
    rising, falling = (np.maximum.accumulate(sample.possible[:, ::way], axis=1)[:, ::way] for way in (1, -1))
    return replace(sample, possible=rising & falling)


def _smoothed(sample: Sample, components: int) -> Structure:
    """Each rating scale's thresholds as a polynomial (Andrich & Luo 2003). `sample` must be `filled`."""
    free = Structure.of(sample)
    used = np.zeros(sample.possible.shape)
    np.add.at(used, sample.rating_scale, sample.counts)
    blocks = [sparse.eye_array(len(free.free_items))]
    for scale in np.unique(sample.rating_scale[sample.items]):
        if (steps := sample.possible[scale].sum() - 1) > 1 and not sample.fixed.anchored_scales[scale]:
            wanted = min(components, np.count_nonzero(used[scale]) - 1)
            # Orthonormal columns span the same curves and keep the steps of the search in logits.
            blocks.append(sparse.csr_array(np.linalg.qr(polynomials(steps)[1:-1, 1:wanted])[0]))
    basis = sparse.block_diag(blocks, "csr")
    return replace(free, design=free.design @ basis, start=basis.T @ free.start)


def _conditionals(model: PartialCredit) -> tuple[Floats, Floats]:
    """P(X_i = k | r) as i × j × r × k, and the logarithm of its normalising sum."""
    items, size = model.intercepts.shape
    logs = np.full((size, items, items, 2 * size - 1), -np.inf)
    for k in range(size):
        logs[k, :, :, k : k + size] = model.intercepts[:, k, None, None] + model.intercepts
    peak = np.nan_to_num(logs.max(0), neginf=0)
    weights = np.exp(logs - peak)
    total = np.maximum(weights.sum(0), 1)
    return np.ascontiguousarray(np.moveaxis(weights / total, 0, -1)), peak + np.log(total)


def _score_blocks(sample: Sample) -> list[Ints]:
    """Blocks of items × persons, holding the score plus 1, or 0 for an answer that takes no part."""
    responses, items = sample.rows.responses, len(sample.items)
    kept = np.zeros(len(sample.rows), bool)
    kept[sample.kept_rows] = True
    height, blocks = max(256, BLOCK_CELLS // sample.counts.size), []
    for first in range(0, len(kept), height):
        starts = responses.starts[first : first + height + 1]
        found, block = slice(starts[0], starts[-1]), np.zeros((len(starts) - 1, items), np.int16)
        place = np.repeat(np.arange(0, block.size, items), np.diff(starts)) + responses.items.element[found]
        block.ravel()[place] = responses.score[found] + np.int16(1)
        blocks.append(np.multiply(block[kept[first : first + height]].T, sample.items[:, None], order="C"))
    return blocks


def _summed(term: Callable[[Floats], Floats], blocks: list[Ints], size: int, progress: Progress) -> Floats:
    """The sum of t tᵀ over persons. `term` gives each t from 0s and 1s, as (categories × items) × persons.

    Single precision is twice as fast, and exact for the counts within a block.
    """

    def products(block: Ints) -> Floats:
        chosen = block == np.arange(1, size + 1, dtype=block.dtype)[:, None, None]
        values = term(chosen.astype(np.float32).reshape(size * len(block), -1))
        return values @ values.T

    total = np.zeros(())
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        for number, part in enumerate(pool.map(products, blocks) if blocks[1:] else map(products, blocks)):
            progress("Comparing pairs of items", number / len(blocks))
            total = total + part
    return total


def _score_products(blocks: list[Ints], given: Floats, progress: Progress) -> Floats:
    """The sum over persons of g gᵀ, where g is the person's gradient for the intercepts from category 1 up.

    Answers a and b to items i and j might as well have been a + d and b − d. The chance of that is added to the
    gradient of i's intercept a, and taken from that of a + d.
    """
    items, size = len(given), given.shape[3]
    chance, moves = given * ~np.eye(items, dtype=bool)[:, :, None, None], []
    for d in (*range(1 - size, 0), *range(1, size)):
        a = np.arange(max(-d, 0), size - max(d, 0))
        table = chance[:, :, a[:, None] + a + d, a[:, None] + d].transpose(2, 0, 3, 1)
        own, moved = (slice(k[0] * items, (k[-1] + 1) * items) for k in (a, a + d))
        moves.append((own, moved, table.reshape(len(a) * items, -1).astype(np.float32)))

    def gradients(chosen: Floats) -> Floats:
        found = np.zeros_like(chosen)
        for own, moved, table in moves:
            flow = table @ chosen[moved]
            flow *= chosen[own]
            found[own] += flow
            found[moved] -= flow
        return found[items:]

    products = _summed(gradients, blocks, size, progress)
    return products.reshape((size - 1, items) * 2).transpose(1, 0, 3, 2).reshape(products.shape)
