"""pandas data frames as tables."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas

from akin.tables import Column, Made, Table

_DTYPES: dict[object, Any] = {str: "object", float: "float64", int: "int64", int | None: "Int64"}


class FrameTable(Table):
    def __init__(self, frame: pandas.DataFrame, owner: str):
        super().__init__(frame.columns, len(frame), owner)
        self._frame = frame

    def values(self, column: int) -> Iterable[object]:
        series = self._frame.iloc[:, column]
        # tolist() is the faster, but it would widen a 32-bit 0.1 to 0.10000000149.
        is_narrow = series.dtype.kind == "f" and series.dtype != "float64"
        return series.array if is_narrow else series.tolist()

    def assemble(self, rows: Sequence[int] | None, columns: Sequence[Column]) -> pandas.DataFrame:
        def series(column: Column) -> "pandas.Series[Any]":
            if isinstance(column, Made):
                return pandas.Series(column.values, dtype=_DTYPES[column.kind])
            own = self._frame.iloc[:, column.column]
            taken = own if self.is_every_row(column.rows) else own.take(list(column.rows))
            return taken.reset_index(drop=True)

        frame = pandas.DataFrame(dict(enumerate(map(series, columns))), copy=False)
        frame.columns = pandas.Index([column.label for column in columns], tupleize_cols=False)
        if rows is not None:
            index = self._frame.index
            frame.index = index.copy() if self.is_every_row(rows) else index.take(list(rows))
        return frame
