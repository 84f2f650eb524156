"""Polars data frames as tables."""

from collections.abc import Sequence
from typing import Any

import polars

from akin.tables import Column, Made, Table

_DTYPES: dict[object, Any] = {
    str: polars.String,
    float: polars.Float64,
    int: polars.Int64,
    int | None: polars.Int64,
}


class PolarsTable(Table):
    def __init__(self, frame: polars.DataFrame, owner: str):
        super().__init__(frame.columns, frame.height, owner)
        self._frame = frame

    def values(self, column: int) -> list[object]:
        series = self._frame.to_series(column)
        if series.dtype == polars.Float32:  # Python's float would widen 0.1 to 0.10000000149.
            series = series.cast(polars.String).cast(polars.Float64)
        values: list[object] = series.to_list()
        return values

    def assemble(self, rows: Sequence[int] | None, columns: Sequence[Column]) -> polars.DataFrame:
        def series(column: Column) -> polars.Series:
            if isinstance(column, Made):
                return polars.Series(column.values, dtype=_DTYPES[column.kind])
            own = self._frame.to_series(column.column)
            if self.is_every_row(column.rows):
                return own
            return own.gather(polars.Series(column.rows, dtype=polars.Int64))

        return polars.DataFrame({column.label: series(column) for column in columns})
