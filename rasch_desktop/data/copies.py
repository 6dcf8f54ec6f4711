"""Columns that are another item recoded, such as q3r beside q3. With both, each answer would count twice."""

import re
from collections.abc import Iterator

from rasch_desktop.data.columns import combinations
from rasch_desktop.data.contents import Content
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.questions import Answer, Question
from rasch_desktop.data.quoting import named, some_items
from rasch_desktop.data.tally import ENOUGH

_LONGEST_SUFFIX = 12
_PREFIX = re.compile(r"(reversed?|recoded?|rev|rec|r)[ _.-]?")
_REPEATED_HEADING = re.compile(r".* \(\d+\)")


def find_copies(items: list[Content], given: Layout) -> dict[str, str]:
    """The original of each copy whose role is still open."""
    by_name = {content.name.casefold(): content for content in items}
    return {
        copy.name: original.name
        for copy in items
        if copy.name not in given.roles and not _REPEATED_HEADING.fullmatch(copy.name)
        for stem in _stems(copy.name.casefold())
        if (original := by_name.get(stem)) and _follows_from(copy, original)
    }


def _stems(name: str) -> Iterator[str]:
    for end in range(max(len(name) - _LONGEST_SUFFIX, 1), len(name)):
        if not name[end].isdigit():
            yield name[:end]
    if prefix := _PREFIX.match(name):
        yield name[prefix.end() :]


def _follows_from(copy: Content, original: Content) -> bool:
    if copy.distinct < 2 or not copy.found or copy.found.total < ENOUGH:
        return False
    index = original.column.index
    return len(combinations([index, copy.column.index])[1]) == len(combinations([index])[1])


def copies_question(originals: dict[str, str]) -> Question:
    def using(items: list[str]) -> Layout:
        names = (*originals, *originals.values())
        return Layout(roles={name: Role.ITEM if name in items else Role.IGNORE for name in names})

    copies, sources = list(originals), list(dict.fromkeys(originals.values()))
    finding = (
        f"Column {named(copies[0])} follows from {named(sources[0])} in every row, as a reversed or recoded "
        f"copy does.{f' The same goes for {some_items(copies[1:])}.' if copies[1:] else ''} "
        "With both, each answer would count twice."
    )
    return Question(
        f"{finding} Which is to be used?",
        (
            Answer(f"As first entered: {some_items(sources)}", using(sources)),
            Answer(f"As recoded: {some_items(copies)}", using(copies)),
            Answer("Both: they are different items", using(copies + sources)),
        ),
        f"{finding} Leave one of each pair out with --ignore, or keep the copy too with --item.",
    )
