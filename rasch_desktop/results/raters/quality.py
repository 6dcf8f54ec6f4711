"""Whether the rating scales work and the ratings fit: Linacre's guidelines, and the unexpected ratings."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Bools
from rasch_desktop.diagnostics.categories import category_statistics
from rasch_desktop.diagnostics.raters.averages import ChiSquare
from rasch_desktop.diagnostics.unexpected import Unexpected, unexpected
from rasch_desktop.models.exclusions import excluding
from rasch_desktop.models.rating_scales import rating_scale_names
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.output import Action, Selection
from rasch_desktop.results.raters import shared
from rasch_desktop.results.table import FLAG, Field, Table, df_and_p, texts
from rasch_desktop.words import counted, listed

DESIRABLE = "Thresholds advance by 1.4 logits or more (desirable only)"


def guidelines(analysis: Analysis) -> Table:
    fit, used = analysis.fit, category_statistics(analysis.fit)
    names, steps = rating_scale_names(fit.responses, fit.spec), fit.model.steps
    rows = []
    for item in fit.scale_items:
        k = np.arange(fit.model.lowest[item], fit.model.highest[item] + 1)
        codes, at = texts(fit.responses.codes[item])[k], (fit.rating_scale[item], k)
        seen, stepped = used.count[at] > 0, np.isfinite(steps[item, k[:-1]])
        advance, middle = np.diff(steps[item, k[:-1]][stepped]), codes[1:][stepped][:-1]
        checks: list[tuple[str, np.ndarray, np.ndarray, Bools]] = [
            (
                "At least 10 ratings in each category",
                codes,
                used.count[at].round().astype(int),
                used.count[at] < 10,
            ),
            (
                "Average measures rise with the category",
                codes[seen][1:],
                rise := np.diff(used.observed_average[at][seen]),
                rise <= 0,
            ),
            ("Outfit below 2 in each category", codes, used.outfit[at], used.outfit[at] >= 2),
            ("Thresholds are in order", middle, advance, advance < 0),
            ("Thresholds advance by less than 5 logits", middle, advance, advance >= 5),
            (DESIRABLE, middle, advance, advance < 1.4),
        ]
        for guideline, where, values, failed in checks:
            if np.isfinite(values).any():
                detail = listed([str(code) for code in where[failed]], 12)
                rows.append(
                    (names[item], guideline, failed.any(), np.nanmin(values), np.nanmax(values), detail)
                )
    scales, wanted, failures, lowest, highest, details = (texts(row[n] for row in rows) for n in range(6))
    failed = failures.astype(bool)
    fields = (
        Field("scale", "Scale", "The item, or the group of items, that has this rating scale.", scales),
        Field("guideline", "Guideline", "What a well-working scale shows.", wanted),
        Field(
            "met",
            "Met",
            "Whether every category meets it.",
            texts("no" if f else "yes" for f in failed),
            flagged=failed & (wanted != DESIRABLE),
        ),
        Field("lowest", "Lowest", "The lowest count, outfit, or advance in logits.", lowest),
        Field("highest", "Highest", "The highest count, outfit, or advance in logits.", highest),
        Field("categories", "Not met at", "The categories that fall short.", details),
    )
    note = (
        f"After Linacre (2004). {FLAG} Not met: consider merging or redefining those categories. An advance of 1.4 "
        "logits lets a rating be read as a run of separate hurdles; measurement does not need it."
    )
    return Table("guidelines", "Scale guidelines", fields, (note,))


def surprises(analysis: Analysis) -> Unexpected:
    return unexpected(analysis.fit)


def model_fit(analysis: Analysis) -> Table:
    found, ratings, fit = analysis.shared(surprises), analysis.shared(shared.ratings), analysis.fit
    weight = ratings.weight
    pearson = ChiSquare(float(weight @ ratings.standardised**2), round(weight.sum()) - fit.free_parameters)
    if fit.spec.method != "jmle":
        # Only the joint likelihood counts the persons among its parameters.
        pearson = pearson._replace(df=pearson.df - int(fit.persons.regular.sum()))
    total = weight @ (ratings.score - np.average(ratings.score, weights=weight)) ** 2
    two, three = (100 * count / found.examined for count in (found.beyond_two, found.beyond_three))
    rows = [
        ("Ratings examined", found.examined, "Without those of elements with extreme scores."),
        ("Beyond ±2", found.beyond_two, "Ratings whose standardised residual is 2 or more either way."),
        ("Beyond ±2, %", two, "About 5% or less is satisfactory."),
        ("Beyond ±3", found.beyond_three, "Ratings whose standardised residual is 3 or more either way."),
        ("Beyond ±3, %", three, "About 1% or less is satisfactory."),
        (
            "Variance explained, %",
            100 * (1 - weight @ ratings.raw**2 / total),
            "Of the ratings, by the measures.",
        ),
        (
            "Pearson χ²",
            pearson.value,
            "The sum of the squared standardised residuals. Large samples nearly always misfit.",
        ),
    ]
    names, values, meanings = map(texts, zip(*rows, strict=True))
    flagged = np.isin(np.arange(len(rows)), [2] * (two > 5.5) + [4] * (three > 1.5))
    fields = (
        Field("name", "Figure", "What is counted.", names),
        Field("value", "Value", "The figure.", values, flagged=flagged),
        *df_and_p(
            len(rows), -1, pearson.df, pearson.p, "A rough guide only; df is ratings less free parameters."
        ),
        Field("meaning", "Meaning", "How to read it.", meanings),
    )
    note = f"{FLAG} marks a share that, to the nearest per cent, is above Linacre's limit."
    return Table("model_fit", "Overall fit", fields, (note,))


def exclusions(analysis: Analysis, selection: Selection) -> list[Action]:
    """Beside the unexpected responses: exclude the selected rows, or all beyond ±3; or take exclusions back."""
    found, fit, actions = analysis.shared(surprises), analysis.fit, []
    rows = selection.rows if len(selection.rows) else np.flatnonzero(np.abs(found.standardised) >= 3)
    if len(rows):
        which = f"{len(rows):,} Selected" if len(selection.rows) else f"the {len(rows):,} Listed Beyond ±3"
        actions.append(
            Action(
                f"Exclude {which} and Rerun",
                lambda: excluding(fit.spec, fit.responses, found.observations[rows]),
            )
        )
    if fit.spec.excluded:
        label = f"Restore {counted(len(fit.spec.excluded), 'Excluded Response')}"
        actions.append(Action(label, lambda: replace(fit.spec, excluded=())))
    return actions
