"""Each facet's measures with their observed and fair averages, and summaries by facet and by group."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Bools, Floats
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.diagnostics.code_values import averaging_note
from rasch_desktop.diagnostics.fairness.comparable import remeasured
from rasch_desktop.diagnostics.raters.averages import ChiSquare, chi_squares, fair_averages, observed_averages
from rasch_desktop.diagnostics.reliability import Reliability
from rasch_desktop.results import measures, wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness.shared import compared_on, compared_persons
from rasch_desktop.results.raters import shared
from rasch_desktop.results.summary import reliability_fields
from rasch_desktop.results.table import Field, Table, p_field, texts
from rasch_desktop.words import capital

REAL = "Standard errors are real ones: multiplied by √infit where infit is above 1."
AVERAGE = "The mean of the ratings, after any reversal."
FAIR = "The average rating to be expected had everything else been typical: raters, criteria and tasks alike."


def averages(analysis: Analysis, facet: int) -> tuple[Floats, Floats]:
    """Observed and fair."""
    return observed_averages(analysis.fit.responses, facet), fair_averages(analysis.fit, facet)


def errors(analysis: Analysis, facet: int) -> Floats:
    """In logits: the model's standard errors, or those enlarged by misfit if the settings ask for them."""
    se, real = analysis.fit.facets[facet].se, analysis.fit.spec.raters.real_se
    return se * np.sqrt(np.fmax(analysis.fit_statistics[facet].infit, 1)) if real else se


def facet_table(analysis: Analysis, facet: int, table_id: str) -> Table:
    fit = analysis.fit
    name, status = fit.responses.facets[facet].name, measures.STATUS[fit.facets[facet].status]
    meaning = (
        "A higher measure means higher ratings."
        if fit.responses.direction(facet) > 0
        else "A higher measure means lower ratings: a more severe rater, a harder task."
    )
    fields = measures.element_fields(analysis, facet, "element", meaning, status)
    if fit.responses.facets[facet].again:
        # The sum of the ratings as written would credit an element with its opponents' scores.
        fields = tuple(field for field in fields if field.name not in ("score", "point_measure"))
    groups = tuple(
        Field(f"group_{each.name}", capital(each.name), "A grouping.", texts([*each.labels, ""])[each.group])
        for each in analysis.shared(shared.classes)
        if each.facet == facet and each.group is not None
    )
    method = wording.person_method(fit) if facet == PERSONS and fit.population else wording.item_method(fit)
    notes = f"{meaning} {method}", wording.FIT_METHOD
    table = Table(
        table_id,
        f"{capital(name)}: measures and fit",
        fields + groups,
        notes,
        {facet: np.arange(len(status))},
    )
    return _with_averages(analysis, facet, table)


def persons(analysis: Analysis) -> Table:
    return replace(
        _with_averages(analysis, PERSONS, measures.persons(analysis)), title="Fair scores and measures"
    )


def items(analysis: Analysis) -> Table:
    return _with_averages(analysis, ITEMS, measures.items(analysis))


def _with_averages(analysis: Analysis, facet: int, table: Table) -> Table:
    observed, fair = analysis.shared(averages, facet)
    added = (
        Field("observed_average", "Average", AVERAGE, observed),
        Field("fair_average", "Fair average", FAIR, fair),
    )
    at = [field.name for field in table.fields].index("measure")
    origin = "zero" if analysis.fit.spec.raters.fair_score == "zero" else "its mean, without extreme scores"
    note = f"The fair average is the expected rating with every other facet at {origin}."
    note = f"{note} {averaging_note(analysis.fit.responses)}".strip()
    se = analysis.fit.scale.distance(errors(analysis, facet))
    rest = (replace(field, values=se) if field.name == "se" else field for field in table.fields[at:])
    notes = note, *table.notes, *[REAL] * analysis.fit.spec.raters.real_se
    return replace(table, fields=(*table.fields[:at], *added, *rest), notes=notes)


def spread(
    analysis: Analysis, facet: int, chosen: Bools | None = None
) -> tuple[Reliability, ChiSquare, ChiSquare]:
    """Of the chosen elements; by default, of those without extreme scores."""
    estimates, se = analysis.fit.facets[facet], errors(analysis, facet)
    measure = np.where(_counted(analysis, facet) if chosen is None else chosen, estimates.measure, np.nan)
    # Posterior estimates are drawn towards their mean, so their spread cannot be tested against their errors.
    shrunken = facet == PERSONS and analysis.fit.shrunken
    return Reliability.of(measure, se, shrunken), *chi_squares(measure, se * (not shrunken))


