from dataclasses import replace

import numpy as np
import pytest

from rasch_desktop.data.responses import Responses
from rasch_desktop.diagnostics.code_values import RawScores, averaging_note, code_values


@pytest.mark.parametrize(
    ("codes", "values", "raw"),
    [
        ("1 2 3", [1, 2, 3], [1, 2, 3]),
        ("50 25 0", [0, 25, 50], [0, 25, 50]),
        ("1 2 5", [1, 2, 5], [0, 1, 2]),
        ("1 3 2", [0, 1, 2], [0, 1, 2]),
        ("1/2 3 4", [0, 1, 2], [0, 1, 2]),
    ],
)
def test_codes_count_as_numbers_only_where_that_is_true(codes, values, raw):
    responses = replace(Responses.from_matrix(np.array([[0], [2]])), codes=(tuple(codes.split()),))
    assert code_values(responses)[0].tolist() == values
    assert RawScores.of(responses).value(0, np.arange(3)).tolist() == raw
    assert bool(averaging_note(responses)) == (values == [0, 1, 2])
