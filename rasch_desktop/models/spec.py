"""Everything that decides an analysis, apart from the data."""

from dataclasses import dataclass, field
from typing import Literal

import msgspec

from rasch_desktop.data.layout import Layout
from rasch_desktop.errors import Refusal
from rasch_desktop.models.revisions.revision import Revision
from rasch_desktop.models.scale import Scale

PersonEstimator = Literal["wle", "ml", "eap", "map"]
BY_STATEMENTS = "facets"
"""The model that statements describe."""


@dataclass(frozen=True)
class Anchors:
    """Values held fixed, by name. In the units of a custom scaling if there is one, otherwise in logits."""

    items: dict[str, float] = field(default_factory=dict)
    thresholds: dict[str, tuple[float | None, ...]] = field(default_factory=dict)
    """An item's Andrich thresholds relative to its measure, from its lowest code up.

    None stands for a step below the item's lowest category. They also hold for every item that shares its
    rating scale.
    """
    persons: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Scaling:
    """The units of reported measures."""

    kind: Literal["logits", "0-100", "custom"] = "logits"
    mean: float = 0.0
    """Custom only: the mean of the items, or of the persons if they are the centre."""
    unit: float = 1.0
    """Custom only: units per logit."""
    centre: Literal["items", "persons"] = "items"

    @property
    def given(self) -> Scale:
        """The units in which anchors are given."""
        return Scale(self.mean, self.unit) if self.kind == "custom" else Scale()


@dataclass(frozen=True)
class GroupAnchor:
    """Elements that are free to differ, but whose mean is held."""

    elements: tuple[str, ...]
    mean: float
    with_extremes: bool = False


@dataclass(frozen=True)
class FacetSettings:
    """How a facet other than the items is placed on the scale. Values are in the same units as `Anchors`."""

    centred: bool | None = None
    """None centres every facet but the first. An anchor of any kind switches centring off."""
    centre_with_extremes: bool = False
    dummy: bool = False
    """Every element is held at the origin; the facet serves only to classify."""
    anchors: dict[str, float] = field(default_factory=dict)
    group_anchors: tuple[GroupAnchor, ...] = ()
    groups: dict[str, str] = field(default_factory=dict)
    """Each element's group, such as the type of rater, for summaries."""
    positive: bool | None = None
    """Model statements only: whether a higher measure raises the scores. None is so for the first facet alone."""
    numbers: dict[str, int] = field(default_factory=dict)
    """A Facets file's elements, with the numbers that statements know them by. Any others are dropped."""

    @property
    def held(self) -> bool:
        return self.dummy or bool(self.anchors or self.group_anchors)


@dataclass(frozen=True)
class NamedScale:
    """A rating scale that model statements refer to by name. Categories are given by their rating."""

    code: str = "R"
    specific: bool = False
    """Each statement that names it gets thresholds of its own."""
    labels: dict[int, str] = field(default_factory=dict)
    anchors: dict[int, float] = field(default_factory=dict)
    """The Andrich threshold leading into each category."""
    recodes: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Statements:
    """The model "facets", in the notation of Facets."""

    lines: tuple[str, ...] = ()
    scales: dict[str, NamedScale] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    """The column behind each term, and its facet. If empty, the terms are person, item, then further facets."""
    weight_column: str = ""


@dataclass(frozen=True)
class RaterOptions:
    """What the many-facet results show. Facets are given by name."""

    facet: str = ""
    """The raters; empty if not said."""
    match_on: tuple[str, ...] = ()
    """The facets on which ratings are paired for agreement; empty for all the others."""
    interactions: tuple[tuple[str, ...], ...] = ()
    """Besides those that statements ask for with `B`."""
    fair_score: Literal["mean", "zero"] = "mean"
    real_se: bool = False
    bias_sign: Literal["ability", "difficulty"] = "ability"
    """Under "ability" a score above expectation gives a positive bias."""
    unexpected: float | None = None
    """The least standardised residual that is listed; None for the usual one."""


@dataclass(frozen=True)
class Exclusion:
    """Observations to leave out: those that have all these elements."""

    elements: dict[str, tuple[str, ...]]
    """By the facet's name, the label in each of its places."""
    code: str = ""
    """Only those with this answer, if given."""
    namesake: int = 0
    """Which of the persons that share the label, counted from 0."""


@dataclass(frozen=True)
class Weights:
    """How many times whole items and persons count. Any that is not given counts once."""

    items: dict[str, float] = field(default_factory=dict)
    column: str = ""
    """The column that holds the persons' weights."""


@dataclass(frozen=True)
class Spec:
    layout: Layout = field(default_factory=Layout)
    model: str = "pcm"
    method: str = "cml"
    item_groups: dict[str, str] = field(default_factory=dict)
    """Grouped model: the rating scale of each item. Items not listed are grouped by the codes they use."""
    anchors: Anchors = field(default_factory=Anchors)
    scaling: Scaling = field(default_factory=Scaling)
    person_estimator: PersonEstimator | None = None
    """None takes the method's own: Warm's weighted estimate under CML, maximum likelihood under JMLE."""
    extreme_adjustment: float = 0.3
    """Score points by which a lowest or highest possible score is moved inwards to give it a measure."""
    bias_correction: bool = False
    """JMLE only: Wright and Douglas's (L − 1)/L correction."""

    components: int = 0
    """Pairwise only: how many of location, spread, skewness and kurtosis describe thresholds; 0 frees them all."""
    facets: dict[str, FacetSettings] = field(default_factory=dict)
    """By the facet's name."""
    statements: Statements = field(default_factory=Statements)
    raters: RaterOptions = field(default_factory=RaterOptions)
    excluded: tuple[Exclusion, ...] = ()
    weights: Weights = field(default_factory=Weights)
    revisions: tuple[Revision, ...] = ()

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Spec":
        try:
            return msgspec.json.decode(text, type=cls)
        except msgspec.DecodeError as error:
            raise Refusal(f"The settings cannot be read: {error}.") from error
