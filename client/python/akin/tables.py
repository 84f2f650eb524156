"""The caller's tables: how each kind is read as text, and how a result of that kind is made."""

import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import TYPE_CHECKING, Any, TypeAlias

from akin import cells, names
from akin.errors import Error
from akin.v1.table_pb2 import RowBatch

if TYPE_CHECKING:
    import pandas

_Records: TypeAlias = Iterable[Mapping[str, Any]]
Rows: TypeAlias = "_Records | pandas.DataFrame"


@dataclass(frozen=True)
class Taken:
    """A column of a result that has the input's own values, so that their types survive."""

    label: Any
    column: int
    rows: Sequence[int]


@dataclass(frozen=True)
class Made:
    """A column of a result that akin gave: str (with None), float or int."""

    label: str
    kind: type
    values: Sequence[Any]


Column = Taken | Made


class Table(ABC):
    """`owner` is what messages call it."""

    def __init__(self, labels: Iterable[Any], owner: str):
        self.labels = list(labels)
        self.header = [str(label) for label in self.labels]
        self.owner = owner
        for name, times in Counter(self.header).items():
            if times > 1:
                raise Error(f'{owner} has {times} columns named "{name}". Rename all but one.')

    @abstractmethod
    def values(self, column: int) -> Iterable[object]:
        """One column, from top to bottom."""

    @abstractmethod
    def assemble(self, rows: Sequence[int], columns: Sequence[Column]) -> Any:
        """A new table of this kind, each row of which stands for one of `rows`."""

    def find(self, name: str) -> int:
        return names.require(self.header, name, self.owner)

    def texts(self, column: int) -> list[cells.Cell]:
        return [cells.text(value) for value in self.values(column)]

    def whole(self) -> list[RowBatch]:
        """Every cell, and then the mark that ends a table."""
        rows = zip(*map(self.texts, range(len(self.header))))
        return [*cells.batches(rows, self.owner), RowBatch(last=True)]

    def own_columns(self, rows: Sequence[int]) -> list[Taken]:
        return [Taken(label, column, rows) for column, label in enumerate(self.labels)]

    def result(
        self,
        rows: Sequence[int],
        before: Sequence[Column],
        own: Sequence[Taken],
        after: Sequence[Column],
    ) -> Any:
        """Where akin's name for a column is one of the table's own, that one gets a number."""
        ours = {column.label for column in chain(before, after)}
        used = ours | set(self.header)
        columns = list(before)
        for name, column in zip(self.header, own):
            if name in ours:
                free = next(new for n in count(1) if (new := f"{name}_{n}") not in used)
                used.add(free)
                warnings.warn(f'akin: the input\'s "{name}" is now "{free}".', stacklevel=5)
                column = replace(column, label=free)
            columns.append(column)
        return self.assemble(rows, [*columns, *after])


class RecordTable(Table):
    """Dicts. A key that some of them lack is NULL there."""

    def __init__(self, records: _Records, owner: str, if_empty: Iterable[str]):
        self._records = list(records)
        if not all(isinstance(record, Mapping) for record in self._records):
            raise TypeError(f"{owner} must be a list of dicts or a pandas DataFrame.")
        labels = chain.from_iterable(self._records) if self._records else if_empty
        super().__init__(dict.fromkeys(labels), owner)

    def values(self, column: int) -> list[object]:
        label = self.labels[column]
        return [record.get(label) for record in self._records]

    def assemble(self, rows: Sequence[int], columns: Sequence[Column]) -> list[dict[str, Any]]:
        def values(column: Column) -> Iterable[Any]:
            if isinstance(column, Made):
                return column.values
            return map(self.values(column.column).__getitem__, column.rows)

        labels = [column.label for column in columns]
        return [dict(zip(labels, row)) for row in zip(*map(values, columns))]
