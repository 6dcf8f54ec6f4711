from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from rasch_desktop import api
from rasch_desktop.bundled import RESOURCES
from rasch_desktop.cli import main
from rasch_desktop.errors import Refusal
from rasch_desktop.examples import EXAMPLES
from rasch_desktop.export import printing
from rasch_desktop.export.figures import FigureFormat, rendered, save_figure
from rasch_desktop.export.restyling import in_greys, in_grid
from rasch_desktop.progress import Cancelled
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import result
from rasch_desktop.results.figure import Axis, Boxes, Figure, Labels, Line, Panel, Points
from rasch_desktop.results.styles import BLUE, GREEN, VERMILION, Style, series

AT = np.arange(3.0)
PANEL = Panel(Axis("Measure", (0, 2)), Axis("Score", (0, 2)), (Line(AT, AT, name="Model"),))
FIGURE = Figure("line", "A line", (PANEL,), ("It rises.",))


def font_sizes(path):
    sizes = {}
    PdfReader(path).pages[0].extract_text(
        visitor_text=lambda text, _, __, ___, size: sizes.update({text.strip(): size})
    )
    return sizes


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize(("width", "height", "dpi"), [(85, 60, 300), (174, 101.6, 600), (30, 30, 72)])
def test_a_picture_has_the_pixels_and_resolution_asked_for(tmp_path, suffix, width, height, dpi):
    save_figure(FIGURE, path := tmp_path / f"a{suffix}", FigureFormat(width, height, dpi))
    with Image.open(path) as image:
        assert image.size == (round(width / 25.4 * dpi), round(height / 25.4 * dpi)) and image.mode == "RGB"
        assert [float(each) for each in image.info["dpi"]] == pytest.approx([dpi, dpi], abs=0.02)


def test_drawings_have_the_size_letters_and_labels_asked_for(tmp_path):
    form = FigureFormat(85, 60, font_size=8, title="", x_label="Ability", notes=False)
    assert (
        save_figure(FIGURE, tmp_path / "a.pdf", form) == save_figure(FIGURE, tmp_path / "a.svg", form) == ""
    )
    box, svg = (
        PdfReader(tmp_path / "a.pdf").pages[0].mediabox,
        ElementTree.parse(tmp_path / "a.svg").getroot(),
    )
    wanted = pytest.approx([85 / 25.4 * 72, 60 / 25.4 * 72], abs=1e-3)
    assert [box.width, box.height] == wanted
    assert [float(svg.get(side).removesuffix("pt")) for side in ("width", "height")] == wanted
    assert font_sizes(tmp_path / "a.pdf")["Ability"] == pytest.approx(8)
    texts = {node.text for node in svg.findall(".//{*}text")}
    assert {"Ability", "Score"} <= texts and texts.isdisjoint({"Measure", "A line", "It rises."})


def test_letters_shrink_only_as_far_as_keeps_labels_apart_and_that_is_said(tmp_path):
    labels = Labels(np.array([0.1, 1]), np.ones(2), ["Walks up a long flight of stairs"] * 2)
    remark = save_figure(
        replace(FIGURE, panels=(replace(PANEL, marks=(labels,)),)), tmp_path / "a.pdf", FigureFormat(85)
    )
    assert f"{font_sizes(tmp_path / 'a.pdf')['Measure']:.1f} pt instead of 9 pt" in remark
    points = font_sizes(tmp_path / "a.pdf")["Measure"]
    length, apart = printing.width_of(labels.texts[0], 1) * points, 0.45 * 85 / 25.4 * 72
    assert 0.65 * apart < length < apart  # They are 45% of the panel apart, which is most of the page.


@pytest.mark.parametrize(("id", "least"), [("item_map", 8.9), ("item_map_thresholds", 5.5)])
def test_an_item_map_is_legible_in_one_column_of_a_page(tmp_path, id, least):
    fit = api.fit(RESOURCES / "examples" / "simulated-mobility.csv")
    save_figure(result(Analysis(fit), id), tmp_path / "a.pdf", FigureFormat(85))
    page = PdfReader(tmp_path / "a.pdf").pages[0]
    assert font_sizes(tmp_path / "a.pdf")["Number of persons"] > least
    assert page.mediabox.height / 72 * 25.4 <= 240
    assert all(name in " ".join(page.extract_text().split()) for name in fit.responses.items.labels)


