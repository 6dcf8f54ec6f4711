"""The changes that the grid and the wizard make to a layout.

Each is a function of the layout, so the wizard can apply it to what the user has decided so far and leave
the rest open to a new proposal.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from rasch_desktop.data.answers import is_long
from rasch_desktop.data.codes import key, number, written
from rasch_desktop.data.edit import layout_renamed, renamed
from rasch_desktop.data.layout import Coding, Layout, Role
from rasch_desktop.data.number_scales import extended
from rasch_desktop.models.facet_edits import facet_renamed
from rasch_desktop.models.revisions.edits import column_renamed
from rasch_desktop.models.spec import Spec, Weights

Edit = Callable[[Layout], Layout]


def item_names(layout: Layout) -> list[str]:
    """A column that is no longer an item keeps its coding, in case it becomes one again."""
    if is_long(layout):
        return [name for name in layout.codings if name not in layout.roles]
    return layout.columns(Role.ITEM)


def set_role(shown: Layout, names: Sequence[str], role: Role) -> Edit:
    """A table has one column of item names and one of responses, so a new one displaces the old."""
    displaced = shown.columns(role) if role in (Role.ITEM_NAME, Role.RESPONSE) else []
    roles = dict.fromkeys(displaced, Role.IGNORE) | dict.fromkeys(names, role)
    return lambda layout: replace(layout, roles=layout.roles | roles)


def set_form(shown: Layout, long: bool) -> Edit:
    """A first guess at the roles of the other form, for the user to correct."""
    if long:
        others = [name for name, role in shown.roles.items() if role != Role.PERSON]
        response = (shown.columns(Role.ITEM) or others)[-1:]
        item_name = [name for name in others if name not in response][-1:]
        roles = dict.fromkeys(shown.columns(Role.ITEM), Role.IGNORE)
        roles |= dict.fromkeys(item_name, Role.ITEM_NAME) | dict.fromkeys(response, Role.RESPONSE)
    else:
        roles = dict.fromkeys(shown.columns(Role.ITEM_NAME), Role.IGNORE)
        roles |= dict.fromkeys(shown.columns(Role.RESPONSE), Role.ITEM)
    return lambda layout: replace(layout, roles=layout.roles | roles)


def set_codes(items: Sequence[str], codes: Sequence[str]) -> Edit:
    codings = dict.fromkeys(items, Coding(tuple(codes)))
    return lambda layout: replace(layout, codings=layout.codings | codings)


def set_reversed(items: Collection[str], backwards: bool) -> Edit:
    def edit(layout: Layout) -> Layout:
        others = tuple(item for item in layout.reversed_items if item not in items)
        return replace(layout, reversed_items=(*others, *items) if backwards else others)

    return edit


def make_missing(shown: Layout, items: Sequence[str], code: str) -> Edit:
    everywhere = set(item_names(shown)) <= set(items)

    def edit(layout: Layout) -> Layout:
        codings = {
            item: Coding(_without(layout.codings[item].codes, code))
            for item in items
            if item in layout.codings
        }
        layout = replace(layout, codings=layout.codings | codings)
        if everywhere:
            return replace(
                layout, missing=(*_without(layout.missing, code), code), kept=_without(layout.kept, code)
            )
        return _set_item_missing(layout, items, code, True)

    return edit


def make_answer(shown: Layout, items: Sequence[str], code: str) -> Edit:
    """For these items only: where else the code counts as missing, it still does."""
    chosen = set(items)
    others = [
        item
        for item in shown.codings
        if item not in chosen and key(code) in map(key, shown.missing + shown.item_missing.get(item, ()))
    ]

    def edit(layout: Layout) -> Layout:
        codings = {
            item: Coding(_with(layout.codings[item].codes, code)) for item in items if item in layout.codings
        }
        layout = replace(
            layout,
            codings=layout.codings | codings,
            missing=_without(layout.missing, code),
            kept=(*_without(layout.kept, code), code),
        )
        return _set_item_missing(_set_item_missing(layout, others, code, True), items, code, False)

    return edit


def _with(codes: tuple[str, ...], code: str) -> tuple[str, ...]:
    """A number goes to its place among ascending numbers; anything else goes on top."""
    codes, value = _without(codes, code), number(code)
    values = [each for each in map(number, codes) if each is not None]
    if value is not None and values and len(values) == len(codes) and values == sorted(values):
        return tuple(map(written, extended(values, [value])))
    return (*codes, code)


def _set_item_missing(layout: Layout, items: Sequence[str], code: str, missing: bool) -> Layout:
    changed = {item: _without(layout.item_missing.get(item, ()), code) + (code,) * missing for item in items}
    by_item = layout.item_missing | changed
    return replace(layout, item_missing={item: codes for item, codes in by_item.items() if codes})


def _without(codes: tuple[str, ...], code: str) -> tuple[str, ...]:
    return tuple(each for each in codes if key(each) != key(code))


def spec_renamed(spec: Spec, old: str, new: str) -> Spec:
    spec = column_renamed(facet_renamed(spec, old, new), old, new)
    if is_long(spec.layout):
        # Here items are named by cells, not by columns.
        return replace(spec, layout=replace(spec.layout, roles=renamed(spec.layout.roles, old, new)))
    items = renamed(spec.anchors.items, old, new)
    thresholds = renamed(spec.anchors.thresholds, old, new)
    return replace(
        spec,
        layout=layout_renamed(spec.layout, old, new),
        item_groups=renamed(spec.item_groups, old, new),
        weights=Weights(
            renamed(spec.weights.items, old, new), new if spec.weights.column == old else spec.weights.column
        ),
        anchors=replace(spec.anchors, items=items, thresholds=thresholds),
    )
