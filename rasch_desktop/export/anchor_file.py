"""An anchor file, as users of Facets know it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.encode import encode
from rasch_desktop.data.responses import ITEMS, Facet
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.fit import Fit, Status
from rasch_desktop.files import replacing
from rasch_desktop.models.facet_edits import settings_of
from rasch_desktop.models.revisions.apply import dropped_persons
from rasch_desktop.models.revisions.edits import dropping_persons
from rasch_desktop.models.revisions.revision import sentence
from rasch_desktop.models.spec import Exclusion, FacetSettings, NamedScale, Spec
from rasch_desktop.models.statements.apply import Applied, apply_statements
from rasch_desktop.models.statements.matching import DROPPED
from rasch_desktop.models.statements.observations import NO_ELEMENT, UNLISTED, item_ratings, observe
from rasch_desktop.models.statements.routes import EXPRESSIBLE, as_statements
from rasch_desktop.models.statements.syntax import Term
from rasch_desktop.models.weights import refuse_weights
from rasch_desktop.progress import Progress, silent
from rasch_desktop.results.table import texts

NEVER = 40.0
"""Logits by which thresholds are moved so that a category that nobody used stays unused."""
_LINES_AT_ONCE = 50_000


def write_anchor_file(fit: Fit, dataset: Dataset, path: Path, progress: Progress = silent) -> None:
    """A complete specification, data included, with every measure and threshold anchored at its estimate."""
    if fit.spec.model not in EXPRESSIBLE:
        raise Refusal("An anchor file holds Rasch models only, since model statements have no slopes.")
    refuse_weights(fit.spec)
    spec = as_statements(
        None if fit.responses.statements else encode(dataset, fit.spec.layout, progress), fit.spec
    )
    spec = replace(spec, excluded=spec.excluded + _dropped(fit), revisions=())
    applied = apply_statements(observe(dataset, spec, progress), spec)
    ours, theirs = ([r.facets[f] for f in r.measured] for r in (applied.responses, fit.responses))
    if [list(facet.labels) for facet in ours] != [list(facet.labels) for facet in theirs]:
        raise Refusal(f"{dataset.name} is not the data that this analysis was run on.")
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
        for at, line in enumerate(_specification(fit, spec, applied, ours, dataset.name)):
            if at % 20_000 == 0:
                progress("Writing the anchor file", None)
            file.write(line + "\n")
        for lines in _data(applied, _null(ours)):
            progress("Writing the anchor file", None)
            file.write(lines)


def _dropped(fit: Fit) -> tuple[Exclusion, ...]:
    """The file holds the ratings as they were given, so of the revisions it can express only dropped persons."""
    if changes := [sentence(each) for each in fit.spec.revisions if each.kind != "drop persons"]:
        raise Refusal(
            f"An anchor file holds the ratings as they were given, but this analysis has {changes[0]}. "
            "Make that change in the data instead, or export the score file."
        )
    persons = fit.responses.persons
    gone = dropping_persons(fit.responses, np.flatnonzero(dropped_persons(persons, fit.spec.revisions)))
    return tuple(Exclusion({persons.name: (label,)}, namesake=namesake) for label, namesake in gone.persons)


def _null(facets: list[Facet]) -> int:
    """A number that no element has."""
    return next(n for n in count() if not any(n in np.asarray(facet.numbers) for facet in facets))


def _specification(fit: Fit, spec: Spec, applied: Applied, facets: list[Facet], title: str) -> Iterator[str]:
    names = [facet.name for facet in facets]
    settings, raters = settings_of(spec, names), spec.raters
    places = applied.matching.observations.places

    def numbers(chosen: list[str]) -> str:
        return ",".join(str(names.index(name) + 1) for name in chosen) or "0"

    yield f"Title = {_quoted(f'Anchors from {title}')}"
    yield f"Facets = {len(facets)}"
    yield f"Entered = {numbers([place.name for place in places])}"
    yield f"Positive = {numbers([facet.name for facet in facets if facet.direction > 0])}"
    yield f"Noncenter = {numbers([name for name in names if not settings[name].centred])}"
    yield f"Inter-rater = {numbers([raters.facet, *raters.match_on] if raters.facet else [])}"
    yield f"Umean = {float(fit.scale.origin)!r}, {float(fit.scale.unit)!r}"
    yield f"Xtreme = {spec.extreme_adjustment!r}"
    yield f"Keepasnull = {_null(facets)}"
    yield f"Fair score = {raters.fair_score.title()}"
    yield f"SE = {'Real' if raters.real_se else 'Model'}"
    yield f"Bias = {raters.bias_sign.title()}"
    yield from _models(fit, spec, applied)
    groups = [
        {title: n for n, title in enumerate(dict.fromkeys(settings[name].groups.values()), 1)}
        for name in names
    ]
    if any(groups):
        yield "Glabel ="
        yield from (
            f"{f},{n},{_quoted(title)}" for f, own in enumerate(groups, 1) for title, n in own.items()
        )
        yield "*"
    yield "Labels ="
    for at, (facet, f) in enumerate(zip(facets, fit.responses.measured, strict=True)):
        yield f"{at + 1},{_quoted(facet.name)},{'D' if settings[facet.name].dummy else 'A'}"
        yield from _elements(fit, f, facet, settings[facet.name], groups[at])
        yield "*"
    yield "Data ="


def _elements(
    fit: Fit, f: int, facet: Facet, settings: FacetSettings, groups: dict[str, int]
) -> Iterator[str]:
    """An extreme score's measure is only an extrapolation, so it is left to be made again."""
    estimates = fit.facets[f]
    measures = np.where(
        np.isin(estimates.status, (Status.MINIMUM, Status.MAXIMUM)), np.nan, estimates.measure
    )
    for number, label, measure in zip(
        np.asarray(facet.numbers), facet.labels, fit.scale.measure(measures), strict=True
    ):
        value = "" if np.isnan(measure) else f"{measure:.10g}"
        yield f"{number} = {_quoted(label)},{value},{groups.get(settings.groups.get(label, ''), '')}".rstrip(
            ","
        )


