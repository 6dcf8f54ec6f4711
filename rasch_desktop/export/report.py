"""The results of an analysis as one workbook or PDF, or as a folder of files."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from rasch_desktop.errors import Refusal
from rasch_desktop.export.csv_tables import write_csv
from rasch_desktop.export.figures import KINDS, NATURAL, FigureFormat, load_matplotlib, rendered
from rasch_desktop.files import replacing
from rasch_desktop.progress import Progress, silent
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import find, for_report, outputs
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.output import Output
from rasch_desktop.results.table import Table
from rasch_desktop.results.validity.outputs import simulate_for

_NOT_FOLDERS = (".csv", ".tsv", ".txt", ".xls", ".xlsm", ".ods", ".sav", ".docx", ".html", ".rasch")


def write_report(
    analysis: Analysis,
    path: Path,
    only: Sequence[str] | None = None,
    progress: Progress = silent,
    title: str = "Rasch analysis",
    extra: Iterable[Table | Figure] = (),
    every_subject: bool = True,
    paper: str = "A4",
) -> None:
    """A workbook or a PDF if `path` ends in .xlsx or .pdf, otherwise a folder.

    `only` names outputs, which then come with all their subjects unless `every_subject` is false.
    """
    _check_name(path)
    one_file = path.suffix.lower() in (".xlsx", ".pdf")
    if only:
        chosen = [find(analysis, name) for name in dict.fromkeys(only)]
    else:
        chosen = [
            entry for entry in outputs(analysis) if entry.in_report and (one_file or entry.kind == "table")
        ]
    found = list(_results(analysis, chosen, bool(only) and every_subject, progress))
    sections = {output.id: section for output, section in found}
    write_results(chain((output for output, _ in found), extra), path, progress, title, sections, paper)


def write_results(
    found: Iterable[Table | Figure],
    path: Path,
    progress: Progress = silent,
    title: str = "Rasch analysis",
    sections: Mapping[str, str] | None = None,
    paper: str = "A4",
) -> None:
    _check_name(path)
    results = list(found)
    # Their libraries are slow to load.
    if path.suffix.lower() == ".xlsx":
        from rasch_desktop.export.workbook import write_workbook

        write_workbook(path, results, title, progress, sections)
    elif path.suffix.lower() == ".pdf":
        load_matplotlib(progress, pdf=True)
        from rasch_desktop.export.pdf_report import write_pdf

        write_pdf(path, results, title, progress, sections or {}, paper)
    else:
        _write_folder(path, results, progress)


def write_figures(
    analysis: Analysis,
    folder: Path,
    suffix: str = ".png",
    form: FigureFormat = NATURAL,
    progress: Progress = silent,
) -> list[str]:
    """Every figure, named by its id. Returns a sentence for each whose letters had to be made smaller."""
    if suffix not in KINDS:
        raise Refusal(f"Figures can be saved as png, tif, svg or pdf, not as {suffix.lstrip('.')}.")
    chosen = [entry for entry in outputs(analysis) if entry.kind == "figure"]
    figures = [figure for figure, _ in _results(analysis, chosen, False, progress)]
    return _write_folder(folder, figures, progress, suffix, form)


def _check_name(path: Path) -> None:
    if path.suffix.lower() in _NOT_FOLDERS and not path.is_dir():
        raise Refusal(
            f"{path} cannot hold the report. Name an .xlsx or .pdf file, or a folder for CSV files."
        )


def _results(
    analysis: Analysis, chosen: list[Output], named: bool, progress: Progress
) -> Iterator[tuple[Table | Figure, str]]:
    """Each with its section. A section's results stay together."""
    simulate_for(analysis, [entry.id for entry in chosen], progress)
    sections = [entry.section for entry in chosen]
    for done, entry in enumerate(sorted(chosen, key=lambda entry: sections.index(entry.section))):
        progress(f"Preparing {entry.title}", done / len(chosen))
        for output in for_report(analysis, entry, every_subject=named):
            yield output, entry.section


def _write_folder(
    folder: Path,
    results: list[Table | Figure],
    progress: Progress,
    suffix: str = ".png",
    form: FigureFormat = NATURAL,
) -> list[str]:
    new, remarks = not folder.exists(), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder {folder} could not be made: {error.strerror}.") from error
    try:
        # No file takes its place until all are written, so a stopped run never mixes two analyses.
        with ExitStack() as pending:
            for output, name in zip(results, _file_names(results, suffix), strict=True):
                scratch = pending.enter_context(replacing(folder / name))
                if isinstance(output, Table):
                    write_csv(output, scratch, progress)
                else:
                    content, remark = rendered(output, KINDS[suffix], form, progress)
                    scratch.write_bytes(content)
                    remarks.append(remark)
            progress("Saving", None)
    finally:
        if new and not any(folder.iterdir()):
            folder.rmdir()
    return list(filter(None, remarks))


def _file_names(results: list[Table | Figure], suffix: str) -> Iterator[str]:
    """An id may hold a facet's name, which is the user's own text."""
    taken: set[str] = set()
    for output in results:
        stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", output.id)[:60]
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        yield stem + (".csv" if isinstance(output, Table) else suffix)
