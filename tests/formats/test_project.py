import io
from dataclasses import fields, is_dataclass, replace
from zipfile import ZipFile

import numpy as np
import pytest

from rasch_desktop.data.responses import Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.formats import project as project_file
from rasch_desktop.formats.project import FORMAT, load_project, save_project
from rasch_desktop.models.spec import Spec
from tests.formats.project_samples import MAKERS, sample_project


@pytest.fixture(scope="module")
def project():
    return sample_project()


@pytest.fixture
def path(project, tmp_path):
    save_project(project, tmp_path / "study.rasch")
    return tmp_path / "study.rasch"


def assert_same(one, other):
    if isinstance(one, np.ndarray) and one.dtype != object:
        np.testing.assert_array_equal(one, other, strict=True)
    elif is_dataclass(one):
        assert type(one) is type(other)
        for part in fields(one):
            assert_same(getattr(one, part.name), getattr(other, part.name))
    elif isinstance(one, dict):
        assert_same(list(one.items()), list(other.items()))
    elif isinstance(one, tuple | list | np.ndarray):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        assert one == other


def rewrite(path, name, change):
    with ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)


def changed(value, route, change):
    """A copy of nested dataclasses and tuples, with `change` applied at the end of a dotted route."""
    if not route:
        return change(value)
    step, _, rest = route.partition(".")
    if step.isdigit():
        return tuple(changed(part, rest, change) if n == int(step) else part for n, part in enumerate(value))
    return replace(value, **{step: changed(getattr(value, step), rest, change)})


@pytest.mark.parametrize("kind", MAKERS)
def test_everything_comes_back_exactly(tmp_path, kind):
    project = MAKERS[kind]()
    save_project(project, tmp_path / "p.rasch")
    assert_same(project, load_project(tmp_path / "p.rasch"))


def test_a_project_may_have_no_fit_or_one_that_predates_an_edit(project, path):
    edited = replace(project, spec=replace(project.spec, model="rsm"))
    edited = changed(edited, "dataset.columns", lambda columns: columns[:3])
    for kept in (edited, replace(project, fit=None)):
        save_project(kept, path)
        assert_same(kept, load_project(path))


def test_data_from_a_file_whose_name_is_not_unicode_can_be_saved(project, path):
    save_project(changed(project, "dataset.name", lambda _: "gr\udcf6sse.csv"), path)
    assert load_project(path).dataset.name == "gr?sse.csv"


def test_a_damaged_file_is_refused_or_reads_the_same(project, path):
    whole, rng, refused = path.read_bytes(), np.random.default_rng(1), 0
    for place in rng.integers(len(whole), size=150):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << rng.integers(8)]) + whole[place + 1 :])
        try:
            assert_same(project, load_project(path))
        except Refusal:
            refused += 1
    assert refused > 75


@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_truncated_file_is_refused(path, share):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(Refusal, match="damaged, incomplete"):
        load_project(path)


def test_foreign_and_absent_files_are_refused(tmp_path):
    with ZipFile(tmp_path / "other.rasch", "w") as archive:
        archive.writestr("hello.txt", "hello")
    with pytest.raises(Refusal, match="is not a Rasch Desktop project"):
        load_project(tmp_path / "other.rasch")
    with pytest.raises(Refusal, match="could not be opened"):
        load_project(tmp_path / "absent.rasch")


@pytest.mark.parametrize(
    ("member", "old", "new", "message"),
    [
        ("rasch-desktop.json", b'"format":%d' % FORMAT, b'"format":99', "newer Rasch Desktop"),
        ("project.json", b'"model":"pcm"', b'"model":"pcm","later":1', "newer Rasch Desktop"),
        ("project.json", b'"model":"pcm"', b'"model":"later"', "newer Rasch Desktop"),
        ("project.json", b'"method":"cml"', b'"method":"later"', "newer Rasch Desktop"),
        ("project.json", b'"model":"rsm"', b'"model":"later"', "newer Rasch Desktop"),
        ("project.json", b'"kind":"custom"', b'"kind":"later"', "newer Rasch Desktop"),
        ("project.json", b'"ward":"group"', b'"ward":"later"', "newer Rasch Desktop"),
        ("project.json", b'"model":"pcm"', b'"model":7', "damaged"),
        ("project.json", b'"arrays/0.npy"', b'"arrays/none.npy"', "damaged"),
        ("arrays/0.npy", b"(80,), }" + b" " * 12, b"(80000000000000,), }", "damaged"),
        ("arrays/0.npy", b"(80,), }", b"(80,    ", "damaged"),
    ],
)
def test_altered_members_are_refused(path, member, old, new, message):
    rewrite(path, member, lambda data: data.replace(old, new))
    with pytest.raises(Refusal, match=message):
        load_project(path)


def test_an_array_of_objects_is_not_loaded(path):
    np.save(objects := io.BytesIO(), np.arange(80).astype(object))
    rewrite(path, "arrays/0.npy", lambda data: objects.getvalue())
    with pytest.raises(Refusal, match="damaged"):
        load_project(path)


@pytest.mark.parametrize(
    ("route", "change"),
    [
        ("dataset.lines", lambda lines: lines[1:]),
        ("dataset.columns.1.index", lambda index: index + 1),
        ("dataset.columns.1.name", lambda name: "id"),
        ("fit.responses.score", lambda score: score + 1),
        ("fit.responses.codes.0", lambda codes: codes[:2]),
        ("fit.responses.facets.0.element", lambda person: person[::-1]),
        ("fit.responses.facets.1.labels", lambda labels: labels[1:]),
        ("fit.responses.row_person", lambda person: person + 1),
        ("fit.facets", lambda facets: facets[:1]),
        ("fit.facets.0.se", lambda se: se[1:]),
        ("fit.facets.1.status", lambda status: status + 9),
        ("fit.model.intercepts", lambda intercepts: intercepts[:, :2]),
        ("fit.threshold_se", lambda se: se[1:]),
    ],
)
def test_inconsistent_arrays_are_refused(project, path, route, change):
    save_project(changed(project, route, change), path)
    with pytest.raises(Refusal, match="damaged"):
        load_project(path)


def test_an_oversized_project_is_neither_opened_nor_saved(project, path, monkeypatch):
    before = path.read_bytes()
    monkeypatch.setattr(project_file, "MOST_BYTES", 5000)
    with pytest.raises(Refusal, match="too large"):
        load_project(path)
    with pytest.raises(Refusal, match="too large"):
        save_project(replace(project, spec=replace(project.spec, model="rsm")), path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before


@pytest.mark.parametrize("method", ["cml", "jmle"])
def test_unused_categories_and_unmeasured_elements_are_not_taken_for_damage(project, path, method):
    scores = np.random.default_rng(2).integers(0, 3, (120, 7)).astype(float)
    scores[:, 0] = 4  # The top category occurs only in an item that cannot be calibrated.
    scores[:, 1] = scores[:, 1] > 0
    scores[:, 2] = scores[0] = np.nan
    awkward = replace(project, fit=estimate(Responses.from_matrix(scores), Spec(method=method)))
    save_project(awkward, path)
    assert_same(awkward, load_project(path))
