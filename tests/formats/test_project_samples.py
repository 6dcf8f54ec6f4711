"""Projects that users have saved must open for ever, and mean what they meant."""

from collections import defaultdict
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Literal, get_args, get_origin, get_type_hints

import numpy as np
import pytest

from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.estimation.fit import Status
from rasch_desktop.formats.project import FORMAT, Stored, load_project
from rasch_desktop.models.assemble import assemble
from rasch_desktop.models.choices import METHODS, MODELS
from rasch_desktop.models.spec import Spec
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import outputs, result
from tests.formats.project_samples import MAKERS, SAMPLES

PATHS = sorted(SAMPLES.glob("format-*/*.rasch"))
FREE_TO_CHANGE = ("seconds", "iterations", "nodes", "notices", "notes")
opened = cache(load_project)
every_sample = pytest.mark.parametrize("path", PATHS, ids=lambda path: f"{path.parent.name}/{path.stem}")


def parts(value, route=""):
    """Every value inside, with the way to it."""
    yield route, value
    if is_dataclass(value):
        inner = ((part.name, getattr(value, part.name)) for part in fields(value))
    else:
        inner = value.items() if isinstance(value, dict) else enumerate(value) if listed(value) else ()
    for name, part in inner:
        yield from parts(part, f"{route}.{name}")


def listed(value):
    return hasattr(value, "__len__") and not isinstance(value, str) and getattr(value, "dtype", "O") == "O"


def leaves(fit):
    return {
        route: value
        for route, value in parts(fit)
        if isinstance(value, str | int | float | np.number | np.ndarray)
        and not listed(value)
        and not set(route.split(".")) & set(FREE_TO_CHANGE)
    }


def hints(hint, found):
    """Every type that a project can hold."""
    if hint not in found:
        found.append(hint)
        for inner in get_type_hints(hint).values() if is_dataclass(hint) else get_args(hint):
            hints(inner, found)
    return found


@every_sample
def test_the_stored_data_and_settings_still_give_the_stored_estimates(path):
    project = opened(path)
    if project.dataset.settings:
        assert Spec.from_json(project.dataset.settings) == project.spec
    if project.fit is not None:
        again, stored = (
            leaves(estimate(assemble(project.dataset, project.spec), project.spec)),
            leaves(project.fit),
        )
        assert len(stored) > 50
        for route, value in stored.items():
            if isinstance(value, str):
                assert again[route] == value, route
            else:
                np.testing.assert_allclose(again[route], value, atol=2e-3, err_msg=route)
    for step in project.history.steps:
        assert estimate(assemble(step.dataset, step.spec), step.spec).converged


@every_sample
def test_the_results_of_a_stored_fit_are_those_of_a_new_one(path):
    if (stored := opened(path).fit) is None:
        assert path.stem == "no-fit"
        return
    old, new = Analysis(stored), Analysis(estimate(assemble(opened(path).dataset, stored.spec), stored.spec))
    assert [entry.id for entry in outputs(old)] == [entry.id for entry in outputs(new)]
    for entry in outputs(old):
        if entry.in_report:
            assert result(old, entry.id).title == result(new, entry.id).title


def test_every_format_has_its_samples():
    assert {path.parent.name for path in PATHS} == {f"format-{n}" for n in range(1, FORMAT + 1)}
    assert {path.stem for path in PATHS if path.parent.name == f"format-{FORMAT}"} == set(MAKERS)


def test_the_samples_use_all_that_a_project_can_hold():
    """Otherwise a name or a meaning could change, and no test would notice."""
    held = defaultdict(list)
    for path in PATHS:
        for _, value in parts(Stored.of(opened(path))):
            held[type(value)].append(value)
    unused = []
    for hint in hints(Stored, []):
        if isinstance(hint, type) and issubclass(hint, Enum):
            unused += set(hint) - set(held[hint])
        if not is_dataclass(hint):
            continue
        for part in fields(hint):
            values = [getattr(each, part.name) for each in held[hint]]
            default = part.default if part.default_factory is MISSING else part.default_factory()
            if not any(isinstance(value, np.ndarray) or value != default for value in values):
                unused.append(f"{hint.__name__}.{part.name}")
            own = get_type_hints(hint)[part.name]
            for option in (own, *get_args(own)):
                if get_origin(option) is Literal:
                    unused += (f"{part.name}={word}" for word in get_args(option) if word not in values)
    fits = [opened(path).fit for path in PATHS if opened(path).fit]
    unused += set(MODELS) - {fit.spec.model for fit in fits}
    unused += set(METHODS) - {fit.spec.method for fit in fits}
    unused += set(Status) - {int(n) for fit in fits for facet in fit.facets for n in facet.status}
    assert not unused
