"""What a file says of its own codes: which are missing, and what each stands for."""

import re
from collections import defaultdict
from dataclasses import replace

from rasch_desktop.data.answers import ItemCells, missing_keys
from rasch_desktop.data.codes import MISSING_CODES, UNIT, key, means_no_answer, number
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.headings import kind_of
from rasch_desktop.data.layout import Layout
from rasch_desktop.data.questions import Answer, Question
from rasch_desktop.data.quoting import quoted, some_items

_NO_ANSWER = re.compile(
    r"\b((don'?t|do not|doesn'?t|not) (know|apply|applicable|asked|answered|tested|stated|ascertained)"
    r"|(can'?t|cannot) (say|choose)|no (answer|opinion|response)|prefer not|rather not say|inapplicable"
    r"|weiss nicht|keine angabe|verweigert|ne sai[st] pas|sans réponse|no sabe|no contesta|non s[ao]"
    r"|não sabe|weet (het )?niet|vet (ikke|ej|inte)|ved ikke)\b|^(dk|nsp|refus(al|ed)?|unknown|missing)\b"
)


def labelled_no_answer(column: Column) -> dict[str, str]:
    """By code, the labels such as "Don't know" that are on codes which the file does not declare missing."""
    if not column.value_labels:
        return {}
    labels = (
        (text, column.value_labels.get(key(text))) for text in column.texts if text not in column.missing
    )
    return {
        text: label
        for text, label in labels
        if text and label and (means_no_answer(label) or _NO_ANSWER.search(key(label)))
    }


def no_answers(column: Column) -> tuple[str, ...]:
    return (*column.missing, *labelled_no_answer(column))


def in_words(column: Column) -> Column:
    """With value labels in place of codes, and nothing in place of declared missing values."""
    labels = column.value_labels if len(set(column.value_labels.values())) == len(column.value_labels) else {}
    if not labels and not column.missing:
        return column
    texts = tuple("" if text in column.missing else labels.get(key(text), text) for text in column.texts)
    return replace(column, texts=texts)


def named_by_labels(dataset: Dataset) -> Dataset:
    """The name stays in front, as labels repeat, and as items are told from other columns by their names."""
    columns = tuple(
        replace(column, name=f"{column.name}: {column.label}", label="")
        if column.label
        and not (column.role or kind_of(column.name) or kind_of(column.label))
        and column.label != column.name
        and not column.label.endswith(f"[{column.name}]")
        else column
        for column in dataset.columns
    )
    return replace(dataset, columns=columns) if len({c.name for c in columns}) == len(columns) else dataset


def with_declared_missing(given: Layout, items: list[ItemCells]) -> Layout:
    """Keeping a code overrules the file, unless it can refer to an item where the code is not declared."""
    if not any(item.column.missing for item in items):
        return given
    kept = set(map(key, given.kept))
    if kept:
        kept -= {key(text) for i in items for _, text, _ in i.counts() if text not in i.column.missing}
    declared = {i.name: tuple(code for code in i.column.missing if key(code) not in kept) for i in items}
    return Answer("", Layout(item_missing=declared)).apply(given)


def with_value_labels(layout: Layout, items: list[ItemCells]) -> Layout:
    labels = {
        item.name: {code: own[key(code)] for code in layout.codings[item.name].codes if key(code) in own}
        for item in items
        if (own := item.column.value_labels) and item.name not in layout.keys
    }
    return replace(layout, labels=layout.labels | labels)


def labelled_doubts(dataset: Dataset, given: Layout, items: list[ItemCells]) -> list[Question]:
    kept, doubtful = set(map(key, given.kept)), defaultdict(list)
    for item in items:
        if labels := labelled_no_answer(item.column):
            coded = given.codings[item.name].codes if item.name in given.codings else ()
            settled = kept | missing_keys(given, item.name) | set(map(key, coded))
            for _, text, _ in item.counts():
                if text in labels and key(text) not in settled:
                    doubtful[text, labels[text]].append(item)
    return [_question(dataset, code, label, own) for (code, label), own in doubtful.items()]


def _question(dataset: Dataset, code: str, label: str, items: list[ItemCells]) -> Question:
    finding = (
        f"{quoted(code)} in {some_items([item.name for item in items])} (first in {items[0].cell(dataset, code)}) "
        f"is labelled {quoted(label)}, but the file does not declare it missing."
    )
    answers = (
        Answer("No answer: count it as missing", Layout(item_missing={i.name: (code,) for i in items})),
        Answer("A real answer: give it a category", Layout(kept=(code,))),
    )
    remedy = f"Add --missing {code} if it means no answer (--keep {code} if it is a real one)."
    plain = number(code) in MISSING_CODES - {9 * UNIT}
    return Question(f"{finding} What does it mean?", answers, None if plain else f"{finding} {remedy}")
