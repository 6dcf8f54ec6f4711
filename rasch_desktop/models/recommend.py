"""The model and method that suit a set of responses, with the reason."""

from dataclasses import dataclass, replace

import numpy as np

from rasch_desktop.data.responses import Responses
from rasch_desktop.models.assessors import PEER_MODEL
from rasch_desktop.models.choices import MOST_CML_THRESHOLDS, objection
from rasch_desktop.models.rating_scales import SLOPE_MODELS
from rasch_desktop.models.spec import Spec

STABLE_CATEGORY = 10
"""Answers that a category needs for a stable threshold (Linacre 2002)."""


@dataclass(frozen=True)
class Recommendation:
    model: str
    method: str
    reason: str


def shares_options(responses: Responses) -> bool:
    """Whether all items appear to offer the same answer options."""
    if len({frozenset(codes) for codes in responses.codes}) > 1:
        return False
    counts = responses.category_counts
    # An end category is taken to be absent, not just unused, when its neighbour is well used.
    for used in (counts, counts[:, ::-1]):
        end = (used > 0).argmax(1)
        varied = (used > 0).sum(1) > 1
        if (varied & (end > 0) & (used[np.arange(len(used)), end] >= STABLE_CATEGORY)).any():
            return False
    return True


def recommend(
    responses: Responses, spec: Spec, shared_options: bool | None = None, model: str | None = None
) -> Recommendation:
    """`model` is one that the user has already chosen."""
    model, why_model = (model, "") if model else _model(responses, spec, shared_options)
    method, why_method = _method(responses, spec, model)
    return Recommendation(model, method, f"{why_model} {why_method}".strip())


def _model(responses: Responses, spec: Spec, shared: bool | None) -> tuple[str, str]:
    if _rate_each_other(responses) and not objection(
        responses, replace(spec, model=PEER_MODEL, method="mml")
    ):
        return PEER_MODEL, "The persons rate each other, which calls for the peer assessment model."
    if responses.categories <= 2:
        return "rasch", "Every item has two answer options, which calls for the dichotomous Rasch model."
    shared = shares_options(responses) if shared is None else shared
    if not shared or objection(responses, Spec(model="rsm", method="jmle")):
        return "pcm", "The items differ in their answer options, so each gets its own steps (partial credit)."
    if len(responses.facets) > 2:
        return "rsm", "All items share one rating scale, which is the usual model for ratings by judges."
    if np.median(responses.category_counts.min(1)) < STABLE_CATEGORY and _small_sample(responses, spec):
        return "rsm", (
            f"The items share their answer options, and most have an option chosen fewer than {STABLE_CATEGORY} "
            "times: too few for steps of their own, so they share one rating scale."
        )
    return "pcm", (
        "The items share their answer options, but the partial credit model need not assume that the options "
        "work alike in every item, and shows whether they do."
    )


def _rate_each_other(responses: Responses) -> bool:
    """Most must be in both roles: a few raters numbered 1, 2, 3 share their labels with persons by chance."""
    if len(responses.facets) != 3:
        return False
    persons, raters = set(responses.persons.labels), set(responses.facets[2].labels)
    return 2 * len(persons & raters) > max(len(persons), len(raters))


def _small_sample(responses: Responses, spec: Spec) -> bool:
    """Rare categories in a large sample are a feature of the items, not a shortage of data."""
    return not spec.anchors.thresholds and np.median(responses.category_counts.sum(1)) < 250


def _method(responses: Responses, spec: Spec, model: str) -> tuple[str, str]:
    if model in (*SLOPE_MODELS, PEER_MODEL):
        return "mml", "A model with slopes is estimated by marginal maximum likelihood (MML)."
    if spec.person_estimator in ("eap", "map"):
        return "mml", "Marginal estimation (MML) gives the distribution that EAP and MAP measures need."
    if spec.components:
        return "pairwise", "Pairwise estimation goes with principal components of the thresholds."
    if len(responses.facets) > 2:
        return (
            "jmle",
            f"Joint estimation (JMLE) measures the facet “{responses.facets[2].name}” as well as persons and items.",
        )
    if spec.anchors.persons:
        return "jmle", "Joint estimation (JMLE) is needed to anchor persons."
    if spec.bias_correction:
        return "jmle", "Joint estimation (JMLE) goes with the bias correction."
    if responses.weight is not None:
        return "jmle", "Joint estimation (JMLE) is needed to weight the answers."
    if objection(responses, Spec(model="pcm", method="cml")):
        return "jmle", (
            f"With over {MOST_CML_THRESHOLDS:,} thresholds, joint estimation (JMLE) is the practical method."
        )
    return (
        "cml",
        "Conditional estimation (CML) gives item measures that do not depend on who is in the sample.",
    )
