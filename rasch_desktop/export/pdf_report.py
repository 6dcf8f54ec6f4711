"""The report as a PDF: contents, then each table and figure, with bookmarks."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from io import BytesIO
from pathlib import Path

import numpy as np
from pypdf import PdfWriter
from pypdf.annotations import Link
from pypdf.generic import Fit

from rasch_desktop.export.drawing import POINT
from rasch_desktop.export.pdf_tables import table_parts
from rasch_desktop.export.printing import GUTTER, NAVY, PAPERS, PROGRAM, Block, as_pdf, typesetting
from rasch_desktop.files import replacing
from rasch_desktop.progress import Progress
from rasch_desktop.results.clinic.common import day
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.page import Area, arrange
from rasch_desktop.results.styles import GREY
from rasch_desktop.results.table import Table

MARGIN, FOOT, SPACE = 52, 62, 20
_SMALLEST = 0.55
"""A long figure takes more pages rather than shrink below this."""


@dataclass(frozen=True)
class _Entry:
    section: str
    title: str
    page: int
    top: float


class _Flow:
    """Pages that fill from the top."""

    def __init__(self, paper: str) -> None:
        self.paper = PAPERS[paper]
        self.width, self.height = self.paper[0] - 2 * MARGIN, self.paper[1] - MARGIN - FOOT
        self.pages = [Block(self.width)]

    def add(self, block: Block, again: Block | None = None) -> tuple[int, float]:
        """Where the block went. `again` heads a new page, if the block needs one."""
        if self.pages[-1].height and self.pages[-1].height + block.height > self.height:
            self.pages.append(Block(self.width).below(again or Block(0)))
        place = len(self.pages) - 1, self.pages[-1].height
        self.pages[-1].below(block)
        return place


def write_pdf(
    path: Path,
    results: Sequence[Table | Figure],
    title: str,
    progress: Progress,
    sections: Mapping[str, str],
    paper: str = "A4",
) -> None:
    """`sections` gives each result's section, by its id."""
    with replacing(path) as scratch:
        with typesetting(progress):
            body, entries = _body(results, sections, paper, progress)
            contents, lines = _contents(title, entries, paper, 1)
            contents, lines = _contents(title, entries, paper, len(contents.pages))
            blocks = [*contents.pages, *body.pages]
            pages = [
                _on_paper(block, body, title, f"Page {n} of {len(blocks)}")
                for n, block in enumerate(blocks, 1)
            ]
            content = as_pdf(pages, title, progress)
        progress("Adding bookmarks", None)
        _with_links(content, entries, lines, contents).write(scratch)
        progress("Saving", None)


def _body(
    results: Sequence[Table | Figure], sections: Mapping[str, str], paper: str, progress: Progress
) -> tuple[_Flow, list[_Entry]]:
    flow, entries = _Flow(paper), list[_Entry]()
    for done, output in enumerate(results):
        section, head = sections.get(output.id, "Further results"), Block(flow.width)
        if not entries or entries[-1].section != section:
            head.text(section, 19, NAVY, bold=True, most=1).gap(2).rule(NAVY.light, 1.6).gap(10)
        if output.title != section:
            head.heading(output.title)
        continued = Block(flow.width).heading(f"{output.title} (continued)")
        notes = [Block(flow.width).gap(3).note(note, most=30) for note in output.notes]
        parts: Iterator[tuple[Block, Block]]
        if isinstance(output, Figure):
            room = flow.height - head.height - min(sum(note.height for note in notes), 200)
            blocks = list(_figure_parts(output, flow.width, room))
            while notes and head.height + blocks[-1].height + notes[0].height <= flow.height:
                blocks[-1].below(notes.pop(0))
            parts = ((block, Block(0)) for block in blocks)
        else:
            parts = table_parts(output, flow.width)
        for n, (block, headings) in enumerate(parts):
            progress(f"Laying out {output.title}", done / len(results))
            if n:
                flow.add(block, Block(flow.width).below(continued).below(headings))
            else:
                entries.append(_Entry(section, output.title, *flow.add(head.below(block))))
        for note in notes:
            flow.add(note, continued)
        flow.pages[-1].gap(SPACE)
    return flow, entries


