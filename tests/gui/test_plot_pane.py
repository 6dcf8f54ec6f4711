import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QPalette

from rasch_desktop.gui.plot_marks import MOST_POINTS, pen, thinned
from rasch_desktop.gui.plot_pane import PlotPane
from rasch_desktop.results.figure import Axis, Figure, Link, Panel, Points
from rasch_desktop.results.page import arrange
from rasch_desktop.results.styles import ITEM, SELECTED

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def dots(height=300):
    at = np.array([1.0, 5.0, 9.0])
    points = Points(at, at, style=ITEM, hover=lambda n: f"<b>dot {n}", link=Link(1, np.array([10, 11, 12])))
    panel = Panel(Axis("x", (0, 10)), Axis("y", (0, 10)), (points,), width=300, height=height)
    return Figure("dots", "Dots", (panel, panel), ("<i>A note",), 2, "y", rigid=True)


@pytest.fixture
def pane(qtbot):
    pane = PlotPane()
    qtbot.addWidget(pane)
    pane.resize(900, 500)
    pane.show()
    pane.show_figure(dots())
    qtbot.waitExposed(pane)
    return pane


def at(pane, x, y):
    frame = pane.view.frames()[0]
    return pane.view.mapFromScene(frame.across(x), frame.down(y))


def colours(pane, point, reach=0):
    image = pane.view.viewport().grab().toImage()
    steps = range(-reach, reach + 1)
    return {image.pixelColor(point + QPoint(x, y)).name() for x in steps for y in steps}


def test_marks_are_painted_where_their_axes_say_in_light_and_dark(pane):
    assert colours(pane, at(pane, 1, 1)) == {ITEM.colour.light}
    palette = pane.view.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor("#202020"))
    pane.view.setPalette(palette)
    assert colours(pane, at(pane, 9, 9)) == {ITEM.colour.dark}
    assert colours(pane, at(pane, 1.3, 8.3)) == {"#202020"}


def test_hover_and_notes_are_plain_text(pane, qtbot):
    qtbot.mouseMove(pane.view.viewport(), at(pane, 3, 7))
    assert not pane.view.readout.isVisible()
    qtbot.mouseMove(pane.view.viewport(), at(pane, 5, 5))
    qtbot.waitUntil(pane.view.readout.isVisible)
    assert (pane.view.readout.text(), pane.notes.text()) == ("<b>dot 1", "<i>A note Drag a box to zoom.")
    assert pane.view.readout.textFormat() == pane.notes.textFormat() == Qt.TextFormat.PlainText
    assert pane.view.accessibleName() == "Dots"


def test_a_click_picks_and_control_adds(pane, qtbot):
    picks = []
    pane.picked.connect(lambda facet, elements: picks.append((facet, elements.tolist())))
    qtbot.mouseClick(pane.view.viewport(), LEFT, pos=at(pane, 5, 5))
    qtbot.mouseClick(pane.view.viewport(), LEFT, CONTROL, pos=at(pane, 9, 9))
    qtbot.mouseClick(pane.view.viewport(), LEFT, pos=at(pane, 2, 8))
    assert picks == [(1, [11]), (1, [11, 12])]


def test_a_selection_is_scrolled_into_view_and_highlighted(pane):
    pane.show_figure(dots(height=4000))
    assert not pane.view.viewport().rect().contains(at(pane, 1, 1))
    pane.set_selection(1, np.array([10]))
    assert SELECTED.colour.light in colours(pane, at(pane, 1, 1), 9)
    pane.set_selection(1, np.array([], int))
    assert SELECTED.colour.light not in colours(pane, at(pane, 1, 1), 9)


def test_a_dragged_box_zooms_the_shared_axis_of_both_panels(pane, qtbot):
    viewport, start, end = pane.view.viewport(), at(pane, 4, 7), at(pane, 8, 3)
    qtbot.mousePress(viewport, LEFT, pos=start)
    qtbot.mouseMove(viewport, end)
    qtbot.mouseRelease(viewport, LEFT, pos=end)
    first, second = pane.view.frames()
    assert (*first.x, *first.y) == pytest.approx((4, 8, 3, 7), abs=0.06)
    assert (second.x, second.y) == ((0, 10), first.y)
    assert colours(pane, at(pane, 5, 5)) == {ITEM.colour.light}
    qtbot.mouseClick(pane.reset, LEFT)
    assert pane.view.frames()[0].x == (0, 10)
    assert not pane.reset.isVisible()


def test_keys_zoom_and_reset(pane, qtbot):
    qtbot.keyClick(pane.view, "+")
    assert np.ptp(pane.view.frames()[0].y) < 8
    qtbot.keyClick(pane.view, "0")
    assert pane.view.frames()[0].y == (0, 10)


def test_thinning_keeps_outliers(pane):
    frame = pane.view.frames()[0]
    x, y = np.append(np.random.default_rng(1).uniform(0, 8, (2, 100_000)), [[9.5], [9.5]], axis=1)
    kept = thinned(frame.across(x), frame.down(y), frame)
    assert len(kept) <= MOST_POINTS
    assert 100_000 in kept


def test_old_figures_are_let_go(pane):
    before = len(pane.view.scene().items())
    for _ in range(3):
        pane.show_figure(dots())
    assert len(pane.view.scene().items()) == before


def test_lines_keep_their_thickness_on_a_dense_screen():
    assert pen(ITEM, False, 2).widthF() == 2 * pen(ITEM, False, 1).widthF()


def test_a_figure_scrolls_only_if_more_than_its_margin_is_out_of_view(pane):
    spare = pane.view.height() - arrange(dots()).height
    for over, scrolls in ((5, False), (40, True)):
        pane.show_figure(dots(300 + spare + over))
        assert pane.view.page.height == pane.view.height() + over
        assert pane.view.verticalScrollBar().isVisible() == scrolls
