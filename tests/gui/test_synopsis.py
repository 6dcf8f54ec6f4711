import pytest

from rasch_desktop.data.encode import encode
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.propose import propose
from rasch_desktop.examples import EXAMPLES
from rasch_desktop.formats.read import read_pasted
from rasch_desktop.gui.synopsis import synopsis
from rasch_desktop.models.spec import Spec


@pytest.mark.parametrize(
    ("name", "said"), [("rater", "3 raters"), ("Judges", "3 judges"), ("marked by", "marked by (3)")]
)
def test_a_facet_is_counted_in_plain_english(name, said):
    lines = [f"P{n // 3}\tR{n % 3}\t{n % 2}\t{n // 2 % 2}" for n in range(12)]
    dataset = read_pasted("\n".join([f"id\t{name}\tQ1\tQ2", *lines])).dataset
    layout = propose(dataset, Layout(roles={name: Role.FACET})).layout
    assert f"4 persons  ·  2 items  ·  {said}  ·  " in synopsis(encode(dataset, layout), Spec(layout))


def test_a_course_opens_on_its_learners(user):
    (course,) = (example.path for example in EXAMPLES if "course" in example.path.name)
    user.analyse(lambda: user.window.open(course))
    assert user.window.workspace.results.shown.title == "Learners"
    assert user.window.workspace._about.text().startswith("76 learners  ·  13 assignments  ·  77 assessors")
