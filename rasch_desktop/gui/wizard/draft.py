"""The wizard's state. Every change runs the stages that follow from it in the background."""

from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from functools import reduce
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.encode import encode
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.propose import Answer, Proposal, Question, propose
from rasch_desktop.data.responses import Responses
from rasch_desktop.data.slips import corrected
from rasch_desktop.formats.read import Reading, ReadOptions, read_pasted, read_table
from rasch_desktop.gui.grid.layout_edits import Edit
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.wizard.facet_review import FacetReview, Split
from rasch_desktop.gui.wizard.review import Review, Wishes, review
from rasch_desktop.models.facet_edits import with_settings, without_lost_facets
from rasch_desktop.models.rescale import rescaled
from rasch_desktop.models.spec import BY_STATEMENTS, Anchors, Scaling, Spec
from rasch_desktop.models.statements.routes import as_standard, as_statements, simplest
from rasch_desktop.progress import Progress

Source = Path | str | Dataset
"""A file, pasted text, or data that are already open."""


class Stage(IntEnum):
    READ = 0
    PROPOSE = 1
    ENCODE = 2
    REVIEW = 3
    DONE = 4


class Draft(QObject):
    changed = Signal()

    def __init__(self, source: Source, spec: Spec | None, parent: QObject) -> None:
        super().__init__(parent)
        self.source, self.spec = source, spec or Spec()
        self.jobs = Jobs(self)
        self.options = ReadOptions()
        """As the user gave them; `reading` has them as resolved."""
        self.wishes = Wishes(None, spec.model, spec.method) if spec else Wishes()
        self.reading: Reading | None = None
        """With the slips that the user has had corrected."""
        self.proposal: Proposal | None = None
        self.table: Responses | None = None
        """The data as persons × items, with nothing excluded. A specification file has none."""
        self.review: Review | None = None
        self.problem = ""
        self.stage = Stage.READ
        """The first whose outcome is out of date. The pages show the old outcome until then."""
        self._anchors_have_units = self.spec.anchors != Anchors()
        """Anchors first entered here may be waiting for their units, which is not so of those in a file."""
        self._start = self.spec.layout
        self._steps: list[Edit | tuple[Question, Answer]] = []
        if isinstance(source, Dataset):
            self.reading, self.stage = Reading(source, self.options), Stage.PROPOSE
            self._as_read = source
            if self._start.roles:
                roles = {name: self._start.roles.get(name, Role.IGNORE) for name in source.by_name}
                self._start = replace(self._start, roles=roles)
        self._run(self.stage)

    @property
    def specified(self) -> bool:
        """Whether the data come from a specification file, which says what its columns are."""
        return bool(self.spec.statements.columns)

    @property
    def responses(self) -> Responses | None:
        return (self.review and self.review.responses) or self.table

    @property
    def facets(self) -> FacetReview | None:
        return self.review.facets if self.review else None

    @property
    def split(self) -> Split | None:
        return self.review.split if self.review else None

    @property
    def given(self) -> Layout:
        """What the user has decided, without what was guessed."""
        edits = (step[1].apply if isinstance(step, tuple) else step for step in self._steps)
        return reduce(lambda layout, edit: edit(layout), edits, self._start)

    @property
    def answered(self) -> list[tuple[Question, Answer]]:
        """Answers that no later change has overruled."""
        given = self.given
        return [step for step in self._steps if isinstance(step, tuple) and step[1].apply(given) == given]

    @property
    def open_questions(self) -> list[Question]:
        return [each for each in self.proposal.questions if each.must_ask] if self.proposal else []

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def reread(self, **options: Any) -> None:
        self.options, self._steps = replace(self.options, **options), []
        self._run(Stage.READ)

    def edit(self, edit: Edit) -> None:
        if not self.specified:
            self._steps.append(edit)
        self._run(Stage.PROPOSE)

    def answer(self, question: Question, answer: Answer) -> None:
        others = [step for step in self._steps if not (isinstance(step, tuple) and step[0] == question)]
        self._steps = [*others, (question, answer)]
        self._run(Stage.PROPOSE)

    def undo(self) -> None:
        self._steps = self._steps[:-1]
        self._run(Stage.PROPOSE)

    def wish(self, **wishes: Any) -> None:
        self.wishes = replace(self.wishes, **wishes)
        if self.wishes.model == BY_STATEMENTS:
            self.spec, self.wishes = (
                as_statements(self.table, self.spec),
                replace(self.wishes, statements=True),
            )
        elif self.table and self.spec.model == BY_STATEMENTS:
            self.spec = as_standard(self.table, self.spec, self.wishes.model or Spec.model)
        self._run(Stage.REVIEW)

    def remodel(self, edit: Callable[[Spec], Spec]) -> None:
        """Edit the model in the form of statements. It remains a standard model if one can say the same."""
        before, general = self.spec, as_statements(self.table, self.spec)
        edited = edit(general)
        self.spec = simplest(self.table, edited)
        if BY_STATEMENTS not in (before.model, self.spec.model) and edited.statements == general.statements:
            self.spec = replace(self.spec, model=before.model)
        else:
            self.wishes = replace(self.wishes, model=self.spec.model, statements=True)
        self._run(Stage.REVIEW)

    def set_facet(self, name: str, **changes: Any) -> None:
        if shown := self.facets:
            self.remodel(lambda spec: with_settings(spec, list(shown.facets), name, **changes))

    def change(self, **settings: Any) -> None:
        self.spec = replace(self.spec, **settings)
        self._run(Stage.REVIEW)

    def replace_anchors(self, anchors: Anchors) -> None:
        self._anchors_have_units = False
        self.change(anchors=anchors)

    def rescale(self, scaling: Scaling, **settings: Any) -> None:
        anchors, self.spec = self.spec.anchors, rescaled(self.spec, scaling)
        self.change(anchors=self.spec.anchors if self._anchors_have_units else anchors, **settings)

    def _run(self, stage: Stage) -> None:
        self.stage = min(self.stage, stage)
        source, options, spec, wishes, given = self.source, self.options, self.spec, self.wishes, self.given
        if self.stage == Stage.READ:
            self.jobs.start(lambda progress: _read(source, options, progress), self._read, self._failed)
        else:
            assert self.reading
            data, table = self.reading.dataset, self.table
            if self.specified:
                self.proposal, self.stage = Proposal(spec.layout, (), ()), Stage.REVIEW
            if self.stage == Stage.REVIEW:
                self.jobs.start(
                    lambda progress: review(data, table, spec, wishes, progress), self._reviewed, self._failed
                )
            elif self.stage == Stage.PROPOSE:
                self._propose(given)
            else:
                self.jobs.start(
                    lambda progress: encode(data, spec.layout, progress), self._encoded, self._failed
                )
        self.changed.emit()

    def _propose(self, given: Layout) -> None:
        as_read, slips = self._as_read, [each.correction for _, each in self.answered if each.correction]

        def work(progress: Progress) -> tuple[Dataset, Proposal]:
            data = corrected(as_read, slips)
            return data, propose(data, given, progress)

        self.jobs.start(work, lambda outcome: self._proposed(*outcome), self._failed)

    def _read(self, reading: Reading) -> None:
        self.reading, self.proposal, self.problem = reading, None, ""
        self._as_read, own = reading.dataset, reading.dataset.settings
        self.spec = Spec.from_json(own) if own else replace(self.spec, layout=self.given)
        if own:
            self._anchors_have_units = self.spec.anchors != Anchors()
        if own and not self.specified:
            self._start, self.wishes = self.spec.layout, Wishes(None, self.spec.model, self.spec.method)
        self._next()

    def _proposed(self, data: Dataset, proposal: Proposal) -> None:
        assert self.reading
        self.reading = replace(self.reading, dataset=data)
        self.proposal, self.spec = proposal, replace(self.spec, layout=proposal.layout)
        self._next()

    def _encoded(self, table: Responses) -> None:
        self.table, self.spec = table, without_lost_facets(self.spec, [facet.name for facet in table.facets])
        self._next()

    def _reviewed(self, outcome: Review) -> None:
        self.review, self.problem, self.stage = outcome, outcome.problem, Stage.DONE
        self.spec = outcome.spec
        self.changed.emit()

    def _next(self) -> None:
        self.stage = Stage(self.stage + 1)
        self._run(self.stage)

    def _failed(self, message: str) -> None:
        self.problem, self.review = message, None
        if self.stage <= Stage.ENCODE:
            self.table = None
        if self.stage <= Stage.PROPOSE:
            self.proposal, self.spec = None, replace(self.spec, layout=self.given)
        if self.stage == Stage.READ:
            self.reading = None
        self.changed.emit()


def _read(source: Source, options: ReadOptions, progress: Progress) -> Reading:
    if isinstance(source, Path):
        return read_table(source, options, progress)
    return read_pasted(str(source), options, progress)
