"""Scores from answers. One form is a batch of one."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.pattern_measures import end_pulls
from rasch_desktop.estimation.roots import solve
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.models.normal import Z_95
from rasch_desktop.progress import Progress, silent
from rasch_desktop.scoring.instrument import BLANK, INVALID, Instrument, Item
from rasch_desktop.words import listed

Answers = Mapping[str, str]
"""Codes by item id. An item may be absent (not entered) or hold `NOT_TESTED`."""


class Kind(StrEnum):
    """Records store these words."""

    SCORE = "score"
    FLOOR = "floor"
    """The lowest answer on every item of the instrument. There is a score, but the true level may be lower."""
    CEILING = "ceiling"
    AT_MOST = "at most"
    """The lowest answer on every item of a part. There is no score, only `upper`."""
    AT_LEAST = "at least"
    TOO_FEW = "too few"
    INVALID = "invalid"
    """In a batch only: the row has an answer that is not understood."""


KINDS = tuple(Kind)


@dataclass(frozen=True)
class Score:
    """In the instrument's units; None where there is no value."""

    kind: Kind
    value: float | None
    se: float | None
    lower: float | None
    upper: float | None
    answered: int
    """Of the items that count towards the score."""
    needed: int
    """How many more must be answered before there is a score."""


@dataclass(frozen=True, eq=False)
class Scores:
    """The fields of `Score` for many forms, with NaN for None and positions in `KINDS`."""

    kind: Ints
    value: Floats
    se: Floats
    lower: Floats
    upper: Floats
    answered: Ints
    needed: Ints

    def __getitem__(self, row: int) -> Score:
        value, se, lower, upper = (
            None if np.isnan(values[row]) else float(values[row])
            for values in (self.value, self.se, self.lower, self.upper)
        )
        return Score(
            KINDS[self.kind[row]], value, se, lower, upper, int(self.answered[row]), int(self.needed[row])
        )


def score(instrument: Instrument, answers: Answers) -> Score:
    return score_all(instrument, positions(instrument, answers)[None])[0]


def positions(instrument: Instrument, answers: Answers) -> Ints:
    """`Instrument.position` for every item. Refuses an answer that is not understood."""
    instrument.require_items(answers)
    found = np.full(len(instrument.items), BLANK, np.int16)
    for id, answer in answers.items():
        place = instrument.index[id]
        found[place] = instrument.position(instrument.items[place], str(answer))
        if found[place] == INVALID:
            raise Refusal(f"{not_an_answer(instrument.items[place], str(answer))}.")
    return found


def not_an_answer(item: Item, answer: str) -> str:
    shown = answer if len(answer) <= 40 else f"{answer[:40]}…"
    return f"“{shown}” is not an answer to {item.name}, whose answers are {listed(item.codes, 11)}"


def categories(instrument: Instrument, positions: Ints) -> Ints:
    """The model's category for each answer to a calibrated item, or −1. Items make the last axis."""
    if not any(item.scores for item in instrument.items):
        return np.maximum(positions.take(instrument.calibrated, -1), -1)
    return instrument.points[instrument.calibrated, positions[..., instrument.calibrated]]


def score_all(instrument: Instrument, positions: Ints, progress: Progress = silent) -> Scores:
    """From forms × items of `Instrument.position`."""
    given = categories(instrument, positions)
    tested = given >= 0
    answered = np.count_nonzero(tested, axis=1)
    needed = np.maximum(instrument.least_items - answered, 0)
    ends = end_pulls(instrument.family).argmin(2).astype(given.dtype)
    lowest, highest = (np.count_nonzero(given == end, axis=1) == answered for end in ends)
    whole = answered == given.shape[1]
    cases = {
        Kind.INVALID: positions.min(1) == INVALID,
        Kind.TOO_FEW: needed > 0,
        Kind.FLOOR: lowest & whole,
        Kind.CEILING: highest & whole,
        Kind.AT_MOST: lowest,
        Kind.AT_LEAST: highest,
    }
    kind = np.select(list(cases.values()), [KINDS.index(case) for case in cases], KINDS.index(Kind.SCORE))

    def among(*kinds: Kind) -> Bools:
        return np.isin(kind, [KINDS.index(one) for one in kinds])

    value, se = np.full((2, len(given)), np.nan)
    if (scored := among(Kind.SCORE, Kind.FLOOR, Kind.CEILING)).any():
        rows = Rows.of(Responses.from_matrix(given[scored]))
        found = instrument.scorer.measure(rows, progress=progress)
        value[scored], se[scored] = instrument.reported(found.measure), instrument.scale.distance(found.se)
    low, high = instrument.limits or (-np.inf, np.inf)
    if instrument.limits:
        value[among(Kind.FLOOR)], value[among(Kind.CEILING)] = low, high
    lower = np.minimum(np.maximum(value - Z_95 * se, low), value)
    upper = np.maximum(np.minimum(value + Z_95 * se, high), value)
    for limit, case, direction in ((upper, Kind.AT_MOST, 1), (lower, Kind.AT_LEAST, -1)):
        if (bounded := among(case)).any():
            limit[bounded] = instrument.reported(_bound(instrument, given[bounded], direction, progress))
    return Scores(kind, value, se, lower, upper, answered, needed)


def _bound(instrument: Instrument, given: Ints, direction: int, progress: Progress) -> Floats:
    """Where the probability of each row's extreme answers falls to 0.05, going up (1) or down (−1) the scale."""
    packed = np.packbits(given >= 0, axis=1)
    patterns = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
    _, first, pattern = np.unique(patterns, return_index=True, return_inverse=True)
    row, item = np.nonzero(given[first] >= 0)
    answer = given[first][row, item]

    def excess(x: Floats) -> Floats:
        chance = instrument.family.probabilities(direction * x[row], item)[np.arange(len(row)), answer]
        # On the log-log scale the function is nearly straight, so Newton's method needs few steps.
        surprise = -np.bincount(row, np.log(np.maximum(chance, 1e-300)))
        return np.log(-np.log(0.05)) - np.log(np.maximum(surprise, 1e-300))

    def shortfall(x: Floats) -> tuple[Floats, Floats]:
        progress("Finding bounds", None)
        here = excess(x)
        return here, (here - excess(x + 1e-5)) / 1e-5

    steps = instrument.landmarks
    start = np.full(len(first), np.inf)
    np.minimum.at(start, row, np.nanmin(direction * steps, axis=1)[item])
    return direction * solve(shortfall, start)[pattern]
