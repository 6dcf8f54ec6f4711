"""Results that were worked out in parts, put together."""

from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, TypeVar

import numpy as np

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Part = TypeVar("Part", bound="DataclassInstance")


def joined(parts: Sequence[Part], axis: int = 0) -> Part:
    """One dataclass of arrays from several."""
    columns = ([getattr(part, field.name) for part in parts] for field in fields(parts[0]))
    return type(parts[0])(*(np.concatenate(column, axis) for column in columns))
