"""A methods paragraph for a paper, written from what was run, with its references."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from rasch_desktop.data.layout import Role
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.choices import METHODS, MODELS
from rasch_desktop.models.revisions.apply import dropped_persons
from rasch_desktop.models.revisions.form import original
from rasch_desktop.models.revisions.revision import sentence
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness.shared import groupings
from rasch_desktop.results.prose import Paragraph, prose
from rasch_desktop.results.reduction import procedure
from rasch_desktop.results.references import REFERENCES
from rasch_desktop.results.table import Table
from rasch_desktop.results.validity import evidence
from rasch_desktop.version import __version__
from rasch_desktop.words import counted, listed

MOST_NAMED = 40
_SOURCES = {
    "rasch": "Rasch, 1960",
    "rsm": "Andrich, 1978",
    "grouped": "Andrich, 1978",
    "pcm": "Masters, 1982",
    "facets": "Linacre, 1989",
    "2pl": "Birnbaum, 1968",
    "gpcm": "Muraki, 1992",
    "grm": "Samejima, 1969",
    "grm-common": "Samejima, 1969",
    "nrm": "Bock, 1972",
    "rater-grm": "after Ueno, 2010",
    "cml": "Andersen, 1970",
    "jmle": "Wright & Panchapakesan, 1969",
    "pairwise": "Andrich & Luo, 2003",
    "mml": "Bock & Aitkin, 1981",
}
_ESTIMATORS = {
    "wle": "weighted likelihood estimates (Warm, 1989)",
    "ml": "maximum-likelihood estimates",
    "eap": "posterior means (Bock & Mislevy, 1982)",
    "map": "posterior modes",
}
_CHECKS = {
    "items": (
        "Fit was described by infit and outfit mean squares and their standardised forms, and precision "
        "by separation and reliability (Wright & Masters, 1982)."
    ),
    "facets": (
        "Each facet was described by its separation and by its elements’ infit and outfit mean squares "
        "(Linacre, 1989)."
    ),
    "conditional_fit": "Item fit was judged by infit and outfit conditional on the raw score.",
    "rumm_items": "Fit residuals and item-trait chi-squares over class intervals were also computed.",
    "contrasts": "Unidimensionality was examined by principal components of the standardised residuals.",
    "smith_test": (
        "Each person’s measures on the two sides of the first component were compared by t-test (Smith, "
        "2002)."
    ),
    "q3": (
        "Local dependence was examined by residual correlations (Q3; Yen, 1984), taken relative to their "
        "mean (Christensen et al., 2017)."
    ),
    "dif": "Differential item functioning by {groups} was tested, with Holm’s correction for multiple tests.",
    "dif_contrasts": "Pairs of groups were compared by the contrast of their item measures, with Welch’s t.",
    "dif_mantel": "Persons of like ability were also compared between the groups (Mantel & Haenszel, 1959).",
    "dif_anova": "Uniform and non-uniform effects were told apart by analysis of variance of the residuals.",
    "andersen": (
        "The invariance of the thresholds between parts of the sample was tested by likelihood ratio "
        "(Andersen, 1973)."
    ),
    "sample_free": (
        "Their agreement between those parts was measured by the one-way intraclass correlation (Shrout "
        "& Fleiss, 1979)."
    ),
    "test_free": (
        "Test-free measurement was examined by comparing person measures from subsets of the items "
        "(Avery et al., 2003)."
    ),
    "change": (
        "Change between occasions was described by its mean, the effect size and the standardised "
        "response mean."
    ),
    "rater_effects": (
        "Raters were examined for severity, central tendency, halo and inconsistency (Myford & Wolfe, 2004)."
    ),
    "bias": "Interactions between facets were estimated as bias terms.",
}
"""By the id of the output that shows it."""
_ADVICE = (
    "Written from this analysis. The checks are those among its results: delete any that your "
    "conclusions do not rest on, and add your reasons for each revision."
)


def paper(analysis: Analysis, shown: Collection[str]) -> Table:
    """`shown` has the ids of the analysis's outputs."""
    fit = analysis.fit
    parts = [" ".join(part) for part in (_model(fit), _revisions(fit), _checks(analysis, shown))]
    # Masters is not cited by citing Wright & Masters.
    cited = [
        text for key, text in REFERENCES.items() if re.search(f"(?<!& ){re.escape(key)}", " ".join(parts))
    ]
    paragraphs = [
        *(Paragraph("Methods", part) for part in parts),
        *(Paragraph("References", r) for r in cited),
    ]
    return replace(prose("paper", "Methods for a paper", paragraphs), notes=(_ADVICE,))


def _named(choice: str, title: str) -> str:
    """`conditional maximum likelihood (CML; Andersen, 1970)`."""
    name, _, short = title.removesuffix(")").partition(" (")
    aside = "; ".join(filter(None, (short, _SOURCES.get(choice))))
    return name[0].lower() + name[1:] + f" ({aside})" * bool(aside)


