"""Lookup and grouping on Spark data frames. The executors call the replicas directly."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow
from pyarrow.compute import sort_indices
from pyspark.sql import DataFrame
from pyspark.sql.functions import col
from pyspark.sql.types import DataType, DoubleType, LongType, StringType, StructField, StructType

from akin import names, parts
from akin.arrow import ArrowTable
from akin.client import Client
from akin.connection import Connection
from akin.errors import Error
from akin.groups import Group
from akin.lookups import Lookup
from akin.options import On
from akin.tables import Column, Made, Rows, Table
from akin.v1.table_pb2 import Definition

_TYPES: dict[object, DataType] = {
    str: StringType(),
    float: DoubleType(),
    int: LongType(),
    int | None: LongType(),
}
# Far above the most rows that a server groups at once.
_KEYS_OF_A_PART = 10**10
_NOT_IN_PARTS = {
    "one_to_one": "each partition would be assigned alone, and two could take the same row",
    "keep_reviews": "each action would store them again, on whichever replica a task reaches",
    "pairs": "it would be a second result",
}


def lookup(
    client: Client,
    frame: DataFrame,
    *,
    index: str | None = None,
    reference: "DataFrame | Rows | None" = None,
    on: On | None = None,
    **options: Any,
) -> DataFrame:
    """Like Client.lookup(). Each partition is one stream, to the next replica in turn."""
    _refuse_what_parts_break(options)
    table = (
        ArrowTable(reference.toArrow(), "the reference")
        if isinstance(reference, DataFrame)
        else reference
    )
    job = Lookup(index, table, on, options)
    connection = client.connection
    (schema,) = job.run(connection, [_Outline(frame)])
    header = frame.columns

    def look_up(batches: Any) -> Iterator[pyarrow.RecordBatch]:
        tables = (ArrowTable(pyarrow.table(batch.columns, header)) for batch in batches)
        for result in job.run(connection, tables):
            yield from result.to_batches()

    return _plain(frame).mapInArrow(look_up, schema)


def group(
    client: Client, frame: DataFrame, *, on: On, part_rows: int = 250_000, **options: Any
) -> DataFrame:
    """Like Client.group(), spread by the first `exact` column that is not joined.

    Rows that differ there are never in one group. So the table is cut between its values, into
    parts of about `part_rows` rows, and each part is one call. The parts and the keys depend only
    on the rows, not on their order, their partitions or the size of the cluster.
    """
    if part_rows < 1:
        raise Error("part_rows: give at least 1.")
    _refuse_what_parts_break(options)
    job = Group(on, options)
    connection = client.connection
    outline = _Outline(frame)
    schema = job.run(connection, outline)
    header = frame.columns

    def group_part(part: pyarrow.Table) -> pyarrow.Table:
        table = _in_order(part.drop_columns("part").rename_columns(header))
        return job.run(connection, ArrowTable(table), part["part"][0].as_py() * _KEYS_OF_A_PART)

    rows = _with_parts(connection, _plain(frame), job.options.define(outline), part_rows)
    # Left to itself, Spark would fold the parts into few tasks, going by their bytes.
    tasks = int(frame.sparkSession.conf.get("spark.sql.shuffle.partitions") or 1)
    return rows.repartition(tasks, "part").groupBy("part").applyInArrow(group_part, schema)


def _refuse_what_parts_break(options: dict[str, Any]) -> None:
    for option, reason in _NOT_IN_PARTS.items():
        if options.pop(option, False):
            raise Error(f"{option} is not for Spark: {reason}. Give frame.toArrow() to a Client.")


def _plain(frame: DataFrame) -> DataFrame:
    """Spark reads a dot in a column's name as syntax, and a name might be one that we add."""
    return frame.toDF(*(f"c{position}" for position in range(len(frame.columns))))


def _with_parts(
    connection: Connection, rows: DataFrame, definition: Definition, part_rows: int
) -> DataFrame:
    column = parts.spreading_column(definition)
    if column is None:
        raise Error(
            "grouping is spread by an exact column, such as a country or a postcode. Name one in "
            "`on` and in `exact`, by itself and not joined."
        )
    spread = rows.schema[names.require(list(definition.header), column.name, "the input")]
    defined = definition.SerializeToString()

    def plan(counts: pyarrow.Table) -> pyarrow.Table:
        values, sizes = ArrowTable(counts).texts(0), counts["count"].to_pylist()
        part = parts.assign(connection, Definition.FromString(defined), values, sizes, part_rows)
        return pyarrow.table({"value": counts.column(0), "part": part})

    layout = StructType().add("value", spread.dataType).add("part", LongType())
    planned = rows.groupBy(spread.name).count().groupBy().applyInArrow(plan, layout)
    return rows.join(planned, col(spread.name).eqNullSafe(col("value"))).drop("value")


class _Outline(Table):
    """A frame without its rows. A call on it checks the options, and gives the result's schema."""

    def __init__(self, frame: DataFrame):
        super().__init__(frame.columns, 0, "the input")
        self._fields = frame.schema.fields

    def values(self, column: int) -> list[object]:
        return []

    def assemble(self, rows: Sequence[int] | None, columns: Sequence[Column]) -> StructType:
        def field(column: Column) -> StructField:
            if isinstance(column, Made):
                return StructField(column.label, _TYPES[column.kind])
            own = self._fields[column.column]
            return StructField(column.label, own.dataType, metadata=own.metadata)

        return StructType([field(column) for column in columns])


def _in_order(table: pyarrow.Table) -> pyarrow.Table:
    """Sorted by content, so that a task that Spark runs again gives each row the same key."""
    texts = map(ArrowTable(table).texts, range(table.num_columns))
    keys = pyarrow.table({str(i): pyarrow.array(t, pyarrow.string()) for i, t in enumerate(texts)})
    return table.take(sort_indices(keys, [(name, "ascending") for name in keys.schema.names]))
