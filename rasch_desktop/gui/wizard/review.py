"""What can be done with the responses, worked out off the GUI thread for the wizard's pages."""

from dataclasses import dataclass, replace

from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.responses import Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.anchors import resolve
from rasch_desktop.estimation.connectivity import Disconnected, require_connected
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.sample import informative
from rasch_desktop.gui.wizard.facet_review import FacetReview, Split
from rasch_desktop.models.assemble import assemble
from rasch_desktop.models.choices import METHODS, MODELS, objection
from rasch_desktop.models.rating_scales import default_groups, rating_scales
from rasch_desktop.models.recommend import Recommendation, recommend, shares_options
from rasch_desktop.models.revisions.apply import revised
from rasch_desktop.models.spec import BY_STATEMENTS, Spec
from rasch_desktop.models.statements.observations import from_table, observe
from rasch_desktop.models.statements.routes import as_statements
from rasch_desktop.progress import Progress


@dataclass(frozen=True)
class Wishes:
    """What the user has said. None leaves it to the data."""

    shared_options: bool | None = None
    model: str | None = None
    method: str | None = None
    statements: bool = False
    """Has asked for statements, which are otherwise shown only with three facets or more."""


@dataclass(frozen=True)
class Choices:
    shared_options: bool
    recommendation: Recommendation
    model_objections: dict[str, str | None]
    method_objections: dict[str, str | None]
    groups: dict[str, str]


@dataclass(frozen=True)
class Review:
    spec: Spec
    choices: Choices | None
    """None for a specification file, which has chosen."""
    facets: FacetReview | None
    responses: Responses | None = None
    problem: str = ""
    split: Split | None = None


def review(
    dataset: Dataset, table: Responses | None, spec: Spec, wishes: Wishes, progress: Progress
) -> Review:
    """`table` is the data as persons × items, with nothing excluded; a specification file has none."""
    spec, choices = _choose(_as_revised(table, spec), spec, wishes) if table else (spec, None)
    facets, general = None, as_statements(table, spec)
    if table is None or len(table.facets) > 2 or wishes.statements or spec.model == BY_STATEMENTS:
        facets = FacetReview.of(from_table(table) if table else observe(dataset, spec, progress), general)
    found = Review(spec, choices, facets)
    try:
        responses = assemble(dataset, spec, progress, table)
        if reason := objection(responses, spec):
            raise Refusal(reason)
        scales = rating_scales(responses, spec)
        fixed = resolve(responses, spec, scales)
        if facets and spec.method == "jmle":
            progress("Checking the links", None)
            require_connected(informative(Rows.of(responses), scales, fixed, 1))
    except Disconnected as fault:
        split = Split.of(fault, spec, general) if fault.subsets else None
        return replace(found, problem=str(fault).partition("\n")[0], split=split)
    except Refusal as refusal:
        return replace(found, problem=str(refusal))
    return replace(found, responses=responses)


def _as_revised(table: Responses, spec: Spec) -> Responses:
    try:
        return revised(table, spec) if spec.revisions else table
    except Refusal:
        return table  # `assemble` reports it.


def _choose(table: Responses, spec: Spec, wishes: Wishes) -> tuple[Spec, Choices]:
    shared = shares_options(table) if wishes.shared_options is None else wishes.shared_options
    advice = recommend(table, spec, shared)
    model = wishes.model or advice.model
    # Options are left out here: a choice is barred only by what choosing it could not put right.
    pairs = {
        each: {
            method: objection(
                replace(table, statements=True) if each == BY_STATEMENTS else table,
                Spec(model=each, method=method),
            )
            for method in METHODS
        }
        for each in MODELS
    }
    models = {each: by[advice.method] if all(by.values()) else None for each, by in pairs.items()}
    methods = dict.fromkeys(METHODS) if models.get(model, True) else pairs[model]
    usable = [each for each in (advice.method, *METHODS) if not methods[each]]
    usual = default_groups(table) if model == "grouped" else {}
    groups = {item: spec.item_groups.get(item, group) for item, group in usual.items()}
    spec = replace(spec, model=model, method=wishes.method if wishes.method in usable else usable[0])
    return spec, Choices(shared, advice, models, methods, groups)
