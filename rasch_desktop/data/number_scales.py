"""Which numeric codes make up a rating scale, and which lie off it. Values are in `codes.UNIT`s."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from rasch_desktop.data.codes import MISSING_CODES, SUSPECT_CODES, UNIT
from rasch_desktop.data.limits import MAX_CATEGORIES
from rasch_desktop.data.tally import ENOUGH, Tally, widespread

UNEVEN = 0
"""The step of codes such as 0, 33, 67, 100, which are simply taken in turn."""

_FAR = 4


@dataclass
class Run:
    """The codes of one item that hang together, and the rest."""

    core: set[int]
    step: int | None
    """None if there are too few codes to tell."""
    outliers: set[int]
    total: int


@dataclass
class Family:
    """Items that share one coding."""

    step: int
    values: set[int]
    items: list[str] = field(default_factory=list)

    def on_grid(self, value: int) -> bool:
        return value in self.values or (self.step != UNEVEN and (value - min(self.values)) % self.step == 0)


@dataclass
class NumberScales:
    codes: dict[str, list[int]] = field(default_factory=dict)
    missing: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    doubtful: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))


def number_scales(tallies: dict[str, Tally], kept: set[int]) -> NumberScales:
    common = widespread(list(tallies.values()))
    between = _between_boxes(list(tallies.values()))
    runs = {
        item: find_run({value: n for value, n in found.numbers.items() if value not in between}, common)
        for item, found in tallies.items()
    }
    for item, run in runs.items():
        run.outliers |= between.intersection(tallies[item].numbers)
    _pool_few_answers(runs, tallies)
    scales = NumberScales()
    families = [part for family in _families(runs) for part in _by_length(family, runs)]
    for family in families:
        _settle_outliers(family, runs, tallies)
    for family in families:
        confirmed = {value for item in family.items for value in runs[item].outliers & kept}
        values = {value for item in family.items for value in runs[item].core}
        scales.codes |= dict.fromkeys(family.items, extended(_filled(values, family.step), confirmed))
    for item, run in runs.items():
        codes = scales.codes.setdefault(item, sorted(run.outliers & kept))
        for value in sorted(run.outliers - kept):
            far = _far(value, run, codes) and not (value in codes and run.total < 2 * ENOUGH)
            (scales.missing if value in MISSING_CODES and far else scales.doubtful)[item].append(value)
    return scales


def find_run(counts: dict[int, int], common: Collection[int] = ()) -> Run:
    total = sum(counts.values())
    plain = [value for value in counts if value not in SUSPECT_CODES]
    usual = [value for value in plain if value in common or counts[value] >= max(2, total / 50)]
    if sum(counts[value] for value in usual) < 0.8 * sum(counts[value] for value in plain):
        usual = plain
    # Among items of 0 to 10, an easy one may have little else than 8, 9 and 10.
    easy = 10 * UNIT in counts and 0 not in counts and 7 * UNIT in common and 10 * UNIT in common
    step = _step(sorted(usual + [code for code in (8 * UNIT, 9 * UNIT) if easy and code in counts]))
    if not plain:
        return Run(set(), None, set(counts), total)
    anchor = max(plain, key=counts.__getitem__)
    if step == UNEVEN:
        core = usual
    else:
        grid = step or UNIT
        core = _peeled(sorted(value for value in counts if (value - anchor) % grid == 0), grid, counts)
    return Run(set(core), step, set(counts) - set(core), total)


def _between_boxes(tallies: list[Tally]) -> set[int]:
    """Fractions far rarer than the whole numbers beside them: a tick between two boxes, or an imputed mean."""
    fractions = [(value, found.numbers) for found in tallies for value in found.numbers if value % UNIT]
    used = sum(counts[value] for value, counts in fractions)
    beside = sum(
        min(counts.get(value - value % UNIT + side, 0) for side in (0, UNIT)) for value, counts in fractions
    )
    return {value for value, _ in fractions} if beside >= max(4 * used, ENOUGH) else set()


def _pool_few_answers(runs: dict[str, Run], tallies: dict[str, Tally]) -> None:
    """A few answers leave gaps by chance, so such items are judged by the whole numbers that all use."""
    pooled = sum((Counter(found.numbers) for found in tallies.values()), Counter[int]())
    whole = find_run(pooled, pooled)
    if whole.step != UNIT or max(whole.core) - min(whole.core) > min(len(whole.core) + 2, 10) * UNIT:
        return
    for item, run in runs.items():
        own = set(tallies[item].numbers)
        core = own & whole.core
        plain = core - MISSING_CODES
        # A 9 far from an item's other answers is still doubtful.
        core -= {code for code in core - plain if all(abs(code - value) > _FAR * UNIT for value in plain)}
        if run.total < ENOUGH and core:
            runs[item] = Run(core, UNIT, own - core, run.total)


def extended(codes: list[int], more: Iterable[int]) -> list[int]:
    """Add confirmed answers. One just past the end keeps its distance; a remote one is the next category."""
    for value in sorted(more):
        step, near = _step(codes), min(codes, key=lambda code: abs(code - value), default=value)
        close = step and abs(value - near) <= _FAR * step and (value - near) % step == 0
        codes = sorted({*codes, *(_filled({near, value}, step) if step and close else [value])})
    return codes


def _step(values: list[int]) -> int | None:
    if len(values) < 2:
        return None
    gaps = [high - low for low, high in pairwise(values)]
    if not any(gap % min(gaps) for gap in gaps):
        return min(gaps)
    # Whole numbers that lie thinly on a long scale, such as 0 to 100, still have a step of one.
    return UNIT if len(values) > 12 and not any(gap % UNIT for gap in gaps) else UNEVEN


def _peeled(values: list[int], step: int, counts: dict[int, int]) -> list[int]:
    """Cut at the widest gap, and drop the lighter side, for as long as that side stands apart."""
    while len(values) > 1:
        cut = max(range(1, len(values)), key=lambda k: values[k] - values[k - 1])
        gap = values[cut] - values[cut - 1]
        light, heavy = sorted(
            (values[cut:], values[:cut]),
            key=lambda side: sum(counts[v] for v in side if v not in SUSPECT_CODES),
        )
        span = heavy[-1] - heavy[0]
        suspect = SUSPECT_CODES.issuperset(light) and gap >= max(2 * step, span / 10)
        if not suspect and gap < max(3 * step, span / 2):
            break
        values = heavy
    return values


def _families(runs: dict[str, Run]) -> list[Family]:
    alike: dict[tuple[int | None, frozenset[int]], list[str]] = defaultdict(list)
    for item, run in runs.items():
        if run.core:
            alike[run.step, frozenset(run.core)].append(item)
    families: list[Family] = []
    # Finer scales come first, so that an item which skips a code finds the scale it belongs to.
    for (step, core), items in sorted(
        alike.items(), key=lambda entry: (not entry[0][0], entry[0][0] or 0, -len(entry[0][1]))
    ):
        answers = sum(runs[item].total for item in items)
        homes = [family for family in families if _belongs(core, step, len(items), answers, family)]
        if not homes:
            families.append(Family(UNIT if step is None else step, set()))
        family = max(homes or families[-1:], key=lambda home: (home.step == step, len(home.items)))
        family.values |= core
        family.items += items
    if families:
        # An item with nothing but 8s and 9s is judged by the commonest scale.
        commonest = max(families, key=lambda family: len(family.items))
        commonest.items += [item for item, run in runs.items() if not run.core]
    return families


def _belongs(core: frozenset[int], step: int | None, items: int, answers: int, family: Family) -> bool:
    if not all(map(family.on_grid, core)):
        return False
    low, high = min(family.values) - family.step, max(family.values) + family.step
    if step is None or step == family.step:
        return min(core) <= high and max(core) >= low
    if min(core) < low or max(core) > high:
        return False
    if answers < ENOUGH * min(items, 2):
        return True
    # Do the codes skip a category of this family, or are they a coarser scale such as 0, 50, 100?
    skipped = (
        len([value for value in _filled(family.values, family.step) if min(core) < value < max(core)])
        + 2
        - len(core)
    )
    return skipped <= 0 or (
        step <= 4 * UNIT if family.step == UNIT else skipped == 1 == items and len(core) == 2 and step > UNIT
    )


def _by_length(family: Family, runs: dict[str, Run]) -> list[Family]:
    """Part items of 0 to 10 from items of 0 to 4, which must be reversed and described as 0 to 4."""
    reach = {item: max(runs[item].core, default=0) - min(family.values) for item in family.items}
    for short, long in pairwise(sorted(set(reach.values()))):
        if long >= max(2 * short, 8 * family.step) and family.step:
            parts = [
                [item for item in family.items if (reach[item] >= long) == side] for side in (False, True)
            ]
            cores = [{value for item in part for value in runs[item].core} for part in parts]
            if all(cores) and sum(runs[item].total for item in parts[0]) >= 2 * ENOUGH:
                return [Family(family.step, core, part) for core, part in zip(cores, parts, strict=True)]
    return [family]


def _settle_outliers(family: Family, runs: dict[str, Run], tallies: dict[str, Tally]) -> None:
    """Judge each item's odd codes by what the rest of its family does."""
    own = [runs[item] for item in family.items]
    lows = sorted(min(run.core) for run in own if run.core)
    highs = sorted((max(run.core) for run in own if run.core), reverse=True)
    quarter = len(lows) // 4
    for run in own:
        # Few answers leave wide gaps by chance, so then any item's reach will do.
        end = 0 if run.total < 2 * ENOUGH else quarter
        ordinary = {
            value
            for value in filter(family.on_grid, run.outliers)
            if lows[quarter] <= value <= highs[quarter]
            or (value not in MISSING_CODES and lows[end] <= value <= highs[end])
        }
        run.core |= ordinary
        run.outliers -= ordinary
    pooled: Counter[int] = Counter()
    for item in family.items:
        pooled.update({value: tallies[item].numbers[value] for value in runs[item].core})
    values, odd = sorted(pooled), set()
    if len(values) > 2:
        # A lone 5 beside hundreds of 4s is a slip of the finger; so is a lone 6 where nobody has a 5.
        for end, inner in ((values[0], values[1]), (values[-1], values[-2])):
            adjacent = abs(end - inner) <= family.step
            if family.step and pooled[end] <= 2 and pooled[inner] >= pooled[end] * (200 if adjacent else 20):
                odd.add(end)
        # No scale runs from -1 or -2 to 4, whereas both often stand for no answer.
        if values[0] == -UNIT and (values[-1] > UNIT or 10 * pooled[-UNIT] < pooled.total()):
            odd.add(-UNIT)
        if values[0] == -2 * UNIT and values[-1] >= 4 * UNIT and family.step == UNIT:
            odd |= {-2 * UNIT, -UNIT}
        if family.step == UNIT:
            odd |= _past_a_gap(values, [tallies[item].numbers for item in family.items])
    for run in own:
        run.outliers |= run.core & odd
        run.core -= odd


