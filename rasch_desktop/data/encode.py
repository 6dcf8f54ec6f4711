"""From cells and a layout to scored responses."""

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.answers import ItemCells, check_names, columns_in, is_long, item_cells, missing_keys
from rasch_desktop.data.codes import key
from rasch_desktop.data.columns import combinations, levels
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.declared import in_words
from rasch_desktop.data.describe import coding_notes
from rasch_desktop.data.keys import check_keys, choices, keyed_scores
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.limits import MAX_CATEGORIES, MAX_RESPONSES
from rasch_desktop.data.persons import Persons, find_persons, require_filled
from rasch_desktop.data.quoting import quoted
from rasch_desktop.data.responses import Facet, Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.progress import Progress, silent
from rasch_desktop.words import listed

STAGE = "Scoring the answers"
_MISSING = 255
_BLOCK_CELLS = 1 << 17


def encode(dataset: Dataset, layout: Layout, progress: Progress = silent) -> Responses:
    check_names(dataset, layout)
    _check_form(dataset, layout)
    items = item_cells(dataset, layout)
    check_keys(layout, items)
    persons = find_persons(dataset, layout)
    facets = [_facet(dataset, in_words(column)) for column in columns_in(dataset, layout, Role.FACET)]
    codes = tuple(_codes(layout, item.name) for item in items)
    tables, total = [], 0
    for done, (item, own) in enumerate(zip(items, codes, strict=True)):
        progress(STAGE, done / len(items) / 2)
        table, answered = _score_table(dataset, layout, item, own)
        tables.append(table)
        total += answered
    if total > MAX_RESPONSES:
        raise Refusal(f"There are {total:,} responses; the most that can be analysed is {MAX_RESPONSES:,}.")
    if not total:
        raise Refusal(f"{dataset.name} holds no answers: every item's cells are empty or missing.")
    if is_long(layout):
        row, element, score = _long(dataset, items, tables, persons, facets)
    else:
        row, element, score = _wide(items, tables, persons.of_row, total, progress)
    names = [item.name for item in items]
    notes = persons.notes + (
        _repeated_ratings(dataset, persons, facets) if facets and not is_long(layout) else []
    )
    return Responses(
        (
            Facet(
                "person", persons.labels, row if len(persons.labels) == len(dataset) else persons.of_row[row]
            ),
            Facet("item", names, element),
            *(Facet(column.name, column.texts, column.index[row].astype(np.int32)) for column in facets),
        ),
        score,
        codes,
        persons.groups,
        persons.of_row,
        (*dataset.notes, *coding_notes(layout, names), *notes),
        choices={} if facets else choices(layout, items, persons.of_row, len(persons.labels)),
    )


def _check_form(dataset: Dataset, layout: Layout) -> None:
    if not is_long(layout):
        if not layout.columns(Role.ITEM):
            raise Refusal(
                f"No column of {dataset.name} is an item. Items hold ordered answers, such as 0 to 4."
            )
    elif len(layout.columns(Role.ITEM_NAME)) != 1 or len(layout.columns(Role.RESPONSE)) != 1:
        raise Refusal(
            "A table with one answer in each row needs one item name column and one response column."
        )
    elif wide := layout.columns(Role.ITEM):
        raise Refusal(f"A table with a response column cannot also have item columns ({listed(wide)}).")
    else:
        require_filled(dataset, columns_in(dataset, layout, Role.ITEM_NAME)[0], "item")


def _facet(dataset: Dataset, column: Column) -> Column:
    require_filled(dataset, column, column.name)
    return levels(column)


def _codes(layout: Layout, item: str) -> tuple[str, ...]:
    if item not in layout.codings or not layout.codings[item].codes:
        raise Refusal(f"The answers of item {item} have not been put in order.")
    codes = layout.codings[item].codes
    if len(codes) > MAX_CATEGORIES:
        raise Refusal(
            f"Item {item} has {len(codes):,} categories; the most an item can have is {MAX_CATEGORIES}."
        )
    if len(set(map(key, codes))) < len(codes):
        raise Refusal(f"The coding of item {item} lists an answer twice: {listed(codes, 12)}.")
    return codes[::-1] if item in layout.reversed_items else codes


