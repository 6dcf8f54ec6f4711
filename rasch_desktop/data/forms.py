"""Whether a table is wide, long or has a row for each person and rater, and which columns make it so."""

import re

from rasch_desktop.data.columns import combinations
from rasch_desktop.data.contents import MOST_LEVELS, Content, Contents
from rasch_desktop.data.headings import Kind
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.questions import Answer, Question
from rasch_desktop.data.quoting import named

_ROW_COUNTER = re.compile(r"(row|serial|entry|unnamed).*|no\.?|nr\.?|number|index", re.IGNORECASE)


def find_form(
    contents: Contents, given: Layout, roles: dict[str, Role]
) -> tuple[dict[str, Role], list[Question]]:
    """The roles that replace those which the columns were given one by one."""
    form = _Form(contents, given, roles)
    form.find_long()
    form.find_person()
    return form.changes, form.explain_repeats()


class _Form:
    def __init__(self, contents: Contents, given: Layout, roles: dict[str, Role]) -> None:
        self.contents, self.given, self.roles = contents, given, roles
        self.rows = len(contents.dataset)
        self.changes: dict[str, Role] = {}

    def having(self, *roles: Role) -> list[Content]:
        return [c for c in self.contents.all if self.changes.get(c.name, self.roles[c.name]) in roles]

    def free(self, *kinds: Kind | None) -> list[Content]:
        """Columns of these kinds, in that order, whose role is still open."""
        return [
            content
            for kind in kinds
            for content in self.contents.all
            if content.kind is kind
            and content.name not in self.changes
            and content.name not in self.given.roles
        ]

    def unique(self, columns: list[Content]) -> float:
        """The share of rows that these columns tell apart."""
        return len(combinations([content.column.index for content in columns])[1]) / self.rows

    def find_long(self) -> None:
        if self.given.columns(Role.ITEM):
            return
        names = self.having(Role.ITEM_NAME) or self.free(Kind.ITEM_NAME, Kind.TASK)
        items = self.having(Role.ITEM)
        answers = self.having(Role.RESPONSE) or self.free(Kind.RESPONSE) or (items if len(items) == 1 else [])
        if not self.given.columns(Role.ITEM_NAME, Role.RESPONSE):
            titled = bool(names) and names[0].kind is Kind.ITEM_NAME
            if len(items) > (2 if titled else 1) and len(self.contents.all) > 3:
                return
            names = [content for content in names if content.distinct < self.rows]
        if not names:
            names, answers = self._unnamed_long(answers)
        if names and answers:
            self.changes |= {content.name: Role.IGNORE for content in items}
            self.changes |= {names[0].name: Role.ITEM_NAME, answers[0].name: Role.RESPONSE}
        elif answers and not items and answers[0] in self.free(Kind.RESPONSE):
            self.changes[answers[0].name] = Role.ITEM

    def _unnamed_long(self, answers: list[Content]) -> tuple[list[Content], list[Content]]:
        """Two columns that each repeat, but never as a pair, are a person and an item."""
        columns = self.contents.all
        if (
            len(columns) == 3
            and self.rows > 8
            and columns[2].name not in self.given.roles
            and not columns[0].fits
        ):
            answers = answers if answers and answers[0].kind else columns[2:]
        if not answers:
            return [], []
        person = next(iter(self.having(Role.PERSON) or self.free(Kind.PERSON)), columns[0])
        others = [content for content in self.free(None) if content not in (person, answers[0])]
        raters = self.having(Role.FACET) + self.free(Kind.RATER, Kind.TIME)
        if 2 * person.distinct > self.rows or self.unique([person, *raters]) > 0.9:
            return [], answers
        return [
            c for c in others if 2 * c.distinct <= self.rows and self.unique([person, c, *raters]) > 0.9
        ], answers

    def find_person(self) -> None:
        if self.having(Role.PERSON):
            return
        items = self.having(Role.ITEM)
        others = self.having(Role.ITEM_NAME, Role.FACET) + self.free(Kind.RATER, Kind.TIME)
        if ids := [
            content for content in self.free(Kind.PERSON) if content not in items and not content.empty
        ]:
            person = ids[0] if len(ids) == 1 else max(ids, key=lambda c: self._merit(c, others))
            self.changes[person.name] = Role.PERSON
            return
        for content in self.free(None)[:3]:
            if content in items or content.dates or content.empty:
                continue
            first = content.position == 0
            stacked = bool(others) and self.unique([content, *others]) > 0.9
            many = content.distinct > min(MOST_LEVELS, self.rows / 2)
            if content.distinct == self.rows if not (first or stacked) else stacked or many:
                self.changes[content.name] = Role.PERSON
                return

    def _merit(self, content: Content, others: list[Content]) -> tuple[bool, ...]:
        """Of several IDs, the person's tells the rows apart, with the help of any rater or item."""
        return (
            self.unique([content, *others]) > 0.9,
            bool(others) and content.distinct < 0.9 * self.rows,
            not _ROW_COUNTER.fullmatch(content.name),
            "name" not in content.name.casefold(),
        )

    def explain_repeats(self) -> list[Question]:
        """Give a role to each column that tells a person's rows apart."""
        persons = self.having(Role.PERSON)
        if not persons or persons[0].distinct == self.rows:
            return []
        items = self.having(Role.ITEM)
        keys = persons + self.having(Role.ITEM_NAME, Role.FACET, Role.TIME)
        for kind, role in ((Kind.TIME, Role.TIME), (Kind.RATER, Role.FACET), (Kind.TASK, Role.FACET)):
            for content in self.free(kind):
                # A rater who never shares a person cannot be told from the persons, so stays a group.
                within = [*persons, *self.having(Role.TIME)]
                if content not in items and self.unique([*within, content]) > self.unique(within):
                    self.changes[content.name] = role
                    keys.append(content)
        if self.unique(keys) > 0.75:
            return []
        for content in self.free(None, Kind.GROUP, Kind.AGE, Kind.BACKGROUND):
            if (
                content not in items
                and 2 * content.distinct <= self.rows
                and self.unique([*keys, content]) > 0.98
            ):
                self.changes[content.name] = Role.TIME
                return [] if content.dates else [_repeats_question(content.name)]
        return []


def _repeats_question(name: str) -> Question:
    return Question(
        f"Persons have several rows, which column {named(name)} tells apart. What does it hold?",
        (
            Answer("Occasions: measure the person at each", Layout(roles={name: Role.TIME})),
            Answer("Raters or tasks: give one measure, adjusted for them", Layout(roles={name: Role.FACET})),
        ),
        confirm=True,
    )
