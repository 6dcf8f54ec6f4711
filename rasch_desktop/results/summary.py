"""The figures that sum up an analysis."""

from collections.abc import Sequence

import numpy as np

from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.diagnostics.reliability import Reliability
from rasch_desktop.estimation.fit import Status
from rasch_desktop.models.choices import METHODS, MODELS
from rasch_desktop.models.scale import Scale
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.words import capital


def summary(analysis: Analysis) -> Table:
    fit, scale = analysis.fit, analysis.fit.scale
    status, basis = fit.persons.status, f"{capital(wording.reliability_basis(fit))}."
    floor, ceiling = (int((status == end).sum()) for end in (Status.MINIMUM, Status.MAXIMUM))
    likelihood = (
        "Summed over pairs of items, so not a true likelihood."
        if fit.spec.method == "pairwise"
        else "The method's own. Different methods cannot be compared."
    )
    rows: list[tuple[str, str, str | float, str]] = [
        ("model", "Model", fit.spec.model, ""),
        ("method", "Method", fit.spec.method, ""),
        ("person_estimator", "Person measures", fit.person_estimator, ""),
        ("converged", "Converged", str(fit.converged).lower(), "Whether the likelihood reached its maximum."),
        ("iterations", "Iterations", fit.iterations, "Steps taken to reach it."),
        ("loglik", "Log-likelihood", fit.loglik, likelihood),
        ("parameters", "Parameters", fit.free_parameters, "Free parameters in that likelihood."),
        ("persons", "Persons", len(status), "Persons in the data."),
        ("persons_at_floor", "Persons at the floor", floor, "With the lowest possible score."),
        ("persons_at_ceiling", "Persons at the ceiling", ceiling, "With the highest possible score."),
        (
            "persons_unscored",
            "Persons unscored",
            int(np.isnan(fit.persons.measure).sum()),
            "Without a measure.",
        ),
        ("responses", "Answers", len(fit.responses.score), "Without missing ones."),
        ("person_reliability", "Person reliability", analysis.reliability(PERSONS).reliability, basis),
    ]
    if ITEMS in fit.responses.measured:
        rows += [
            ("items", "Items", len(fit.model), "Items in the data."),
            (
                "items_calibrated",
                "Items calibrated",
                int(fit.model.calibrated.sum()),
                "Those that measures rest on.",
            ),
            (
                "item_reliability",
                "Item reliability",
                analysis.reliability(ITEMS).reliability,
                "Without extreme scores.",
            ),
        ]
    if population := fit.population:
        how = (
            "Fixed, to set the scale."
            if population.sd_se is None
            else "Estimated, free of measurement error."
        )
        rows += [
            ("population_mean", "Population mean", scale.measure(population.mean), how),
            ("population_sd", "Population SD", scale.distance(population.sd), how),
            ("nodes", "Quadrature nodes", fit.nodes, "Chosen from the data."),
        ]
    rows += [
        ("scale_origin", "Scale origin", float(scale.origin), f"The reported value of 0 {scale.natural}."),
        ("scale_unit", "Scale unit", float(scale.unit), f"Reported units per {scale.natural[:-1]}."),
        (
            "seconds_estimating",
            "Seconds estimating",
            fit.seconds,
            "From coded answers to all measures and errors.",
        ),
    ]
    names, labels, values, meanings = map(texts, zip(*rows, strict=True))
    words = {choice.id: choice.title for choice in (*MODELS.values(), *METHODS.values())} | wording.ESTIMATORS
    fields = (
        Field("name", "Name", "What is reported.", names, shown=dict(zip(names, labels, strict=True))),
        Field("value", "Value", "The figure.", values, 3, shown=words | {"true": "yes"}),
        Field("meaning", "Meaning", "What the figure is.", meanings),
    )
    return Table("summary", "Summary", fields, (f"{wording.fitted(fit)}.",))


def reliability(analysis: Analysis) -> Table:
    fit, scale = analysis.fit, analysis.fit.scale
    rows = []
    for f in fit.responses.measured:
        has_extremes = bool(np.isin(fit.facets[f].status, (Status.MINIMUM, Status.MAXIMUM)).any())
        kinds = (has_extremes,) if f == PERSONS and fit.shrunken else (False, True)[: 1 + has_extremes]
        name = fit.responses.facets[f].name
        rows += [
            (f"{name}, {'with' if extremes else 'without'} extreme scores", f, extremes) for extremes in kinds
        ]
    model = [analysis.reliability(f, extremes) for _, f, extremes in rows]
    real = np.array([analysis.reliability(f, extremes, real=True).reliability for _, f, extremes in rows])

    fields = (
        Field("facet", "Measures of", "Which measures are summed up.", texts(row[0] for row in rows)),
        Field("count", "Count", "How many measures.", np.array([found.count for found in model]), 0),
        *reliability_fields(model, scale).values(),
        Field("real_reliability", "Real reliability", "The same, with errors enlarged for misfit.", real),
    )
    note = f"In {scale.units}. The SD has divisor n. Real errors are multiplied by √infit where infit is above 1."
    if fit.responses.weight is not None:
        note += " Each measure counts once, whatever its weight."
    if fit.shrunken:
        note += (
            " These person measures are drawn towards the mean, so their true SD is √(SD² + RMSE²), their "
            "separation SD/RMSE and their reliability SD²/(SD² + RMSE²)."
        )
    return Table("reliability", "Reliability", fields, (note,))


def reliability_fields(found: Sequence[Reliability], scale: Scale) -> dict[str, Field]:
    """By name, with a row for each of `found`."""

    def column(name: str) -> np.ndarray:
        return np.array([getattr(each, name) for each in found])

    fields = (
        Field("mean", "Mean", "The mean measure.", scale.measure(column("mean"))),
        Field("sd", "SD", "The standard deviation of the measures.", scale.distance(column("sd"))),
        Field("rmse", "RMSE", "The root mean square of the standard errors.", scale.distance(column("rmse"))),
        Field(
            "true_sd",
            "True SD",
            "The SD with measurement error taken out.",
            scale.distance(column("true_sd")),
        ),
        Field("separation", "Separation", "True SD over RMSE.", column("separation")),
        Field("strata", "Strata", "Levels that can be told apart: (4 × separation + 1)/3.", column("strata")),
        Field(
            "reliability",
            "Reliability",
            "The share of the variance that is not error.",
            column("reliability"),
        ),
    )
    return {field.name: field for field in fields}
