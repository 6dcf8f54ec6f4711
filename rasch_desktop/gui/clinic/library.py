"""The instruments on offer: those that ship with the program, and those in the user's folder."""

import hashlib
from pathlib import Path

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.instrument_file import (
    SUFFIX,
    bundled_instruments,
    load_instrument,
    save_instrument,
)
from rasch_desktop.gui.settings import data_folder
from rasch_desktop.scoring.instrument import Instrument


def folder() -> Path:
    return data_folder() / "instruments"


def read_library() -> tuple[list[Instrument], list[str]]:
    """The instruments, and what is wrong with any file that holds none.

    A user's copy of a bundled instrument, which has the clinic's wording, stands in its place.
    """
    found, problems = {instrument.key: instrument for instrument in bundled_instruments()}, []
    for path in sorted(folder().glob(f"*{SUFFIX}")):
        try:
            instrument = load_instrument(path)
            found[instrument.key] = instrument
        except Refusal as refusal:
            problems.append(str(refusal))
    return list(found.values()), problems


def add(instrument: Instrument) -> None:
    """Replaces an instrument of the same key, which can differ only in what moves no score."""
    for other in read_library()[0]:
        if (other.id, other.version) == (instrument.id, instrument.version) and other.key != instrument.key:
            raise Refusal(
                f"The library already has {other.title}, with another calibration. Give this one a new version."
            )
    try:
        folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"{folder()} could not be made: {error.strerror}.") from error
    save_instrument(instrument, _path(instrument))


def add_made(instrument: Instrument) -> Instrument:
    """One made again, as to mend its citation, keeps the wording that was typed for it meanwhile."""
    bare = {item.id for item in instrument.items if not item.wording}
    for twin in read_library()[0]:
        if twin.key == instrument.key:
            instrument = instrument.with_wording(
                {item.id: item.wording for item in twin.items if item.id in bare}
            )
    add(instrument)
    return instrument


def is_added(instrument: Instrument) -> bool:
    return _path(instrument).exists()


def is_bundled(instrument: Instrument) -> bool:
    return any(other.key == instrument.key for other in bundled_instruments())


def remove(instrument: Instrument) -> None:
    try:
        _path(instrument).unlink()
    except OSError as error:
        raise Refusal(f"{instrument.title} could not be removed: {error.strerror}.") from error


def _path(instrument: Instrument) -> Path:
    name = "".join(c if c.isalnum() else "-" for c in f"{instrument.id} {instrument.version}")[:60]
    return folder() / f"{name}-{hashlib.sha256(instrument.key.encode()).hexdigest()[:8]}{SUFFIX}"
