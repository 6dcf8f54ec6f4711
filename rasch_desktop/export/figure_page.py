"""One figure on a page of its own, at its natural size or at the size that a journal asks for."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from rasch_desktop.errors import Refusal
from rasch_desktop.export.drawing import PIXELS_PER_INCH, POINT
from rasch_desktop.export.figures import FigureFormat
from rasch_desktop.export.printing import Block, width_of
from rasch_desktop.export.restyling import in_greys, relabelled
from rasch_desktop.progress import Progress
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.frame import Frame
from rasch_desktop.results.lettering import CLEARANCE, SHIFT, SIZE, text_width, wrapped
from rasch_desktop.results.page import MARGIN, Area, Page, arrange
from rasch_desktop.results.styles import GREY

PIXELS_PER_MM = PIXELS_PER_INCH / 25.4
MOST_PIXELS, LONGEST_SIDE = 80e6, 60_000
_LEAST_PANEL, _NARROWEST, _PAGE_HEIGHT = 45, 180, 240 * PIXELS_PER_MM


def set_figure(figure: Figure, form: FigureFormat, progress: Progress) -> tuple[Block, float]:
    """The page, and the size in points that its labels have."""
    scale, natural = form.font_size / (SIZE * POINT), arrange(_styled(figure, form))
    width = form.width * PIXELS_PER_MM if form.width else natural.width * scale
    height = form.height * PIXELS_PER_MM if form.height else None
    allowed = cache(partial(_collisions, natural))
    # What cannot be laid out in the room without labels colliding is set in smaller type, never cut.
    while True:
        progress("Laying out the figure", None)
        shown, lacking = figure, natural.width - width / scale
        if figure.narrowed and lacking > 2:
            shown = figure.narrowed(max(sum(panel.width for panel in figure.panels) - lacking, _NARROWEST))
        body, plot = _body(_styled(shown, form), form, width / scale, height and height / scale)
        # A narrower map is longer, and must still go on a journal's page.
        too_long = shown is not figure and not height and body.height * scale > _PAGE_HEIGHT
        excess = max(body.width * scale / width, body.height * scale / height if height else 0)
        squeezed = plot.width < natural.width - 2 or (bool(height) and plot.height < natural.height - 2)
        if excess > 1 + 1e-9:
            scale /= max(excess**0.5, 1.005)
        elif too_long or (squeezed and _collisions(plot) > allowed()):
            scale /= 1.04
        else:
            break
    height = height or body.height * scale
    page = Block(width, height, parts=[(0, (height - body.height * scale) / 2, scale, body)])
    return page, scale * SIZE * POINT


def _styled(figure: Figure, form: FigureFormat) -> Figure:
    figure = relabelled(figure, form.x_label, form.y_label)
    return in_greys(figure) if form.greyscale else figure


def remark(figure: Figure, form: FigureFormat, points: float) -> str:
    if points > form.font_size - 0.05:
        return ""
    return f"{figure.title}: to fit this size, the text is {points:.1f} pt instead of {form.font_size:g} pt."


def resolution(page: Block, form: FigureFormat) -> float:
    """As asked. Only a figure at its natural size, which may be metres long, gets less."""
    width, height = page.width / PIXELS_PER_INCH, page.height / PIXELS_PER_INCH
    most = min((MOST_PIXELS / width / height) ** 0.5, LONGEST_SIDE / max(width, height))
    if form.dpi > most and (form.width or form.height):
        raise Refusal(
            f"At this size a picture can have at most {int(most):,} dpi. Lower it, or use SVG or PDF."
        )
    return min(form.dpi, most)


def _body(figure: Figure, form: FigureFormat, width: float, height: float | None) -> tuple[Block, Page]:
    natural = arrange(figure)
    head, foot = Block(max(width - 2 * MARGIN, 1)), Block(max(width - 2 * MARGIN, 1))
    if title := figure.title if form.title is None else form.title:
        head.gap(8).text(title, 15, bold=True, most=4)
    if form.notes and figure.notes:
        for note in figure.notes:
            foot.text(note, 11, GREY)
        foot.gap(MARGIN / 2)
    room = None if height is None else height - head.height - foot.height
    fixed = room is None and abs(width - natural.width) < 1
    page = natural if fixed else _fitted(figure, natural, width, room)
    body = Block(max(width, page.width)).row(head, left=MARGIN)
    body.parts.append(((body.width - page.width) / 2, body.height, 1, page))
    return body.gap(page.height).row(foot, left=MARGIN), page


def _collisions(page: Page) -> int:
    """How many texts overlap, or run off the page."""
    boxes = []
    for placed in page.placed:
        frame = Frame(
            placed, placed.panel.x.limits, placed.panel.y.limits, Area(0, 0, page.width, page.height)
        )
        for text in frame.texts():
            length, half = width_of(text.text, text.size, text.bold), text.size * 0.45
            before = SHIFT[text.align] * length
            if text.turned:
                boxes.append((text.x - half, text.x + half, text.y + before - length, text.y + before))
            else:
                symbol = CLEARANCE + 3 if text.align == "left" else 1
                boxes.append(
                    (text.x - before - symbol, text.x - before + length + 1, text.y - half, text.y + half)
                )
    left, right, top, bottom = np.reshape(boxes, (-1, 4)).T
    overlaps = sum(
        np.count_nonzero(
            (left[:n] < right[n]) & (right[:n] > left[n]) & (top[:n] < bottom[n]) & (bottom[:n] > top[n])
        )
        for n in range(len(boxes))
    )
    return int(overlaps + np.count_nonzero(right > page.width))


def _fitted(figure: Figure, natural: Page, width: float, height: float | None) -> Page:
    """The panels take up what the lettering leaves. With no height given, they keep their shape."""
    page, count = natural, len(figure.panels)
    # Their size decides how titles and the legend wrap and whether names turn, so it takes a few rounds.
    for _ in range(4):
        areas = [placed.panel for placed in page.placed[:count]]
        across = sum(panel.width for panel in areas[: figure.columns])
        down = sum(panel.height for panel in areas[:: figure.columns])
        wider = (across + width - 1 - page.width) / across
        taller = wider if height is None else (down + height - 1 - page.height) / down
        panels = []
        for panel, original in zip(areas, figure.panels, strict=True):
            room = max(panel.width * wider, min(_LEAST_PANEL, original.width))
            natural_share = 1 if figure.rigid and count == figure.columns else max(0.6 / figure.columns, 0.3)
            least = max(0 if height else natural_share * original.height, _LEAST_PANEL)
            tall = max(panel.height * taller, min(least, original.height))
            title = (
                original.title
                if text_width(original.title) <= room
                else wrapped(original.title, max(room, 110))
            )
            panels.append(replace(panel, width=room, height=tall, title=title))
        page = arrange(replace(figure, panels=tuple(panels)))
    return page