def _past_a_gap(values: list[int], items: list[dict[int, int]]) -> set[int]:
    """Top codes beyond one that no item uses, as where 7, 8 and 9 stand for no answer on a scale of 1 to 5."""
    for top, after in pairwise(values):
        if after - top > UNIT:
            beyond = {value for value in values if value > top}
            users = [counts for counts in items if not beyond.isdisjoint(counts)]
            below = sum(counts.get(top, 0) for counts in users)
            above = sum(counts.get(value, 0) for counts in users for value in beyond)
            customary = beyond <= {7 * UNIT, 8 * UNIT, 9 * UNIT}
            if below >= 20 and (customary or below >= 10 * above):
                return beyond
    return set()


def _filled(values: set[int], step: int) -> list[int]:
    if not values or step == UNEVEN or max(values) - min(values) >= MAX_CATEGORIES * step:
        return sorted(values)
    return list(range(min(values), max(values) + 1, step))


def _far(value: int, run: Run, codes: list[int]) -> bool:
    """Four steps or more from the scale, or between its steps, as 99 is among 0, 25, … 100."""
    # An item of 0 to 4 may share its coding with one of 0 to 10.
    scale = sorted(run.core) if len(run.core) > 1 else codes
    if not scale:
        return True
    step, distance = _step(scale) or UNIT, min(abs(value - code) for code in scale)
    return distance >= _FAR * step or (distance % step != 0 and abs(value) > 9 * UNIT)