def _counted(analysis: Analysis, facet: int) -> Bools:
    """Extreme scores count only where they have proper posterior estimates."""
    return analysis.fit.facets[facet].regular | (facet == PERSONS and analysis.fit.shrunken)


def facet_summary(analysis: Analysis) -> Table:
    rows = []
    for f in analysis.fit.responses.measured:
        estimates, name = analysis.fit.facets[f], capital(analysis.fit.responses.facets[f].name)
        rows.append((name, f, _counted(analysis, f)))
        if (measured := np.isfinite(estimates.measure + estimates.se))[~_counted(analysis, f)].any():
            rows.append((f"{name}, with extreme scores", f, measured))
    return _summary(analysis, "facets", "Separation by facet", "Facet", rows)


def group_summary(analysis: Analysis) -> Table:
    fit, classes = analysis.fit, analysis.shared(shared.classes)
    notes = compared_on(fit) * any(each.facet == PERSONS and each.group is not None for each in classes)
    if notes and remeasured(fit):
        analysis = Analysis(
            replace(fit, facets=(compared_persons(analysis), *fit.facets[1:]), person_estimator="wle")
        )
    rows = [
        (f"{capital(each.name)}: {label}", each.facet, chosen)
        for each in classes
        if each.group is not None
        for number, label in enumerate(each.labels)
        if (chosen := (each.group == number) & _counted(analysis, each.facet)).any()
    ]
    table = _summary(analysis, "group_separation", "Separation by group", "Group", rows)
    return replace(table, notes=(*table.notes, *notes))


def _summary(
    analysis: Analysis, table_id: str, title: str, heading: str, rows: list[tuple[str, int, Bools]]
) -> Table:
    scale = analysis.fit.scale
    found = [spread(analysis, f, chosen) for _, f, chosen in rows]

    def column(name: str, part: int) -> Floats:
        return np.array([getattr(each[part], name) for each in found], float)

    def means(by_facet: dict[int, Floats]) -> Floats:
        known = [by_facet[f][chosen & np.isfinite(by_facet[f])] for _, f, chosen in rows]
        return np.array([values.mean() if len(values) else np.nan for values in known])

    def test(name: str, part: int, question: str) -> tuple[Field, ...]:
        return (
            Field(f"{name}_chi_square", f"{capital(name)} χ²", question, column("value", part), 1),
            Field(
                f"{name}_df",
                "df",
                "Degrees of freedom.",
                np.where(column("df", part), column("df", part), np.nan),
                0,
            ),
            p_field(f"{name}_p", "p", f"{question} A small p says no.", column("p", part)),
        )

    facets, statistics = {f for _, f, _ in rows}, analysis.fit_statistics
    observed, fair = ({f: analysis.shared(averages, f)[n] for f in facets} for n in (0, 1))
    common = reliability_fields([each[0] for each in found], scale)
    fields = (
        Field(heading.lower(), heading, "Which measures are summed up.", texts(row[0] for row in rows)),
        Field("count", "Count", "How many elements.", column("count", 0), 0),
        *(common[name] for name in ("mean", "sd", "separation", "strata", "reliability")),
        *test("fixed", 1, "Could all these measures be the same?"),
        *test("random", 2, "Could these measures be a sample from a normal distribution?"),
        common["rmse"],
        common["true_sd"],
        Field("observed_average", "Average", "The mean of the elements' average ratings.", means(observed)),
        Field(
            "fair_average", "Fair average", f"The mean of the elements' fair averages. {FAIR}", means(fair)
        ),
        Field(
            "infit", "Infit", f"The mean. {wording.INFIT}", means({f: statistics[f].infit for f in facets})
        ),
        Field(
            "outfit",
            "Outfit",
            f"The mean. {wording.OUTFIT}",
            means({f: statistics[f].outfit for f in facets}),
        ),
    )
    notes = (
        f"In {scale.units}, without extreme scores unless stated. The SD has divisor n, as in Facets' population line.",
        "For raters, high reliability means that they reliably differ in severity, not that they agree.",
        *["The person measures are posterior estimates: they include extreme scores and have no chi-squares."]
        * analysis.fit.shrunken,
        *[REAL] * analysis.fit.spec.raters.real_se,
    )
    return Table(table_id, title, fields, notes)
