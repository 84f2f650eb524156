"""Which rows are the same thing?"""

from collections.abc import Mapping, Sequence
from typing import Any

from akin import cells
from akin.connection import Connection
from akin.errors import Error
from akin.inputs import table_of
from akin.options import On, Options
from akin.tables import Column, Made, Rows, Table, Taken
from akin.v1.matching_pb2 import GroupOptions, GroupRequest, GroupResponse, Member, MergedGroup
from akin.v1.table_pb2 import Definition


class Group:
    """What to compare and how. It can run any number of times, and be pickled."""

    def __init__(self, on: On, options: Mapping[str, Any]):
        message = GroupOptions()
        self.options = Options(on, options, message)
        self._message = message.SerializeToString()
        if self.options.inputs != self.options.references:
            raise Error("on: grouping has one table. Give a list of its columns.")

    def run(self, connection: Connection, rows: "Rows | Table", keys_after: int = 0) -> Any:
        """The first row's key is one more than `keys_after`."""
        options = GroupOptions.FromString(self._message)
        named = [*self.options.inputs, *filter(None, [options.canonical_column])]
        table = table_of(rows, "the input", named)
        definition = self.options.define(table)
        replies = ask(connection, table, definition, options)
        members = [member for reply in replies for member in reply.members]
        if options.merge:
            return _merged(
                table, [g for reply in replies for g in reply.groups], members, keys_after
            )
        return _members(table, definition, members, keys_after)


def ask(
    connection: Connection, table: Table, definition: Definition, options: GroupOptions
) -> list[GroupResponse]:
    start = GroupRequest(
        start=GroupRequest.Start(definition=definition, options=options, with_members=True)
    )
    return connection.ask(GroupResponse, [start, *(GroupRequest(inputs=b) for b in table.whole())])


def _members(
    table: Table, definition: Definition, members: Sequence[Member], keys_after: int
) -> Any:
    rows = range(len(members))
    canonical = [member.key_out - 1 for member in members]
    before = [
        Made("_key_in", int, [keys_after + member.key_in for member in members]),
        Made("_key_out", int, [keys_after + member.key_out for member in members]),
        Made("_score", float, [member.similarity for member in members]),
    ]
    after: list[Column] = [
        Taken(f"{column.name}_clean", table.find(column.name), canonical)
        for column in definition.columns
    ]
    for i, column in enumerate(column for column in definition.columns if not column.exact):
        scores = [member.column_similarities[i] for member in members]
        after.append(Made(f"_Similarity_{column.name}", float, scores))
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
