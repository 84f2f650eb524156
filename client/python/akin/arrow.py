"""Arrow tables as tables. They are how Spark hands rows to Python with every type intact."""

from collections.abc import Iterable, Sequence

import pyarrow

from akin.tables import Column, Made, Table

_TYPES = {str: pyarrow.string(), float: pyarrow.float64(), int: pyarrow.int64()}


class ArrowTable(Table):
    def __init__(self, table: pyarrow.Table, owner: str = "the input"):
        super().__init__(table.schema.names, owner)
        self._table = table

    def values(self, column: int) -> Iterable[object]:
        array = self._table.column(column)
        # Python's own float would widen a 32-bit 0.1 to 0.10000000149.
        narrow = array.type == pyarrow.float32()
        values: Iterable[object] = (
            array.to_numpy(zero_copy_only=False) if narrow else array.to_pylist()
        )
        return values

    def assemble(self, rows: Sequence[int], columns: Sequence[Column]) -> pyarrow.Table:
        def array(column: Column) -> pyarrow.Array:
            if isinstance(column, Made):
                return pyarrow.array(column.values, _TYPES[column.kind])
            return self._table.column(column.column).take(pyarrow.array(column.rows, _TYPES[int]))

        return pyarrow.table({column.label: array(column) for column in columns})
