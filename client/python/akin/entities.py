"""What a stored index remembers beside its rows. entities.proto says what each call means."""

import getpass
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from akin import cells, decisions, questions
from akin.connection import Connection
from akin.errors import Error
from akin.inputs import new_table, table_of
from akin.names import word_of
from akin.options import On
from akin.rules import Keep, merge_rules
from akin.tables import Made, Rows, text_columns
from akin.v1 import entities_pb2 as api


class Entities:
    """Tables have the command's columns. They are lists of dicts, unless `into` is another class:
    pandas.DataFrame, polars.DataFrame or pyarrow.Table.
    """

    def __init__(self, connection: Connection):
        self._connection = connection

    def rows(self, name: str, *, into: type = list) -> Any:
        """Every row, after its `_Entity`."""
        return self._list(api.ListEntitiesRequest(name=name), into)

    def merged(self, name: str, *, keep: Keep | None = None, into: type = list) -> Any:
        """One row for each entity. `keep` replaces the index's own rules for its columns."""
        request = api.ListEntitiesRequest(name=name, merge=True, merge_rules=merge_rules(keep))
        return self._list(request, into)

    def get(
        self, name: str, entity: int | None = None, *, key: object = None
    ) -> api.GetEntityResponse:
        """One entity with its links and its history, by its id or by the key of one of its rows."""
        if (entity is None) == (key is None):
            raise Error("give either `entity` or `key`.")
        request = api.GetEntityRequest(name=name, entity=int(entity or 0), key=cells.text(key))
        return self._connection.ask(api.GetEntityResponse, [request])[0]

    def log(self, name: str, *, since: int = 0, into: type = list) -> Any:
        """Each row's change of entity after the version `since`.

        To go on later, give the last `_Version` that it had.
        """
        request = api.ListEventsRequest(name=name, since=int(since))
        replies = self._connection.ask(api.ListEventsResponse, [request])
        events = [event for reply in replies for event in reply.events]
        columns = [
            Made("_Version", int, [event.version for event in events]),
            Made("_Event", str, [word_of(api.Event.Type, event.type) for event in events]),
            Made("_Key", str, [event.key for event in events]),
            Made("_Entity", int | None, [event.entity or None for event in events]),
            Made("_Former_entity", int | None, [event.former_entity or None for event in events]),
        ]
        return new_table(into, columns)

    def review(self, name: str, *, limit: int | None = None, into: type = list) -> Any:
        """The open questions, the most useful first. Fill in `_Decision`, and call decide()."""
        request = api.ListQuestionsRequest(name=name, limit=limit)
        replies = self._connection.ask(api.ListQuestionsResponse, [request])
        asked = [question for reply in replies for question in reply.questions]
        return new_table(into, questions.as_columns(replies[0].definition, asked))

    def decide(
        self, name: str, table: Rows, *, on: On | None = None, who: str | None = None
    ) -> api.DecideResponse:
        """Stores each `_Decision` that is same, different or forget: all of them, or none.

        `table` is from review() or decisions(), or is a lookup's result with that column added.
        `on` is what that lookup had. `who` is by default the user's login name.
        """
        index = self._connection.describe(name)
        answers = table_of(table, "the table of decisions", decisions.COLUMNS)
        by_row = decisions.read(answers, index, on)
        start = api.DecideRequest.Start(name=name, who=getpass.getuser() if who is None else who)
        try:
            return self._connection.change(api.DecideResponse, decisions.requests(start, by_row))
        except Error as error:
            rows = list(by_row)
            raise error.renumbered(lambda sent: rows[sent - 1]) from None

    def decisions(self, name: str, *, into: type = list) -> Any:
        """The decisions that stand, the oldest first."""
        request = api.ListDecisionsRequest(name=name)
        replies = list(self._connection.ask(api.ListDecisionsResponse, [request]))
        index = replies[0].definition
        made = [decision for reply in replies for decision in reply.decisions]
        columns = [
            Made("_Key", str, [one.key or None for one in made]),
            Made("_Other_key", str, [one.other_key for one in made]),
            Made("_Decision", str, [word_of(api.Decision.Type, one.type) for one in made]),
            Made("_Who", str, [one.who for one in made]),
            Made("_Time", str, [_time_text(one.time) for one in made]),
            Made("_Input", str, [decisions.input_text(one.input, index) for one in made]),
        ]
        return new_table(into, columns)

    def _list(self, request: api.ListEntitiesRequest, into: type) -> Any:
        replies = self._connection.ask(api.ListEntitiesResponse, [request])
        rows: Sequence[api.EntityRow] = [row for reply in replies for row in reply.rows]
        columns = [Made("_Entity", int, [row.entity for row in rows])]
        if request.merge:
            columns.append(Made("_size", int, [row.size for row in rows]))
        values = [cells.with_nulls(row.row.values, row.row.nulls) for row in rows]
        return new_table(into, columns + text_columns(replies[0].header, values))


def _time_text(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