def _models(fit: Fit, spec: Spec, applied: Applied) -> Iterator[str]:
    """Each set of thresholds becomes a named scale, with a statement that picks out its observations."""
    found, responses, scales = applied.matching, applied.responses, dict(spec.statements.scales)
    taken = {name.casefold() for name in scales}
    fresh = (name for n in count(1) if (name := f"RS{n}").casefold() not in taken)
    names: dict[int, str] = {}
    yield "Models ="
    for at, statement in enumerate(found.statements):
        own = (
            np.flatnonzero(found.statement[applied.kept] == at)
            if statement.code.kind == "R"
            else np.empty(0, int)
        )
        sets, first = np.unique(responses.items.element[own], return_index=True)
        for scale, row in zip(sets.tolist(), applied.kept[own[first]], strict=True):
            if scale not in names:
                given = scales.get(statement.scale_name, NamedScale())
                names[scale] = next(fresh)
                scales[names[scale]] = _anchored(
                    fit, applied, scale, replace(given, code=f"R{statement.code.highest}")
                )
            terms = [
                _pinned(term, place, row)
                for term, place in zip(statement.terms, found.observations.places, strict=True)
            ]
            yield statement.written(terms, names[scale])
        # With `#`, the statement itself remains for any elements that are added later.
        if not len(sets) or any(term.own_thresholds for term in statement.terms):
            yield statement.text
    yield "*"
    for name, named in scales.items():
        yield f"Rating scale = {_quoted(name)},{named.code},{'Specific' if named.specific else 'General'}"
        for rating in sorted({*named.labels, *named.anchors, *named.recodes.values()}):
            anchor = f"{named.anchors[rating]:.10g},A" if rating in named.anchors else ","
            recoded = "+".join(str(old) for old, new in named.recodes.items() if new == rating)
            yield f"{rating} = {_quoted(named.labels.get(rating, ''))},{anchor},{recoded}".rstrip(",")
        yield "*"