def _model(fit: Fit) -> Iterator[str]:
    spec, responses = fit.spec, fit.responses
    model, method = (
        _named(spec.model, MODELS[spec.model].title),
        _named(spec.method, METHODS[spec.method].title),
    )
    yield f"{_sample(fit)} were analysed with the {model} in Rasch Desktop {__version__}."
    if fit.rasch and not responses.statements and (others := [facet.name for facet in responses.facets[2:]]):
        yield f"The model was extended to allow for {listed(others)} (Linacre, 1989)."
    if fit.assessors:
        yield (
            "In this graded response model each assignment has a slope and a difficulty, and each assessor has "
            "thresholds, which were drawn towards the common ones by normal priors."
        )
    if responses.statements:
        yield f"The model statements were {'; '.join(spec.statements.lines)}."
    options = [
        "corrected for bias" * spec.bias_correction,
        f"with {counted(spec.components, 'principal component')} of the thresholds" * bool(spec.components),
        "with a normal distribution of the persons" * (fit.population is not None),
    ]
    yield f"The method of estimation was {', '.join(filter(None, (method, *options)))}."
    moved = f", with extreme scores moved inwards by {spec.extreme_adjustment:g} score points"
    yield f"Person measures were {_ESTIMATORS[fit.person_estimator]}{moved * (fit.person_estimator == 'ml')}."
    if responses.plain and len(responses.score) < len(responses.persons) * len(responses.items):
        yield "Missing answers were left out, not imputed."
    if responses.weight is not None:
        yield "The observations were weighted; reliability and other summaries count each element once."
    yield from _scale(fit)


def _sample(fit: Fit) -> str:
    responses = fit.responses
    if responses.statements:
        facets = [f"{responses.facets[f].name} ({len(responses.facets[f]):,})" for f in responses.measured]
        return f"In all, {counted(len(responses.score), 'observation')} on the facets {listed(facets, 12)}"
    if fit.assessors:
        learners, assignments, assessors = map(
            counted, map(len, responses.facets), ("learner", "assignment", "assessor")
        )
        return (
            f"In all, {counted(len(responses.score), 'rating')} of {learners} on {assignments} by {assessors}"
        )
    labels = responses.persons.labels
    taking_part = [
        label
        for label, answers in zip(labels, responses.starts[1:] - responses.starts[:-1], strict=True)
        if answers
    ]
    who = counted(len(taking_part), "person")
    if fit.spec.layout.columns(Role.TIME):
        who = (
            f"{counted(len(set(taking_part)), 'person')} ({counted(len(taking_part), 'assessment')}, each "
            "taken as a separate case)"
        )
    return f"The answers of {who} to {counted(len(responses.items), 'item')}"


def _scale(fit: Fit) -> Iterator[str]:
    anchors, scale = fit.spec.anchors, fit.scale
    held = [
        f"the measures of {counted(len(anchors.items), 'item')}" * bool(anchors.items),
        f"the thresholds of {counted(len(anchors.thresholds), 'item')}" * bool(anchors.thresholds),
        f"the measures of {counted(len(anchors.persons), 'person')}" * bool(anchors.persons),
        *(f"elements of {name}" for name, own in fit.spec.facets.items() if own.anchors or own.group_anchors),
    ]
    if held := list(filter(None, held)):
        yield f"The analysis was anchored by holding {listed(held)} at given values."
    if fit.spec.scaling.kind == "0-100":
        yield "Measures were rescaled so that the lowest and highest possible raw scores are 0 and 100."
    elif (scale.origin, scale.unit) == (0, 1):
        yield f"Measures are in {scale.units}."
    else:
        yield f"Measures were rescaled as {scale.origin:z.2f} + {scale.unit:.2f} × {scale.natural}."


def _revisions(fit: Fit) -> Iterator[str]:
    spec = fit.spec
    if turned := [item for item in spec.layout.reversed_items if item in original(spec.layout)]:
        yield f"We scored {wording.names(turned, MOST_NAMED)} in reverse."
    if spec.excluded:
        yield f"We excluded {counted(len(spec.excluded), 'set')} of observations."
    if spec.revisions:
        yield f"The scale began with {counted(len(original(spec.layout)), 'item')}."
    for revision in spec.revisions:
        if revision.rule:
            yield f"We reduced it stepwise (Avery et al., 2003). {procedure(revision.rule)}"
            yield (
                f"This removed {counted(len(revision.items), 'item')}: "
                f"{wording.names(revision.items, MOST_NAMED)}."
            )
        elif revision.persons:
            # A paper must not name them.
            count = int(dropped_persons(fit.responses.persons, [revision]).sum())
            yield (
                f"We dropped {counted(count, 'assessment' if spec.layout.columns(Role.TIME) else 'person')}."
            )
        else:
            yield f"We {sentence(revision, MOST_NAMED)}."


def _checks(analysis: Analysis, shown: Collection[str]) -> Iterator[str]:
    groups = wording.names([grouping.name for grouping in groupings(analysis)], 12) if "dif" in shown else ""
    yield from (text.format(groups=groups) for output, text in _CHECKS.items() if output in shown)
    if simulation := evidence.simulation(analysis):
        yield (
            f"The limits for conditional item fit, dimensionality and local dependence came from "
            f"{counted(simulation.replicates, 'dataset')} simulated from the fitted model."
        )