def test_a_picture_drawn_in_bands_has_no_seams(monkeypatch):
    def drawn():
        return np.asarray(Image.open(BytesIO(rendered(FIGURE, "png", FigureFormat(100, 80, 150))[0])), int)

    whole = drawn()
    monkeypatch.setattr(printing, "_BAND_PIXELS", 50_000)
    assert (np.abs(drawn() - whole) > 64).mean() < 0.001 < (whole < 128).mean()


@pytest.mark.parametrize("greyscale", [False, True])
def test_a_tiff_of_many_strips_has_the_pixels_of_the_png(greyscale):
    form = FigureFormat(100, 80, 400, greyscale=greyscale)
    png, tiff = (Image.open(BytesIO(rendered(FIGURE, kind, form)[0])) for kind in ("png", "tiff"))
    assert tiff.info["compression"] == "tiff_lzw" and np.array_equal(png, tiff)


def test_in_greys_no_two_marks_look_alike():
    hues = (BLUE, VERMILION, GREEN)
    marks = [kind(AT, AT, style=Style(hue)) for kind in (Line, Points) for hue in hues]
    marks += [Boxes(AT, AT, AT, AT, style=Style(hue)) for hue in hues]
    marks += [Line(AT, AT, style=series(n), name=str(n)) for n in range(1, 7)]
    greyed = in_greys(replace(FIGURE, panels=(replace(PANEL, marks=tuple(marks)),))).panels[0].marks
    assert len({(type(mark), mark.style) for mark in greyed}) == len(marks)
    assert all(len(set(bytes.fromhex(mark.style.colour.light[1:]))) == 1 for mark in greyed)


def test_a_grid_has_no_legend_that_is_wrong_for_some_panel():
    def item(*codes):
        marks = tuple(Line(AT, AT, style=series(n), name=code) for n, code in enumerate(codes))
        return replace(FIGURE, panels=(replace(PANEL, marks=marks, title="Q"),))

    assert [mark.name for mark in in_grid([item("no", "yes")] * 3).legend] == ["no", "yes"]
    mixed = in_grid([item("no", "yes"), item("yes", "no")])
    assert not mixed.legend and [panel.title for panel in mixed.panels] == ["Q (no, yes)", "Q (yes, no)"]


def test_the_api_saves_a_grid_and_every_figure(small_fit, tmp_path):
    items = small_fit.responses.items.labels
    api.save_figure(small_fit, "category_curves", tmp_path / "a.svg", items[:3], width=174, greyscale=True)
    texts = {node.text for node in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")}
    assert texts & set(items) == set(items[:3])
    with pytest.warns(UserWarning, match="instead of 9 pt"):
        api.save_figures(small_fit, tmp_path / "all", "tif", width=127, dpi=50)
    assert {"item_map.tif", "person_fit.tif"} <= {path.name for path in (tmp_path / "all").iterdir()}
    for path in (tmp_path / "all").iterdir():
        with Image.open(path) as image:
            assert image.width == 250


@pytest.mark.parametrize(
    "form", [{"width": 0}, {"height": float("nan")}, {"dpi": 1e6}, {"width": 1000, "dpi": 2400}]
)
def test_impossible_sizes_are_refused(tmp_path, form):
    with pytest.raises(Refusal, match=r"mm|dpi"):
        save_figure(FIGURE, tmp_path / "a.png", FigureFormat(**form))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("stage", ["Preparing to draw", "Drawing", "Saving"])
def test_cancelling_keeps_the_old_file(tmp_path, stage):
    def progress(now, share):
        if now == stage:
            raise Cancelled

    (path := tmp_path / "a.png").write_text("old")
    with pytest.raises(Cancelled):
        save_figure(FIGURE, path, progress=progress)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_the_command_line_saves_a_figure_and_refuses_stray_settings(tmp_path, capsys):
    start = ["analyze", str(EXAMPLES[0].path), "--out", str(tmp_path / "r.pdf"), "--only", "summary"]
    assert main([*start, "--width", "85"]) == 2 and "--figure" in capsys.readouterr().err
    assert (
        main([*start, "--figure", "item_map", str(tmp_path / "a.tif"), "--width", "50.8", "--dpi", "100"])
        == 0
    )
    assert "instead of 9 pt" in "".join(capsys.readouterr())
    assert "Summary" in PdfReader(tmp_path / "r.pdf").pages[1].extract_text()
    with Image.open(tmp_path / "a.tif") as image:
        assert image.width == 200
