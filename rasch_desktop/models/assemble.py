"""The one way from a dataset and its specification to the responses that are analysed."""

from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.encode import STAGE, encode
from rasch_desktop.data.responses import Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.models.revisions.apply import refuse_revisions, revised
from rasch_desktop.models.spec import BY_STATEMENTS, Spec
from rasch_desktop.models.statements.apply import apply_statements
from rasch_desktop.models.statements.observations import from_table, observe
from rasch_desktop.models.weights import refuse_weights, with_weights
from rasch_desktop.progress import Progress, silent


def assemble(
    dataset: Dataset, spec: Spec, progress: Progress = silent, table: Responses | None = None
) -> Responses:
    """`table` is the outcome of `encode`, if the caller has it already."""
    if spec.model == BY_STATEMENTS:
        if spec.anchors.items or spec.anchors.thresholds:
            raise Refusal(
                "Under model statements, anchor items among their facet's elements, and thresholds in a named "
                "scale. Remove the item and threshold anchors."
            )
        if spec.scaling.kind == "0-100":
            raise Refusal(
                "Model statements have no highest total score to call 100. Give a mean and unit instead."
            )
        refuse_revisions(spec)
        refuse_weights(spec)
        progress(STAGE, None)
        return apply_statements(
            from_table(table) if table else observe(dataset, spec, progress), spec
        ).responses
    if spec.statements.columns:
        raise Refusal(f"The model of {dataset.name} is set by its model statements; change those instead.")
    if spec.statements.lines or any(settings.positive is not None for settings in spec.facets.values()):
        raise Refusal(f"Model statements and the direction of a facet belong to the model “{BY_STATEMENTS}”.")
    return revised(with_weights(table or encode(dataset, spec.layout, progress), dataset, spec), spec)
