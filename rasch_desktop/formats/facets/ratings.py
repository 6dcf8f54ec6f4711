"""The data lines, as one row for each observation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.dataset import Column
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import Block, Cells, blocks, gather
from rasch_desktop.formats.control import Files, Line, closes, fields, located
from rasch_desktop.formats.facets.identifiers import Position
from rasch_desktop.formats.facets.keywords import Keywords
from rasch_desktop.formats.spreadsheet import SIGNATURES, read_spreadsheet
from rasch_desktop.formats.statistical import read_statistical, statistical_kind
from rasch_desktop.models.statements.syntax import parse_weight
from rasch_desktop.words import counted

_SEPARATOR = re.compile(r" *[,=\t] *| +")
_OTHER_PROGRAMS = (".rdata", ".rda")


@dataclass(frozen=True, eq=False)
class Ratings:
    numbers: list[Ints]
    """For each position, each observation's element number."""
    rating: Column
    weight: Floats
    lines: Ints
    notes: list[str]


@dataclass
class _Rows:
    """Each line as its weight, its identifiers and its ratings."""

    keywords: Keywords
    files: Files
    written: list[Position]
    starts: list[tuple[int, str]] = field(default_factory=list)
    """The first row of each file, and its name."""
    notes: list[str] = field(default_factory=list)
    count: int = 0

    def of(self, inline: Iterator[Line]) -> Iterator[Block]:
        prefix = "".join(self.keywords.get("Replication"))[:1] or "R"
        labelled = any("L" in position.kinds for position in self.written)
        self.files.in_runs = not (labelled or prefix.isdecimal())
        for in_runs, lines in groupby(self._lines(inline), lambda line: line.text[-1:] == "\n"):
            if in_runs:
                yield from map(self._run, lines)
            else:
                yield from blocks(self._singly(lines, prefix, labelled))
        if not self.count:
            raise Refusal(
                f"{self.files.path.name} has no data. Put them after Data=, or name their file there."
            )

    def _run(self, run: Line) -> Block:
        texts = run.text.splitlines()
        if " " in run.text or "\t" in run.text:
            texts = [_SEPARATOR.sub(",", text.strip()) for text in texts]
        self._count(run.file, len(texts))
        # None has a weight, so each begins with an empty cell.
        cells, lengths = f",{',,'.join(texts)}".split(","), [text.count(",") + 2 for text in texts]
        return Block(cells, lengths, list(range(run.number, run.number + len(texts))))

    def _singly(self, lines: Iterable[Line], prefix: str, labelled: bool) -> Iterator[tuple[list[str], int]]:
        weighted = re.compile(rf"{re.escape(prefix)}([0-9.]+)(?: *[,\t] *| +)", re.IGNORECASE)
        initials = prefix.upper() + prefix.lower()
        for line in lines:
            text, weight = line.text, ""
            if text[0] in initials and (found := weighted.match(text)):
                if not (self.written and self.written[0].is_label(prefix + found[1])):
                    text, weight = text[found.end() :], found[1]
            elif text[0] in "*," and (closes(line) or not text.strip(", ")):
                continue
            if '"' in text or (labelled and ("," in text or "\t" in text)):
                cells = fields(text) + [""] * text.endswith(",")
            else:
                cells = (
                    _SEPARATOR.split(text) if " " in text or "\t" in text or "=" in text else text.split(",")
                )
            self._count(line.file, 1)
            yield [weight, *cells], line.number

    def _count(self, file: str, rows: int) -> None:
        # A file that is named twice starts twice.
        if not self.starts or file is not self.starts[-1][1]:
            self.starts.append((self.count, file))
        self.count += rows

    def _lines(self, inline: Iterator[Line]) -> Iterator[Line]:
        for line in self.keywords.data_files:
            for name in re.split(r'\+(?=(?:[^"]*"[^"]*")*[^"]*$)', line.text[:10_000].rstrip(",")):
                path, data = self.files.read(name, line)
                if path.suffix.lower() in _OTHER_PROGRAMS:
                    raise line.refusal(
                        f"{path.name} cannot be read. Save it as text or as an Excel workbook."
                    )
                if data.startswith(SIGNATURES):
                    lines = _sheet_lines(
                        path.name, read_spreadsheet(path.name, data, None, self.files.progress)[0]
                    )
                elif statistical_kind(data):
                    table = read_statistical(path.name, data, None, None, self.files.progress)
                    rows = zip(
                        zip(*map(_stated, table.columns), strict=True), table.lines.tolist(), strict=True
                    )
                    lines = _sheet_lines(path.name, gather(path.name, blocks(rows), self.files.progress))
                else:
                    lines = self.files.lines(path, self.files.text(path, data, line))
                yield from self._without_heading(lines)
        if self.keywords.inline:
            yield from inline

    def _without_heading(self, lines: Iterator[Line]) -> Iterable[Line]:
        for line in lines:
            cells = fields(line.text.partition("\n")[0])
            known = bool(self.written and cells) and self.written[0].is_label(cells[0])
            if known or any(re.match(r"[0-9]", cell) for cell in cells):
                yield line
            else:
                self.notes.append(
                    f"Line {line.number} of {line.file} holds no numbers and was taken as headings."
                )
            break
        yield from lines


