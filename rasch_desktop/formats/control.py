"""What the control files of Facets and Winsteps share: lines, keywords, lists and the files that they name."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from math import isfinite
from operator import eq
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from rasch_desktop.data.limits import MAX_BYTES
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import STAGE, read_bytes
from rasch_desktop.formats.delimited import decode, text_pieces
from rasch_desktop.progress import Progress

MOST_FILES = 1_000
DEEPEST = 20

_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|[^;])*')
_NUMBERS_ALONE = re.compile(r"(?:[ \t]*+[0-9][-0-9,. \t]*+\n)++")
_FIELD = re.compile(r'\s*"([^"]*)" *(?:[,=\t]|$)|([^,=\t]*)(?:[,=\t]|$)')


class Line(NamedTuple):
    file: str
    number: int
    text: str
    """Trimmed, without its comment, and never empty."""

    def refusal(self, cause: str) -> Refusal:
        return Refusal(f"{self.file}, line {self.number}: {cause}")


@contextmanager
def located(line: Line) -> Iterator[None]:
    """Puts the line before the message of any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise line.refusal(str(refusal)) from None


def fields(text: str) -> list[str]:
    """Split at commas, tabs and equals signs, outside quotation marks. Empty fields at the end are left off."""
    found = [
        (quoted or plain).strip() for quoted, plain in _FIELD.findall(re.sub(r"(?<!\t)\t*=\t*", "=", text))
    ]
    while found and not found[-1]:
        found.pop()
    return found


def decimal(text: str, line: Line) -> float:
    try:
        if isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise line.refusal(f"“{text[:40]}” should be a number.")


def keyword(written: str, known: Iterable[str]) -> str | None:
    """The one keyword that begins most like what was written. Case, punctuation and the rest do not count."""
    plain = _letters(written)
    shared = {name: len(list(takewhile(bool, map(eq, plain, _letters(name))))) for name in known}
    best = [name for name, length in shared.items() if length == max(shared.values())]
    return best[0] if len(best) == 1 else None


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text[:60].lower())


def listed_lines(lines: Iterator[Line], opening: Line) -> Iterator[Line]:
    """The lines up to the `*` that closes a list."""
    for line in lines:
        if closes(line):
            return
        yield line
    raise opening.refusal("this list is never closed. End it with a line that holds just *.")


def closes(line: Line) -> bool:
    return line.text.rstrip(",\t ") == "*"


class Files:
    """A control file and those that it names. They are only ever read."""

    def __init__(self, path: Path, encoding: str | None, progress: Progress) -> None:
        self.path, self.encoding, self.progress = path, encoding, progress
        self.opened: list[Path] = []
        self.in_runs = False
        """Whether many lines of numbers alone may come as one `Line`, whose text then ends in a line end."""
        self._bytes = 0

    def lines(self, path: Path, text: str, within: tuple[Path, ...] = ()) -> Iterator[Line]:
        """The lines that say something. `%name` stands for the lines of that file."""
        name, within = path.name, (*within, path.resolve())
        text = text.removeprefix("\ufeff").partition("\x1a")[0].replace("\xa0", " ")
        top = 1
        for piece in text_pieces(text, self.progress):
            whole = piece.getvalue()
            if self.in_runs and _NUMBERS_ALONE.fullmatch(whole):
                yield Line(name, top, whole)
            else:
                yield from self._singly(name, enumerate(piece, top), within)
            top += whole.count("\n")

    def _singly(
        self, name: str, lines: Iterable[tuple[int, str]], within: tuple[Path, ...]
    ) -> Iterator[Line]:
        for number, raw in lines:
            if ";" in raw:
                raw = _BEFORE_COMMENT.findall(raw)[0] if '"' in raw else raw.partition(";")[0]
            if not (raw := raw.strip()):
                continue
            line = Line(name, number, raw)
            if raw[0] != "%":
                yield line
                continue
            other, data = self.read(raw[1:], line)
            if other.resolve() in within or len(within) > DEEPEST:
                raise line.refusal(f"{other.name} includes itself, or is more than {DEEPEST} files deep.")
            yield from self.lines(other, self.text(other, data, line), within)

    def read(self, name: str, line: Line) -> tuple[Path, bytes]:
        self.progress(STAGE, None)
        with located(line):
            path = self._find(name.strip().strip('"'))
            data = read_bytes(path)
        self.opened.append(path)
        self._bytes += len(data)
        if len(self.opened) > MOST_FILES or self._bytes > MAX_BYTES:
            raise line.refusal(f"at most {MOST_FILES:,} files, of 1 GB together, can be drawn in.")
        return path, data

    def text(self, path: Path, data: bytes, line: Line) -> str:
        with located(line):
            return decode(path.name, data, self.encoding)[0]

    def _find(self, name: str) -> Path:
        """As written, in any letter case; failing that, beside the control file. Never on a network share."""
        written, folder = PureWindowsPath(name), self.path.parent
        routes = [] if name.replace("\\", "/").startswith(("//", "/?")) else [written.as_posix()]
        for route in (*routes, written.name):
            with suppress(OSError, ValueError, StopIteration):
                path = folder
                for part in Path(route).parts:
                    alike = (each for each in path.iterdir() if each.name.casefold() == part.casefold())
                    path = path / part if (path / part).exists() else next(alike)
                if path.is_file():
                    return path
        raise Refusal(
            f"the file “{name[:200]}” was not found. Put it in the same folder as {self.path.name}."
        )
