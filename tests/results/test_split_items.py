"""After a split nobody meets every item, so nothing may be summed over them all."""

import numpy as np
import pytest

from rasch_desktop import api
from rasch_desktop.models.revisions.revision import Revision
from rasch_desktop.results.catalogue import result
from tests.results.fairness.test_outputs import analysed, answers

TABLE = answers(3, 400, shift=1).assign(site=np.resize(["x", "x", "y", "y", ""], 400))
BY_GROUP, BY_SITE = Revision.split("group", "q5"), Revision.split("site", "q1", "q2")


@pytest.mark.parametrize("revisions", [[BY_GROUP], [BY_GROUP, BY_SITE]])
def test_each_group_has_a_score_table_that_gives_its_members_their_measures(revisions):
    fit = analysed(TABLE, groups=["group", "site"], revisions=revisions).fit
    persons, scores = api.table(fit, "persons").query("count == 10"), api.table(fit, "scores")
    names = "group " + persons.group + (", site " + persons.site if BY_SITE in revisions else "")
    assert scores.groupby("group").score.max().tolist() == [20] * 2 ** len(revisions)
    looked_up = scores.set_index(["group", "score"]).measure[list(zip(names, persons.score, strict=True))]
    assert looked_up.tolist() == pytest.approx(persons.measure.tolist(), abs=1e-6)


def test_a_split_leaves_alpha_and_the_length_of_the_test_as_they_were():
    whole, split = analysed(TABLE), analysed(TABLE, groups=["group"], revisions=[BY_GROUP])
    before, after = (result(analysis, "alpha") for analysis in (whole, split))
    assert after["items"].tolist() == before["items"].tolist()
    assert after["alpha"] == pytest.approx(before["alpha"])
    assert after.links[1].tolist() == [-1, 0, 1, 2, 3, 4, 5, 7, 8, 9, 10]
    assert result(split, "test_length")["items"][-1] == 10
    peaks = [result(analysis, "information").panels[0].marks[0].y.max() for analysis in (whole, split)]
    assert peaks[1] == pytest.approx(peaks[0], rel=0.04)
