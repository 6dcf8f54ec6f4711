"""A frozen calibration with its scoring rules. The fields are those of the file: see docs/instruments.md."""

import hashlib
import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, Self

import msgspec
import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.codes import key, means_no_answer
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.models.divide_by_total import GeneralizedPartialCredit, Nominal
from rasch_desktop.models.families import Family
from rasch_desktop.models.graded import Graded
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.population import Population
from rasch_desktop.models.scale import FARTHEST_SD, Scale
from rasch_desktop.models.spec import PersonEstimator
from rasch_desktop.scoring.validation import validate

FORMAT = 1

NOT_TESTED = "not tested"
"""What a form records for an item that was passed over. No item may have it as a code, as one may have NT."""

SKIPPED, BLANK, INVALID = -1, -2, -3
"""In place of an answer's position among its item's codes: marked not tested, left empty, not understood."""

_DESCRIPTIVE = {
    *("format", "id", "version", "name", "population", "citation", "notes", "items", "sections"),
    *("percentages", "least_items", "not_tested", "higher_is_better", "wording", "section", "labels"),
}
"""Fields that move no score. Any other field, including one added later, is part of the calibration."""


class _Part(msgspec.Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    def edited(self, **changes: Any) -> Self:
        """A copy with some fields changed, checked like any other."""
        return type(self)(**msgspec.structs.asdict(self) | changes)

    def _calibration(self) -> dict[str, Any]:
        # Defaults are left out, so that a new optional field leaves old keys as they are.
        return {
            field.name: getattr(self, field.name)
            for field in msgspec.structs.fields(self)
            if field.name not in _DESCRIPTIVE and getattr(self, field.name) != field.default
        }


class Section(_Part, frozen=True):
    id: str
    title: str = ""

    @property
    def heading(self) -> str:
        return f"{self.id}. {self.title}" if self.title else self.id


class Item(_Part, frozen=True):
    id: str
    codes: tuple[str, ...]
    """The answers from lowest to highest. A reversed item's codes run backwards."""
    thresholds: tuple[float, ...] = ()
    """In scale units, location included: one between each two distinct scores. None: outside the calibration."""
    scores: tuple[int, ...] = ()
    """What each code counts as, if not 0, 1, 2 … Merged answers share a score."""
    slopes: tuple[float, ...] = ()
    """For each `Instrument.unit`: one under gpcm and grm, and one for each threshold under nrm."""
    section: str = ""
    wording: str = ""
    labels: tuple[str, ...] = ()
    """What each code means."""

    @property
    def calibrated(self) -> bool:
        return bool(self.thresholds)

    @property
    def points(self) -> tuple[int, ...]:
        """The score of each code."""
        return self.scores or tuple(range(len(self.codes)))

    @property
    def title(self) -> str:
        return f"{self.id}. {self.wording}" if self.wording else self.name

    @property
    def name(self) -> str:
        return f"Item {self.id}" if self.id.isdecimal() else self.id

    def answer(self, score: int) -> str:
        """The code that gives a score; `1/2` where two are merged."""
        return "/".join(code for code, point in zip(self.codes, self.points, strict=True) if point == score)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {key(code): position for position, code in enumerate(self.codes)}


class Instrument(_Part, frozen=True, kw_only=True):
    id: str
    version: str
    name: str
    population: str = ""
    citation: str = ""
    notes: str = ""
    """What must be said wherever a score is reported."""
    model: Literal["pcm", "gpcm", "grm", "nrm"]
    estimator: PersonEstimator
    prior: tuple[float, float] | None = None
    """For EAP and MAP: the mean and SD of the persons, in scale units."""
    origin: float
    unit: float
    """Scale units per logit."""
    shrinkage: float = 1.0
    """The factor that JMLE's bias correction puts on a measure in logits."""
    extreme_adjustment: float
    limits: tuple[float, float] | None = None
    """How the lowest and highest possible scores are shown. Intervals stop there."""
    least_items: int
    higher_is_better: bool = True
    """Which way goals lie."""
    not_tested: tuple[str, ...] = ()
    """Codes for no answer, besides the empty cell, NT, NA and their like."""
    percentages: str = ""
    """The name under which sections are reported as percentages, if they are."""
    sections: tuple[Section, ...] = ()
    items: tuple[Item, ...]
    """In form order."""

    def __post_init__(self) -> None:
        validate(self)
        for item in self.items:
            if NOT_TESTED in map(key, item.codes):
                raise Refusal(f"{item.name} has “{NOT_TESTED}” among its answers, but that means no answer.")

    @cached_property
    def key(self) -> str:
        """Scores can be compared if, and only if, their instruments have the same key. Wording is no part of it."""
        items = {item.id: item._calibration() for item in self.items if item.calibrated}
        plain = json.loads(msgspec.json.encode([self._calibration(), items]), parse_int=float)
        digest = hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()
        return f"{self.id}/{self.version}/{digest[:16]}"

    @property
    def title(self) -> str:
        return f"{self.name} (version {self.version})"

    @cached_property
    def index(self) -> dict[str, int]:
        """Each item's place in `items`, by id."""
        return {item.id: place for place, item in enumerate(self.items)}

    @cached_property
    def calibrated(self) -> Ints:
        """The places of the items that count towards the score. They are the items of `family`, in order."""
        return np.flatnonzero([item.calibrated for item in self.items])

    @cached_property
    def points(self) -> Ints:
        """Items × positions: the score of each answer. The negative positions give −1."""
        table = np.full(
            (len(self.items), max(len(item.codes) for item in self.items) - INVALID), -1, np.int16
        )
        for row, item in zip(table, self.items, strict=True):
            row[: len(item.codes)] = item.points
        return table

    @property
    def scale(self) -> Scale:
        return Scale(self.origin, self.unit)

    @property
    def decimals(self) -> int:
        """Enough to show a twentieth of a logit."""
        return max(1, int(np.ceil(-np.log10(self.unit / 20))))

    def reported(self, theta: Floats) -> Floats:
        """A place on the model's logit scale, as a score."""
        return self.scale.measure(theta * self.shrinkage)

    def theta(self, score: float) -> float:
        return self.scale.logits(score) / self.shrinkage

    @cached_property
    def family(self) -> Family:
        """The model of the calibrated items, in its own units."""
        intercepts = np.full((len(self.calibrated), self.points[self.calibrated].max() + 1), -np.inf)
        scoring = np.zeros(intercepts.shape)
        items = [self.items[place] for place in self.calibrated]
        for row, item in enumerate(items):
            scores, slopes = np.unique(item.points), np.array(item.slopes or (1.0,))
            steps = self.scale.logits(np.array(item.thresholds, float)) * slopes
            rises = steps if self.model == "grm" else np.cumsum(steps * np.diff(scores))
            intercepts[row, scores] = -np.append(0.0, rises)
            scoring[row, scores[1:]] = np.cumsum(slopes * np.diff(scores))
        if self.model in ("pcm", "nrm"):
            return PartialCredit(intercepts) if self.model == "pcm" else Nominal(intercepts, scoring)
        kind = Graded if self.model == "grm" else GeneralizedPartialCredit
        return kind(intercepts, np.array([item.slopes[0] for item in items], float))

    @cached_property
    def landmarks(self) -> Floats:
        """The family's Thurstone thresholds, for setting the range of a search or a picture.

        A nearly flat item's lie very far out, and a nominal item whose answers are out of order has none.
        """
        family = self.family
        if self.model == "pcm":
            return family.thurstone_thresholds
        found = np.where(np.isnan(family.thurstone_thresholds), family.steps, family.thurstone_thresholds)
        return np.clip(found, -FARTHEST_SD, FARTHEST_SD)

    @cached_property
    def scorer(self) -> Scorer:
        mean, sd = self.prior or (self.origin, self.unit)
        prior = Population(self.scale.logits(mean), sd / self.unit)
        return Scorer(self.family, self.estimator, self.extreme_adjustment, prior)

    def position(self, item: Item, answer: str) -> int:
        """Where the answer stands among the item's codes, or else `SKIPPED`, `BLANK` or `INVALID`."""
        code = key(answer)
        if code in item.positions:
            return item.positions[code]
        if not code:
            return BLANK
        return SKIPPED if means_no_answer(code) or code in map(key, self.not_tested) else INVALID

    def with_wording(self, wording: Mapping[str, str]) -> Self:
        """With a clinic's own wording, by item id."""
        self.require_items(wording)
        return self.edited(
            items=tuple(item.edited(wording=wording.get(item.id, item.wording)) for item in self.items)
        )

    def require_items(self, by_id: Mapping[str, Any]) -> None:
        if unknown := next((id for id in by_id if id not in self.index), None):
            raise Refusal(f"{self.name} has no item “{unknown}”.")

    def to_json(self) -> str:
        """With one item a line."""
        fields = {"format": FORMAT, **msgspec.to_builtins(self)}

        def written(value: Any) -> str:
            if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
                return "[\n" + ",\n".join(f"    {written(part)}" for part in value) + "\n  ]"
            return json.dumps(value, ensure_ascii=False)

        return "{\n" + ",\n".join(f'  "{name}": {written(value)}' for name, value in fields.items()) + "\n}\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            fields = msgspec.json.decode(text, type=dict)
            version = fields.pop("format", None)
            if type(version) is not int or version < 1:
                raise Refusal("It is not an instrument file, as it has no format number.")
            if version > FORMAT:
                raise Refusal(f"It has format {version}, which needs a newer version of Rasch Desktop.")
            return msgspec.convert(fields, cls)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Refusal(f"It is not a valid instrument file: {error}.") from error
