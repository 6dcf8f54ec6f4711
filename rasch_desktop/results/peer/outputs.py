"""The catalogue's entries for the peer-assessment model, and its overview."""

from dataclasses import replace
from functools import partial

import numpy as np

from rasch_desktop.data.responses import PERSONS
from rasch_desktop.diagnostics.raters.averages import observed_averages
from rasch_desktop.models.assessors import ASSESSORS
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.output import Output, Subjects
from rasch_desktop.results.peer import figures, tables
from rasch_desktop.results.prose import Paragraph, prose
from rasch_desktop.results.raters.outputs import JUDGING_PLAN
from rasch_desktop.results.table import Table
from rasch_desktop.words import counted, listed

FIGURES = ("item_map", "item_fit", "person_fit")
KEPT = ("methods", "paper", "summary", "unexpected", *FIGURES)
OWN_THRESHOLDS = (
    "In the peer assessment model every assessor has thresholds of their own, which this would ignore."
)


def _assessors_id(analysis: Analysis) -> str:
    return f"facet_{analysis.fit.responses.facets[ASSESSORS].name.lower()}"


def _each_assessor(analysis: Analysis) -> Subjects:
    labels = analysis.fit.responses.facets[ASSESSORS].labels
    return Subjects("assessor", labels, ASSESSORS, reported=(tables.instructor(analysis.fit),))


def _any_assessor(analysis: Analysis) -> Subjects:
    return replace(_each_assessor(analysis), together="A typical assessor")


def _instructors(analysis: Analysis) -> Subjects:
    return replace(_each_assessor(analysis), noun="instructor", facet=None)


def _one_assignment(analysis: Analysis) -> str | None:
    return "There is only one assignment." if analysis.fit.items.regular.sum() < 2 else None


def overview(analysis: Analysis) -> Table:
    fit, responses = analysis.fit, analysis.fit.responses
    assert fit.assessors
    names, strictness, scale = responses.facets[ASSESSORS].labels, fit.facets[ASSESSORS].measure, fit.scale
    rated = fit.persons.regular
    ability, mean = fit.persons.measure[rated], observed_averages(responses, PERSONS)[rated]
    # Learners with equal raw means have no order, so parting them moves nobody.
    ranks = [np.lexsort(keys).argsort() for keys in ((ability, mean), (mean, ability))]
    slopes = np.where(fit.items.regular, fit.model.slopes, np.nan)
    erratic = [names[n] for n in np.flatnonzero(tables.erratic(analysis)).tolist()]
    paragraphs = (
        Paragraph(
            "Analysis",
            f"{counted(len(responses.persons), 'learner')}, {counted(len(responses.items), 'assignment')} and "
            f"{counted(len(names), 'assessor')}, with {counted(len(responses.score), 'rating')}. "
            f"{wording.fitted(fit)}.",
            "methods",
        ),
        Paragraph(
            "Grades",
            f"The abilities have a reliability of {analysis.reliability(PERSONS).reliability:.2f}. Allowing for who "
            f"rated what moves a learner by {np.abs(ranks[0] - ranks[1]).mean():.1f} places on average, and by "
            f"{np.abs(ranks[0] - ranks[1]).max()} at most, against the order of the raw means.",
            "persons",
        ),
        Paragraph(
            "Strictness",
            f"The assessors' strictness has an SD of {scale.distance(fit.assessors.strictness_sd):.2f}, where the "
            f"learners' abilities have {scale.distance(1.0):.2f}. {names[int(np.nanargmax(strictness))]} is the "
            f"strictest and {names[int(np.nanargmin(strictness))]} the most lenient.",
            _assessors_id(analysis),
        ),
        Paragraph(
            "Assessor fit",
            f"The ratings of {listed(erratic)} follow ability less closely than the model expects."
            if erratic
            else "No assessor's ratings are clearly more erratic than the model expects.",
            _assessors_id(analysis),
        ),
        Paragraph(
            "Assignments",
            f"{responses.items.labels[int(np.nanargmax(slopes))]} tells learners apart best (slope "
            f"{np.nanmax(slopes):.2f}) and {responses.items.labels[int(np.nanargmin(slopes))]} least "
            f"({np.nanmin(slopes):.2f}).",
            "items",
        ),
        Paragraph("Set aside", " ".join(fit.notices), "items"),
    )
    return prose("overview", "Overview", paragraphs)


def for_peer_model(analysis: Analysis, general: dict[str, Output]) -> list[Output]:
    assessors = _assessors_id(analysis)
    own = (
        Output("overview", "Overview", "Overview", overview),
        Output("persons", "Learners", "Persons", tables.learners),
        Output(
            "ability_against_mean",
            "Ability against raw mean",
            "Persons",
            figures.ability_against_mean,
            "figure",
        ),
        Output("predictions", "Predicted ratings", "Persons", tables.predictions, subjects=_any_assessor),
        Output(
            "early_check",
            "Early assignments",
            "Persons",
            tables.early_check,
            subjects=_instructors,
            objection=_one_assignment,
        ),
        Output(assessors, "Assessors", "Raters", partial(tables.assessors, table_id=assessors)),
        Output(
            "assessor_curves", "Response curves", "Raters", figures.assessor_curves, "figure", _each_assessor
        ),
        JUDGING_PLAN,
        Output("items", "Assignments", "Items", tables.assignments),
        Output("thresholds", "Common thresholds", "Items", tables.thresholds),
    )
    found = {output.id: output for output in own}
    for key, output in general.items():
        found.setdefault(key, output if key in KEPT else replace(output, objection=lambda _: OWN_THRESHOLDS))
    if "reliability" in found:
        elsewhere = "The reliability of the learners' abilities is in the Overview."
        found["reliability"] = replace(found["reliability"], objection=lambda _: elsewhere)
    return [
        _renamed(output)
        if output.id in FIGURES
        else replace(output, section=figures.in_course_words(output.section))
        for output in found.values()
    ]


def _renamed(output: Output) -> Output:
    title, section = map(figures.in_course_words, (output.title, output.section))
    return replace(
        output, title=title, section=section, build=lambda analysis: figures.reworded(output.build(analysis))
    )
