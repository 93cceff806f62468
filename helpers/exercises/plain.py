"""Carry values between the student's code and the judge as plain JSON."""

import math
import numbers
import reprlib
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from helpers.exercises.errors import Unanswered, Wrong

MAX_VALUES = 200_000
MAX_CHARACTERS = 20_000
MAX_DEPTH = 12
MAX_MAGNITUDE = 1e100  # leaves a judge room to square a value without overflow

Shape = tuple[int | None, ...]


def to_plain(value: Any) -> Any:
    """A student's value as JSON: nested lists, dicts, strings, numbers and None.

    Numbers that JSON lacks become "nan", "inf" and "-inf".
    """
    room = MAX_VALUES

    def convert(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < (item.size if isinstance(item, np.ndarray) else 0) or depth > MAX_DEPTH:
            raise Wrong("too large", "This is far larger than the answer that was asked for.")
        if isinstance(item, np.ndarray | np.generic):
            item = item.tolist()
        if item is ...:
            raise Unanswered
        if item is None or isinstance(item, bool):
            return item
        if isinstance(item, str):
            return item[:MAX_CHARACTERS]
        if isinstance(item, numbers.Integral):
            return int(item) if abs(int(item)) < MAX_MAGNITUDE else "inf"
        if isinstance(item, complex) and item.imag == 0:  # as np.linalg.eig returns
            item = item.real
        if isinstance(item, numbers.Number) and hasattr(item, "__float__"):
            return float(item) if math.isfinite(item) else str(float(item))
        if isinstance(item, Mapping):
            return {str(key): convert(entry, depth + 1) for key, entry in item.items()}
        if hasattr(item, "toarray"):
            return convert(item.toarray(), depth + 1)
        if hasattr(item, "__array__"):
            return convert(np.asarray(item), depth + 1)
        if isinstance(item, Iterable) and not hasattr(item, "fit"):
            entries = [convert(entry, depth + 1) for entry in item]
            return sorted(entries, key=repr) if isinstance(item, Set) else entries
        kind = type(item).__name__
        raise Wrong("wrong type", f"Expected numbers or text, but found a `{kind}`.")

    return convert(value, 0)


def pack(value: Any) -> Any:
    """A judge's input for the student's code as JSON, from which `unpack` restores its type."""
    if hasattr(value, "columns"):
        columns = [[name, str(value[name].dtype), pack(value[name].tolist())] for name in value]
        return {"frame": columns}
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        array = np.asarray(value)
        finite = array.dtype.kind in "biuf" and np.isfinite(array).all()
        flat = array.ravel().tolist()
        return {"array": [array.dtype.str, list(array.shape), flat if finite else pack(flat)]}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, dict):
        return {"dict": [[pack(key), pack(entry)] for key, entry in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": [pack(entry) for entry in value]}
    return [pack(entry) for entry in value] if isinstance(value, list) else value


def unpack(packed: Any) -> Any:
    """A fresh copy of the value that was given to `pack`."""
    match packed:
        case {"frame": columns}:
            import pandas as pd

            return pd.DataFrame(
                {name: pd.Series(unpack(cells), dtype=dtype) for name, dtype, cells in columns}
            )
        case {"array": [dtype, shape, flat]}:
            return np.array(unpack(flat), dtype=dtype).reshape(shape)
        case {"float": text}:
            return float(text)
        case {"dict": pairs}:
            return {unpack(key): unpack(entry) for key, entry in pairs}
        case {"tuple": entries}:
            return tuple(unpack(entries))
        case list():
            return [unpack(item) if isinstance(item, dict | list) else item for item in packed]
    return packed


def as_array(
    value: Any, shape: Shape | None = None, what: str = "The result", finite: bool = True
) -> np.ndarray:
    """Untrusted JSON as an array of floats, or `Wrong` with the reason.

    None in `shape` stands for any length. Spare axes of length one, as in `coef_`, are forgiven.
    """
    wanted = "a single number" if shape == () else "an array of numbers"
    try:
        if value is None:
            raise TypeError
        array = np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError, RecursionError):
        message = f"{what} should be {wanted}, but it is {reprlib.repr(value)}."
        raise Wrong("wrong type", message) from None
    if array.size > MAX_VALUES:
        raise Wrong("too large", f"{what} is far larger than the answer that was asked for.")
    if shape is not None:
        found = array.shape
        if array.ndim != len(shape):
            array = np.atleast_1d(array.squeeze()) if shape else array.squeeze()
        if array.ndim != len(shape) or any(
            length not in (None, actual) for length, actual in zip(shape, array.shape, strict=True)
        ):
            expected = f"an array of shape {shape}".replace("None", "any") if shape else wanted
            raise Wrong("wrong shape", f"{what} should be {expected}, but has shape {found}.")
    if finite and not (np.abs(array) < MAX_MAGNITUDE).all():
        message = f"{what} holds NaN or an overflow. Look for a division by zero or a runaway sum."
        raise Wrong("not finite", message)
    return array


def as_list(value: Any, length: int, otherwise: str) -> list[Any]:
    """Untrusted JSON as a list of `length` items, such as a returned pair, or `Wrong`."""
    if not isinstance(value, list) or len(value) != length:
        raise Wrong("wrong shape", otherwise)
    return value


def as_number(value: Any, what: str = "The result") -> float:
    """Untrusted JSON as one finite float, or `Wrong` with the reason."""
    return float(as_array(value, (), what))
