"""Proposing each item's coding and the missing codes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rasch_desktop.data.answers import ItemCells, missing_keys
from rasch_desktop.data.codes import MISSING_CODES, key, number, written
from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.keys import RIGHT_OR_WRONG, are_letters, unanswered
from rasch_desktop.data.layout import Coding, Layout
from rasch_desktop.data.number_scales import extended, number_scales
from rasch_desktop.data.questions import Answer, Question
from rasch_desktop.data.quoting import quoted, some_items
from rasch_desktop.data.slips import Correction, likely_meant
from rasch_desktop.data.tally import Tally, tally
from rasch_desktop.data.word_families import Orders, WordFamily, word_families
from rasch_desktop.data.word_scales import given_order, known_order, known_part, labelled
from rasch_desktop.progress import Progress
from rasch_desktop.words import counted, listed

STAGE = "Looking at the answers"
_MOST_QUESTIONS = 8


@dataclass
class _Draft:
    kept: frozenset[str]
    codings: dict[str, Coding] = field(default_factory=dict)
    missing: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The items in which each code is plainly missing."""
    doubtful: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The items in which each code has to be asked about."""
    spelling: dict[str, str] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    def shown(self, code: str) -> str:
        return self.spelling.get(code, code)

    def coding(self, keys: list[str]) -> Coding:
        return Coding(tuple(map(self.shown, keys)))


def propose_coding(
    dataset: Dataset, given: Layout, items: list[ItemCells], orders: Orders, progress: Progress
) -> tuple[Layout, list[Question]]:
    draft = _Draft(frozenset(map(key, given.kept)))
    numeric, worded, by_name = {}, {}, {item.name: item for item in items}
    spellings = Counter[str]()
    for done, item in enumerate(items):
        progress(STAGE, done / len(items))
        if item.name in given.keys:
            _code_by_key(draft, item, given)
            continue
        coded = frozenset(map(key, given.codings[item.name].codes if item.name in given.codings else ()))
        found = tally(item, missing_keys(given, item.name) | coded, draft.kept)
        spellings.update(found.written)
        for text in (*found.written, *found.unanswered):
            draft.spelling.setdefault(key(text), text)
        for code in dict.fromkeys(map(key, found.unanswered)):
            draft.missing[code].append(item.name)
        if coded:
            _check_given(draft, item.name, given.codings[item.name], found)
        elif found.numeric and not (
            found.words and given_order([*found.words, *map(written, found.numbers)], orders)
        ):
            numeric[item.name] = found
        else:
            worded[item.name] = found
    draft.spelling |= {key(text): text for text, _ in reversed(spellings.most_common())}
    _code_numbers(draft, numeric)
    progress(STAGE, None)
    _code_words(draft, worded, orders, {name: by_name[name] for name in worded}, dataset)
    # An item without answers takes the commonest coding, and is marked in the results.
    usual = max(
        _sharing(draft.codings).items(), key=lambda entry: len(entry[1]), default=(Coding(("0", "1")), [])
    )[0]
    codings = given.codings | {name: draft.codings.get(name, usual) for name in by_name}
    layout = replace(given, codings=codings)
    in_use = {key(code) for coding in {codings[name] for name in by_name} for code in coding.codes}
    doubts = _doubts(draft, layout, in_use, by_name, dataset)
    layout = Answer("", _as_missing(draft, in_use, draft.missing)).apply(layout)
    layout = Answer("", _as_missing(draft, in_use, draft.doubtful)).apply(layout)
    return layout, doubts + draft.questions


def _code_by_key(draft: _Draft, item: ItemCells, given: Layout) -> None:
    coding = given.codings.get(item.name, RIGHT_OR_WRONG)
    draft.codings[item.name] = coding if coding.codes[:2] == RIGHT_OR_WRONG.codes else RIGHT_OR_WRONG
    for text in unanswered(item, given):
        draft.spelling.setdefault(key(text), text)
        draft.missing[key(text)].append(item.name)


def _sharing(codings: dict[str, Coding]) -> dict[Coding, list[str]]:
    sharing = defaultdict(list)
    for item, coding in codings.items():
        sharing[coding].append(item)
    return sharing


def _check_given(draft: _Draft, item: str, coding: Coding, left: Tally) -> None:
    """A given coding stands; what it does not cover is asked about, and added once confirmed."""
    codes = list(coding.codes)
    in_words = all(number(text) is None and not labelled(key(text)) for text in codes)
    for code in (*map(written, left.numbers), *left.words):
        values = [value for text in (*codes, code) if (value := number(text)) is not None]
        if code not in draft.kept:
            (draft.missing if in_words and number(code) in MISSING_CODES else draft.doubtful)[code].append(
                item
            )
        elif len(values) > len(codes) and values[:-1] == sorted(values[:-1]):
            codes = list(map(written, extended(values[:-1], values[-1:])))
        else:
            codes.append(draft.shown(code))
    draft.codings[item] = Coding(tuple(codes))


def _code_numbers(draft: _Draft, tallies: dict[str, Tally]) -> None:
    scales = number_scales(tallies, {value for code in draft.kept if (value := number(code)) is not None})
    codings: dict[tuple[int, ...], Coding] = {}
    for item, found in tallies.items():
        if values := tuple(scales.codes[item]):
            if values not in codings:
                codings[values] = Coding(tuple(map(written, values)))
            draft.codings[item] = codings[values]
        for value in scales.missing[item]:
            draft.missing[written(value)].append(item)
        for value in scales.doubtful[item]:
            draft.doubtful[written(value)].append(item)
        if found.words:
            _check_given(draft, item, draft.codings.get(item, Coding(("0", "1"))), Tally(words=found.words))


def _code_words(
    draft: _Draft, tallies: dict[str, Tally], orders: Orders, items: dict[str, ItemCells], dataset: Dataset
) -> None:
    for item, found in tallies.items():
        numbered = any(map(labelled, found.words))
        for value, count in found.numbers.items():
            code = written(value)
            if value in MISSING_CODES and code not in draft.kept and not (numbered and code == "9"):
                draft.missing[code].append(item)
            elif numbered or code in draft.kept or given_order([code], orders):
                found.words[code] = count
            else:
                draft.doubtful[code].append(item)
    families, strays = word_families(tallies, draft.kept, orders)
    for item, words in strays.items():
        for word in words:
            draft.doubtful[word].append(item)
    position = {name: place for place, name in enumerate(items)}
    for family in families:
        family.items.sort(key=position.__getitem__)
        draft.codings |= dict.fromkeys(family.items, draft.coding(family.words))
        if len(family.words) > 1 and not given_order(family.words, orders):
            first = items[family.items[0]]
            word = next(word for word in tallies[first.name].words if word in family.words)
            draft.questions.append(
                _order_question(draft, family, f"{quoted(draft.shown(word))} in {first.cell(dataset, word)}")
            )


def _order_question(draft: _Draft, family: WordFamily, cell: str) -> Question:
    def ordering(keys: list[str]) -> Answer:
        coding = draft.coding(keys)
        return Answer(" < ".join(coding.codes[:20]), Layout(codings=dict.fromkeys(family.items, coding)))

    if not family.ordered and are_letters(family.words):
        orders = ordering(sorted(family.words)), ordering(sorted(family.words, reverse=True))
        return Question(
            f"The answers to {some_items(family.items)} look like the options of multiple-choice items. Give "
            "their key. Only if they are grades, choose their order here instead.",
            tuple(replace(order, label=f"They are grades: {order.label}") for order in orders),
            f"The answers look like multiple-choice options (for example {cell}). Give the right ones with "
            '--key BDCA…, or in a row labelled KEY. If they are grades, give --order "lowest,next,highest".',
            tuple(family.items),
            lettered=True,
        )
    answers = [ordering(family.words), ordering(family.words[::-1])]
    whose, words = some_items(family.items), listed([quoted(draft.shown(word)) for word in family.words], 12)
    numbers = [found[0] if (found := labelled(word)) else number(word) or 0 for word in family.words]
    # Labels such as "8 - Other" after "4 - Always" are numbered, but hardly part of the scale.
    gaps = {high - low for low, high in pairwise(numbers)}
    sure = family.ordered and max(gaps) <= 2 * min(gaps)
    known = known_part(family.words)
    if (
        not family.ordered
        and len(known) > 1
        and known_order(known)
        and 0 < len(family.words) - len(known) < 3
    ):
        others = tuple(draft.shown(word) for word in family.words if word not in known)
        label = f"{listed([quoted(word) for word in others])} means no answer"
        answers.append(Answer(label, Layout(missing=others)))
    return Question(
        f"From lowest to highest, how do the answers run in {whose}?",
        tuple(answers),
        None
        if sure
        else f"The order of the answers {words} is not known (for example {cell}). "
        'Give it with --order "lowest,next,highest", and name any that mean no answer with --missing.',
        tuple(family.items),
    )


def _as_missing(draft: _Draft, in_use: set[str], items_by_code: dict[str, list[str]]) -> Layout:
    """Missing everywhere, unless the code is also a real answer."""
    local: dict[str, tuple[str, ...]] = {}
    for code in filter(in_use.__contains__, items_by_code):
        for item in items_by_code[code]:
            local[item] = (*local.get(item, ()), draft.shown(code))
    return Layout(
        missing=tuple(draft.shown(code) for code in items_by_code if code not in in_use), item_missing=local
    )


def _doubts(
    draft: _Draft, layout: Layout, in_use: set[str], items: dict[str, ItemCells], dataset: Dataset
) -> list[Question]:
    codes = list(draft.doubtful)
    batches = [[code] for code in codes[:_MOST_QUESTIONS]] + (
        [rest] if (rest := codes[_MOST_QUESTIONS:]) else []
    )
    questions = []
    for batch in batches:
        names, text = draft.doubtful[batch[0]], draft.shown(batch[0])
        scale = layout.codings[names[0]].codes
        where = items[names[0]].cell(dataset, text)
        elsewhere = f" and in {counted(len(names) - 1, 'other item')}" if len(names) > 1 else ""
        others = (
            f" The same goes for {listed([quoted(draft.shown(code)) for code in batch[1:]])}."
            if batch[1:]
            else ""
        )
        span = f" ({scale[0]} to {scale[-1]})" if len(scale) > 1 and batch[0] not in map(key, scale) else ""
        fault = (
            "is text among numbers"
            if number(text) is None and number(scale[0]) is not None
            else "does not fit the other answers"
        )
        finding = f"{quoted(text)} in {where}{elsewhere} {fault}{span}.{others}"
        answers = [
            Answer(
                "No answer: count it as missing",
                _as_missing(draft, in_use, {c: draft.doubtful[c] for c in batch}),
            ),
            Answer("A real answer: give it a category", Layout(kept=tuple(map(draft.shown, batch)))),
        ]
        columns = tuple(dict.fromkeys(items[name].column.name for name in names))
        # The items of a long table share a column, where the same text may be another item's answer.
        safe = columns == tuple(names) or batch[0] not in in_use
        meant = likely_meant(text, scale) if len(batch) == 1 and safe else None
        if meant and all(meant in layout.codings[name].codes for name in names):
            answers.insert(
                1,
                Answer(
                    f"A slip for {quoted(meant)}: correct it", correction=Correction(columns, text, meant)
                ),
            )
        argument = text if text.isalnum() else f'"{text}"'
        remedy = (
            f"Correct the cell, or add --missing {argument} if it means no answer "
            f"(--keep {argument} if it is a real one)."
        )
        questions.append(Question(f"{finding} What does it mean?", tuple(answers), f"{finding} {remedy}"))
    return questions