def _pinned(term: Term, place: Facet, row: int) -> Term:
    if not term.own_thresholds:
        return term
    if place.element[row] == NO_ELEMENT:
        return Term("none")
    number = int(np.asarray(place.numbers)[place.element[row]])
    return replace(term, kind="numbers", low=number, high=number, own_thresholds=False)


def _anchored(fit: Fit, applied: Applied, scale: int, given: NamedScale) -> NamedScale:
    responses, item = applied.responses, scale
    ratings = np.array(responses.codes[scale], int)
    scores = np.arange(len(ratings))
    if not fit.responses.statements:
        # The thresholds are those of any calibrated item on the scale, less its measure.
        own = np.flatnonzero(responses.items.element == scale)
        items = responses.facets[ITEMS + 1].element[own]
        item = int(items[fit.model.calibrated[items].argmax()])
        coded = item_ratings(fit.responses.codes[item])
        scores, ratings = np.arange(len(coded)), np.array(coded)
    possible = np.flatnonzero(np.isfinite(fit.model.intercepts[item, scores]))
    if len(possible) < 2:
        return replace(given, specific=False)
    span = np.arange(possible[0], possible[-1] + 1)
    sums = -fit.model.intercepts[item, span] - span * fit.items.measure[item]
    sums = np.where(np.isfinite(sums), sums, np.interp(span, possible, sums[possible - span[0]]) + NEVER)
    thresholds = fit.scale.distance(np.diff(sums, prepend=sums[0]))
    # Outer categories that only extreme scores reached count as the nearest one, as they did in the analysis.
    nearest = {
        int(r): int(ratings[np.clip(k, span[0], span[-1])]) for k, r in enumerate(ratings) if k not in span
    }
    return NamedScale(
        given.code,
        labels={
            int(r): label
            for r, label in zip(responses.codes[scale], responses.category_labels[scale], strict=True)
            if int(r) not in nearest
        },
        anchors=dict(zip(ratings[span].tolist(), thresholds.tolist(), strict=True)),
        recodes=nearest | {old: nearest.get(new, new) for old, new in given.recodes.items()},
    )


def _data(applied: Applied, null: int) -> Iterator[str]:
    """Many lines at a time. Observations that were dropped or excluded are kept, with a weight of 0."""
    seen = applied.matching.observations
    weight = np.where(applied.matching.statement == DROPPED, 0, 1.0 if seen.weight is None else seen.weight)
    times = np.unique(weight)
    prefixes = texts(
        f"R{np.format_float_positional(each, trim='-')}," * (each != 1) for each in times.tolist()
    )
    given = np.unique(seen.rating)
    ratings = texts(f"{rating if rating >= 0 else '.'}\n" for rating in given.tolist())
    numbers = []
    for place in seen.places:
        table = np.append(np.asarray(place.numbers), [0, 0])
        table[[UNLISTED, NO_ELEMENT]] = max(table.max(), null) + 1, null
        numbers.append(texts(f"{number}," for number in table.tolist()))
    for start in range(0, len(weight), _LINES_AT_ONCE):
        rows = slice(start, start + _LINES_AT_ONCE)
        columns = (
            prefixes[np.searchsorted(times, weight[rows])],
            *(own[place.element[rows]] for own, place in zip(numbers, seen.places, strict=True)),
            ratings[np.searchsorted(given, seen.rating[rows])],
        )
        yield "".join(np.column_stack(columns).ravel().tolist())


def _quoted(text: str) -> str:
    text = re.sub(r"[\x00-\x1f]", " ", text).replace('"', "'")
    return f'"{text}"' if re.search(r"[,=;]", text) else text
