import pandas as pd

import rasch_desktop as rd
from rasch_desktop.examples import EXAMPLES
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import result
from rasch_desktop.results.figure import Line


def test_an_answer_has_one_style_in_every_panel_even_where_an_item_is_reversed():
    table = pd.read_csv(EXAMPLES[0].path).iloc[:, :8]
    table.iloc[:, 3] = 6 - table.iloc[:, 3]
    fit = rd.fit(table, model="pcm", reverse=table.columns[3])
    panels = result(Analysis(fit), "category_curves").panels
    curves = [{mark.name: mark for mark in panel.marks if isinstance(mark, Line)} for panel in panels]
    assert all(sorted(own) == list("12345") for own in curves)
    assert all(own[name].style == curves[0][name].style for own in curves for name in own)
    assert curves[0]["5"].y[-1] > 0.8 > 0.2 > curves[1]["5"].y[-1]
