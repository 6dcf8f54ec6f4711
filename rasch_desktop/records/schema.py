"""The tables of the patient database, format by format."""

APPLICATION_ID = int.from_bytes(b"RDpr")

FORMAT_1 = """
CREATE TABLE patient (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Names the same patient in every copy of the file.
    token BLOB NOT NULL DEFAULT (randomblob(16)),
    number TEXT NOT NULL,
    name TEXT NOT NULL,
    born TEXT,
    notes TEXT NOT NULL,
    number_key TEXT UNIQUE,
    search_key TEXT NOT NULL
);
CREATE INDEX patient_search ON patient (search_key);

CREATE TABLE earlier_details (
    id INTEGER PRIMARY KEY,
    patient INTEGER NOT NULL REFERENCES patient ON DELETE CASCADE,
    replaced TEXT NOT NULL,
    number TEXT NOT NULL,
    name TEXT NOT NULL,
    born TEXT,
    notes TEXT NOT NULL
);
CREATE INDEX earlier_details_patient ON earlier_details (patient);

CREATE TABLE instrument (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    definition TEXT NOT NULL
);

CREATE TABLE assessment (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    patient INTEGER NOT NULL REFERENCES patient ON DELETE CASCADE
);
CREATE INDEX assessment_patient ON assessment (patient);

-- Rows are only ever added. An assessment's last revision is the one that counts.
CREATE TABLE revision (
    id INTEGER PRIMARY KEY,
    assessment INTEGER NOT NULL REFERENCES assessment ON DELETE CASCADE,
    saved TEXT NOT NULL,
    -- The version of the program, in case a release is found to have scored wrongly.
    program TEXT NOT NULL,
    reason TEXT NOT NULL,
    withdrawn INTEGER NOT NULL,
    date TEXT NOT NULL,
    instrument INTEGER NOT NULL REFERENCES instrument,
    answers TEXT NOT NULL,
    score TEXT NOT NULL,
    assessor TEXT NOT NULL,
    notes TEXT NOT NULL
);
CREATE INDEX revision_assessment ON revision (assessment);

CREATE TABLE draft (
    id INTEGER PRIMARY KEY,
    patient INTEGER NOT NULL UNIQUE REFERENCES patient ON DELETE CASCADE,
    corrects INTEGER REFERENCES assessment ON DELETE CASCADE,
    date TEXT NOT NULL,
    instrument INTEGER NOT NULL REFERENCES instrument,
    answers TEXT NOT NULL,
    assessor TEXT NOT NULL,
    notes TEXT NOT NULL,
    reason TEXT NOT NULL
);
"""

STEPS = [FORMAT_1]
"""Step n turns format n into format n + 1. A released step is never edited.

Every format keeps `patient.token` and the cascade from `patient`: erasing from older copies relies on them.
A new instrument format or kind of score needs a step too, if only an empty one, so that older programs refuse the file.
"""
