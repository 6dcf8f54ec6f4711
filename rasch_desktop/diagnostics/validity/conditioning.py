"""The answers given each person's raw score: under a Rasch model, their distribution is free of the person."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.estimation.anchors import resolve
from rasch_desktop.estimation.cells import Cells
from rasch_desktop.estimation.cml import ConditionalPoint
from rasch_desktop.estimation.conditional import ConditionalLikelihood, real_part
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.estimation.maximise import CONVERGED
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.sample import informative
from rasch_desktop.estimation.structure import Structure
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.progress import silent

SHRINKAGE = 0.02
"""A replicate's counts move this far towards those expected, so that an empty category has a finite estimate."""
CLOSE_ENOUGH = 0.03
"""Standard errors: how far the average parameter of a refit may be from its maximum."""


class Conditioning:
    """Persons with the same items and raw score share a row; a cell is one item of a row."""

    def __init__(self, fit: Fit) -> None:
        responses = fit.responses
        self.rows = Rows.of(responses)
        self.sample = sample = informative(
            self.rows,
            fit.rating_scale,
            resolve(responses, fit.spec, fit.rating_scale),
            least_answers=2,
            forced=True,
        )
        standing, merged = self.rows.merge(sample.kept_rows, sample.raw)
        self.cells = self.rows.answered(standing, sample.items)
        self.likelihood = ConditionalLikelihood(
            Cells(self.cells), sample.raw[standing], np.bincount(merged).astype(float), silent
        )
        kept = np.zeros(len(responses.persons), bool)
        kept[sample.kept_rows] = True
        # Not np.repeat, which holds the interpreter lock and so stalls the window.
        self.observations = kept[responses.persons.element] & sample.items[responses.items.element]
        """Marks those that take part."""
        self.lengths = np.diff(self.cells.indptr)[merged]
        """For each person kept, the number of observations."""
        first = np.zeros(len(kept), np.int32)
        first[kept] = self.cells.indptr[merged] - self.lengths.cumsum() + self.lengths
        self.cell = first[responses.persons.element[self.observations]]
        """For each of `observations`."""
        self.cell += np.arange(len(self.cell), dtype=np.int32)
        self.structure = structure = Structure.of(sample)
        model = fit.residual_model
        if fit.spec.method != "cml" or not isinstance(model, PartialCredit):
            model = self._maximise(structure, sample.counts, structure.start, CONVERGED)
        self.model = model
        """The CML estimates, whichever method the fit used: only they suit the conditional distribution."""

    def chances(self, model: PartialCredit) -> Floats:
        """Categories × cells: P(X = k | raw score) = P(k | θ) · P(the rest sum to r − k | θ) / P(r | θ)."""
        found = np.empty((len(model.scores), self.cells.nnz))
        for block in self.likelihood.blocks(model):
            shares = block.probabilities * block.waves.T[:, None] / block.phi.T[:, :, None]
            table = real_part(block.terms, shares.reshape(len(shares), -1))
            row, item = block.answered.nonzero()
            cell = self.cells.indptr[block.rows[row]] + np.arange(len(row)) - np.searchsorted(row, row)
            found[:, cell] = table.reshape(len(table), len(model), -1)[row, item].T
        return np.maximum(found, 0)

    def refit(self, counts: Floats) -> PartialCredit:
        """The CML estimates for other answers with the same raw scores, from their counts by item and category."""
        structure, counts = self._from_model, counts + SHRINKAGE * (self._at_start[1] - counts)
        enough = max(len(structure), 1) * CLOSE_ENOUGH**2
        return self._maximise(structure, counts, np.zeros(len(structure)), enough, self._at_start)

    @cached_property
    def _from_model(self) -> Structure:
        return replace(self.structure, offset=self.model.intercepts)

    @cached_property
    def _at_start(self) -> tuple[float, Floats, Floats]:
        return self.likelihood.expectations(self.model)

    def _maximise(
        self,
        structure: Structure,
        counts: Floats,
        start: Floats,
        enough: float,
        known: tuple[float, Floats, Floats] | None = None,
    ) -> PartialCredit:
        def evaluate(parameters: Floats) -> ConditionalPoint:
            model = structure.model(parameters)
            expectations = known if known and parameters is start else self.likelihood.expectations(model)
            return ConditionalPoint.at(structure, model, expectations, counts)

        return structure.model(structure.maximise(evaluate, start, silent, enough)[0])
