"""A fit in the terms of Winsteps: entry numbers, categories, thresholds and a control file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.layout import Role
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.fit import Fit, Status
from rasch_desktop.formats.winsteps.scales import NEVER
from rasch_desktop.results.wording import fitted

_GROUPS = "123456789" + ascii_uppercase
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Numbering:
    items: Ints
    """Dropped items keep their numbers, so that the entries match a control file that deletes them."""
    persons: Ints
    groups: list[str]
    """Each item's character in ISGROUPS=."""
    categories: list[list[int]]
    """For each item, the number of each score: the user's own codes where Winsteps would read them alike."""

    @classmethod
    def of(cls, fit: Fit) -> "Numbering":
        responses, scale = fit.responses, fit.rating_scale
        names = dict.fromkeys([*fit.spec.layout.columns(Role.ITEM), *responses.items.labels])
        entry = {name: number for number, name in enumerate(names, 1)}
        sizes = np.bincount(scale)
        shared = np.flatnonzero(sizes > 1).tolist()
        if len(shared) > len(_GROUPS):
            raise Refusal(f"Winsteps files can be written for at most {len(_GROUPS)} shared rating scales.")
        marks = dict(zip(shared, _GROUPS, strict=False))
        return cls(
            np.array([entry[name] for name in responses.items.labels]),
            np.arange(1, len(responses.persons) + 1),
            [marks.get(each, "0") for each in scale.tolist()],
            _categories(fit),
        )

    def entries(self, facet: int) -> Ints:
        return self.items if facet == ITEMS else self.persons

    @property
    def one_scale(self) -> bool:
        return set(self.groups) == {"1"}


def _categories(fit: Fit) -> list[list[int]]:
    codes, scale = fit.responses.codes, fit.rating_scale.tolist()
    counted = [list(range(len(own))) for own in codes]
    if not all(code.isdecimal() and len(code) < 4 for own in codes for code in own):
        return counted
    numbers = [sorted(map(int, own)) for own in codes]
    alike = len(set(zip(scale, map(tuple, numbers), strict=True))) == len(set(scale))
    # Gaps can be closed up only if every category is in use.
    used = all(fit.model.possible[i, : len(codes[i])].all() for i in np.flatnonzero(fit.model.calibrated))
    return numbers if alike and (used or not _gaps(numbers)) else counted


def _gaps(categories: list[list[int]]) -> bool:
    return any(own[-1] - own[0] >= len(own) for own in categories)


def plain(label: str) -> str:
    """On one line, and with nothing that would begin a comment."""
    return " ".join(label.replace(";", ",").replace("\x1a", " ").split())


def threshold_lines(fit: Fit, numbering: Numbering, anchoring: bool) -> Iterator[str]:
    yield f"; STRUCTURE-THRESHOLD MEASURE ANCHOR FILE, in {fit.scale.units}"
    yield f";{'' if numbering.one_scale else ' ITEM'} CATEGORY  Rasch-Andrich threshold"
    for item, whole in _examples(fit):
        if anchoring and not whole:
            yield f"; The scale of item {numbering.items[item]} is left free: only extreme scores use an end of it."
        else:
            yield from _steps(fit, numbering, item, 6 if anchoring else 4)


def _examples(fit: Fit) -> Iterator[tuple[int, bool]]:
    """An item of each rating scale, and whether its thresholds reach all the answers on that scale."""
    model = fit.model
    counts = np.zeros((fit.rating_scale.max() + 1, fit.responses.categories))
    np.add.at(counts, fit.rating_scale, fit.responses.category_counts)
    for item in fit.scale_items.tolist():
        own = counts[fit.rating_scale[item]]
        yield item, own[model.lowest[item] : model.highest[item] + 1].sum() == own.sum()


def _steps(fit: Fit, numbering: Numbering, item: int, decimals: int) -> Iterator[str]:
    model = fit.model
    scores = np.arange(model.lowest[item], model.highest[item] + 1)
    sums = model.intercepts[item, scores[0]] - model.intercepts[item, scores]
    sums -= (scores - scores[0]) * fit.items.measure[item]
    thresholds = fit.scale.distance(np.diff(np.where(np.isinf(sums), NEVER, sums), prepend=0))
    whose = "" if numbering.one_scale else f"{numbering.items[item]:6}"
    for score, threshold, total in zip(scores, thresholds, sums, strict=True):
        remark = " ; not observed" * bool(np.isinf(total))
        yield f"{whose} {numbering.categories[item][score]:3} {threshold:z12.{decimals}f}{remark}"


