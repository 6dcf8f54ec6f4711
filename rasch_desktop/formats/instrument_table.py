"""Instruments from a paper's table of thresholds, and a clinic's own wording from a table."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from rasch_desktop.data.codes import key, means_no_answer, number
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.anchors import anchor_value
from rasch_desktop.formats.read import NO_HEADER, ReadOptions, read_pasted, read_table
from rasch_desktop.scoring.instrument import Instrument, Item, Section
from rasch_desktop.scoring.matching import Matcher
from rasch_desktop.scoring.publish import new_instrument

_ROLES = {
    "threshold": r"(steps?|thresholds?|thresh|thr|th|tau|delta|cat|category|[bdftτδ])?[ ._-]*\d+( ?[-/] ?\d+)?",
    "location": r"(item )?(location|locn?|measure|difficulty|calibration|logits?|delta|[bdδ])( \(.*\))?",
    "slope": r"(slope|discrimination|alpha|[aα]) ?1?",
    "wording": r"(item )?(wording|label|description|text|content)",
    "section": r"section|dimension|domain",
    "step": r"step",
    "value": r"threshold",
}
_SPACED = re.compile(r"[^\s,] +[-−–+]?\d*[.,]?\d+\s*\Z")
"""The last value follows a space, and no comma."""
# Logits by which means of values printed to two decimals may be off.
_ROUNDING = 0.03

Row = list[str]


def from_table(
    source: Path | str,
    name: str,
    unit: float = 1.0,
    first_code: int = 0,
    relative: bool | None = None,
    shared: Sequence[float] = (),
    labels: Sequence[str] = (),
    model: str = "pcm",
    **fields: Any,
) -> Instrument:
    """From a file or pasted text with a row for each item, in a scale of `unit` units per logit.

    `relative`: whether the thresholds are to be added to the item's location; None finds out. `shared`: a rating
    scale's relative thresholds, for a table of locations alone. `labels` name the answers of the items that have so
    many. `model` is `gpcm` or `grm` for a table with slopes. `fields` are further fields of the instrument.
    """
    rows = [row for row in _rows(source) if sum(map(bool, row)) > 1]
    if not rows:
        raise Refusal("The table needs a row for each item: its name, then its thresholds.")
    headings = [key(cell) for cell in rows[0]]
    columns = _columns(rows, bool(relative or shared))
    if "slope" in columns and model == "pcm":
        raise Refusal(
            "The table has slopes, so it is not from a Rasch model. Choose the model that it is from."
        )
    if "slope" in columns and any(re.fullmatch(r"d[ ._-]*\d*", heading) for heading in headings):
        raise Refusal(
            "Beside slopes, columns headed “d” are usually intercepts or have the opposite sign. Give thresholds "
            "on the scale of the persons, headed “b1”, “b2” and so on."
        )
    if "step" in columns and "value" in columns:
        rows, columns = _widened(rows, columns["step"][0], columns["value"][0]), {}
        columns["threshold"] = list(range(1, max(map(len, rows), default=1)))
    elif "value" in columns:
        columns.setdefault("threshold", columns["value"])
    if not rows or not columns.keys() & {"threshold", "location"}:
        raise Refusal("No thresholds were found. Head their columns “Step 1”, “Step 2” and so on.")
    if shared and "threshold" in columns:
        raise Refusal("Give thresholds either in the table or once for all items, not both.")

    def cells(row: Row, role: str) -> list[str]:
        return [row[column] for column in columns.get(role, ()) if column < len(row)]

    steps = [_values(cells(row, "threshold"), row[0]) or list(shared) for row in rows]
    locations = [_values(cells(row, "location")[:1], row[0]) for row in rows]
    if relative is None:
        relative = bool(shared) or _are_relative(steps, locations, _ROUNDING * unit)
    items = []
    for row, own, location in zip(rows, steps, locations, strict=True):
        if not location and (relative or not own):
            raise Refusal(f"Item {row[0]} has no {'location' if own else 'thresholds'} in the table.")
        thresholds = tuple(round(step + location[0], 10) if relative else step for step in own) or (
            location[0],
        )
        codes = tuple(str(first_code + k) for k in range(len(thresholds) + 1))
        section, wording = ("".join(cells(row, role)[:1]) for role in ("section", "wording"))
        named = tuple(labels) if len(labels) == len(codes) else ()
        slopes = tuple(_values(cells(row, "slope"), row[0]))
        items.append(
            Item(row[0], codes, thresholds, (), slopes, section=section, wording=wording, labels=named)
        )
    if labels and not any(item.labels for item in items):
        raise Refusal(
            f"{items[0].name} has {len(items[0].codes)} answers, so it needs that many labels, not {len(labels)}."
        )
    sections = tuple(map(Section, dict.fromkeys(item.section for item in items if item.section)))
    return new_instrument(name, items, **{"model": model, "unit": unit, "sections": sections} | fields)


def as_text(path: Path) -> str:
    """A file's table as if it had been pasted."""
    return "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in _rows(path))


