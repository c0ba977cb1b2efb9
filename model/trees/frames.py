"""Turns data frames and arrays with categories into the numbers that a tree reads. pandas is never imported here."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_array

Categories = list[tuple[Any, ...] | None]  # for each column; None if it is numeric


def is_frame(data: Any) -> bool:
    return hasattr(data, "iloc") and data.ndim == 2


def categories_of(data: Any, nominal: set[int]) -> Categories:
    """Take a category column's declared values; of any other nominal column, those that occur, in that order."""
    found: Categories = []
    for index in range(data.shape[1]):
        column = data.iloc[:, index] if is_frame(data) else data[:, index]
        if hasattr(column.dtype, "categories"):
            found.append(tuple(column.dtype.categories) or None)
        elif index in nominal or (is_frame(data) and _holds_categories(column)):
            found.append(tuple(value for value in dict.fromkeys(_cells(column)) if _is_known(value)) or None)
        else:
            found.append(None)
    return found


def encode(data: Any, categories: Categories) -> np.ndarray:
    """Give a (rows, columns) float matrix. A missing or unknown category is NaN."""
    if not is_frame(data) and data.dtype == np.float64:
        return data
    matrix = np.empty(data.shape, order="F")
    for index, values in enumerate(categories):
        column = data.iloc[:, index] if is_frame(data) else data[:, index]
        if values is None:
            matrix[:, index] = _numbers(column, data.columns[index] if is_frame(data) else index)
        else:
            codes = {value: code for code, value in enumerate(values)}
            matrix[:, index] = [codes.get(cell, np.nan) for cell in _cells(column)]
    return check_array(matrix, ensure_all_finite="allow-nan", input_name="X")  # pyright: ignore


def _holds_categories(column: Any) -> bool:
    # A None among numbers makes pandas call the whole column objects.
    return column.dropna().infer_objects().dtype.kind in "bOSU"


def _cells(column: Any) -> list[Any]:
    return (column if isinstance(column, np.ndarray) else column.to_numpy(object, na_value=None)).tolist()


def _is_known(cell: Any) -> bool:
    same = cell == cell  # NaN is not itself, and pandas' NA will not say
    return cell is not None and (same is True or same is np.True_)


def _numbers(column: Any, name: Any) -> np.ndarray:
    if column.dtype.kind in "Mmc":
        raise ValueError(f"Column {name!r} holds {column.dtype}: turn it into real numbers or categories.")
    try:
        if column.dtype.kind == "O":
            return np.array([cell if _is_known(cell) else np.nan for cell in _cells(column)], np.float64)
        return column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {name!r} must hold numbers, or be named in `nominal` ({error}).") from error
