"""The models and methods on offer, and which of them go together."""

from dataclasses import dataclass, replace

import numpy as np

from rasch_desktop.data.responses import Responses
from rasch_desktop.models.assessors import PEER_MODEL
from rasch_desktop.models.components import COMPONENTS
from rasch_desktop.models.rating_scales import SLOPE_MODELS, rating_scales
from rasch_desktop.models.spec import BY_STATEMENTS, FacetSettings, PersonEstimator, Spec

MOST_CML_THRESHOLDS = 6_000
"""CML's covariance matrix grows with the square of this."""
MOST_MML_PARAMETERS = 4_000
MOST_PAIR_CELLS = 4e7
"""Of pairs of items × totals × categories."""
MOST_LEARNERS, MOST_PEER_CATEGORIES = 8_000, 12
CONDITIONAL = ("cml", "pairwise")


@dataclass(frozen=True)
class Choice:
    id: str
    title: str
    description: str


def _by_id(*choices: Choice) -> dict[str, Choice]:
    return {choice.id: choice for choice in choices}


MODELS = _by_id(
    Choice("rasch", "Dichotomous Rasch model", "Each item is right or wrong, yes or no."),
    Choice("rsm", "Rating scale model", "All items share one set of steps between the answer options."),
    Choice("pcm", "Partial credit model", "Each item has its own steps between its answer options."),
    Choice("grouped", "Grouped rating scale model", "Items in the same group share their steps."),
    Choice(
        BY_STATEMENTS, "Many-facet Rasch model", "Model statements say how the facets combine, as in Facets."
    ),
    Choice(
        "2pl",
        "Two-parameter logistic model (2PL)",
        "Right-or-wrong items, each with its own slope. It fits more closely than the Rasch model, but the raw "
        "score no longer gives the measure, and it needs several hundred persons.",
    ),
    Choice(
        "gpcm",
        "Generalized partial credit model",
        "Partial credit with a slope for each item. It fits more closely, but the raw score no longer gives the "
        "measure, and it needs several hundred persons.",
    ),
    Choice(
        "grm",
        "Graded response model",
        "The answer options cut one continuum into bands, with a slope for each item. Its thresholds are always "
        "in order, which can hide a failing option, and the raw score does not give the measure.",
    ),
    Choice(
        "grm-common",
        "Graded response model with one slope",
        "The graded model with one slope for all items. It needs fewer persons, but the raw score still does not "
        "give the measure.",
    ),
    Choice(
        "nrm",
        "Nominal response model",
        "Every answer option has its own slope, so it shows whether the options are in order at all. It assumes "
        "least and needs most persons: often a thousand or more.",
    ),
    Choice(
        PEER_MODEL,
        "Peer assessment model",
        "For learners who rate each other's work: each assignment has a slope and each assessor their own "
        "thresholds. It allows for more than severity, but rests on priors where ratings are few.",
    ),
)
METHODS = _by_id(
    Choice(
        "cml",
        "Conditional maximum likelihood (CML)",
        "Item measures do not depend on who is in the sample, and hold for short tests too.",
    ),
    Choice(
        "jmle",
        "Joint maximum likelihood (JMLE)",
        "The method of Winsteps and Facets, and the usual one with raters. Where each person has only a few answers, "
        "it spreads the measures too far; CML and MML do not.",
    ),
    Choice(
        "pairwise",
        "Pairwise conditional estimation",
        "Compares the items two at a time, in the manner of RUMM. Like CML it does not depend on who is in the "
        "sample; it is a little less precise, and its likelihood cannot compare models.",
    ),
    Choice(
        "mml",
        "Marginal maximum likelihood (MML)",
        "Takes the persons to come from a normal distribution. It uses extreme scores too and can compare Rasch "
        "with other models, but a very skewed sample can bias it, and it cannot be used where abler groups were given "
        "harder items.",
    ),
)
DEFAULT_ESTIMATORS: dict[str, PersonEstimator] = {"jmle": "ml", "mml": "eap"}


def person_estimator(spec: Spec) -> PersonEstimator:
    return spec.person_estimator or DEFAULT_ESTIMATORS.get(spec.method, "wle")


def objection(responses: Responses, spec: Spec) -> str | None:
    """Why these data cannot be analysed as specified, or None if they can."""
    if spec.model not in MODELS:
        return f"There is no model “{spec.model}”. Choose from {', '.join(MODELS)}."
    if spec.method not in METHODS:
        return f"There is no method “{spec.method}”. Choose from {', '.join(METHODS)}."
    if spec.model == PEER_MODEL:
        return _to_peer_model(responses, spec) or _to_options(responses, spec)
    return _to_model(responses, spec) or _to_method(responses, spec) or _to_options(responses, spec)


def _to_peer_model(responses: Responses, spec: Spec) -> str | None:
    name, anchors = "The peer assessment model", spec.anchors
    if len(responses.facets) != 3 or responses.statements or responses.weight is not None:
        return f"{name} needs a learner, an assignment and an assessor for each rating, and no more."
    if len({frozenset(codes) for codes in responses.codes}) > 1:
        return f"{name} needs the same answer options for every assignment."
    if len(responses.persons) > MOST_LEARNERS or responses.categories > MOST_PEER_CATEGORIES:
        return f"{name} takes up to {MOST_LEARNERS:,} learners and {MOST_PEER_CATEGORIES} answer options."
    if (spec.method, person_estimator(spec)) != ("mml", "eap"):
        return f"{name} is estimated by marginal maximum likelihood (MML), with EAP measures."
    placed = any(replace(settings, groups={}) != FacetSettings() for settings in spec.facets.values())
    if anchors.items or anchors.persons or anchors.thresholds or placed or spec.scaling.kind == "0-100":
        return (
            f"{name} takes its scale from the learners, so it has no anchors, facet settings or 0-100 scale."
        )
    return None


