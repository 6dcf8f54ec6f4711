from rasch_desktop import api
from rasch_desktop.examples import EXAMPLES
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import outputs, result


def test_a_course_is_shown_in_its_own_words_with_the_assessors_in_order():
    analysis = Analysis(api.fit(next(example.path for example in EXAMPLES if "eer" in example.title)))
    assert {output.section for output in outputs(analysis)} >= {"Learners", "Assignments", "Assessors"}
    assert [panel.title for panel in result(analysis, "item_map").panels] == ["Learners", "Assignments"]
    table, (*_, facet), (*_, estimates) = (
        result(analysis, "facet_assessor"),
        analysis.fit.responses.facets,
        analysis.fit.facets,
    )
    assert table["element"].tolist() == sorted(facet.labels) == [facet.labels[n] for n in table.links[2]]
    assert table["measure"].tolist() == estimates.measure[table.links[2]].tolist()
