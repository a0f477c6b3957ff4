"""Askwell's rows as a DataFrame, and a DataFrame as Askwell's rows.

The kernel may have neither the askwell package nor pyarrow, so this shares no code with that package's frames.
"""

from __future__ import annotations

import datetime
import decimal
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

TABLE_TYPE = "application/vnd.askwell.table+json"
# A float, and so a number in JSON, holds every whole number up to this.
SAFE_INTEGER = 2**53 - 1
PREVIEW_ROWS = 100


def read_rows(path: str) -> pd.DataFrame:
    """With the types that analysis expects: floats for decimals, and datetimes for dates."""
    return read_parquet(path) if path.endswith(".parquet") else read_json(path)


def read_parquet(path: str) -> pd.DataFrame:
    import pandas as pd
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pq.ParquetFile(path).read()
    frame: pd.DataFrame = table.to_pandas(date_as_object=False)
    for at, column in enumerate(table.columns):
        is_decimal = pa.types.is_decimal(column.type)
        is_whole = column.type.scale == 0 if is_decimal else pa.types.is_integer(column.type)
        if is_whole and (is_decimal or column.null_count):
            frame.isetitem(at, whole_numbers(column.to_pylist()))
        elif is_decimal:
            frame.isetitem(at, pd.Series(column.to_pylist(), dtype="float64").array)
    return frame


def read_json(path: str) -> pd.DataFrame:
    import pandas as pd

    result = json.loads(Path(path).read_bytes())

    def series(kind: str, cells: list[Any]) -> Any:
        if kind == "integer":
            return whole_numbers(cells)
        if kind in ("date", "timestamp"):
            return pd.Series([pd.Timestamp(cell) for cell in cells], dtype="datetime64[us]")
        return pd.Series(cells, dtype="float64" if kind == "decimal" else None)

    columns = enumerate(result["columns"])
    parts = [series(one["type"], [row[at] for row in result["rows"]]).rename(one["name"]) for at, one in columns]
    return pd.DataFrame(pd.concat(parts, axis=1))


def whole_numbers(cells: list[Any]) -> Any:
    """Gaps make floats, as usual in pandas, unless a float would round a long id."""
    import pandas as pd

    numbers = [None if cell is None else int(cell) for cell in cells]
    largest = max((abs(number) for number in numbers if number is not None), default=0)
    if largest >= 2**63:
        return pd.Series(numbers, dtype=object)
    with_gaps = "Int64" if largest > SAFE_INTEGER else "float64"
    return pd.Series(numbers, dtype=with_gaps if None in numbers else "int64")


def describe(shown: Any, most_cells: int) -> dict[str, Any]:
    """An index that says more than a row's number becomes the first columns."""
    frame = shown.to_frame("value" if shown.name is None else shown.name) if shown.ndim == 1 else shown
    part = frame.head(PREVIEW_ROWS) if frame.size > most_cells else frame
    index = part.index
    is_numbering = index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"
    levels = [] if is_numbering else [index.get_level_values(at) for at in range(index.nlevels)]
    named = [("index" if level.name is None else level.name, level) for level in levels]
    typed = [(heading(name), *cells_of(values)) for name, values in [*named, *part.items()]]
    return {
        "columns": [{"name": name, "type": kind} for name, kind, _ in typed],
        "rows": [[cells[at] for _, _, cells in typed] for at in range(len(part))],
        "rowCount": len(frame),
    }


def heading(name: object) -> str:
    return " ".join(str(part) for part in name).strip() if isinstance(name, tuple) else str(name)


def cells_of(values: Any) -> tuple[str, list[Any]]:
    """A column's type, and its cells with nothing rounded."""
    missing = values.isna().tolist()
    cells = [None if missing[at] else plain(cell) for at, cell in enumerate(values.tolist())]
    present = [cell for cell in cells if cell is not None]
    kinds = set(map(type, present))

    def each(write: Any) -> list[Any]:
        return [None if cell is None else write(cell) for cell in cells]

    if kinds == {bool}:
        return "boolean", cells
    if kinds == {int}:
        return "integer", each(number)
    if kinds and kinds <= {int, float} and all(map(math.isfinite, present)):
        return "decimal", each(number)
    if kinds and all(issubclass(kind, datetime.datetime) for kind in kinds) and not present[0].tzinfo:
        if all(cell.time() == datetime.time() for cell in present):
            return "date", each(lambda cell: cell.date().isoformat())
        return "timestamp", each(lambda cell: cell.isoformat(sep=" "))
    return "date" if kinds == {datetime.date} else "text", each(str)


def plain(cell: Any) -> Any:
    if isinstance(cell, decimal.Decimal):
        return float(cell)
    return cell.item() if type(cell).__module__ == "numpy" and cell.ndim == 0 else cell


def number(cell: float) -> float | str:
    return str(cell) if isinstance(cell, int) and abs(cell) > SAFE_INTEGER else cell
