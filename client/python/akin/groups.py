"""Which rows are the same thing?"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from akin import cells, columns, names
from akin.connection import Connection
from akin.errors import Error
from akin.inputs import table_of
from akin.options import On, Options, pairs_of
from akin.progress import Progress
from akin.tables import Column, Made, Rows, Table, Taken
from akin.v1.matching_pb2 import (
    GroupOptions,
    GroupRequest,
    GroupResponse,
    Member,
    MergedGroup,
    ScoredPair,
)
from akin.v1.table_pb2 import Definition

_ONE_TABLE = "on: grouping has one table. Give a list of its columns."


class _Compared(NamedTuple):
    label: str  # Its name in the result.
    name: str  # The table's column, or an expression of several.
    exact: bool


class Group:
    """What to compare and how. It can run any number of times, and be pickled."""

    def __init__(self, on: On | None, options: Mapping[str, Any], index: str | None = None):
        message = GroupOptions()
        pairs = [pair if index else _name_first(*pair) for pair in pairs_of(on)]
        self.options = Options(pairs, options, message)
        if index:
            self.options.refuse_comparison()
        self._index = index
        self._message = message.SerializeToString()

    def run(
        self,
        connection: Connection,
        rows: "Rows | Table",
        keys_after: int = 0,
        pairs: bool = False,
        progress: Progress | None = None,
    ) -> Any:
        """The first row's key is one more than `keys_after`. With `pairs` it gives two tables."""
        start = GroupRequest.Start(options=GroupOptions.FromString(self._message), with_pairs=pairs)
        if self._index:
            table, compared = self._follow_index(connection, self._index, rows, start)
        else:
            table, compared = self._define(rows, start)
        if progress:
            progress.begin(f"grouping {table.length:,} rows")
        replies = _ask(connection, table, start)
        members = [member for reply in replies for member in reply.members]
        if start.options.merge:
            groups = [group for reply in replies for group in reply.groups]
            result = _merged(table, groups, members, keys_after)
        else:
            result = _members(table, compared, members, keys_after)
        if not pairs:
            return result
        return result, _pairs(table, compared, [pair for reply in replies for pair in reply.pairs])

    def _define(
        self, rows: "Rows | Table", start: GroupRequest.Start
    ) -> tuple[Table, list[_Compared]]:
        """Completes `start` from the options."""
        table = _table_with(rows, self.options.references, start)
        start.definition.CopyFrom(self.options.define(table))
        compared = []
        for name, column in zip(self.options.inputs, start.definition.columns):
            _check_name(table, name, columns.find(table, column.name))
            compared.append(_Compared(name, column.name, column.exact))
        return table, compared

    def _follow_index(
        self, connection: Connection, name: str, rows: "Rows | Table", start: GroupRequest.Start
    ) -> tuple[Table, list[_Compared]]:
        """Completes `start` from a stored index."""
        index = connection.describe(name)
        table = _table_with(rows, self.options.inputs_for(index), start)
        start.index = name
        start.definition.header[:] = table.header
        compared = []
        for ours, column in zip(self.options.find_inputs(index, table), index.columns):
            start.input_columns[column.name] = ours.name
            label = ours.name if ours.is_one_column else column.name
            compared.append(_Compared(label, ours.name, column.exact))
        limits = start.options.column_threshold
        renamed = {start.input_columns.get(c, c): limit for c, limit in limits.items()}
        limits.clear()
        limits.update(renamed)
        return table, compared


def _table_with(rows: "Rows | Table", compared: Sequence[str], start: GroupRequest.Start) -> Table:
    named = columns.names_in(compared)
    named += filter(None, [start.options.canonical_column])
    return table_of(rows, "the input", named)


def _name_first(left: str, right: str) -> tuple[str, str]:
    """In one table, a pair can only give a name to joined columns or alternatives."""
    if left == right:
        return left, right
    left_is_joined, right_is_joined = (len(columns.names_in([side])) > 1 for side in (left, right))
    if left_is_joined == right_is_joined:
        raise Error(_ONE_TABLE)
    return (right, left) if left_is_joined else (left, right)


