import re

import numpy as np
import pytest
from pypdf import PdfReader

from rasch_desktop.export.report import write_results
from rasch_desktop.progress import Cancelled
from rasch_desktop.results.figure import Axis, Figure, Line, Panel
from rasch_desktop.results.table import Field, Table, texts


def table(title, rows, columns=1):
    names = Field("item", "Item", "", texts(f"row{n}." for n in range(rows)))
    numbers = (Field(f"c{n}", f"Heading{n}.", "", np.arange(rows) + n / 100) for n in range(columns))
    return Table(title, title, (names, *numbers), (f"About {title}.",))


def written(folder, *results, **more):
    write_results(results, folder / "r.pdf", title="Study", **more)
    reader = PdfReader(folder / "r.pdf")
    return reader, [page.extract_text() for page in reader.pages]


def test_contents_bookmarks_and_links_lead_to_each_result(tmp_path):
    tables = [table(f"Table{n}.", 9) for n in range(56)]
    reader, pages = written(tmp_path, *tables, sections={each.id: "Items" for each in tables})
    marks = {mark.title: reader.get_destination_page_number(mark) for mark in reader.outline[-1]}
    links = [link.get_object()["/Dest"][0] for page in reader.pages for link in page.get("/Annots", ())]
    assert len(links) == len(marks) == 56
    for each, link in zip(tables, links, strict=True):
        number = int(re.search(rf"{re.escape(each.title)}\s*(\d+)", pages[0] + pages[1])[1])
        assert each.title in pages[number - 1] and f"Page {number} of" in pages[number - 1]
        assert marks[each.title] == number - 1 == reader.get_page_number(link.get_object())


def test_a_long_wide_table_loses_no_cell_and_repeats_its_headings(tmp_path):
    _, (_, *pages) = written(tmp_path, table("Wide", 70, 20))
    assert len(pages) > 2 and all("Heading" in page and "Item" in page for page in pages)
    found = re.findall(r"\d+\.\d\d", " ".join(pages))
    assert sorted(found) == sorted(f"{row + n / 100:.2f}" for row in range(70) for n in range(20))
    assert all(page.startswith("Wide (continued)") for page in pages[1:])


def test_a_text_that_recurs_keeps_its_sign_and_has_its_own_place(tmp_path):
    values = np.array([-1.25, 1.25, -1.25, 1.25, -1.25])
    reader, _ = written(tmp_path, Table("t", "Signs", (Field("x", "Measure", "", values),)))
    lines = reader.pages[1].extract_text(extraction_mode="layout").split()
    assert [line for line in lines if "1.25" in line] == ["−1.25", "1.25", "−1.25", "1.25", "−1.25"]


def test_a_huge_table_is_cut_with_a_note(tmp_path):
    _, pages = written(tmp_path, table("Persons", 100_000))
    assert len(pages) <= 3 and "the first 50 of 100,000 rows" in " ".join(pages)


def test_long_prose_and_other_scripts_stay_text(tmp_path):
    words = [f"w{n}" for n in range(1500)]
    fields = (
        Field("topic", "", "", texts(["Жизнь", "$x$"])),
        Field("text", "", "", texts([" ".join(words), "ζωή\x00"])),
    )
    found = " ".join(written(tmp_path, Table("a", "Overview", fields, prose=True))[1])
    assert re.findall(r"w\d+", found) == words and all(word in found for word in ("Жизнь", "$x$", "ζωή"))


def test_a_long_map_takes_more_pages_and_names_every_item(tmp_path):
    names = Axis("", (299.5, -0.5), tuple((n, f"item{n}.") for n in range(300)))
    panel = Panel(Axis("x", (0, 1)), names, (Line(np.arange(2.0), np.arange(2.0)),), height=5400)
    _, (_, *pages) = written(tmp_path, Figure("map", "Map", (panel,), rigid=True))
    assert len(pages) > 2 and re.findall(r"item(\d+)", " ".join(pages)) == list(map(str, range(300)))


@pytest.mark.parametrize("stage", ["Laying", "Drawing page 1", "Drawing page 2", "Saving"])
def test_cancelling_leaves_nothing(tmp_path, stage):
    def progress(now, share):
        if now.startswith(stage):
            raise Cancelled

    with pytest.raises(Cancelled):
        write_results([table("A", 5)], tmp_path / "r.pdf", progress)
    assert not list(tmp_path.iterdir())
