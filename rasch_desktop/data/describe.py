"""A layout's coding in sentences, for the wizard and the report."""

from collections import defaultdict
from collections.abc import Sequence

from rasch_desktop.data.keys import key_notes
from rasch_desktop.data.layout import Coding, Layout
from rasch_desktop.data.quoting import all_named, quoted
from rasch_desktop.words import counted, listed


def coding_notes(layout: Layout, items: Sequence[str]) -> list[str]:
    sharing: dict[Coding, list[str]] = defaultdict(list)
    lacking: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for item in items:
        if item in layout.codings and item not in layout.keys:
            sharing[layout.codings[item]].append(item)
        if layout.item_missing.get(item):
            lacking[layout.item_missing[item]].append(item)
    keyed = [item for item in items if item in layout.keys]
    notes = key_notes(layout, keyed)
    for coding, names in sharing.items():
        whose = f"All {counted(len(names), 'item')}" if len(names) == len(items) > 2 else all_named(names)
        notes.append(f"{whose}: {_scoring(coding.codes)}.")
    empty = ["Empty cells of the other items" if keyed else "Empty cells"] * (
        len(keyed) < len(items) or not keyed
    )
    if missing := [*empty, *map(quoted, layout.missing)]:
        notes.append(f"{listed(missing, 20)} count as missing.")
    notes += [
        f"Also missing in {all_named(names)}: {listed([quoted(code) for code in codes])}."
        for codes, names in lacking.items()
    ]
    if backwards := [item for item in items if item in layout.reversed_items]:
        notes.append(f"Scored in reverse, with the highest code lowest: {all_named(backwards, 50)}.")
    return notes


def _scoring(codes: tuple[str, ...]) -> str:
    if len(codes) == 1:
        return f"the only answer is {codes[0]}"
    shown = codes if len(codes) <= 12 else (*codes[:3], "…", codes[-1])
    return (
        f"the answers {' < '.join(shown)} are scored 0 {'and' if len(codes) == 2 else 'to'} {len(codes) - 1}"
    )
