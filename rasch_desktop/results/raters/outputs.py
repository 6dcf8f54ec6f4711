"""The catalogue's entries for an analysis with many facets."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.output import Output
from rasch_desktop.results.raters import bias_figures, bias_tables, effects, facets, feedback, quality, shared
from rasch_desktop.results.raters.methods import methods
from rasch_desktop.results.raters.overview import no_raters, overview, table_id
from rasch_desktop.results.raters.plan import judging_plan
from rasch_desktop.results.raters.ruler import ruler
from rasch_desktop.results.table import Table
from rasch_desktop.words import capital

ITEM_BASED = (
    *("reliability", "item_map", "item_map_thresholds", "information", "items", "item_fit", "threshold_map"),
    *("persons", "person_fit", "scores"),
)
NO_ITEMS = (
    "Model statements do not single out persons and items. Each facet has its own table, and the all-facet ruler "
    "shows them together."
)
NO_SCORES = "A raw score's measure depends on who gave the ratings. The fair scores allow for that."


def _plan(analysis: Analysis) -> Figure:
    return judging_plan(analysis.fit.responses, spec=analysis.fit.spec)


def _no_groups(analysis: Analysis) -> str | None:
    if all(each.group is None for each in analysis.shared(shared.classes)):
        return "No facet has groups. Make a column a group, or give elements group numbers in a Facets file."
    return None


def _no_pairs(analysis: Analysis) -> str | None:
    return None if analysis.shared(shared.pairs) else "Bias needs two facets with at least two elements each."


def _no_plan(analysis: Analysis) -> str | None:
    responses = analysis.fit.responses
    return None if len(responses.measured) > 1 or responses.persons.again else "There is only one facet."


def _rated(id: str, title: str, build: Callable[..., Table | Figure], **more: Any) -> Output:
    def as_now(analysis: Analysis, *subject: int) -> Table | Figure:
        now, note = shared.now(analysis)
        found = build(now, *subject)
        return replace(found, notes=(*found.notes, note)) if note else found

    return Output(id, title, "Raters", as_now, objection=no_raters, **more)


_paired = partial(Output, section="Bias", subjects=bias_tables.each_pair, objection=_no_pairs)

JUDGING_PLAN = Output("judging_plan", "Judging plan", "Raters", _plan, "figure", objection=_no_plan)
_ADDED = (
    Output("facets", "Separation by facet", "Overview", facets.facet_summary),
    Output("group_separation", "Separation by group", "Overview", facets.group_summary, objection=_no_groups),
    Output("model_fit", "Overall fit", "Overview", quality.model_fit),
    Output("guidelines", "Scale guidelines", "Categories", quality.guidelines),
    _rated("rater_effects", "Rater effects", build=effects.effects_table),
    _rated("rater_panel", "Raters as a group", build=effects.panel_table),
    _rated("agreement", "Agreement", build=effects.agreement_table),
    _rated(
        "rater_feedback",
        "Feedback page",
        build=feedback.feedback,
        kind="figure",
        subjects=feedback.each_rater,
    ),
    _rated("rater_advice", "Feedback in words", build=feedback.advice),
    JUDGING_PLAN,
    _paired("bias", "Bias terms", build=bias_tables.bias_table),
    _paired("bias_contrasts", "Pairwise contrasts", build=bias_tables.contrast_table),
    _paired("bias_plot", "Bias plot", build=bias_figures.bias_plot, kind="figure"),
    _paired("bias_map", "Bias heat map", build=bias_figures.bias_map, kind="figure"),
)


def with_many_facets(analysis: Analysis, general: dict[str, Output]) -> list[Output]:
    """The general outputs, adapted, and those that only such an analysis has."""
    responses, roles = analysis.fit.responses, shared.parts(analysis)
    adapted = {
        "overview": replace(general["overview"], build=overview),
        "methods": replace(general["methods"], build=methods),
    }
    if responses.statements:
        adapted |= {key: replace(general[key], objection=lambda _: NO_ITEMS) for key in ITEM_BASED}
    else:
        adapted["persons"] = replace(
            general["persons"], title="Fair scores and measures", build=facets.persons
        )
        adapted["scores"] = replace(general["scores"], objection=lambda _: NO_SCORES)
        adapted["items"] = replace(general["items"], build=facets.items)
    tables = [
        Output(
            key,
            f"{capital(responses.facets[f].name)}: measures",
            "Persons" if f == roles.person else "Raters" if f == roles.rater else "Items",
            partial(facets.facet_table, facet=f, table_id=key),
        )
        for f in responses.measured
        if (key := table_id(analysis, f)) not in general
    ]
    found = [
        Output("ruler", "All-facet ruler", "Targeting", ruler, "figure"),
        *tables,
        *(general | adapted).values(),
        *_ADDED,
    ]
    sections = list(
        dict.fromkeys(("Overview", "Targeting", "Persons", "Raters", "Bias", *(o.section for o in found)))
    )
    return sorted(found, key=lambda output: sections.index(output.section))
