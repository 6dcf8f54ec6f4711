"""An analysis in one line, for the wizard's foot and the workspace's head."""

from rasch_desktop.data.responses import Facet, Responses
from rasch_desktop.models.assessors import PEER_MODEL
from rasch_desktop.models.choices import MODELS
from rasch_desktop.models.spec import Spec
from rasch_desktop.results import wording
from rasch_desktop.words import counted

_IN_A_COURSE = {"person": "learner", "item": "assignment"}
_REGULAR_ENDINGS = ("er", "or", "ge", "ee", "nt", "sk", "pt", "ic", "em", "ay", "tion", "sion", "erson")


def synopsis(responses: Responses, spec: Spec) -> str:
    sizes = [_size(responses.facets[f], spec) for f in responses.measured]
    return "  ·  ".join((*sizes, MODELS[spec.model].title, spec.method.upper()))


def _size(facet: Facet, spec: Spec) -> str:
    """A facet has the name of the user's column, which may be a plural already, or no noun at all."""
    name = facet.name
    if name in _IN_A_COURSE:
        if spec.model == PEER_MODEL:
            return counted(len(facet), _IN_A_COURSE[name])
        return wording.size(facet, spec.layout)
    if name.lower().endswith(_REGULAR_ENDINGS):
        return counted(len(facet), name.lower())
    if name.lower().removesuffix("s").endswith((*_REGULAR_ENDINGS, "criteria")) and len(facet) > 1:
        return f"{len(facet):,} {name.lower()}"
    return f"{name} ({len(facet):,})"
