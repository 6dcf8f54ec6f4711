"""The table of unexpected responses."""

from rasch_desktop.data.responses import PERSONS, Facet
from rasch_desktop.diagnostics.code_values import RawScores
from rasch_desktop.diagnostics.unexpected import MOST_LISTED, listing_limit
from rasch_desktop.diagnostics.unexpected import unexpected as find_unexpected
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.measures import occasion_fields
from rasch_desktop.results.table import Field, Table, texts


def _names(name: str, facet: Facet, place: Facet, number: int) -> Field:
    """A facet has several places in a paired comparison, and none in an observation where it plays no part."""
    labels = texts(facet.labels[element] for element in place.element)
    if place.signs is not None:
        labels[place.signs == 0] = ""
    return Field(
        name, facet.name.capitalize() + f" {number + 1}" * bool(number), "As named in the data.", labels
    )


def unexpected(analysis: Analysis) -> Table:
    responses, found = analysis.fit.responses, find_unexpected(analysis.fit)
    values = RawScores.of(responses)
    links = {f: facet.element[found.observations] for f, facet in enumerate(responses.facets)}
    item, score = responses.items.element[found.observations], responses.score[found.observations]
    names = ["person", "item", *(f"facet_{facet.name.lower()}" for facet in responses.facets[2:])]
    fields = (
        *(
            _names(name + f"_{n + 1}" * bool(n), facet, place.taken(found.observations), n)
            for name, facet in zip(names, responses.facets, strict=True)
            for n, place in enumerate(facet.places)
        ),
        *occasion_fields(analysis.fit, links[PERSONS]),
        Field(
            "code",
            "Answer",
            "As in the data.",
            texts(responses.codes[i][k] for i, k in zip(item, score, strict=True)),
        ),
        Field("score", "Score", values.note, values.value(item, score), values.decimals),
        Field(
            "expected", "Expected", "The score that the model expects.", values.value(item, found.expected)
        ),
        Field("z", "Residual z", "Score less expected score, in standard deviations.", found.standardised),
    )
    note = (
        f"The largest standardised residuals beyond ±{listing_limit(analysis.fit):g}, at most {MOST_LISTED}. "
        f"Of {found.examined:,} answers, "
        f"{found.beyond_two / found.examined:.1%} are beyond ±2 and {found.beyond_three / found.examined:.1%} beyond "
        "±3; data that fit the model have roughly 5% and up to 1%."
    )
    return Table("unexpected", "Unexpected responses", fields, (note,), links)
