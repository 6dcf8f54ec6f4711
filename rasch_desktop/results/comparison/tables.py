"""Tables with a row for each of several analyses."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from string import ascii_uppercase
from typing import SupportsFloat

import numpy as np

from rasch_desktop.data.responses import PERSONS
from rasch_desktop.diagnostics.likelihoods import RatioTest, comparable, criteria, nested, objection
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.fit import Status
from rasch_desktop.models.choices import MODELS
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.table import FLAG, Field, Table, p_field, texts


@dataclass(frozen=True, eq=False)
class Candidate:
    number: int
    """Counted from 1."""
    analysis: Analysis
    parent: int = 0
    change: str = ""
    note: str = ""

    @property
    def name(self) -> str:
        spec = self.analysis.fit.spec
        return f"{self.number}: {MODELS[spec.model].title}, {spec.method.upper()}"


def iterations(candidates: Sequence[Candidate]) -> Table:
    analyses = [candidate.analysis for candidate in candidates]
    fits, persons = [a.fit for a in analyses], [a.reliability(PERSONS) for a in analyses]
    # With model statements the items are only scales, so the last facet stands in for them.
    infits = [a.fit_statistics[a.fit.responses.measured[:2][-1]].infit for a in analyses]
    extreme = [np.isin(fit.persons.status, (Status.MINIMUM, Status.MAXIMUM)).sum() for fit in fits]

    def numbers(
        name: str, heading: str, meaning: str, values: Sequence[SupportsFloat], decimals: int = 0
    ) -> Field:
        return Field(name, heading, meaning, np.array(values, float), decimals)

    fields = (
        numbers("analysis", "No.", "In the order in which they were run.", [c.number for c in candidates]),
        numbers(
            "from",
            "From",
            "The analysis that this one was made from.",
            [c.parent or np.nan for c in candidates],
        ),
        Field("change", "Change", "What was done to that analysis.", texts(c.change for c in candidates)),
        Field("model", "Model", "The model's short name.", texts(fit.spec.model.upper() for fit in fits)),
        Field(
            "method", "Method", "The method of estimation.", texts(fit.spec.method.upper() for fit in fits)
        ),
        numbers(
            "items", "Items", "Items that were calibrated.", [fit.model.calibrated.sum() for fit in fits]
        ),
        numbers(
            "persons",
            "Persons",
            "Persons with a measure.",
            [np.isfinite(f.persons.measure).sum() for f in fits],
        ),
        numbers("extreme", "Extreme", "Persons with the lowest or highest possible score.", extreme),
        numbers("reliability", "Reliability", "Of the persons.", [p.reliability for p in persons], 2),
        numbers("separation", "Separation", "Of the persons.", [p.separation for p in persons], 2),
        numbers("lowest_infit", "Least infit", "The lowest item infit.", [np.nanmin(i) for i in infits], 2),
        numbers("highest_infit", "Most infit", "The highest item infit.", [np.nanmax(i) for i in infits], 2),
        numbers(
            "disordered",
            "Disordered",
            "Items with thresholds out of order.",
            [a.disordered.any(1).sum() for a in analyses],
        ),
        Field("note", "Note", "Your own note.", texts(c.note for c in candidates)),
    )
    return Table(
        "iterations",
        "Table of iterations",
        fields,
        (wording.EXTREMES_IN_RELIABILITY,),
    )


def likelihoods(candidates: Sequence[Candidate]) -> Table:
    sets: list[list[Candidate]] = []
    for candidate in candidates:
        alike = next((s for s in sets if comparable(s[0].analysis.fit, candidate.analysis.fit)), None)
        sets.append([candidate]) if alike is None else alike.append(candidate)
    names, letters, remarks, rows = [], [], [], []
    for number, members in enumerate(sorted(sets, key=lambda members: len(members) == 1)):
        fits = [member.analysis.fit for member in members]
        values = np.array([[fit.loglik, fit.free_parameters, *criteria(fit)] for fit in fits])
        values = np.hstack([values, values[:, 2:] - values[:, 2:].min(0)])
        alone = len(members) == 1
        reason = objection(fits[0]) or "No other analysis here has the same answers and the same method."
        names += [member.name for member in members]
        letters += ["" if alone else ascii_uppercase[number % 26] * (1 + number // 26)] * len(members)
        remarks += [reason if alone else ""] * len(members)
        rows += list(values * np.nan if alone else values)
    loglik, parameters, aic, bic, aic_gap, bic_gap = np.transpose(rows)
    fields = (
        Field("analysis", "Analysis", "Its number, model and method.", texts(names)),
        Field("set", "Set", "Only analyses in one set can be compared.", texts(letters)),
        Field("loglik", "Log-likelihood", "Higher is a closer fit.", loglik),
        Field("parameters", "Parameters", "Free parameters.", parameters, 0),
        Field("aic", "AIC", "−2 log-likelihood + 2 × parameters. Lower is better.", aic, 1, aic_gap == 0),
        Field(
            "bic",
            "BIC",
            "−2 log-likelihood + ln(persons) × parameters. Lower is better.",
            bic,
            1,
            bic_gap == 0,
        ),
        Field("aic_gap", "ΔAIC", "Above the set's best. Over 10 is a clear difference.", aic_gap, 1),
        Field("bic_gap", "ΔBIC", "Above the set's best. Over 10 is a clear difference.", bic_gap, 1),
        Field("note", "Note", "Why an analysis is not compared.", texts(remarks)),
    )
    notes = (
        f"{FLAG} The best of its set. A set has the very same answers and one kind of likelihood; to compare a Rasch "
        "model with one that has slopes, fit both by MML.",
        "A closer fit is not the only aim: only under a Rasch model does the raw score say all about a person.",
    )
    return Table("likelihoods", "Likelihoods, AIC and BIC", fields, notes)


def ratio_tests(candidates: Sequence[Candidate]) -> Table:
    pairs = [(a, b) for a, b in permutations(candidates, 2) if nested(a.analysis.fit, b.analysis.fit)]
    if not pairs:
        raise Refusal(
            "None of these analyses is a special case of another with the same answers and method (CML or MML). "
            "The rating scale model is one of the partial credit model, which is one of the generalized partial "
            "credit model, which is one of the nominal model."
        )
    tests = [RatioTest.of(a.analysis.fit, b.analysis.fit) for a, b in pairs]
    p = np.array([test.p for test in tests])
    readings = np.select(
        [np.isnan(p), p < 0.05],
        ["No test: some item has an unused category.", "The general model fits better."],
        "The simple model is enough.",
    )
    fields = (
        Field("simple", "Simple model", "The special case.", texts(a.name for a, _ in pairs)),
        Field("general", "General model", "The model with more parameters.", texts(b.name for _, b in pairs)),
        Field(
            "chi_square",
            "χ²",
            "Twice the gain in log-likelihood.",
            np.array([test.chi_square for test in tests]),
        ),
        Field("df", "df", "The number of further parameters.", np.array([test.df for test in tests]), 0),
        p_field("p", "p", "The chance of so large a gain if the simple model holds.", p),
        Field("reading", "Reading", "At the 5% level.", texts(readings.tolist())),
    )
    note = "In a large sample even a trifling gain is significant: read the test beside BIC and the plots."
    return Table("ratio_tests", "Likelihood-ratio tests", fields, (note,))