def _to_model(responses: Responses, spec: Spec) -> str | None:
    sizes = np.array([len(codes) for codes in responses.codes])
    labels = responses.items.labels
    if responses.statements or spec.model == BY_STATEMENTS:
        return None if responses.statements else "This model needs model statements."
    if spec.model in SLOPE_MODELS and not responses.plain:
        return "This model takes persons and items only, with no further facets or weights."
    if spec.model in ("rasch", "2pl") and responses.categories > 2:
        return (
            f"The dichotomous model needs two answer options, but “{labels[int(sizes.argmax())]}” has "
            f"{sizes.max()}. Use the {'generalized ' * (spec.model == '2pl')}partial credit model."
        )
    scale = rating_scales(responses, spec)
    first = np.unique(scale, return_index=True)[1][scale]
    if responses.categories > 2 and (unlike := np.flatnonzero(sizes != sizes[first])).size:
        item, other = unlike[0], first[unlike[0]]
        return (
            f"{labels[other]} has {sizes[other]} answer options and {labels[item]} has {sizes[item]}, so they "
            "cannot share a rating scale. Use the partial credit model, or put them in different groups."
        )
    return None


def _to_method(responses: Responses, spec: Spec) -> str | None:
    if responses.statements and (spec.method, person_estimator(spec)) != ("jmle", "ml"):
        return "Model statements are estimated by JMLE, with maximum-likelihood measures, as in Facets."
    if spec.model in SLOPE_MODELS and spec.method != "mml":
        return "A model with slopes can be estimated only by marginal maximum likelihood (MML)."
    if spec.method == "jmle":
        return None
    name = "Pairwise estimation" if spec.method == "pairwise" else spec.method.upper()
    if len(responses.facets) > 2 and spec.method in CONDITIONAL:
        facet = responses.facets[2].name
        return f"{name} takes persons and items only, and these data have the facet “{facet}”. Use JMLE."
    if responses.weight is not None:
        return f"{name} cannot weight the answers. Use JMLE."
    persons = spec.facets.get(responses.persons.name)
    if spec.anchors.persons or (
        persons and (persons.anchors or persons.group_anchors or persons.dummy or persons.centred)
    ):
        return f"{name} leaves the persons out of the estimation, so they cannot be anchored. Use JMLE."
    return _to_size(responses, spec)


def _to_size(responses: Responses, spec: Spec) -> str | None:
    items, categories = len(responses.items), responses.categories
    thresholds = items * (categories - 1)
    if spec.method == "cml" and thresholds > MOST_CML_THRESHOLDS:
        return f"CML takes up to {MOST_CML_THRESHOLDS:,} thresholds, and these items have {thresholds:,}. Use JMLE."
    if spec.method == "pairwise" and (items * categories) ** 2 * (categories + 1) > MOST_PAIR_CELLS:
        return f"{items:,} items with {categories} answer options make too many pairs for this method. Use CML or JMLE."
    if spec.method == "mml":
        own = thresholds if spec.model not in ("rsm", "grouped") else items + categories
        slopes = thresholds if spec.model == "nrm" else items * (spec.model in SLOPE_MODELS)
        if (count := own + slopes + sum(map(len, responses.facets[2:]))) > MOST_MML_PARAMETERS:
            return (
                f"MML takes up to {MOST_MML_PARAMETERS:,} parameters, and this model has about {count:,}. "
                "Use a Rasch model with JMLE."
            )
    return None


def _to_options(responses: Responses, spec: Spec) -> str | None:
    anchors, scaling = spec.anchors, spec.scaling
    if spec.model in SLOPE_MODELS and (anchors.items or anchors.thresholds):
        return "Anchors are for Rasch models; a model with slopes takes its scale from the persons."
    if person_estimator(spec) in ("eap", "map") and spec.method != "mml":
        return "EAP and MAP measures need the distribution of the persons, which only MML estimates."
    if spec.components and spec.method != "pairwise":
        return "Principal components of the thresholds are for pairwise estimation only."
    if not 0 <= spec.components <= len(COMPONENTS):
        return f"Thresholds have 1 to {len(COMPONENTS)} principal components; 0 leaves them free."
    if spec.bias_correction and spec.method != "jmle":
        return "The bias correction is for JMLE only; this method does not need it."
    if spec.bias_correction and not responses.plain:
        return "The bias correction is defined for persons and items only. Switch it off."
    if spec.bias_correction and (anchors.items or anchors.persons or anchors.thresholds):
        return "The bias correction would move the anchors. Switch it off, or remove the anchors."
    if scaling.centre == "persons" and (anchors.items or anchors.persons):
        return "The anchors fix the origin, so the scale cannot also be centred on the persons."
    if not (np.isfinite(scaling.mean) and 0 < scaling.unit < np.inf):
        return "The scale needs a finite mean, and more than 0 units per logit."
    if not 0 < spec.extreme_adjustment <= 0.5:
        return "The adjustment for extreme scores must be above 0 and at most 0.5."
    return None
