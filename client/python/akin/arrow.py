"""Arrow tables as tables. They are also how Spark hands rows to Python with every type intact."""

from collections.abc import Iterable, Sequence

import pyarrow

from akin.tables import Column, Made, Table

_TYPES: dict[object, pyarrow.DataType] = {
    str: pyarrow.string(),
    float: pyarrow.float64(),
    int: pyarrow.int64(),
    int | None: pyarrow.int64(),
}


class ArrowTable(Table):
    def __init__(self, table: pyarrow.Table | pyarrow.RecordBatch, owner: str = "the input"):
        super().__init__(table.schema.names, table.num_rows, owner)
        self._table = table

    def values(self, column: int) -> Iterable[object]:
        array = self._table.column(column)
        if array.type == pyarrow.float32():  # Python's float would widen 0.1 to 0.10000000149.
            array = array.cast(pyarrow.string()).cast(pyarrow.float64())
        values: Iterable[object] = array.to_pylist()
        return values

    def assemble(self, rows: Sequence[int] | None, columns: Sequence[Column]) -> pyarrow.Table:
        def array(column: Column) -> pyarrow.Array:
            if isinstance(column, Made):
                return pyarrow.array(column.values, _TYPES[column.kind])
            own = self._table.column(column.column)
            if self.is_every_row(column.rows):
                return own
            return own.take(pyarrow.array(column.rows, _TYPES[int]))

        return self._table.from_pydict({column.label: array(column) for column in columns})
