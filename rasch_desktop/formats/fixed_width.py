"""Text whose columns are told apart by position."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice, pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np

from rasch_desktop.data.dataset import Dataset
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import blocks, check_size, gather, read_bytes
from rasch_desktop.formats.delimited import decode, text_lines
from rasch_desktop.formats.fields import Field, guess_fields, written
from rasch_desktop.formats.tabulate import NO_HEADER, Found, named_columns
from rasch_desktop.progress import Progress, silent
from rasch_desktop.words import counted

_SAMPLE_LINES, _SAMPLE_SIZE = 300, 1 << 20
_MOST_ABOVE = 5


def _sample_lines(text: str) -> list[tuple[str, int]]:
    """The first lines that are not empty, each with its number."""
    lines = list(islice(_numbered(text[:_SAMPLE_SIZE], silent), _SAMPLE_LINES))
    return lines[:-1] if len(text) > _SAMPLE_SIZE else lines


def sample(source: Path | str, encoding: str | None) -> tuple[list[str], list[Field]]:
    """The first lines of a file or of pasted text, and the columns that they suggest."""
    text = decode(source.name, read_bytes(source), encoding)[0] if isinstance(source, Path) else source
    return [line for line, _ in _sample_lines(text)], _likely_fields(text)


def _likely_fields(text: str) -> list[Field]:
    lines = [line for line, _ in _sample_lines(text)]
    above = _lines_above(lines)
    fields = guess_fields(lines[above:])
    # A header's names are often wider than the values under them.
    headed = guess_fields(lines[above - 1 :]) if above else []
    return headed if [f.each for f in headed] == [f.each for f in fields] == [0] * len(fields) else fields


def evident_fields(name: str, text: str) -> list[Field] | None:
    """The fields, if the text has no separator or cutting it at its spaces would go wrong."""
    lines = [line for line, _ in _sample_lines(text)]
    separators = [sum(map(line.count, ',;\t|"')) for line in lines]
    if len(lines) < 4 or 2 * sum(map(bool, separators)) > len(lines) or max(separators) > 10:
        return None
    body = lines[_lines_above(lines) :]
    if _single_spaced(body):
        return None
    fields = _likely_fields(text)
    if 0 < sum(not field.each for field in fields) + 1 <= 1.5 * sum(len(f.cuts) for f in fields if f.each):
        for one, other in pairwise(fields):
            if one.stop == other.start and all(
                line[one.stop - 1 : one.stop + 1].isdecimal() for line in body[:4]
            ):
                raise Refusal(
                    f"{name} seems to be fixed-width text, but no space shows where its answers begin and end. "
                    f"Set the columns with Fixed width (--fixed-width); they may be {written(fields)}."
                )
        return fields
    filled = {len(line.split()) for line in body}
    ragged = len(filled) > 1 or max(filled) < len(fields)
    joined = any(re.search(r"\d +\d", line[field.start : field.stop]) for field in fields for line in body)
    return fields if ragged and len(fields) > 2 and not joined and not any(f.each for f in fields) else None


def _single_spaced(lines: Sequence[str]) -> bool:
    """Nearly all lines have equally many cells, one space apart, and these do not line up."""
    starts = defaultdict(list)
    for line in lines:
        if "  " not in (bare := re.sub(r'"[^"]*"', lambda text: "x" * len(text[0]), line)):
            starts[len(bare.split())].append(bare.rfind(" "))
    return any(len(last) >= 0.8 * len(lines) and len(set(last)) > 1 for last in starts.values())


def read_fixed_width(
    name: str, text: str, fields: Sequence[Field], header_row: int | None, progress: Progress
) -> Found:
    first, notes = _sample_lines(text), [f"Read as fixed-width text, with the columns {written(fields)}."]
    above = _lines_above([line for line, _ in first])
    top = (first[above - 1][1] if above else 0) if header_row is None else header_row
    header = next((line for line, number in first if number == top), "")
    if header_row is None and not _lines_up(header, fields):
        header = ""
    if top > bool(header):
        notes.append(f"Left out above the table: {counted(top - bool(header), 'line')}.")
    cuts = [cut for field in fields for cut in field.cuts]
    check_size(name, text.count("\n"), len(cuts))
    rows = _rows(name, text, fields, top, progress)
    cells = gather(name, blocks(rows), progress)
    filled = np.flatnonzero(cells.grid.any(axis=0))
    columns = named_columns(cells, list(_headings(header, fields)), filled, notes, progress)
    return Found(Dataset(name, columns, cells.lines[filled], tuple(notes)), top if header else NO_HEADER)


def _numbered(text: str, progress: Progress) -> Iterator[tuple[str, int]]:
    for number, line in enumerate(text_lines(text.removeprefix("\ufeff").removesuffix("\x1a"), progress), 1):
        if line := line.rstrip():
            yield line, number


def _rows(
    name: str, text: str, fields: Sequence[Field], top: int, progress: Progress
) -> Iterator[tuple[Sequence[str], int]]:
    # With two cuts or more, itemgetter gives a tuple.
    cut = itemgetter(*(cut for field in fields for cut in field.cuts), slice(0))
    widest = 0
    for line, number in _numbered(text, progress):
        if number > top:
            widest = max(widest, len(line))
            yield cut(line)[:-1], number
    if widest <= fields[-1].start:
        raise Refusal(f"No line of {name} reaches column {fields[-1]}: the longest has {widest} characters.")


def _lines_above(lines: Sequence[str]) -> int:
    """How many of the first lines are titles or names: they have letters where the data have digits."""
    body = lines[min(_MOST_ABOVE, len(lines) // 2) :][:40]
    width = max(map(len, body), default=0)
    columns = ["".join(column) for column in zip(*(line.ljust(width) for line in body), strict=True)]
    kinds = "".join("a" if re.search(r"[^\W\d]", each) else "0" if each.strip() else " " for each in columns)
    # A long name may reach into the blanks that follow the other names.
    plain = [
        at for at, kind in enumerate(re.sub(r"a +", lambda name: "a" * len(name[0]), kinds)) if kind != "a"
    ]

    def wordy(line: str) -> bool:
        line = re.sub(r"\bN[AT]\b", "  ", line)
        over = [line[at] for at in plain if at < len(line) and line[at] != " "]
        return sum(map(str.isalpha, over)) > max(1, len(over) / 5)

    return max(
        (n + 1 for n, line in enumerate(lines[: min(_MOST_ABOVE, len(lines) // 2)]) if wordy(line)), default=0
    )


def _lines_up(header: str, fields: Sequence[Field]) -> bool:
    """No word of a header runs over a break, as those of a title do."""
    edges = [edge for field in fields if not field.each for edge in (field.start, field.stop) if edge]
    return not any(re.fullmatch(r"\S\S", header[edge - 1 : edge + 1]) for edge in edges)


def _headings(header: str, fields: Sequence[Field]) -> Iterator[str]:
    numbers: dict[str, Iterator[int]] = {}
    for field in fields:
        if field.each:
            stem = field.name or "Item "
            yield from (f"{stem}{next(numbers.setdefault(stem, count(1)))}" for _ in field.cuts)
        else:
            yield field.name or header[field.start : field.stop].strip()
