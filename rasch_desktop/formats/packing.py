"""Dataclasses to JSON values and arrays, and back again by their type hints.

A field added with a default needs nothing here: files that lack it take the default.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from enum import EnumType
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
from numpy.typing import NDArray

# Every dataclass is tagged, so that a field can be widened to a union without changing older files.
TAG = "$type"


class UnknownPart(ValueError):
    """A field, class or choice that this version lacks. Dropping it could silently change an analysis."""


def pack(value: Any, store: Callable[[NDArray[Any]], str]) -> Any:
    """`value` as JSON can hold it. Each array is replaced by the name that `store` gives it."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return store(value)
    if isinstance(value, dict):
        return {key: pack(entry, store) for key, entry in value.items()}
    if is_dataclass(value) and not isinstance(value, Sequence):
        parts = {part.name: pack(getattr(value, part.name), store) for part in fields(value)}
        return {TAG: type(value).__name__, **parts}
    return [pack(entry, store) for entry in value]


def unpack(value: Any, hint: Any, fetch: Callable[[str], NDArray[Any]]) -> Any:
    """The reverse of `pack`. Raises ValueError, TypeError or msgspec's error if `value` is no `hint`."""
    origin, arguments = get_origin(hint), get_args(hint)
    options = arguments if origin in (Union, UnionType) else (hint,)
    if value is None and NoneType in options:
        return None
    if all(is_dataclass(option) or option is NoneType for option in options):
        return _unpack_dataclass(msgspec.convert(value, dict), options, fetch)
    if len(options) == 2 and NoneType in options:
        return unpack(value, next(option for option in options if option is not NoneType), fetch)
    if np.ndarray in (origin, getattr(origin, "__origin__", None)) or origin is NDArray:
        return _checked_array(fetch(value), arguments[-1])
    if origin is dict:
        entries = msgspec.convert(value, dict[arguments[0], Any], str_keys=True)  # type: ignore[valid-type]
        return {key: unpack(entry, arguments[1], fetch) for key, entry in entries.items()}
    if origin in (tuple, Sequence):
        if origin is tuple and arguments[-1] is not ...:
            return tuple(unpack(*pair, fetch) for pair in zip(value, arguments, strict=True))
        if arguments[0] is str:  # One call for a million labels.
            return msgspec.convert(value, tuple[str, ...])
        return tuple(unpack(entry, arguments[0], fetch) for entry in msgspec.convert(value, list))
    choices = list(hint) if isinstance(hint, EnumType) else arguments if origin is Literal else ()
    if choices and isinstance(value, str) and value not in choices:
        raise UnknownPart(value)
    # JSON has no NaN or infinity, so those floats are stored as text.
    return msgspec.convert(value, hint, strict=hint is not float)


def _unpack_dataclass(
    parts: dict[str, Any], options: tuple[Any, ...], fetch: Callable[[str], NDArray[Any]]
) -> Any:
    classes = {option.__name__: option for option in options if is_dataclass(option)}  # type: ignore[union-attr]
    tag = parts.get(TAG)
    if tag not in classes:
        raise UnknownPart(tag) if isinstance(tag, str) else ValueError("a part has no type")
    hints = get_type_hints(classes[tag])
    if unknown := parts.keys() - hints.keys() - {TAG}:
        raise UnknownPart(f"{tag}.{min(unknown)}")
    known = {name: unpack(part, hints[name], fetch) for name, part in parts.items() if name != TAG}
    return classes[tag](**known)  # type: ignore[operator]


def _checked_array(array: NDArray[Any], element: Any) -> NDArray[Any]:
    if get_origin(element) is np.dtype:
        (element,) = get_args(element)
    if not np.issubdtype(array.dtype, np.generic if element is Any else get_origin(element) or element):
        raise TypeError(f"an array holds {array.dtype}")
    return array
