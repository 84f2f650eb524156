"""The caller's tables: how each kind is read as text, and how a result of that kind is made."""

import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from types import UnionType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from akin import cells, names
from akin.errors import Error
from akin.v1.table_pb2 import RowBatch

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

_Records: TypeAlias = Iterable[Mapping[str, Any]]
Rows: TypeAlias = "_Records | pandas.DataFrame | polars.DataFrame | pyarrow.Table"
# A result is the same kind of table as its input.
Kind = TypeVar(
    "Kind", list[dict[str, Any]], "pandas.DataFrame", "polars.DataFrame", "pyarrow.Table"
)


class Taken(NamedTuple):
    """A column of a result that has the input's own values, so that their types survive."""

    label: Any
    column: int
    rows: Sequence[int]
    # The user chose its name, and akin did not.
    is_users: bool = False


class Made(NamedTuple):
    """A column of a result that akin gave: str (with None), float, int or `int | None`."""

    label: str
    kind: type | UnionType
    values: Sequence[Any]
    is_users: bool = False


Column = Taken | Made


def text_columns(header: Sequence[str], rows: Sequence[Sequence[cells.Cell]]) -> list[Made]:
    """The columns of rows that an index holds."""
    return [Made(name, str, [row[i] for row in rows], True) for i, name in enumerate(header)]


class Table(ABC):
    """`owner` is what messages call it."""

    def __init__(self, labels: Iterable[Any], length: int, owner: str):
        self.labels = list(labels)
        self.header = [str(label) for label in self.labels]
        self.length = length
        self.owner = owner
        if len(set(self.header)) < len(self.header):
            ((name, times),) = Counter(self.header).most_common(1)
            raise Error(f'{owner} has {times} columns named "{name}". Rename all but one.')

    @abstractmethod
    def values(self, column: int) -> Iterable[object]:
        """One column, from top to bottom."""

    @abstractmethod
    def assemble(self, rows: Sequence[int] | None, columns: Sequence[Column]) -> Any:
        """A new table of this kind, each row of which stands for one of `rows`, if there are any."""

    def is_every_row(self, rows: Sequence[int]) -> bool:
        return rows == range(self.length)

    def find(self, name: str) -> int:
        return names.require(self.header, name, self.owner)

    def texts(self, column: int) -> list[cells.Cell]:
        return [v if type(v) is str else cells.text(v) for v in self.values(column)]

    def whole(self) -> list[RowBatch]:
        """Every cell, and then the mark that ends a table."""
        rows = zip(*map(self.texts, range(len(self.header))))
        return [*cells.batches(rows, self.owner), RowBatch(last=True)]

    def own_columns(self, rows: Sequence[int]) -> list[Taken]:
        return [Taken(label, column, rows, True) for column, label in enumerate(self.labels)]

    def result(self, rows: Sequence[int] | None, columns: Sequence[Column]) -> Any:
        """Where akin's name for a column is one of the user's own, that one gets a number."""
        used = {str(column.label) for column in columns}
        if len(used) == len(columns):
            return self.assemble(rows, columns)
        ours = {column.label for column in columns if not column.is_users}
        renamed = []
        for column in columns:
            if column.is_users and (name := str(column.label)) in ours:
                free = next(new for n in count(1) if (new := f"{name}_{n}") not in used)
                used.add(free)
                warnings.warn(f'akin: the input\'s "{name}" is now "{free}".', stacklevel=5)
                column = column._replace(label=free)
            renamed.append(column)
        return self.assemble(rows, renamed)


class RecordTable(Table):
    """Dicts. A key that some of them lack is NULL there."""

    def __init__(self, records: _Records, owner: str, if_empty: Iterable[str]):
        self._records = list(records)
        if not all(isinstance(record, (dict, Mapping)) for record in self._records):
            raise TypeError(
                f"{owner} must be a list of dicts or a pandas DataFrame, or a table of Polars or Arrow."
            )
        labels = chain.from_iterable(self._records) if self._records else if_empty
        super().__init__(dict.fromkeys(labels), len(self._records), owner)

    def values(self, column: int) -> list[object]:
        label = self.labels[column]
        return [record.get(label) for record in self._records]

    def assemble(
        self, rows: Sequence[int] | None, columns: Sequence[Column]
    ) -> list[dict[str, Any]]:
        records = self._records
        values = [
            column.values
            if isinstance(column, Made)
            else [records[row].get(self.labels[column.column]) for row in column.rows]
            for column in columns
        ]
        labels = [column.label for column in columns]
        return [dict(zip(labels, row)) for row in zip(*values)]
