"""The project file: data, settings and estimates in one zip. docs/project-file.md describes it."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
import numpy as np
from numpy.lib.format import read_array, write_array
from numpy.typing import NDArray

from rasch_desktop import version
from rasch_desktop.arrays import Ints
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.responses import Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.fit import Fit, Status
from rasch_desktop.files import not_opened, replacing
from rasch_desktop.formats.packing import UnknownPart, pack, unpack
from rasch_desktop.models.choices import METHODS, MODELS
from rasch_desktop.models.spec import Spec
from rasch_desktop.results.history import History, Step

SUFFIX = ".rasch"
FORMAT = 1
MOST_BYTES = 10**9
"""Unpacked."""

_HEADER, _CONTENT = "rasch-desktop.json", "project.json"
_DAMAGE = (BadZipFile, zlib.error, EOFError, msgspec.MsgspecError, LookupError, TypeError, ValueError)
# zipfile's answers to flags for encryption or an unknown compression, and NumPy's to a garbled header.
_NONSENSE = (RuntimeError, MemoryError, OverflowError, SyntaxError, TokenError)


@dataclass(frozen=True, eq=False)
class Project:
    dataset: Dataset
    spec: Spec
    fit: Fit | None = None
    """It keeps its own settings and responses, which may predate an edit."""
    history: History = field(default_factory=History)


@dataclass(frozen=True)
class StoredStep:
    parent: int
    data: int
    """An index into `Stored.datasets`."""
    spec: Spec
    note: str


@dataclass(frozen=True)
class Stored:
    """A project with each version of the data held once, the present one first."""

    datasets: tuple[Dataset, ...]
    spec: Spec
    fit: Fit | None
    steps: tuple[StoredStep, ...]
    current: int

    @classmethod
    def of(cls, project: Project) -> "Stored":
        history = project.history
        datasets = tuple(dict.fromkeys([project.dataset, *(step.dataset for step in history.steps)]))
        steps = tuple(StoredStep(s.parent, datasets.index(s.dataset), s.spec, s.note) for s in history.steps)
        return cls(datasets, project.spec, project.fit, steps, history.current)

    def project(self) -> Project:
        steps = tuple(Step(s.parent, self.datasets[s.data], s.spec, s.note) for s in self.steps)
        return Project(self.datasets[0], self.spec, self.fit, History(steps, self.current))


@dataclass(frozen=True)
class _Header:
    format: int
    version: str
    """Of the program that saved the file."""


def save_project(project: Project, path: Path) -> None:
    arrays: dict[int, tuple[str, NDArray[Any]]] = {}

    def store(array: NDArray[Any]) -> str:
        return arrays.setdefault(id(array), (f"arrays/{len(arrays)}.npy", array))[0]

    text = json.dumps(pack(Stored.of(project), store), ensure_ascii=False, separators=(",", ":"))
    content = text.encode(errors="replace")  # A file's name need not be valid Unicode.
    with replacing(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_HEADER, msgspec.json.encode(_Header(FORMAT, version.__version__)))
        archive.writestr(_CONTENT, content)
        for name, array in arrays.values():
            with archive.open(name, "w") as member:
                write_array(member, array, allow_pickle=False)
            # A file that could not be opened again must not replace one that can.
            _check_size(archive, path)


def load_project(path: Path) -> Project:
    try:
        with ZipFile(path) as archive:
            return _read(archive, path)
    except OSError as error:
        raise not_opened(path, error) from error
    except (*_DAMAGE, *_NONSENSE) as error:
        raise Refusal(f"{path} is damaged, incomplete or not a Rasch Desktop project.") from error


def load_fit(path: Path) -> Fit:
    """The analysis in a project file, as a source of anchors."""
    if (fit := load_project(path).fit) is None:
        raise Refusal(f"{path.name} was saved without results. Open it, run the analysis and save it again.")
    return fit


def _read(archive: ZipFile, path: Path) -> Project:
    if _HEADER not in archive.namelist():
        raise Refusal(f"{path} is not a Rasch Desktop project.")
    _check_size(archive, path)
    header = msgspec.json.decode(archive.read(_HEADER), type=_Header)
    too_new = f"{path} was saved by a newer Rasch Desktop ({header.version}). Update the program to open it."
    if header.format > FORMAT:
        raise Refusal(too_new)

    @cache
    def fetch(name: str) -> NDArray[Any]:
        with archive.open(name) as member:
            array = read_array(member, allow_pickle=False)
            # The checksum is only tested at the end of a member.
            if member.read(1):
                raise ValueError(f"{name} is longer than its array")
        return array

    try:
        project: Project = unpack(msgspec.json.decode(archive.read(_CONTENT)), Stored, fetch).project()
    except UnknownPart as error:
        raise Refusal(too_new) from error
    for each in filter(None, (project, project.fit, *project.history.steps)):
        if each.spec.model not in MODELS or each.spec.method not in METHODS:
            raise Refusal(too_new)
    for part, agrees in _agreements(project):
        if not agrees:
            raise Refusal(f"{path} is damaged: its {part} are inconsistent.")
    return project


def _check_size(archive: ZipFile, path: Path) -> None:
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise Refusal(f"{path} is too large: a project may hold at most {MOST_BYTES / 1e9:g} GB unpacked.")


def _agreements(project: Project) -> Iterator[tuple[str, bool]]:
    """What the rest of the program takes for granted. Each test may rely on those before it."""
    fit, steps = project.fit, project.history.steps
    for dataset in {project.dataset, *(step.dataset for step in steps)}:
        yield "rows", dataset.lines.ndim == 1
        yield "column names", len(dataset.by_name) == len(dataset.columns)
        yield "cells", all(_fills(column, len(dataset)) for column in dataset.columns)
    yield "steps", all(-1 <= step.parent < number for number, step in enumerate(steps))
    yield "steps", -1 <= project.history.current < len(steps)
    if fit is not None:
        yield from _response_agreements(fit.responses)
        yield from _estimate_agreements(fit)


def _response_agreements(responses: Responses) -> Iterator[tuple[str, bool]]:
    observations, persons = responses.score.size, len(responses.persons)
    yield "responses", all(_indexes(facet.element, observations, len(facet)) for facet in responses.facets)
    person = responses.persons.element
    yield "responses", bool((person[1:] >= person[:-1]).all())
    yield "codes", len(responses.codes) == len(responses.items)
    yield "scores", _indexes(responses.score, observations, responses.categories)
    uncoded = np.arange(responses.categories) >= np.array([[len(codes)] for codes in responses.codes])
    yield "scores", not responses.category_counts[uncoded].any()
    yield "groups", all(_fills(column, persons) for column in responses.groups.values())
    if (row_person := responses.row_person) is not None:
        yield "rows", _indexes(row_person, row_person.size, persons, lowest=-1)


def _estimate_agreements(fit: Fit) -> Iterator[tuple[str, bool]]:
    items = len(fit.responses.items)
    for estimates, facet in zip(fit.facets, fit.responses.facets, strict=True):
        arrays = [part for part in vars(estimates).values() if isinstance(part, np.ndarray)]
        yield "estimates", all(array.shape[:1] == (len(facet),) for array in arrays)
        yield "estimates", _indexes(estimates.status, len(facet), len(Status))
    steps = (
        fit.model.thresholds,
        fit.residual_model.thresholds,
        fit.threshold_se,
        fit.threshold_displacement,
    )
    yield "thresholds", all(array.shape == (items, fit.responses.categories - 1) for array in steps)
    yield "rating scales", fit.rating_scale.shape == (items,)


def _fills(column: Column, rows: int) -> bool:
    return _indexes(column.index, rows, len(column.texts))


def _indexes(index: Ints, length: int, choices: int, lowest: int = 0) -> bool:
    return index.shape == (length,) and (
        length == 0 or lowest <= int(index.min()) <= int(index.max()) < choices
    )
