"""The life of stored indexes. admin.proto says what each call and reply means."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from akin import backups, cells, columns, decisions
from akin.connection import Attempts, Connection, Watcher
from akin.errors import Error
from akin.inputs import table_of
from akin.options import On, Options, listed
from akin.rules import Keep, merge_rules
from akin.settings import File
from akin.tables import Rows, Table
from akin.v1 import admin_pb2 as api

_BACKUP_PIECE_BYTES = 1 << 20


class Admin:
    """Each call reaches one server. `source` is the name of a source in its configuration."""

    def __init__(self, connection: Connection):
        self._connection = connection

    def create(
        self,
        name: str,
        rows: "Rows | None" = None,
        *,
        key: str,
        on: On,
        source: str | None = None,
        maintain: bool = False,
        sync_seconds: int = 0,
        entities: bool = False,
        keep: Keep | None = None,
        progress: Watcher | None = None,
        **options: Any,
    ) -> api.Index:
        """Stores an index of `rows`, or of a `source`. The options are those of comparison.

        With `entities`, it also keeps its rows grouped, and `keep` has the rules for merging them.
        """
        if (rows is None) == (source is None):
            raise Error("give either `rows` or `source`.")
        comparison = Options(on, options)
        table = _reference(rows, [key, *columns.names_in(comparison.references)])
        start = api.CreateIndexRequest.Start(
            name=name,
            definition=comparison.define(table),
            source=_source(source),
            upkeep=_upkeep(maintain or None, sync_seconds or None),
        )
        start.definition.key = str(key)
        start.definition.entities = entities
        start.definition.merge_rules.extend(merge_rules(keep))
        requests = _with_table(api.CreateIndexRequest, start, table)
        return self._connection.change(api.CreateIndexResponse, requests, progress).index

    def get(self, name: str) -> api.Index:
        return self._connection.ask(api.GetIndexResponse, [api.GetIndexRequest(name=name)])[0].index

    def indexes(self) -> list[api.Index]:
        """All of them, in the order of their names."""
        found: list[api.Index] = []
        request = api.ListIndexesRequest()
        while True:
            (page,) = self._connection.ask(api.ListIndexesResponse, [request])
            found += page.indexes
            if not page.next_page_token:
                return found
            request.page_token = page.next_page_token

    def change(
        self, name: str, *, upsert: Rows = (), remove: object = ()
    ) -> api.ChangeRowsResponse:
        """Adds or replaces whole rows, and removes others by their keys: all of that, or none."""
        table = table_of(upsert, "the table of upserts")
        removed = listed(remove)
        if hasattr(remove, "columns") or any(
            len(listed(key)) != 1 or isinstance(key, Mapping) for key in removed
        ):
            raise Error('remove: give the keys alone, such as frame["id"], and not whole rows.')
        keys = ([cells.text(listed(key)[0])] for key in removed)
        request = api.ChangeRowsRequest
        requests = [request(start=request.Start(name=name, header=table.header))]
        for batch in cells.batches(keys, "the keys to remove"):
            requests.append(request(removals=[row.values[0] for row in batch.rows]))
        requests += [request(upserts=batch) for batch in table.whole()]
        return self._connection.change(api.ChangeRowsResponse, requests)

    def sync(
        self,
        name: str,
        rows: "Rows | None" = None,
        *,
        source: str | None = None,
        force: bool = False,
        progress: Watcher | None = None,
    ) -> api.SyncIndexResponse:
        """Applies the difference from `rows`, from a new `source`, or else from its own source."""
        table = _reference(rows, self.get(name).definition.header)
        start = api.SyncIndexRequest.Start(
            name=name, header=table.header if table else [], source=_source(source), force=force
        )
        requests = _with_table(api.SyncIndexRequest, start, table)
        return self._connection.change(api.SyncIndexResponse, requests, progress)

    def rebuild(
        self,
        name: str,
        rows: "Rows | None" = None,
        *,
        key: str | None = None,
        on: On | None = None,
        source: str | None = None,
        from_source: bool = False,
        maintain: bool | None = None,
        sync_seconds: int | None = None,
        entities: bool | None = None,
        keep: Keep | None = None,
        force: bool = False,
        progress: Watcher | None = None,
        **options: Any,
    ) -> api.Index:
        """Builds it again, and keeps what is not given. `on` starts the options afresh."""
        old = self.get(name).definition
        table = _reference(rows, old.header)
        new = Options(on, options).define(table, old)
        new.key = old.key if key is None else str(key)
        new.entities = old.entities if entities is None else entities
        if keep is not None or not new.entities:
            del new.merge_rules[:]
            new.merge_rules.extend(merge_rules(keep))
        start = api.RebuildIndexRequest.Start(
            name=name,
            definition=None if new == old else new,
            replace_rows=table is not None,
            force=force,
            from_source=from_source,
            source=_source(source),
            upkeep=_upkeep(maintain, sync_seconds),
        )
        requests = _with_table(api.RebuildIndexRequest, start, table)
        return self._connection.change(api.RebuildIndexResponse, requests, progress).index

    def tune(
        self, name: str, sample: Rows, *, on: On | None = None, answer: str | None = None
    ) -> api.TuneIndexResponse:
        """Refits confidence to a sample, whose column `answer` has the right key of each row."""
        index = self.get(name).definition
        table = table_of(sample, "the sample")
        compared = Options(on, {}).find_inputs(index, table)
        inputs = cells.batches(zip(*columns.input_values(table, compared)), table.owner)
        request = api.TuneIndexRequest(
            name=name,
            inputs=[row for batch in inputs for row in batch.rows],
            keys=[key or "" for key in table.texts(table.find(answer or f"ref_{index.key}"))],
        )
        return self._connection.change(api.TuneIndexResponse, [request])

    def tune_pairs(self, name: str, pairs: Rows) -> api.TuneIndexResponse:
        """Refits grouping to pairs of the index's rows: `_Key`, `_Other_key` and `_Decision`."""
        named = decisions.COLUMNS
        table = table_of(pairs, "the table of pairs", named)
        request = api.TuneIndexRequest(name=name)
        for key, other, decision in zip(*(table.texts(table.find(column)) for column in named)):
            request.pairs.add(key=key, other_key=other, decision=decision)
        if not request.pairs:
            raise Error("the table of pairs has no rows.")
        return self._connection.change(api.TuneIndexResponse, [request])

    def tune_by_decisions(self, name: str) -> api.TuneIndexResponse:
        """Refits it to the decisions that it has stored."""
        request = api.TuneIndexRequest(name=name, decisions=True)
        return self._connection.change(api.TuneIndexResponse, [request])

    def compact(self, name: str) -> api.Index:
        return self._connection.change(
            api.CompactIndexResponse, [api.CompactIndexRequest(name=name)]
        ).index

    def verify(self, name: str) -> api.VerifyIndexResponse:
        return self._connection.change(api.VerifyIndexResponse, [api.VerifyIndexRequest(name=name)])

    def back_up(self, name: str, file: File) -> api.Index:
        """Writes a copy that only its owner can read. If that fails, `file` stays as it was."""
        backups.check_replaceable(Path(file))

        def attempt(attempts: Attempts) -> api.Index:
            request = api.BackUpIndexRequest(name=name)
            replies = self._connection.stream(api.BackUpIndexResponse, [request], attempts)
            first = next(replies)
            backups.write(Path(file), (reply.data for reply in chain([first], replies)))
            return first.index

        return self._connection.retry(attempt)

    def restore(self, name: str, file: File, *, replace: bool = False) -> api.Index:
        request = api.RestoreIndexRequest
        with open(file, "rb") as backup:
            pieces = iter(lambda: backup.read(_BACKUP_PIECE_BYTES), b"")
            start = request(start=request.Start(name=name, replace=replace))
            requests = chain([start], (request(data=piece) for piece in pieces))
            return self._connection.change(api.RestoreIndexResponse, requests).index

    def drop(self, name: str, *, force: bool = False) -> api.DeleteIndexResponse:
        request = api.DeleteIndexRequest(name=name, force=force)
        return self._connection.change(api.DeleteIndexResponse, [request])


def _reference(rows: "Rows | None", if_empty: Iterable[str]) -> Table | None:
    return None if rows is None else table_of(rows, "the reference", if_empty)


def _source(name: str | None) -> api.Source | None:
    return None if name is None else api.Source(name=name)


def _upkeep(maintain: bool | None, sync_seconds: int | None) -> api.Upkeep | None:
    if maintain is None and sync_seconds is None:
        return None
    return api.Upkeep(maintain=bool(maintain), sync_seconds=sync_seconds)


def _with_table(request: Callable[..., Message], start: Message, table: Table | None) -> list[Any]:
    batches = table.whole() if table else []
    return [request(start=start), *(request(reference=batch) for batch in batches)]
