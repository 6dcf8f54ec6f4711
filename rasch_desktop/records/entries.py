"""What the records hold. None of it has a `repr` that could put a patient in a log."""

import datetime
from dataclasses import dataclass

from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.scoring.score import Answers
from rasch_desktop.scoring.visit import Visit


@dataclass(frozen=True, repr=False)
class Patient:
    """Needs a record number or a name."""

    number: str = ""
    name: str = ""
    born: datetime.date | None = None
    notes: str = ""
    id: int = 0
    """Given by the records."""


@dataclass(frozen=True, repr=False)
class Assessment:
    """As it stood after one save."""

    visit: Visit
    assessor: str = ""
    notes: str = ""
    id: int = 0
    patient: int = 0
    saved: datetime.datetime | None = None
    """None for one that is not in the records."""
    reason: str = ""
    """Why it was corrected or withdrawn."""
    withdrawn: bool = False
    corrected: bool = False
    program: str = ""
    """The version of Rasch Desktop that saved it."""


@dataclass(frozen=True, repr=False)
class Draft:
    """A half-entered form. The records keep one for each patient, and none that has no patient."""

    patient: int | None
    date: datetime.date
    instrument: Instrument
    answers: Answers
    assessor: str = ""
    notes: str = ""
    corrects: int | None = None
    """The assessment that it is to replace."""
    reason: str = ""