def read_wording(instrument: Instrument, source: Path | str) -> Instrument:
    """With the wording in a table of two columns: the item's name or number, and its wording."""
    rows, matcher = (
        [row for row in _rows(source, spaced=False) if all(row[:2]) and len(row) > 1],
        Matcher(instrument),
    )
    if rows and not matcher.items(rows[0][0]):
        del rows[0]
    if not rows:
        raise Refusal("The table needs two columns: each item's name or number, then its wording.")
    wording: dict[str, str] = {}
    for name, text, *_ in rows:
        if len(places := matcher.items(name)) != 1:
            raise Refusal(f"“{name}” does not name one item of {instrument.name}.")
        if wording.setdefault(instrument.items[places[0]].id, text) != text:
            raise Refusal(f"The table gives {instrument.items[places[0]].name} two wordings.")
    return instrument.with_wording(wording)


def _rows(source: Path | str, spaced: bool = True) -> list[Row]:
    if isinstance(source, str) and "\t" in source:
        # Items may differ in their number of thresholds, and the reader wants rows of one length.
        lines = source.splitlines()
        width = max(line.count("\t") for line in lines)
        source = "\n".join(line + "\t" * (width - line.count("\t")) for line in lines)
    if isinstance(source, str) and spaced and not re.search(r"[\t;]", source) and _SPACED.search(source):
        return [_split(line) for line in source.splitlines() if line.strip()]
    # A row of rising thresholds can pass for a header of numbers, so the header is found later.
    options = ReadOptions(header_row=NO_HEADER)
    reading = read_table(source, options) if isinstance(source, Path) else read_pasted(source, options)
    if len(reading.sheets) > 1:
        raise Refusal(f"{reading.dataset.name} has several sheets. Copy the table and paste it instead.")
    return [[column.text(row) for column in reading.dataset.columns] for row in range(len(reading.dataset))]


def _split(line: str) -> Row:
    """Text copied from a PDF has only spaces between its cells."""
    words = re.sub(r"(?i)\b(item|question|step|threshold|tau|delta) +(\d+)(?!\S)", "\\1\0\\2", line).split()
    words = [word.replace("\0", " ") for word in words]
    values = next((n for n, word in enumerate(words[:0:-1]) if number(word) is None), len(words) - 1)
    return [" ".join(words[:-values]), *words[-values:]] if values else words


def _columns(rows: list[Row], located: bool) -> dict[str, list[int]]:
    """The columns in each role. A header is taken off `rows`."""
    first = [key(cell) for cell in rows[0]]
    roles = [next((role for role, form in _ROLES.items() if re.fullmatch(form, cell)), "") for cell in first]
    wordy = all(number(cell) is None for cell in first[1:])
    counting = first[0] in ("", "item", "items") and "1" in first
    if wordy and roles[0] == "threshold" and number(first[0]) is None:
        raise Refusal(f"The first column must name the items, but is headed “{rows[0][0]}”.")
    if wordy or counting:
        del rows[0]
    else:
        roles = ["threshold"] * max(map(len, rows))
        worded = number(first[1]) is None
        roles[1 : 1 + worded + located] = ["wording"] * worded + ["location"] * located
    columns: dict[str, list[int]] = {}
    for column, role in list(enumerate(roles))[1:]:
        columns.setdefault(role, []).append(column)
    if (wordy or counting) and "threshold" in columns:
        columns["threshold"].sort(key=lambda column: int(re.findall(r"\d+", first[column])[0]))
    return columns


def _widened(rows: list[Row], step: int, value: int) -> list[Row]:
    """From a row for each threshold, as the report's table of thresholds has it."""
    items: dict[str, Row] = {}
    for row in rows:
        own = items.setdefault(row[0], [row[0]])
        if key(row[step]) != str(len(own)) or not row[value]:
            raise Refusal(f"Item {row[0]} lacks a threshold for step {len(own)}. Steps must run 1, 2, 3 …")
        own.append(row[value])
    return list(items.values())


def _values(cells: list[str], item: str) -> list[float]:
    while cells and (not cells[-1] or means_no_answer(cells[-1])):
        cells.pop()
    if not all(cells):
        raise Refusal(
            f"Item {item} lacks threshold {cells.index('') + 1}. Every answer needs one: supply a value."
        )
    return [anchor_value(cell.replace("–", "-"), f"for item {item}") for cell in cells]


def _are_relative(steps: list[list[float]], locations: list[list[float]], tolerance: float) -> bool:
    """Relative thresholds average zero; absolute ones average the item's location."""
    pairs = [(fmean(own), location) for own, location in zip(steps, locations, strict=True) if own]
    centred = all(abs(mean) <= tolerance for mean, _ in pairs)
    if not any(locations):
        if centred and len(pairs) > 2:
            raise Refusal(
                "Every item's thresholds average zero, so they are relative. Add a Location column."
            )
        return False
    if centred or all(abs(mean - location[0]) <= tolerance for mean, location in pairs if location):
        return centred
    raise Refusal(
        "The thresholds average neither zero nor their item's location. Check the table, or say whether they are "
        "relative to the location."
    )