def _figure_parts(figure: Figure, width: float, height: float) -> Iterator[Block]:
    natural, count, columns = arrange(figure), len(figure.panels), figure.columns
    scale = min(width / natural.width, 1)
    if not figure.rigid:
        # Laid out for a wider page and then reduced, so that its letters match those of the tables.
        inner = Block(width / 0.85).figure(figure, min(natural.height, height / 0.85))
        yield Block(width, inner.height * 0.85, parts=[(0, 0, 0.85, inner)])
    elif count > columns:
        rows = math.ceil(count / columns)
        step = max(1, int(rows * height * 1.05 / (natural.height * scale + 40))) * columns
        for start in range(0, count, step):
            panels = list(figure.panels[start : start + step])
            if start + step < count:
                label = figure.panels[-1].x.label
                panels[-columns:] = [
                    replace(p, x=replace(p.x, label=p.x.label or label)) for p in panels[-columns:]
                ]
            yield Block(width).figure(replace(figure, panels=tuple(panels)), height)
    else:
        pieces = math.ceil(natural.height * min(scale, _SMALLEST) / height)
        for piece in reversed(range(pieces)):
            panels = []
            for panel in figure.panels:
                low, high = np.linspace(*panel.y.limits, pieces + 1)[piece : piece + 2]
                panels.append(
                    replace(panel, y=replace(panel.y, limits=(low, high)), height=panel.height / pieces)
                )
            yield Block(width).figure(replace(figure, panels=tuple(panels)), height)


def _contents(
    title: str, entries: list[_Entry], paper: str, own_pages: int
) -> tuple[_Flow, list[tuple[int, Area]]]:
    """Also where each entry's line lies."""
    flow, lines = _Flow(paper), []
    head = Block(flow.width).text(title, 24, NAVY, bold=True, most=3).gap(3).rule(NAVY.light, 1.6).gap(5)
    flow.add(
        head.text(f"{PROGRAM}, {day(date.today())}", colour=GREY).gap(14).text("Contents", 16, NAVY, True)
    )
    for n, entry in enumerate(entries):
        line = Block(flow.width)
        if not n or entries[n - 1].section != entry.section:
            line.gap(7).text(entry.section, 12, NAVY, bold=True, most=1)
        above, number = line.height, str(own_pages + entry.page + 1)
        line.cells((entry.title, number), (flow.width - 40 - GUTTER, 40), (False, True), 11)
        page, top = flow.add(line)
        lines.append((page, Area(MARGIN, MARGIN + top + above, flow.width, line.height - above)))
    return flow, lines


def _on_paper(block: Block, flow: _Flow, title: str, number: str) -> Block:
    left, right = Block(flow.width - 120 - GUTTER).note(title, most=1), Block(120).note(number)
    right.texts = [text._replace(x=right.width, align="right") for text in right.texts]
    foot = Block(flow.width).rule().gap(4).row(left, right)
    return Block(
        *flow.paper, parts=[(MARGIN, MARGIN, 1, block), (MARGIN, flow.paper[1] - FOOT + 14, 1, foot)]
    )


def _with_links(
    content: bytes, entries: list[_Entry], lines: list[tuple[int, Area]], contents: _Flow
) -> PdfWriter:
    writer, height = PdfWriter(clone_from=BytesIO(content)), contents.paper[1]
    writer.add_outline_item(title="Contents", page_number=0)
    section, parent = None, None
    for entry, (page, line) in zip(entries, lines, strict=True):
        target = len(contents.pages) + entry.page
        view = Fit.xyz(0, (height - MARGIN - entry.top + 10) * POINT)
        if entry.section != section:
            section, parent = (
                entry.section,
                writer.add_outline_item(title=entry.section, page_number=target, fit=view),
            )
        writer.add_outline_item(title=entry.title, page_number=target, parent=parent, fit=view)
        box = (
            line.left * POINT,
            (height - line.bottom) * POINT,
            line.right * POINT,
            (height - line.top) * POINT,
        )
        writer.add_annotation(page, Link(rect=box, target_page_index=target, fit=view))
    writer.page_mode = "/UseOutlines"
    return writer
