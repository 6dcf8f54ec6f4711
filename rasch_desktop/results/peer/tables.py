"""Learners, assignments, assessors and predictions."""

import re
from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.data.subsets import with_observations
from rasch_desktop.diagnostics.code_values import averaging_note, code_values
from rasch_desktop.diagnostics.fairness.groups import natural_order
from rasch_desktop.diagnostics.peer import correlations, early_abilities, predicted
from rasch_desktop.diagnostics.raters.averages import observed_averages
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.assessors import ASSESSORS, consistency
from rasch_desktop.results import measures, wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.table import FLAG, Field, Table, texts
from rasch_desktop.words import listed

ERRATIC_Z = 2.58


def _mean_rating(fit: Fit, chance: Floats) -> Floats:
    """All assignments have the same ratings."""
    return chance @ code_values(fit.responses)[0]


def fair_means(analysis: Analysis) -> Floats:
    fit = analysis.fit
    learner, assignment = np.nonzero(fit.persons.regular[:, None] & fit.items.regular)
    expected = _mean_rating(fit, predicted(fit, learner, assignment))
    total = np.bincount(learner, expected, len(fit.persons.measure))
    return np.where(fit.persons.regular, total / fit.items.regular.sum(), np.nan)


def _with(
    table: Table, after: str, *added: Field, without: tuple[str, ...] = ("score",)
) -> tuple[Field, ...]:
    fields = [field for field in table.fields if field.name not in without]
    place = [field.name for field in fields].index(after) + 1
    return (*fields[:place], *added, *fields[place:])


def _headed(fields: tuple[Field, ...], noun: str, measure: str) -> tuple[Field, ...]:
    """In a course's words, where the general tables say persons, items and answers."""
    headings = {fields[0].name: noun, "count": "Ratings", "measure": measure}
    return tuple(replace(field, heading=headings.get(field.name, field.heading)) for field in fields)


def _raw_mean(fit: Fit, facet: int) -> Field:
    return Field(
        "mean",
        "Raw mean",
        f"The plain mean of the ratings. {averaging_note(fit.responses)}".strip(),
        observed_averages(fit.responses, facet),
    )


def learners(analysis: Analysis) -> Table:
    fit, table = analysis.fit, measures.persons(analysis)
    fair = "The mean rating expected from a typical assessor over all assignments, whoever did the rating."
    fields = _with(
        table,
        "count",
        _raw_mean(fit, PERSONS),
        Field("fair_mean", "Fair mean", fair, analysis.shared(fair_means)),
    )
    notes = (
        "For a grade, take the fair mean: the rating expected from a typical assessor over all the assignments.",
        *filter(None, [averaging_note(fit.responses)]),
        wording.person_method(fit),
        wording.fit_method(fit),
    )
    return replace(table, title="Learners", fields=_headed(fields, "Learner", "Ability"), notes=notes)


def assignments(analysis: Analysis) -> Table:
    table = measures.items(analysis)
    note = f"{wording.item_method(analysis.fit)} The mean difficulty is 0."
    crossings = (
        "“Disordered crossings”: on that assignment, some rating is never the likeliest at any ability."
    )
    return replace(
        table,
        title="Assignments",
        fields=_headed(_with(table, "count", _raw_mean(analysis.fit, ITEMS)), "Assignment", "Difficulty"),
        notes=(note, crossings, wording.fit_method(analysis.fit)),
    )


def erratic(analysis: Analysis) -> np.ndarray:
    return analysis.fit_statistics[ASSESSORS].infit_z > ERRATIC_Z


def assessors(analysis: Analysis, table_id: str) -> Table:
    fit, table = analysis.fit, measures.facet(analysis, ASSESSORS, table_id)
    assert fit.assessors
    own, codes = fit.assessors, fit.responses.codes[0]
    steps = []
    for k in np.flatnonzero(np.isfinite(own.thresholds).any(0)):
        meaning = f"Where this assessor gives {codes[k + 1]} or more half the time, on an average assignment."
        steps += [
            Field(
                f"threshold_{k + 1}", f"≥ {codes[k + 1]}", meaning, fit.scale.measure(own.thresholds[:, k])
            ),
            Field(
                f"threshold_{k + 1}_se",
                "SE",
                "That threshold's standard error.",
                fit.scale.distance(own.se[:, k]),
            ),
        ]
    even = "The correlation of the thresholds with their numbers: 1 where they are evenly spaced."
    renamed = {
        "measure": {
            "help": "The mean of the assessor's thresholds. Higher is stricter.",
        },
        "infit": {"flagged": erratic(analysis)},
    }
    table = replace(table, fields=_with(table, "count", _raw_mean(fit, ASSESSORS)))
    table = replace(
        table,
        fields=_with(table, "se", Field("consistency", "Consistency", even, consistency(own.thresholds), 3)),
    )
    fields = _with(table, "outfit", *steps, without=("point_measure", "outfit_z", "status"))
    notes = (
        f"{wording.item_method(fit)} An assessor with few ratings is drawn towards the common thresholds.",
        "A column headed ≥ is a threshold: the ability that gets this rating or more half the time. Consistency shows "
        "only whether the thresholds are evenly spaced; infit shows whether the ratings follow ability.",
        f"{FLAG} Infit z above {ERRATIC_Z}: more erratic than the model expects.",
        wording.fit_method(fit),
    )
    fields = tuple(replace(field, **renamed.get(field.name, {})) for field in fields)  # type: ignore[arg-type]
    table = replace(table, title="Assessors", fields=_headed(fields, "Assessor", "Strictness"), notes=notes)
    # In the data they come in order of first rating, which is no order to look one up by.
    names = table["element"]
    return table.taken(np.array(sorted(range(len(names)), key=lambda n: natural_order(names[n]))))