def _score_table(
    dataset: Dataset, layout: Layout, item: ItemCells, codes: tuple[str, ...]
) -> tuple[Ints, int]:
    """The score of each of the column's texts, and how many answers the item has."""
    scores = {key(code): score for score, code in enumerate(codes)}
    scores |= dict.fromkeys(missing_keys(layout, item.name), _MISSING)
    if item.name in layout.keys:
        scores |= keyed_scores(layout, item.name, item.column.texts)
    table, answered = np.full(len(item.column.texts), _MISSING, np.uint8), 0
    for place, text, count in item.counts():
        if (score := scores.get(key(text))) is None:
            raise Refusal(
                f"{quoted(text)} in {item.cell(dataset, text)} is not one of the item's answers "
                f"({listed(codes, 12)}). Correct the cell, or make it an answer or a missing code."
            )
        table[place] = score
        answered += count * (score != _MISSING)
    return table, answered


def _wide(
    items: list[ItemCells], tables: list[Ints], person: Ints, total: int, progress: Progress
) -> tuple[Ints, Ints, Ints]:
    """The row, item and score of each observation."""
    scores = np.empty((len(items), len(person)), np.uint8)
    for place, (item, table) in enumerate(zip(items, tables, strict=True)):
        progress(STAGE, 0.5 + place / len(items) / 4)
        table.take(item.index, out=scores[place], mode="clip")
    row, element, score = np.empty(total, np.int32), np.empty(total, np.int32), np.empty(total, np.uint8)
    order = np.argsort(person, kind="stable").astype(np.int32)
    height, start = max(_BLOCK_CELLS // len(items), 1), 0
    every_item = np.tile(np.arange(len(items), dtype=np.int32), min(height, len(order)))
    for top in range(0, len(order), height):
        progress(STAGE, 0.75 + top / len(order) / 4)
        rows = order[top : top + height]
        block = scores.take(rows, axis=1).T.ravel()
        answered = block != _MISSING
        part = slice(start, start + int(np.count_nonzero(answered)))
        row[part] = np.repeat(rows, len(items))[answered]
        element[part], score[part] = every_item[: len(block)][answered], block[answered]
        start = part.stop
    return row, element, score


def _long(
    dataset: Dataset, items: list[ItemCells], tables: list[Ints], persons: Persons, facets: list[Column]
) -> tuple[Ints, Ints, Ints]:
    element, score = np.empty(len(dataset), np.int32), np.empty(len(dataset), np.uint8)
    for place, (item, table) in enumerate(zip(items, tables, strict=True)):
        element[item.rows], score[item.rows] = place, table[item.index]
    row = np.flatnonzero(score != _MISSING).astype(np.int32)
    # As the wide form would give them: by person, then by the person's raters, then by item.
    sitting = combinations([persons.of_row, *(column.index for column in facets)])[0]
    row = row[np.argsort(sitting[row].astype(np.int64) * len(items) + element[row], kind="stable")]
    if facets:
        row = row[np.argsort(persons.of_row[row], kind="stable")]
    elif len(again := np.flatnonzero((np.diff(sitting[row]) == 0) & (np.diff(element[row]) == 0))):
        one, other = row[again[0]], row[again[0] + 1]
        raise Refusal(
            f"Person {persons.labels[persons.of_row[one]]} answers item {items[element[one]].name} twice, "
            f"in rows {dataset.lines[one]} and {dataset.lines[other]}. Remove one, or say which column "
            "holds the rater or the time."
        )
    return row, element[row], score[row]


def _repeated_ratings(dataset: Dataset, persons: Persons, facets: list[Column]) -> list[str]:
    sitting, first = combinations([persons.of_row, *(column.index for column in facets)])
    if len(first) == len(dataset):
        return []
    row = int((first[sitting] != np.arange(len(dataset))).argmax())
    return [
        f"Some rows repeat a person and {listed([column.name for column in facets])}, such as rows "
        f"{dataset.lines[first[sitting[row]]]} and {dataset.lines[row]}. All of them count as ratings."
    ]
