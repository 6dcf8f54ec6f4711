"""Proposing what each column is, from its name and its cells together."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import islice

from rasch_desktop.data.codes import UNIT, means_no_answer, written
from rasch_desktop.data.contents import MOST_LEVELS, Content, Contents
from rasch_desktop.data.copies import copies_question, find_copies
from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.forms import find_form
from rasch_desktop.data.headings import SEXES, Kind
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.questions import Answer, Question
from rasch_desktop.data.quoting import named
from rasch_desktop.data.subscores import find_subscores
from rasch_desktop.data.word_families import Orders
from rasch_desktop.data.word_scales import known_part
from rasch_desktop.progress import Progress
from rasch_desktop.words import counted, listed

_MOST_QUESTIONS = 6
_TWO_ANSWERS = "has two answers, unlike those of the items"
_LABELS = {
    Role.ITEM: "An item: it counts towards the measure",
    Role.GROUP: "A group of persons, for comparisons",
    Role.IGNORE: "Neither: leave it out",
}
_SENTENCES = {
    Role.PERSON: "Person ID",
    Role.ITEM_NAME: "One answer in each row, with the item named in",
    Role.RESPONSE: "The answer",
    Role.FACET: "Measured as a facet, like a rater",
    Role.TIME: "The occasion, each measured separately",
    Role.GROUP: "Groups of persons, not items",
}


@dataclass(frozen=True)
class _Verdict:
    role: Role
    reason: str = ""
    """Why it is left out."""
    doubt: str = ""
    blocks: bool = False
    slight: bool = False
    """The doubt is shown, but need not be settled."""

    @property
    def confirm(self) -> bool:
        return bool(self.doubt) and self.role is not Role.IGNORE and not self.slight


def propose_roles(
    dataset: Dataset, given: Layout, orders: Orders, progress: Progress
) -> tuple[dict[str, Role], list[str], list[Question]]:
    has_id = given.columns(Role.PERSON)
    verdicts = {
        column.name: _Verdict(
            Role.IGNORE if has_id and role is Role.PERSON else role, "as part of the export"
        )
        for column in dataset.columns
        if (role := column.role)
    } | {name: _Verdict(role, "as chosen") for name, role in given.roles.items()}
    given = replace(given, roles={name: verdict.role for name, verdict in verdicts.items()})
    questions: list[Question] = []
    if len(verdicts) < len(dataset.columns):
        contents = Contents(dataset, given, orders, progress)
        open_ = [content for content in contents.all if content.name not in verdicts]
        verdicts |= {content.name: _by_content(content, contents) for content in open_ if not content.kind}
        items = [c for c in contents.all if c.name in verdicts and verdicts[c.name].role is Role.ITEM]
        verdicts |= {content.name: _by_name(content, contents, items) for content in open_ if content.kind}
        form, questions = find_form(
            contents, given, {name: verdict.role for name, verdict in verdicts.items()}
        )
        verdicts |= {name: _Verdict(role, "beside the answers") for name, role in form.items()}
        subscores = find_subscores([c for c in contents.all if verdicts[c.name].role is Role.ITEM], given)
        verdicts |= dict.fromkeys(
            subscores, _Verdict(Role.IGNORE, "as a total score", "is the sum or mean of some items")
        )
        if copies := find_copies([c for c in contents.all if verdicts[c.name].role is Role.ITEM], given):
            verdicts |= dict.fromkeys(copies, _Verdict(Role.IGNORE, "as a recoded copy of an item"))
            questions.append(copies_question(copies))
    ordered = {column.name: verdicts[column.name] for column in dataset.columns}
    doubts = sorted(
        (entry for entry in ordered.items() if entry[1].doubt),
        key=lambda entry: (entry[1].blocks, entry[1].confirm),
        reverse=True,
    )
    questions += [_question(name, verdict) for name, verdict in doubts[:_MOST_QUESTIONS]]
    return {name: verdict.role for name, verdict in ordered.items()}, _notes(ordered), questions


def _by_content(content: Content, contents: Contents) -> _Verdict:
    verdict = _by_cells(content, contents)
    if (
        verdict.role is not Role.ITEM
        or content.empty
        or content.column.key
        or not contents.stands_apart(content)
    ):
        return verdict
    if content.distinct == 1:
        return _Verdict(Role.IGNORE, "for being the same in every row")
    if len(content.words) == 2 and not contents.shares_words(content, 3):
        return _Verdict(Role.GROUP, doubt=_TWO_ANSWERS)
    doubt = verdict.doubt or "has other answers than most items"
    return _Verdict(Role.ITEM, doubt=doubt, blocks=contents.numbered and bool(content.values))


def _by_cells(content: Content, contents: Contents) -> _Verdict:
    if content.empty:
        item = content.in_series or not contents.numbered
        return _Verdict(Role.ITEM) if item else _Verdict(Role.IGNORE, "as empty")
    if content.dates:
        return _Verdict(Role.IGNORE, "as dates or times")
    if content.column.key and content.distinct <= MOST_LEVELS and not means_no_answer(content.column.key):
        return _Verdict(Role.ITEM)
    if content.values:
        return _by_numbers(content, contents)
    if contents.on_word_scale(content):
        lone = contents.numbered and not content.in_series and not contents.shares_words(content, 3)
        if (lone or (contents.usual and not content.fits and not content.in_series)) and len(
            content.words
        ) <= 2:
            return _Verdict(Role.GROUP, doubt=_TWO_ANSWERS)
        return _Verdict(Role.ITEM)
    if not content.found or content.distinct > MOST_LEVELS:
        return _Verdict(Role.IGNORE, "for having too many different values")
    if content.words.keys() <= SEXES:
        return _Verdict(Role.GROUP)
    if contents.shares_words(content, 2 if content.in_series or not contents.usual else 3):
        return _Verdict(Role.ITEM)
    # An item may have an answer of its own, such as "I do not drive", which is then asked about.
    shared = sum(contents.word_users[word] >= 3 for word in known_part(content.words))
    if (content.in_series or shared >= 3) and content.distinct <= 12:
        return _Verdict(Role.ITEM)
    return _background(content)


def _by_numbers(content: Content, contents: Contents) -> _Verdict:
    values, usual = content.values, contents.usual
    low, high = min(values) / UNIT, max(values) / UNIT
    span = f"runs from {written(min(values))} to {written(max(values))}"
    if not content.fits and contents.is_sum(content):
        return _Verdict(Role.IGNORE, "as a total score")
    if (
        content.position == 0
        and content.distinct == len(contents.dataset) > 4
        and not content.fits
        and not content.in_series
    ):
        return _Verdict(Role.IGNORE, "as row numbers")
    step = math.gcd(*values) / UNIT
    rating = (
        content.fits
        or 3 * len(values & usual) >= 2 * len(values)
        or (low >= -10 and high <= 11 and step % 0.25 == 0)
        or (low >= 0 and high <= 100 and len(values) <= 11 and (step >= 5 or low == 0 < 99 < high))
    )
    count = 0 <= low <= 10 and high <= 100 and step % 1 == 0
    if content.in_series and (rating or count):
        long = not rating and len(values) > 21
        return _Verdict(Role.ITEM, doubt=f"{span}, unlike most items" if long else "", blocks=long)
    if not rating:
        doubt = f"{span}, unlike the items" if count or content.in_series else ""
        return _Verdict(Role.IGNORE, "for numbers unlike the items' answers", doubt)
    if not contents.numbered:
        doubt = "" if content.fits or not usual else f"{span}, unlike most items"
        return _Verdict(Role.ITEM, doubt=doubt, slight=True)
    doubt = f"{span}, but is not named like the items"
    # Background columns tend to come before the items, and to have few codes.
    before = not any(other.in_series for other in islice(contents.all, content.position))
    if before and len(values) <= 2:
        return _Verdict(Role.GROUP, doubt=doubt, blocks=True)
    return _Verdict(Role.ITEM, doubt=doubt)


def _by_name(content: Content, contents: Contents, items: list[Content]) -> _Verdict:
    """Go by the name, unless the column is for all the world an item: "Education" may be one."""
    if content.kind is Kind.AGE:
        usable = content.distinct > 1 and not content.dates
        return _Verdict(Role.GROUP) if usable else _Verdict(Role.IGNORE, "as neither answers nor groups")
    if content.kind in (Kind.TOTAL, Kind.RESPONSE):
        by_name = _Verdict(Role.IGNORE, "as a total score")
    elif content.kind is Kind.BACKGROUND:
        by_name = _Verdict(Role.IGNORE, "as background, such as a date or a remark")
    else:
        by_name = _background(content)
    levels = len(content.values or content.words)
    if (
        not content.fits
        or not items
        or (content.kind is Kind.SEX and levels <= 3)
        or content.kind is Kind.RATER
    ):
        return by_name
    if content.in_series and content.kind is not Kind.SEX:
        return _Verdict(Role.ITEM)
    if contents.numbered or (content.kind is Kind.PERSON and content.position < items[0].position):
        return by_name
    doubt = "is named like background information, but has the same answers as the items"
    if items[0].position < content.position < items[-1].position and (levels > 2 or len(contents.usual) <= 2):
        return _Verdict(Role.ITEM, doubt=doubt)
    if levels > 2 and (content.words or content.values == contents.usual) and content.kind is not Kind.TIME:
        return _Verdict(by_name.role, by_name.reason, doubt, blocks=True)
    return by_name


def _background(content: Content) -> _Verdict:
    rows = len(content.column.index)
    if content.dates or content.distinct > (MOST_LEVELS if content.kind is None else 10 * MOST_LEVELS):
        return _Verdict(Role.IGNORE, "for having too many different values")
    if content.empty or (content.distinct > max(2, rows / 2) and content.kind in (None, Kind.PERSON)):
        return _Verdict(Role.IGNORE, "as neither answers nor groups")
    return _Verdict(Role.GROUP)


def _question(name: str, verdict: _Verdict) -> Question:
    roles = sorted(_LABELS, key=lambda role: role is not verdict.role)
    finding = f"Column {named(name)} {verdict.doubt}."
    return Question(
        f"{finding} What is it?",
        tuple(Answer(_LABELS[role], Layout(roles={name: role})) for role in roles),
        f"{finding} Say what it is with --item, --group or --ignore." if verdict.blocks else None,
        confirm=verdict.confirm,
    )


def _notes(verdicts: dict[str, _Verdict]) -> list[str]:
    names: dict[Role, list[str]] = defaultdict(list)
    left_out: dict[str, list[str]] = defaultdict(list)
    for name, verdict in verdicts.items():
        (left_out[verdict.reason] if verdict.role is Role.IGNORE else names[verdict.role]).append(named(name))
    notes = [] if Role.PERSON in names else ["No column is a person ID, so persons are numbered from 1."]
    notes += [f"{start}: {listed(names[role], 12)}." for role, start in _SENTENCES.items() if role in names]
    if items := names.get(Role.ITEM):
        notes.append(f"{counted(len(items), 'item')}: {listed(items)}.")
    notes += [
        f"Check: column {named(name)} {verdict.doubt}. It is given the role {verdict.role.capitalize()}."
        for name, verdict in verdicts.items()
        if verdict.confirm
    ]
    return notes + [f"Left out {reason}: {listed(columns, 12)}." for reason, columns in left_out.items()]
