"""Explanations that several tables share."""

from collections.abc import Iterable

from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.responses import Facet
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.choices import METHODS, MODELS
from rasch_desktop.models.graded import Graded
from rasch_desktop.words import counted, listed

INFIT = (
    "Information-weighted mean square, sensitive to unexpected answers near the measure. About 1 is expected; "
    "more means noise, less means answers that are too predictable."
)
OUTFIT = (
    "Unweighted mean square, sensitive to rare surprises far from the measure. About 1 is expected; "
    "more means noise, less means answers that are too predictable."
)
STANDARDISED = (
    "The mean square as a normal deviate (ZSTD). It grows with the sample, so read it beside the mean square."
)
POINT_MEASURE = (
    "Point-measure correlation: do higher answers go with higher measures? It should be clearly positive."
)
DISPLACEMENT = "For an anchor: the value that these data suggest, less the anchor."
FIT_METHOD = (
    "Winsteps-style fit statistics, from the maximum-likelihood measures and without extreme scores; z is the "
    "Wilson-Hilferty transformation. The point-measure correlation includes extreme scores."
)

EXTREMES_IN_RELIABILITY = (
    "Reliability and separation leave out extreme scores, except with EAP and MAP measures."
)
SLOPE = (
    "How sharply the item tells lower from higher persons: the rise in log-odds for one SD of the persons."
)
ESTIMATORS = {
    "wle": "Warm's weighted likelihood",
    "ml": "Maximum likelihood",
    "eap": "Posterior mean (EAP)",
    "map": "Posterior mode (MAP)",
}


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def name(label: str) -> str:
    """A name of several words is quoted, or it would run into the sentence around it."""
    return f"“{label}”" if " " in label else label


def names(labels: Iterable[str], most: int = 6) -> str:
    return listed(list(map(name, labels)), most)


def item_names(fit: Fit, items: Iterable[int]) -> str:
    return names(fit.responses.items.labels[item] for item in items)


def size(facet: Facet, layout: Layout) -> str:
    """`88 items`, or `537 persons (1,074 assessments)` where each occasion is measured separately."""
    if facet.name == "person" and layout.columns(Role.TIME):
        return f"{counted(len(set(facet.labels)), 'person')} ({counted(len(facet), 'assessment')})"
    return counted(len(facet), facet.name)


def fitted(fit: Fit) -> str:
    """`Partial credit model, conditional maximum likelihood (CML)`."""
    method = METHODS[fit.spec.method].title
    return f"{MODELS[fit.spec.model].title}, {method[0].lower()}{method[1:]}"


def errors(fit: Fit) -> str:
    if fit.assessors:
        return "Standard errors come from the joint information, priors included."
    if fit.spec.method == "jmle":
        return "Standard errors hold all other estimates fixed, as in Winsteps."
    if fit.spec.method == "mml":
        return "Standard errors come from the observed information."
    if fit.spec.method == "pairwise":
        return "Standard errors are sandwich estimates, which allow for the overlap of the pairs."
    return "Standard errors come from the covariance matrix of the item parameters."


def threshold_name(fit: Fit) -> str:
    """Of the points at which adjacent category curves cross."""
    if isinstance(fit.model, Graded):
        return "crossing"
    return "Andrich threshold" if fit.rasch else "threshold"


def median_name(fit: Fit) -> str:
    """Of the points at which an answer or a higher one has an even chance."""
    if isinstance(fit.model, Graded):
        return "graded threshold"
    return "Rasch-Thurstone threshold" if fit.rasch else "Thurstone threshold"


def fit_method(fit: Fit) -> str:
    if fit.assessors:
        return "Fit statistics use the posterior means; with few ratings for each parameter they run a little below 1."
    absorbed = (
        " Slopes absorb much of what mean squares show in a Rasch model, so expect values near or below 1."
    )
    return FIT_METHOD + absorbed * (not fit.rasch)


def reliability_basis(fit: Fit) -> str:
    return "with extreme scores" if fit.shrunken else "without extreme scores"


def population(fit: Fit) -> str:
    """Empty unless the method has one."""
    found, scale = fit.population, fit.scale
    if found is None:
        return ""
    mean, sd = f"{scale.measure(found.mean):z.2f}", f"{scale.distance(found.sd):.2f}"
    if found.mean_se is None or found.sd_se is None:
        return f"The persons are taken to be normally distributed, with the mean fixed at {mean} and the SD at {sd}."
    return (
        f"The persons are taken to be normally distributed, with an estimated mean of {mean} (SE "
        f"{scale.distance(found.mean_se):.2f}) and SD of {sd} (SE {scale.distance(found.sd_se):.2f}) {scale.units}."
    )


def item_method(fit: Fit) -> str:
    corrected = ", corrected for bias" if fit.spec.bias_correction else ""
    return f"{fitted(fit)}{corrected}; in {fit.scale.units}. {errors(fit)}"


def person_method(fit: Fit) -> str:
    if fit.shrunken:
        kind = "means (EAP), with posterior SDs as errors" if fit.person_estimator == "eap" else "modes (MAP)"
        return f"Posterior {kind}, in {fit.scale.units}. They are drawn towards the mean, most where answers are few."
    if fit.person_estimator == "wle":
        return (
            f"Warm's weighted likelihood estimates, in {fit.scale.units}; extreme scores need no adjustment."
        )
    return (
        f"Maximum-likelihood estimates, in {fit.scale.units}; extreme scores are moved inwards by "
        f"{fit.spec.extreme_adjustment:g} score points{'' if fit.rasch else ' of the least steep item'}."
    )
