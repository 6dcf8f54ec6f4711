"""What a paper must add to the general account of the method when there are many facets."""

from rasch_desktop.diagnostics.raters.bias import ALPHA
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.spec import FacetSettings
from rasch_desktop.results import methods as general
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.prose import Paragraph, prose
from rasch_desktop.results.raters import shared
from rasch_desktop.results.raters.bias_tables import convention
from rasch_desktop.results.raters.overview import no_raters
from rasch_desktop.results.table import Table
from rasch_desktop.words import capital, listed


def methods(analysis: Analysis) -> Table:
    fit, table = analysis.fit, general.methods(analysis)
    *paragraphs, program = map(Paragraph, table["topic"], table["text"], table["evidence"])
    paragraphs.insert(
        1, Paragraph("Facets", " ".join(_facet(fit, f) for f in fit.responses.measured), "ruler")
    )
    bias = f"One term is fitted for each pair of elements, with all other estimates fixed. {convention(analysis)[1]}"
    paragraphs += [
        Paragraph("Bias", bias, "bias"),
        Paragraph("Rater effects", _effects(analysis), "rater_effects"),
    ]
    return prose(table.id, table.title, [*paragraphs, program])


def _facet(fit: Fit, position: int) -> str:
    name = fit.responses.facets[position].name
    settings = fit.spec.facets.get(name, FacetSettings())
    held = {
        "a dummy facet": settings.dummy,
        "anchored": settings.anchors,
        "group-anchored": settings.group_anchors,
        "centred": settings.centred,
        "not centred": settings.centred is False,
    }
    placed = next((f"; {how}" for how, applies in held.items() if applies), "")
    way = "raises" if fit.responses.direction(position) > 0 else "lowers"
    return f"{capital(name)}: a higher measure {way} the ratings{placed}."


def _effects(analysis: Analysis) -> str:
    if no_raters(analysis):
        return ""
    roles, facets = shared.parts(analysis), analysis.fit.responses.facets
    named = {"raters": roles.rater, "criteria": roles.criterion, "persons rated": roles.person}
    parts = [f"the {role} ({facets[f].name})" for role, f in named.items() if f is not None]
    return (
        f"The facets that count are {listed(parts)}. "
        "Halo is tested by the variance of a rater's ratings of one performance, given their total; "
        "range by the slope of a rater's ratings on the person measures; inconsistency by squared residuals. Each "
        f"is compared with the typical rater's, allows for the fitted measures, and is tested at p < {ALPHA}."
    )
