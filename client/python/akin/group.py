"""Which rows are the same thing?"""

from collections.abc import Mapping, Sequence
from typing import Any

from akin import cells, columns, names
from akin.connection import Connection
from akin.errors import Error
from akin.inputs import table_of
from akin.options import On, Options, pairs_of
from akin.tables import Column, Made, Rows, Table, Taken
from akin.v1.matching_pb2 import GroupOptions, GroupRequest, GroupResponse, Member, MergedGroup
from akin.v1.table_pb2 import Definition

_ONE_TABLE = "on: grouping has one table. Give a list of its columns."


class Group:
    """What to compare and how. It can run any number of times, and be pickled."""

    def __init__(self, on: On, options: Mapping[str, Any]):
        message = GroupOptions()
        self.options = Options([_name_first(*pair) for pair in pairs_of(on)], options, message)
        self._message = message.SerializeToString()

    def run(self, connection: Connection, rows: "Rows | Table", keys_after: int = 0) -> Any:
        """The first row's key is one more than `keys_after`."""
        options = GroupOptions.FromString(self._message)
        named = columns.names_in(self.options.references)
        named += filter(None, [options.canonical_column])
        table = table_of(rows, "the input", named)
        definition = self.options.define(table)
        for name, joined in zip(self.options.inputs, self.options.references):
            _check_name(table, name, columns.find(table, joined))
        replies = ask(connection, table, definition, options)
        members = [member for reply in replies for member in reply.members]
        if options.merge:
            return _merged(
                table, [g for reply in replies for g in reply.groups], members, keys_after
            )
        return _members(table, definition, self.options.inputs, members, keys_after)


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
    start = GroupRequest(
        start=GroupRequest.Start(definition=definition, options=options, with_members=True)
    )
    return connection.ask(GroupResponse, [start, *(GroupRequest(inputs=b) for b in table.whole())])


def _members(
    table: Table,
    definition: Definition,
    labels: Sequence[str],
    members: Sequence[Member],
    keys_after: int,
) -> Any:
    rows = range(len(members))
    canonical = [member.key_out - 1 for member in members]
    before = [
        Made("_key_in", int, [keys_after + member.key_in for member in members]),
        Made("_key_out", int, [keys_after + member.key_out for member in members]),
        Made("_score", float, [member.similarity for member in members]),
    ]
    cleaned: dict[int, str] = {}
    for column in definition.columns:
        found = columns.find(table, column.name)
        for position in found.positions:
            name = column.name if found.is_one_column else table.header[position]
            cleaned.setdefault(position, f"{name}_clean")
    after: list[Column] = [Taken(name, position, canonical) for position, name in cleaned.items()]
    fuzzy = [label for label, column in zip(labels, definition.columns) if not column.exact]
    for i, label in enumerate(fuzzy):
        scores = [member.column_similarities[i] for member in members]
        after.append(Made(f"_Similarity_{label}", float, scores))
    after.append(Made("_Confidence", float, [member.confidence for member in members]))
    return table.result(rows, before, table.own_columns(rows), after)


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
        own.append(Taken(label, column, rows))
    before = [
        Made("_key_out", int, [keys_after + group.key_out for group in groups]),
        Made("_size", int, [group.size for group in groups]),
    ]
    return table.result(canonical, before, own, [])
