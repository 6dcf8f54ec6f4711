import re

import pytest

from rasch_desktop import api
from rasch_desktop.examples import EXAMPLES
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import result


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_the_references_are_those_cited(example):
    fit = api.fit(example.path)
    table = result(Analysis(fit), "paper")
    text = " ".join(table["text"][table["topic"] == "Methods"])
    cited = set(re.findall(r"([A-Z]\w+)(?: & \w+| et al\.)?, (\d{4})", text))
    listed = {
        re.match(r"(\w+).*?\((\d{4})", each).groups() for each in table["text"][table["topic"] != "Methods"]
    }
    assert cited == listed
    assert (("Ueno", "2010") in cited) == bool(fit.assessors)
