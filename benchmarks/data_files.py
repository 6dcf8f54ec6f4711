"""A table in each format that the program reads but does not write, for `everything.py`."""

import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyreadstat

MOST_ROWS = {"data.xls": 65_535, "data.ods": 1_048_575}
_SPACE = "urn:oasis:names:tc:opendocument:xmlns"


def _texts(table: pd.DataFrame) -> list[list[str]]:
    """By column."""
    columns = []
    for name in table:
        index, values = pd.factorize(table[name])
        shown = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
        columns.append(pd.array([*shown, ""], object).to_numpy()[index].tolist())
    return columns


def fixed_width(table: pd.DataFrame, path: Path) -> None:
    """The labels in columns, then the answers with no space between them."""
    labels = table.select_dtypes(exclude="number")
    lines = zip(*_texts(labels), strict=True), zip(*_texts(table.drop(columns=labels.columns)), strict=True)
    with path.open("w") as file:
        for names, answers in zip(*lines, strict=True):
            file.write("".join(f"{name:10}" for name in names) + "".join(a or "." for a in answers) + "\n")


def open_document(table: pd.DataFrame, path: Path) -> None:
    """With the cells as LibreOffice writes them, which itself would take minutes."""

    def cell(text: str, times: int) -> str:
        start = "<table:table-cell" + f' table:number-columns-repeated="{times}"' * (times > 1)
        kind = "float" if text.isdecimal() else "string"
        value = f' office:value="{text}"' * text.isdecimal()
        typed = f'office:value-type="{kind}"{value} calcext:value-type="{kind}"'
        return f"{start} {typed}><text:p>{text}</text:p></table:table-cell>" if text else f"{start}/>"

    spaces = "".join(
        f' xmlns:{name}="{_SPACE}:{name}:1.0"' for name in ("office", "table", "text", "calcext")
    )
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f'<manifest xmlns="{_SPACE}:manifest:1.0"/>')
        with archive.open("content.xml", "w", force_zip64=True) as xml:
            xml.write(f"<office:document-content{spaces}><office:body><office:spreadsheet>".encode())
            xml.write(b'<table:table table:name="Data">')
            for row in (table.columns, *zip(*_texts(table), strict=True)):
                cells = "".join(cell(text, len(list(run))) for text, run in groupby(row))
                xml.write(f"<table:table-row>{cells}</table:table-row>".encode())
            xml.write(b"</table:table></office:spreadsheet></office:body></office:document-content>")


def old_excel(table: pd.DataFrame, path: Path) -> None:
    """By LibreOffice, if it is installed."""
    if office := shutil.which("soffice"):
        table.to_csv(source := path.with_suffix(".tmp.csv"), index=False)
        profile = f"-env:UserInstallation={(path.parent / 'office').as_uri()}"
        command = [office, profile, "--headless", "--convert-to", "xls", "--outdir", path.parent, source]
        subprocess.run(command, check=True, capture_output=True)
        source.with_suffix(".xls").rename(path)


MAKERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "data.dat": fixed_width,
    "data.ods": open_document,
    "data.xls": old_excel,
    "data.dta": partial(pd.DataFrame.to_stata, write_index=False),
    "data.por": lambda table, path: pyreadstat.write_por(table.rename(columns=lambda name: name[:8]), path),
    "data.sas7bdat": pyreadstat.write_sas7bdat,
    "data.xpt": pyreadstat.write_xport,
}
