"""Where the columns of fixed-width text lie: as the user writes it, or as the lines suggest."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from rasch_desktop.data.limits import MAX_COLUMNS
from rasch_desktop.errors import Refusal

_WRITTEN = re.compile(r"(?:(.+):)?\s*(\d{1,6})(?:\s*[-–]\s*(\d{1,6}))?(?:\s*/\s*(\d{1,3}))?")
_NO_ANSWER = set(" .-*9")
_SHORTEST_RUN = 5


@dataclass(frozen=True)
class Field:
    start: int
    stop: int
    """As in a slice."""
    each: int = 0
    """For a run of items, the width of one."""
    name: str = ""

    @property
    def cuts(self) -> list[slice]:
        step = self.each or self.stop - self.start
        return [slice(start, start + step) for start in range(self.start, self.stop, step)]

    def __str__(self) -> str:
        span = f"{self.start + 1}-{self.stop}" if self.stop > self.start + 1 else str(self.stop)
        return f"{self.name}:" * bool(self.name) + span + f"/{self.each}" * bool(self.each)


def written(fields: Sequence[Field]) -> str:
    return ",".join(map(str, fields))


def parse_fields(text: str) -> list[Field]:
    """`id:1-6,sex:8,q:10-34/1` is an ID, a group and 25 items of one character."""
    fields, columns = [], 0
    for part in map(str.strip, text.split(",")):
        found = _WRITTEN.fullmatch(part)
        if not found or not 0 < int(found[2]) <= int(found[3] or found[2]):
            raise Refusal(
                f"“{part}” does not give a column's place. Write positions counted from 1, such as "
                "id:1-6,sex:8,q:10-34/1, where /1 makes an item of each character."
            )
        field = Field(
            int(found[2]) - 1, int(found[3] or found[2]), int(found[4] or 0), (found[1] or "").strip()
        )
        if field.each and (field.stop - field.start) % field.each:
            raise Refusal(f"“{part}” cannot be divided into items of {field.each} characters.")
        columns += (field.stop - field.start) // field.each if field.each else 1
        if columns > MAX_COLUMNS:
            raise Refusal(f"“{part}” makes more columns than can be analysed.")
        fields.append(field)
    fields.sort(key=lambda field: field.start)
    for one, other in pairwise(fields):
        if other.start < one.stop:
            raise Refusal(f"The columns {one} and {other} overlap.")
    return fields


def toggled(fields: Sequence[Field], position: int, width: int) -> list[Field]:
    """With a break before this position added, or removed if there is one."""
    edges = sorted({0, width, *(edge for field in fields for edge in (field.start, field.stop))})
    if not 0 < position < edges[-1]:
        return list(fields)
    known = {field.start: field for field in fields}
    if split := next((field for field in fields if field.start < position < field.stop), None):
        known[position] = replace(split, start=position, name="")
    spans = [replace(known.get(a, Field(a, b)), stop=b) for a, b in pairwise(sorted({*edges} ^ {position}))]
    return [replace(f, each=0) if f.each and (f.stop - f.start) % f.each else f for f in spans]


def guess_fields(lines: Sequence[str]) -> list[Field]:
    """Columns end where every line is blank, and a stretch of like characters is a run of items."""
    width = max(map(len, lines), default=0)
    used = [Counter(column) for column in zip(*(line.ljust(width) for line in lines), strict=True)]
    fields: list[Field] = []
    symbols: set[str] = set()
    for blank, group in groupby(range(width), lambda position: used[position].keys() == {" "}):
        if not blank:
            positions = list(group)
            start, stop = positions[0], positions[-1] + 1
            first, last, symbols = _run(used[start:stop], symbols)
            edges = (start, start + first, start + last, stop)
            fields += [Field(a, b, n % 2) for n, (a, b) in enumerate(pairwise(edges)) if a < b]
    return fields


def _run(used: list[Counter[str]], earlier: set[str]) -> tuple[int, int, set[str]]:
    """The longest stretch of positions that draw on the same few symbols, and these symbols."""
    users = Counter(symbol for counts in used for symbol in counts if symbol.isalnum())
    symbols = {symbol for symbol, count in users.items() if count > len(used) / 3}
    if len(used) < _SHORTEST_RUN:
        symbols = earlier
    known = symbols | _NO_ANSWER
    alike = [sum(counts[symbol] for symbol in known) >= 0.85 * counts.total() for counts in used]
    stretches = [list(group) for like, group in groupby(range(len(used)), alike.__getitem__) if like]
    run = max(stretches, key=len, default=[])
    if run and used[run[0]].keys() in ({"*"}, {"-"}):
        del run[0]  # A mark that parts the ID from the answers.
    varied = sum(len(used[position].keys() & symbols) > 1 for position in run)
    long = len(run) >= _SHORTEST_RUN or len(run) == len(used)
    if 1 < len(symbols) < 9 and long and varied >= 0.7 * len(run):
        return run[0], run[-1] + 1, symbols
    return 0, 0, earlier