def control_lines(fit: Fit, numbering: Numbering, files: Mapping[str, str]) -> Iterator[str]:
    """The answers as they were scored, and the settings that Winsteps shares."""
    responses, spec, count = fit.responses, fit.spec, int(numbering.items.max())
    codes = sorted({category for own in numbering.categories for category in own})
    width, item_at = len(str(codes[-1])), {int(entry): at for at, entry in enumerate(numbering.items)}
    yield f"; {fitted(fit)}."
    if (spec.method, fit.person_estimator) != ("jmle", "ml"):
        yield "; Winsteps estimates by JMLE, so its measures differ from these unless they are anchored."
    yield from ("&INST", f"NI = {count}", "ITEM1 = 1", f"NAME1 = {count * width + 2}", f"XWIDE = {width}")
    yield f'CODES = "{"".join(f"{code:{width}}" for code in codes)}"'
    yield f"STKEEP = {'No' if _gaps(numbering.categories) else 'Yes'}"
    if not numbering.one_scale:
        marks = (
            numbering.groups[item_at[entry]] if entry in item_at else "0" for entry in range(1, count + 1)
        )
        yield f"ISGROUPS = {''.join(marks)}"
    yield from _listed("IDFILE", [str(entry) for entry in range(1, count + 1) if entry not in item_at])
    on_persons = spec.scaling.centre == "persons" and spec.method == "jmle" and spec.scaling.kind != "0-100"
    origin = spec.scaling.given.origin if on_persons else fit.scale.origin
    if responses.items.weights is not None and not (on_persons or spec.anchors.items or spec.anchors.persons):
        centre = np.average(
            fit.items.measure[fit.items.regular], weights=responses.items.weights[fit.items.regular]
        )
        origin = fit.scale.measure(float(centre))
    yield f"{'UPMEAN' if on_persons else 'UIMEAN'} = {origin:z.10g}"
    yield from (f"USCALE = {fit.scale.unit:.10g}", f"EXTRSCORE = {spec.extreme_adjustment:g}")
    yield from ["STBIAS = Yes ; take this out before anchoring"] * spec.bias_correction
    for facet, letter in ((ITEMS, "I"), (PERSONS, "P")):
        entry, estimates, weights = (
            numbering.entries(facet),
            fit.facets[facet],
            responses.facets[facet].weights,
        )
        if weights is not None:
            yield from _listed(
                f"{letter}WEIGHT", [f"{entry[at]} {weights[at]:.10g}" for at in np.flatnonzero(weights != 1)]
            )
        held, measure = (
            np.flatnonzero(estimates.status == Status.ANCHORED),
            fit.scale.measure(estimates.measure),
        )
        yield from _listed(f"{letter}AFILE", [f"{entry[at]} {measure[at]:z.6f}" for at in held])
    scales = {
        fit.rating_scale[at]
        for at, name in enumerate(responses.items.labels)
        if name in spec.anchors.thresholds
    }
    fixed = [item for item, _ in _examples(fit) if fit.rating_scale[item] in scales]
    yield from _listed("SAFILE", [line for item in fixed for line in _steps(fit, numbering, item, 6)])
    yield "; To hold the measures where they are, take away the ; before the files that you want."
    yield from (f'; {kind.upper()} = "{files[kind]}"' for kind in ("iafile", "safile", "pafile"))
    yield "&END"
    for number in range(1, count + 1):
        label = plain(responses.items.labels[item_at[number]]) if number in item_at else "(dropped)"
        yield f"({label})" if label.upper().startswith("END") or not label else label
    yield "END NAMES"
    yield from _data(fit, numbering, width)


def _listed(keyword: str, lines: list[str]) -> list[str]:
    return [f"{keyword} = *", *lines, "*"] if lines else []


def _data(fit: Fit, numbering: Numbering, width: int) -> Iterator[str]:
    responses = fit.responses
    shown = np.zeros((len(responses.items), responses.categories), f"S{width}")
    for row, own in zip(shown, numbering.categories, strict=True):
        row[: len(own)] = [f"{category:{width}}" for category in own]
    count, labels = int(numbering.items.max()), responses.persons.labels
    step = _CELLS_AT_ONCE // count + 1
    for top in range(0, len(labels), step):
        names = labels[top : top + step]
        given = slice(responses.starts[top], responses.starts[top + len(names)])
        person, item = responses.persons.element[given], responses.items.element[given]
        rows = np.full((len(names), count), ".".rjust(width), shown.dtype)
        rows[person - top, numbering.items[item] - 1] = shown[item, responses.score[given]]
        yield from (f"{row.tobytes().decode()} {plain(name)}" for row, name in zip(rows, names, strict=True))
