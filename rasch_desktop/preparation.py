"""The wizard's decisions, taken without a window, for the API and the command line."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from rasch_desktop.data.answers import item_cells
from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.keys import Key, read_key, with_keys
from rasch_desktop.data.layout import Role
from rasch_desktop.data.propose import Proposal, propose
from rasch_desktop.data.responses import Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.estimation.linking import anchored
from rasch_desktop.formats.anchors import read_anchors
from rasch_desktop.formats.project import load_fit
from rasch_desktop.models.assemble import assemble
from rasch_desktop.models.recommend import recommend
from rasch_desktop.models.rescale import rescaled
from rasch_desktop.models.revisions.edits import revise
from rasch_desktop.models.revisions.revision import Revision
from rasch_desktop.models.spec import BY_STATEMENTS, Spec

File = str | PathLike[str]
Names = str | Sequence[str]


def prepare(
    dataset: Dataset,
    spec: Spec | None = None,
    *,
    id: str | None = None,
    items: Names = (),
    groups: Names = (),
    facets: Names = (),
    ignore: Names = (),
    long: tuple[str, str] | None = None,
    missing: Names = (),
    keep: Names = (),
    orders: Sequence[Sequence[str]] = (),
    reverse: Names = (),
    key: Key | None = None,
    blanks_wrong: bool | None = None,
    anchor_files: Sequence[File] = (),
    statements: Names = (),
    revisions: Sequence[Revision] = (),
    anchor_to: Fit | File | None = None,
    **settings: Any,
) -> tuple[Responses, Spec, list[str]]:
    """Complete a specification as the wizard would. Also returns each decision, in sentences."""
    settings = {name: value for name, value in settings.items() if value is not None}
    if spec is None and dataset.settings:
        spec = Spec.from_json(dataset.settings)
    scaling = settings.get("scaling")
    if spec and scaling:
        spec = rescaled(spec, scaling)
    if statements:
        own = replace(
            (spec or Spec()).statements,
            lines=(statements,) if isinstance(statements, str) else tuple(statements),
        )
        settings = {"model": BY_STATEMENTS, "method": "jmle", "statements": own} | settings
    open_choices = [name for name in ("model", "method") if spec is None and name not in settings]
    spec = replace(spec or Spec(), **settings)
    item_name, response = long or ((), ())
    named = zip(
        (Role.PERSON, Role.ITEM, Role.GROUP, Role.FACET, Role.IGNORE, Role.ITEM_NAME, Role.RESPONSE),
        (id or (), items, groups, facets, ignore, item_name, response),
        strict=True,
    )
    given = replace(
        spec.layout,
        roles=spec.layout.roles | {name: role for role, names in named for name in as_texts(names)},
        missing=spec.layout.missing + as_texts(missing),
        kept=spec.layout.kept + as_texts(keep),
        reversed_items=spec.layout.reversed_items + as_texts(reverse),
        blanks_wrong=spec.layout.blanks_wrong if blanks_wrong is None else blanks_wrong,
    )
    if spec.statements.columns:
        if replace(given, missing=()) != replace(spec.layout, missing=()) or orders or key:
            raise Refusal(f"{dataset.name} says itself what its columns are and how they are scored.")
        proposal = Proposal(given, (), ())
    else:
        ordered = [as_texts(order) for order in orders]
        proposal = propose(dataset, given, orders=ordered)
        if key is not None:
            keys = read_key(key, item_cells(dataset, proposal.layout))
            proposal = propose(dataset, with_keys(given, keys), orders=ordered)
        if given.blanks_wrong and not (proposal.layout.keys or proposal.refusal):
            raise Refusal("Empty cells can count as wrong only in items that have a key.")
    if proposal.refusal:
        raise Refusal(proposal.refusal)
    spec = replace(spec, layout=proposal.layout)
    for path in anchor_files:
        spec = replace(spec, anchors=read_anchors(Path(path), spec))
    responses, asked = assemble(dataset, spec), spec.model
    for revision in revisions:
        spec, responses = revise(spec, responses, revision)
    if anchor_to:
        spec = anchored(
            spec, responses, anchor_to if isinstance(anchor_to, Fit) else load_fit(Path(anchor_to))
        )
        spec = rescaled(spec, scaling or spec.scaling)
    decisions = list(dict.fromkeys([*dataset.notes, *proposal.notes, *responses.notes]))
    if spec.model != asked:
        decisions.append(f"These items do not suit the model {asked}, so {spec.model} is used.")
    if anchor_to:
        decisions.append(f"Anchored {len(spec.anchors.items):,} of {len(responses.items):,} items.")
    if open_choices:
        advice = recommend(responses, spec, model=None if "model" in open_choices else spec.model)
        spec = replace(spec, **{name: getattr(advice, name) for name in open_choices})
        if (spec.model, spec.method) == (advice.model, advice.method):
            decisions.append(advice.reason)
    return responses, spec, decisions


def as_texts(values: Any) -> tuple[str, ...]:
    """One name or code, or several."""
    return (str(values),) if isinstance(values, str | int | float) else tuple(map(str, values))