def _check_name(table: Table, name: str, column: columns.Compared) -> None:
    """A name must not hide a column that takes no part."""
    position = names.find(table.header, name)
    if name != column.name and (column.is_one_column or position not in [None, *column.positions]):
        raise Error(_ONE_TABLE)


def ask(
    connection: Connection, table: Table, definition: Definition, options: GroupOptions
) -> list[GroupResponse]:
    return _ask(connection, table, GroupRequest.Start(definition=definition, options=options))


def _ask(connection: Connection, table: Table, start: GroupRequest.Start) -> list[GroupResponse]:
    first = GroupRequest(start=start)
    first.start.with_members = True
    return connection.ask(GroupResponse, [first, *(GroupRequest(inputs=b) for b in table.whole())])


def _members(
    table: Table, compared: Sequence[_Compared], members: Sequence[Member], keys_after: int
) -> Any:
    rows = range(len(members))
    canonical = [member.key_out - 1 for member in members]
    before = [
        Made("_key_in", int, [keys_after + member.key_in for member in members]),
        Made("_key_out", int, [keys_after + member.key_out for member in members]),
        Made("_score", float, [member.similarity for member in members]),
    ]
    cleaned: dict[int, str] = {}
    for column in compared:
        found = columns.find(table, column.name)
        for position in found.positions:
            name = column.name if found.is_one_column else table.header[position]
            cleaned.setdefault(position, f"{name}_clean")
    after: list[Column] = [Taken(name, position, canonical) for position, name in cleaned.items()]
    after += _scores(compared, members)
    return table.result(rows, [*before, *table.own_columns(rows), *after])


def _scores(compared: Sequence[_Compared], scored: Sequence[Member | ScoredPair]) -> list[Made]:
    """The last columns of a result."""
    fuzzy = [column.label for column in compared if not column.exact]
    scores = [score for row in scored for score in row.column_similarities[:]]
    return [
        *(
            Made(f"_Similarity_{name}", float, scores[i :: len(fuzzy)])
            for i, name in enumerate(fuzzy)
        ),
        Made("_Confidence", float, [row.confidence for row in scored]),
    ]


def _pairs(table: Table, compared: Sequence[_Compared], pairs: Sequence[ScoredPair]) -> Any:
    rows = [pair.key_in - 1 for pair in pairs]
    others = [pair.other_key_in - 1 for pair in pairs]
    made: list[Column] = [
        Made("_key_in", int, [row + 1 for row in rows]),
        Made("_other_key_in", int, [row + 1 for row in others]),
        Made("_score", float, [pair.similarity for pair in pairs]),
        Made("_Grouped", str, ["yes" if pair.grouped else "no" for pair in pairs]),
    ]
    for own in table.own_columns(rows):
        made += [own, Taken(f"other_{own.label}", own.column, others)]
    return table.result(rows, [*made, *_scores(compared, pairs)])


def _merged(
    table: Table, groups: Sequence[MergedGroup], members: Sequence[Member], keys_after: int
) -> Any:
    canonical = [group.key_out - 1 for group in groups]
    merged = [cells.with_nulls(group.row, group.nulls) for group in groups]
    own = []
    for column, label in enumerate(table.labels):
        # A blank was filled with another member's text. That row has the value, with its type.
        texts = table.texts(column)
        holder = {(members[row].key_out - 1, text): row for row, text in enumerate(texts)}
        rows = [
            row if texts[row] == filled[column] else holder[row, filled[column]]
            for row, filled in zip(canonical, merged)
        ]
        own.append(Taken(label, column, rows, is_users=True))
    before = [
        Made("_key_out", int, [keys_after + group.key_out for group in groups]),
        Made("_size", int, [group.size for group in groups]),
    ]
    return table.result(canonical, [*before, *own])