def thresholds(analysis: Analysis) -> Table:
    fit = analysis.fit
    item, step = at = np.nonzero(fit.model.has_step)
    reached = texts(fit.responses.codes[i][k + 1] for i, k in zip(*at, strict=True))
    fields = (
        Field("item", "Assignment", "As named in the data.", texts(fit.responses.items.labels)[item]),
        Field("step", "Step", "Counted from the lowest rating in use.", step + 1 - fit.model.lowest[item], 0),
        Field("code", "Rating", "The rating that the threshold leads to.", reached),
        Field(
            "threshold",
            "Threshold",
            "Where that rating or a higher one has an even chance.",
            fit.scale.measure(fit.model.thresholds[at]),
        ),
        Field("se", "SE", "The threshold's standard error.", fit.scale.distance(fit.threshold_se[at])),
    )
    note = "For an assessor of strictness 0 with the common gaps. They include the assignment's difficulty."
    return Table("thresholds", "Common thresholds", fields, (note,), {ITEMS: item})


def predictions(analysis: Analysis, assessor: int | None) -> Table:
    """For the work that one assessor did not rate, or that nobody did."""
    fit, responses = analysis.fit, analysis.fit.responses
    given = slice(None) if assessor is None else responses.facets[ASSESSORS].element == assessor
    missing = (
        fit.persons.regular[:, None]
        & fit.items.regular
        & (assessor is None or fit.facets[ASSESSORS].regular[assessor])
    )
    missing[responses.persons.element[given], responses.items.element[given]] = False
    learner, assignment = np.nonzero(missing)
    chance = predicted(fit, learner, assignment, assessor)
    fields = (
        Field("person", "Learner", "As named in the data.", texts(responses.persons.labels)[learner]),
        Field("item", "Assignment", "As named in the data.", texts(responses.items.labels)[assignment]),
        Field(
            "expected",
            "Expected",
            "The mean rating that the model expects.",
            _mean_rating(fit, chance),
        ),
        Field(
            "likeliest",
            "Likeliest",
            "The rating with the highest chance.",
            texts(responses.codes[0])[chance.argmax(1)],
        ),
        Field("chance", "Chance", "Of that rating.", chance.max(1)),
    )
    note = (
        "For work that nobody rated: what a typical assessor would give."
        if assessor is None
        else f"For work that {responses.facets[ASSESSORS].labels[assessor]} did not rate: what they would give."
    )
    return Table("predictions", "Predicted ratings", fields, (note,), {PERSONS: learner, ITEMS: assignment})


def instructor(fit: Fit) -> int:
    """The assessor called so, or else the one with most ratings."""
    facet = fit.responses.facets[ASSESSORS]
    called = [bool(re.search("instructor|teacher|tutor|lecturer", label, re.I)) for label in facet.labels]
    return int(np.lexsort((np.bincount(facet.element, None, len(facet)), np.array(called)))[-1])


def early_assignments(fit: Fit) -> Ints:
    """The first half: by the numbers in their names if each has one, otherwise as they first appear."""
    order = np.flatnonzero(fit.items.regular).tolist()
    numbers = {i: [int(n) for n in re.findall(r"\d{1,9}", fit.responses.items.labels[i])] for i in order}
    return np.array(sorted(order, key=numbers.__getitem__) if all(numbers.values()) else order)[
        : len(order) // 2
    ]


def _early_abilities(analysis: Analysis) -> Floats:
    return early_abilities(
        analysis.fit, np.isin(np.arange(len(analysis.fit.model)), early_assignments(analysis.fit))
    )


def early_check(analysis: Analysis, assessor: int) -> Table:
    fit, responses, first = analysis.fit, analysis.fit.responses, early_assignments(analysis.fit)
    early, own = np.isin(responses.items.element, first), responses.facets[ASSESSORS].element == assessor
    name = responses.facets[ASSESSORS].labels[assessor]

    def mean(chosen: Bools) -> Floats:
        return observed_averages(with_observations(responses, np.flatnonzero(chosen)), PERSONS)

    columns = [mean(early & own), mean(early), analysis.shared(_early_abilities)]
    columns += [mean(own), observed_averages(responses, PERSONS), fit.persons.measure]
    kinds = ("instructor", "mean", "model")
    spans = ("early", f"first {len(first)}"), ("all", f"all {fit.items.regular.sum()}")
    names = [(f"{key}_{kind}", f"{kind.capitalize()}, {span}") for key, span in spans for kind in kinds]
    matrix = correlations(columns)
    fields = (
        Field(
            "grade",
            "Grade",
            "Its source, and the assignments that it rests on.",
            texts(title for _, title in names),
        ),
        *(
            Field(key, title, "The correlation over the learners.", matrix[:, n], 3, np.arange(6) == n + 3)
            for n, (key, title) in enumerate(names)
        ),
    )
    notes = (
        "The figures are correlations over the learners.",
        f"{FLAG} How well each kind of grade, from the early assignments, foretells itself for the whole course.",
        f"Instructor: the mean rating from {name}. Mean: that of all ratings. Model: the ability, fitted anew to the "
        f"early assignments ({listed([responses.items.labels[i] for i in first])}). These are part of the "
        "whole course, which raises all three correlations.",
    )
    return Table("early_check", "Early assignments against the course", fields, notes)
