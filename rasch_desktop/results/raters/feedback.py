"""A page for one rater, fit to be handed over: it names no other rater."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Ints, ratio
from rasch_desktop.diagnostics.code_values import averaging_note, code_values
from rasch_desktop.diagnostics.raters.ratings import taking_part
from rasch_desktop.models.normal import Z_95
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.figure import Axis, Boxes, Figure, Mark, Panel, Points, Rule
from rasch_desktop.results.lettering import shortened
from rasch_desktop.results.output import Subjects
from rasch_desktop.results.plots.common import number, span
from rasch_desktop.results.prose import Paragraph, prose
from rasch_desktop.results.raters import shared
from rasch_desktop.results.raters.bias_figures import MOST_COLUMNS, clearest, name_axis
from rasch_desktop.results.raters.facets import averages
from rasch_desktop.results.styles import FLAGGED, INK, PERSON, REFERENCE
from rasch_desktop.results.table import Table
from rasch_desktop.words import counted, listed

MOST_REPORTED, MOST_ADVISED = 12, 300
HEIGHT = 290
ADVICE = {
    "severe": "Your ratings are clearly lower than other raters give the same work. Revisit the benchmark examples.",
    "lenient": "Your ratings are clearly higher than other raters give the same work. Revisit the benchmark examples.",
    "inconsistent": "Your ratings are harder to predict than other raters'. Check each against the descriptors.",
    "halo": "Your ratings of one performance are too alike across the criteria (halo). Judge each on its own.",
    "central tendency": "You keep to the middle of the scale. Use its ends for very weak and very strong work.",
    "restricted range": "You keep to one part of the scale, so weak and strong work get similar ratings.",
}
FEW_RATINGS = 200


def each_rater(analysis: Analysis) -> Subjects:
    """A report has every rater's page if they are few, and otherwise the first one's."""
    position, facet = shared.raters(analysis)
    reported = range(len(facet) if len(facet) <= MOST_REPORTED else 1)
    return Subjects("rater", facet.labels, position, reported=reported)


def feedback(analysis: Analysis, rater: int) -> Figure:
    (position, facet), ratings = shared.raters(analysis), analysis.shared(shared.ratings)
    own = np.flatnonzero(taking_part(analysis.fit.responses, position, ratings.observations) == rater)
    panels = tuple(filter(None, (_categories(analysis, rater, own), _criteria(analysis, rater))))
    title = f"Feedback for {facet.labels[rater]}"
    return Figure("rater_feedback", title, panels, tuple(_sentences(analysis, rater)), len(panels))


def advice(analysis: Analysis) -> Table:
    """The words of the pages, flagged raters first."""
    labels = shared.raters(analysis)[1].labels
    order = np.argsort(~analysis.shared(shared.effects).flagged, kind="stable")[:MOST_ADVISED].tolist()
    paragraphs = (Paragraph(labels[rater], " ".join(_sentences(analysis, rater))) for rater in order)
    more = (
        f"The first {MOST_ADVISED} of {len(labels):,} raters, flagged ones first. Each has a feedback page."
    )
    return replace(
        prose("rater_advice", "Feedback in words", paragraphs), notes=(more,) * (len(labels) > MOST_ADVISED)
    )


def _sentences(analysis: Analysis, rater: int) -> list[str]:
    position, pairs = shared.raters(analysis)[0], analysis.shared(shared.agreements)
    observed, fair = analysis.shared(averages, position)
    if not (count := round(analysis.fit_statistics[position].count[rater])):
        return ["There is nothing to judge from: no ratings were given, or all are at one end of the scale."]
    summary = (
        f"This rests on {counted(count, 'rating')}. Your average is {observed[rater]:.2f}. "
        f"Typical work would get {fair[rater]:.2f} from you and {np.nanmedian(fair):.2f} from the typical rater."
    )
    if note := averaging_note(analysis.fit.responses):
        summary += f" {note}"
    if total := pairs.opportunities[rater]:
        summary += (
            f" You agreed exactly with another rater {pairs.exact[rater] / total:.0%} of the time; "
            f"{pairs.expected[rater] / total:.0%} was expected."
        )
    flags = analysis.shared(shared.effects).flags
    found = [text for name, text in ADVICE.items() if flags[name][rater]]
    if flags["biased"][rater] and (terms := shared.bias_by_criterion(analysis)):
        cells, labels = np.flatnonzero((terms.first == rater) & terms.flagged), _criterion(analysis).labels
        ways = [
            f"{way} on {listed([labels[e] for e in terms.second[chosen]])}"
            for way, sign in (("higher", 1), ("lower", -1))
            if len(chosen := cells[sign * terms.size[cells] > 0])
        ]
        found.append(f"Against your own usual level, you rate {', and '.join(ways)}.")
    caution = " With few ratings, only large effects can show." * (count < FEW_RATINGS)
    return [summary, *(found or [f"Nothing stands out.{caution}"])]


def _criterion(analysis: Analysis) -> shared.Classes:
    position = shared.parts(analysis).criterion
    return next(each for each in analysis.shared(shared.classes) if each.facet == position)


def _categories(analysis: Analysis, rater: int, own: Ints) -> Panel:
    fit, ratings = analysis.fit, analysis.shared(shared.ratings)
    severity, item = np.nan_to_num(analysis.shared(shared.effects).severity.value[rater]), ratings.item[own]
    table = code_values(fit.responses)
    values = np.unique(table[fit.model.possible & fit.model.calibrated[:, None]])
    place = np.minimum(np.searchsorted(values, table[item]), len(values) - 1)
    chances = fit.residual_model.probabilities(ratings.theta[own] + severity, item)
    typical = 100 * np.bincount(place.ravel(), chances.ravel(), len(values)) / max(len(own), 1)
    given = 100 * np.nan_to_num(
        ratio(
            np.bincount(place[np.arange(len(own)), ratings.score[own]], None, len(values)), np.array(len(own))
        )
    )
    x, names = np.arange(len(values), dtype=float), [f"{value:g}" for value in values]
    if averaging_note(fit.responses) and len(set(fit.responses.codes)) == 1:
        names = [f"{shortened(fit.responses.codes[0][int(k)], 14)} ({k:g})" for k in values]

    def about(n: int) -> str:
        return f"Rating {names[n]}\nYou {given[n]:.0f}%, a typical rater {typical[n]:.0f}%"

    marks = (
        Boxes(x - 0.38, x + 0.38, 0 * x, given, style=PERSON, name="You", hover=about),
        Points(
            x,
            typical,
            style=replace(INK, symbol="square"),
            name="A typical rater of the same work",
            hover=about,
        ),
    )
    ticks = tuple((float(n), name) for n, name in enumerate(names))[:: -(-len(values) // 12)]
    up = Axis("% of ratings", (0, max(given.max(), typical.max(), 1) * 1.1))
    return Panel(Axis("Rating", (-0.6, len(values) - 0.4), ticks), up, marks, "Use of the scale", 300, HEIGHT)


def _criteria(analysis: Analysis, rater: int) -> Panel | None:
    """The rater's bias on each criterion."""
    terms, scale = shared.bias_by_criterion(analysis), analysis.fit.scale
    if not terms or not len(cells := np.flatnonzero(terms.first == rater)):
        return None
    criteria = _criterion(analysis)
    cells = cells[np.isin(terms.second[cells], clearest(terms, terms.second, cells, MOST_COLUMNS))]
    size, error, flagged = (
        scale.distance(terms.size[cells]),
        scale.distance(Z_95 * terms.se[cells]),
        terms.flagged[cells],
    )
    names = [criteria.labels[e] for e in terms.second[cells]]

    def points(chosen: Ints, name: str) -> Points:
        x, interval = size[chosen], ((size - error)[chosen], (size + error)[chosen])
        return Points(
            x,
            chosen.astype(float),
            interval,
            style=FLAGGED if name else replace(PERSON, opacity=1),
            name=name,
            hover=lambda n: f"{names[chosen[n]]}\nBias {number(x[n])}",
        )

    marks: list[Mark] = [Rule("x", 0, style=REFERENCE), points(np.flatnonzero(~flagged), "")]
    if flagged.any():
        marks.append(points(np.flatnonzero(flagged), "Clear bias"))
    reach = span(np.abs(size) + error, np.array([scale.distance(1.0)]), margin=scale.distance(0.1))[1]
    across = Axis(f"Lower ← {scale.units}, with 95% interval → higher", (-reach, reach))
    up = replace(name_axis(criteria, terms.second[cells], downwards=True), label="")
    return Panel(across, up, tuple(marks), "Against your usual level", 380, HEIGHT)