def _stated(column: Column) -> Iterator[str]:
    """The cells, with declared missing values empty."""
    return map(["" if text in column.missing else text for text in column.texts].__getitem__, column.index)


def _sheet_lines(name: str, cells: Cells) -> Iterator[Line]:
    for row, number in enumerate(cells.lines.tolist()):
        text = ",".join(f'"{c}"' if re.search(r"[ ,=\t]", c) else c for c in cells.row(row))
        if not text.startswith((";", '";')) and text.strip(","):
            yield Line(name, number, text.partition(",;")[0].partition(',";')[0])


def read_ratings(
    keywords: Keywords, files: Files, inline: Iterator[Line], positions: list[Position]
) -> Ratings:
    written = [position for position in positions if position.supplied is None]
    rows = _Rows(keywords, files, written)
    cells = gather(files.path.name, rows.of(inline), files.progress)
    firsts = np.array([start for start, _ in rows.starts])
    source = np.searchsorted(firsts, np.arange(len(cells.lines)), "right") - 1

    def line(row: int | np.integer) -> Line:
        return Line(rows.starts[source[row]][1], int(cells.lines[row]), "")

    given = cells.lengths - 1 - len(written)
    if (given < 1).any():
        raise line((given < 1).argmax()).refusal(
            f"a data line needs {counted(len(written), 'element')} and then a rating."
        )
    ends, weights = [], np.ones(len(cells.texts))
    for position in positions:
        if position.supplied is not None:
            ends.append(position.supplied_ends(firsts[source]))
            continue
        index, table = cells.grid[1 + written.index(position)], np.zeros((2, len(cells.texts)), np.int64)
        for place in np.flatnonzero(np.bincount(index)).tolist():
            try:
                table[:, place] = position.ends(cells.texts[place])
            except Refusal as refusal:
                raise line((index == place).argmax()).refusal(str(refusal)) from None
        ends.append(table[:, index])
    for place, row in zip(*np.unique(cells.grid[0], return_index=True), strict=True):
        with located(line(row)):
            weights[place] = parse_weight(cells.texts[place] or "1")

    spans = np.array([high - low for low, high in ends])
    if (twice := (spans > 0).sum(0) > 1).any():
        raise line(twice.argmax()).refusal("only one facet in a data line can have a range of elements.")
    wanted, values = spans.max(0) + 1, cells.grid[1 + len(written) :]
    if (extra := ((values != 0) & (np.arange(len(values))[:, None] >= wanted)).any(0)).any():
        row = extra.argmax()
        raise line(row).refusal(
            f"there are more values than the {counted(len(written), 'element')} and "
            f"{counted(int(wanted[row]), 'rating')} that this line should have."
        )
    if (short := given < wanted).any():
        first = line(short.argmax())
        rows.notes.append(
            f"{counted(int(short.sum()), 'data line has', 'data lines have')} fewer ratings than elements, first "
            f"line {first.number} of {first.file}. The last elements there have no rating."
        )
    count = np.minimum(given, wanted)
    row_of = np.repeat(np.arange(len(count)), count)
    step = np.arange(len(row_of)) - (count.cumsum() - count)[row_of]
    numbers = [low[row_of] + step * (span > 0)[row_of] for (low, _), span in zip(ends, spans, strict=True)]
    for at, position in enumerate(positions):
        if position.source is not None:
            numbers[at] = position.derived(positions[position.source], numbers[position.source])
    rating = Column("Rating", tuple(cells.texts), values[step, row_of])
    return Ratings(numbers, rating, weights[cells.grid[0]][row_of], cells.lines[row_of], rows.notes)
