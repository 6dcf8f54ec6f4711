"""The same model as statements and as a standard model, which more methods can estimate."""

from dataclasses import replace

import numpy as np

from rasch_desktop.data.responses import ITEMS, PERSONS, Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.models.rating_scales import rating_scales
from rasch_desktop.models.spec import BY_STATEMENTS, FacetSettings, NamedScale, Spec, Statements
from rasch_desktop.models.statements.observations import item_ratings, numbered
from rasch_desktop.models.statements.syntax import bare, parse_all

EXPRESSIBLE = ("rasch", "rsm", "pcm", "grouped", BY_STATEMENTS)
"""The models that statements can express."""


def as_statements(table: Responses | None, spec: Spec) -> Spec:
    """`table` is the data as persons × items; a Facets file has none."""
    if table is None or spec.statements.lines:
        return spec
    facets = {facet.name: spec.facets.get(facet.name, FacetSettings()) for facet in table.facets}
    person, item, *further = facets
    facets[person] = replace(facets[person], anchors=spec.anchors.persons | facets[person].anchors)
    persons_fixed = facets[person].held or bool(facets[person].centred)
    facets[item] = FacetSettings(centred=False if persons_fixed else None, anchors=spec.anchors.items)
    if further and facets[person].anchors and facets[item].anchors and facets[further[0]].centred is None:
        facets[further[0]] = replace(facets[further[0]], centred=False)
    return replace(
        spec,
        model=BY_STATEMENTS,
        method="jmle",
        anchors=replace(spec.anchors, items={}, persons={}),
        facets=facets,
        statements=_equivalent(table, spec),
    )


def as_standard(table: Responses, spec: Spec, model: str) -> Spec:
    """Without whatever only statements can say."""
    if spec.model != BY_STATEMENTS:
        return replace(spec, model=model)
    facets = {name: replace(settings, positive=None) for name, settings in spec.facets.items()}
    person = facets.get(table.persons.name, FacetSettings())
    facets[table.persons.name] = replace(person, anchors={})
    items = facets.pop(table.items.name, FacetSettings()).anchors
    return replace(
        spec,
        model=model,
        anchors=replace(
            spec.anchors, items=spec.anchors.items | items, persons=spec.anchors.persons | person.anchors
        ),
        facets={name: settings for name, settings in facets.items() if settings != FacetSettings()},
        statements=Statements(),
    )


def simplest(table: Responses | None, spec: Spec) -> Spec:
    """A standard model if one says the same."""
    if table is None or spec.model != BY_STATEMENTS:
        return spec
    settings = [spec.facets.get(facet.name, FacetSettings()) for facet in table.facets]
    person, item = settings[PERSONS], settings[ITEMS]
    items_float = person.held or bool(person.centred)
    if (
        any(each.positive not in (None, f == PERSONS) for f, each in enumerate(settings))
        or replace(item, anchors={}, centred=None, positive=None) != FacetSettings()
        or not (item.anchors or items_float == (item.centred is False))
    ):
        return spec
    lines = ["".join(bare(line).upper().split()) for line in spec.statements.lines if bare(line)]
    for model in ("rasch",) if table.categories <= 2 else ("rsm", "pcm", "grouped"):
        standard = as_standard(table, spec, model)
        if lines == [line.upper() for line in _equivalent(table, standard).lines if bare(line)]:
            return standard
    return spec


def own_thresholds(spec: Spec, names: list[str]) -> set[str] | None:
    """The facets with thresholds of their own, given each term's facet; None unless one statement says so."""
    try:
        statement, *others = parse_all(spec.statements, len(names))
    except Refusal:
        return None
    if others or statement.code.kind != "R":
        return None
    return {name for name, term in zip(names, statement.terms, strict=True) if term.own_thresholds}


def with_own_thresholds(spec: Spec, names: list[str], name: str, own: bool) -> Spec:
    (statement,) = parse_all(spec.statements, len(names))
    terms = tuple(
        replace(term, own_thresholds=own) if facet == name and term.counts else term
        for facet, term in zip(names, statement.terms, strict=True)
    )
    return replace(spec, statements=replace(spec.statements, lines=(statement.written(terms),)))


def _equivalent(table: Responses, spec: Spec) -> Statements:
    ratings = [item_ratings(codes) for codes in table.codes]
    top, further = max(each[-1] for each in ratings), "?," * (len(table.facets) - 2)
    # Standard models keep unused categories, but take codes such as 10, 20, 30 as one step apart.
    code = f"R{max(top, 1)}" + "K" * all(each[-1] - each[0] < len(each) for each in ratings)
    if table.categories <= 2 and len({each[-1] for each in ratings}) == 1:
        return Statements((f"?,?,{further}D{top if top > 1 else ''}",))
    shared = rating_scales(table, spec).tolist()
    lowest = {(scale, each[0]) for scale, each in zip(shared, ratings, strict=True)}
    if table.categories > 2 and len(lowest) > len(set(shared)):
        return Statements(("; Items on one scale start from different codes, which statements cannot say.",))
    if spec.model != "grouped":
        return Statements(
            (f"?,{'?' if spec.model == 'rsm' and table.categories > 2 else '#'},{further}{code}",)
        )
    numbers, groups = np.asarray(numbered(table.items).numbers), [scale + 1 for scale in shared]
    lines = (f"?,{n},{further}Group{group}" for n, group in zip(numbers, groups, strict=True))
    return Statements(tuple(lines), {f"Group{group}": NamedScale(code) for group in groups})
