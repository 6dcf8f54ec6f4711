"""A change of the reported units that leaves every anchor where it is."""

from dataclasses import replace

from rasch_desktop.models.spec import Anchors, Scaling, Spec


def rescaled(spec: Spec, scaling: Scaling) -> Spec:
    """Anchors are held in the reported units, so they are converted with them."""
    old, new = spec.scaling.given, scaling.given
    # Estimation refuses a unit that is not positive.
    if old == new or min(old.unit, new.unit) <= 0:
        return replace(spec, scaling=scaling)

    def measures(values: dict[str, float]) -> dict[str, float]:
        return {name: new.measure(old.logits(value)) for name, value in values.items()}

    factor = new.unit / old.unit
    thresholds = {
        item: tuple(step and step * factor for step in steps)
        for item, steps in spec.anchors.thresholds.items()
    }
    facets = {
        name: replace(
            facet,
            anchors=measures(facet.anchors),
            group_anchors=tuple(
                replace(group, mean=new.measure(old.logits(group.mean))) for group in facet.group_anchors
            ),
        )
        for name, facet in spec.facets.items()
    }
    scales = {
        name: replace(scale, anchors={rating: step * factor for rating, step in scale.anchors.items()})
        for name, scale in spec.statements.scales.items()
    }
    return replace(
        spec,
        scaling=scaling,
        anchors=Anchors(measures(spec.anchors.items), thresholds, measures(spec.anchors.persons)),
        facets=facets,
        statements=replace(spec.statements, scales=scales),
    )
