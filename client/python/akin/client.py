"""The way in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Self, overload

from akin import cells
from akin.admin import Admin
from akin.connection import Connection
from akin.entities import Entities
from akin.explanation import Explanation
from akin.groups import Group
from akin.inputs import new_table
from akin.lookups import Lookup
from akin.options import On, listed
from akin.progress import Progress
from akin.settings import File, Settings, read, variable
from akin.tables import Kind, Made, Rows, text_columns
from akin.v1.matching_pb2 import RowChoice, SuggestRequest, SuggestResponse


class Client:
    """A connection to one server, or to several replicas. Any number of threads may share it.

    `server` is HOST:PORT, or a list of those. The settings are those of the command's flags, and
    so are the environment variables that stand in for them. `timeout` bounds a whole call, in
    seconds. A call that finds no server tries again for `retry_seconds`.
    """

    def __init__(
        self,
        server: str | Sequence[str] | None = None,
        *,
        tls: bool = False,
        tls_ca: File | None = None,
        tls_cert: File | None = None,
        tls_key: File | None = None,
        tls_server_name: str | None = None,
        token: str | None = None,
        token_file: File | None = None,
        trust_network: bool = False,
        timeout: float | None = None,
        retry_seconds: float = 10,
    ):
        if server is None:
            server = variable("server") or "127.0.0.1:7411"
        servers = server.split(",") if isinstance(server, str) else server
        ca = read("tls_ca", tls_ca)
        certificate = read("tls_cert", tls_cert)
        server_name = tls_server_name or variable("tls_server_name")
        if token is None and (tokens := read("token_file", token_file)) is not None:
            lines = map(str.strip, tokens.decode("utf-8-sig", "replace").splitlines())
            token = next((line for line in lines if line and not line.startswith("#")), "")
        token = variable("token") if token is None else token
        settings = Settings(
            servers=tuple(address.strip() for address in servers),
            tls=tls or _is_on("tls") or (ca, certificate, server_name) != (None, None, None),
            ca=ca,
            certificate=certificate,
            key=read("tls_key", tls_key),
            server_name=server_name,
            token=token and token.strip(),
            trust_network=trust_network or _is_on("trust_network"),
            timeout=None if timeout == math.inf else timeout,
            retry_seconds=retry_seconds,
        )
        self._attach(Connection(settings))

    def _attach(self, connection: Connection) -> None:
        self.connection = connection
        self.admin = Admin(connection)
        self.entities = Entities(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def lookup(
        self,
        rows: Kind,
        *,
        index: str | None = None,
        reference: Rows | None = None,
        on: On | None = None,
        progress: bool | None = False,
        **options: Any,
    ) -> Kind:
        """Each row with the reference row that it means, in the columns of `akin lookup`.

        Give `index`, the name of a stored index, or `reference`, a table, with the columns to
        compare in `on`. The other options are the command's, such as `max_matches=3`.
        `progress` shows a bar: always if True, and if None then for a slow call that is watched.
        """
        with Progress(progress) as bar:
            result: Kind = Lookup(index, reference, on, options).run_one(self.connection, rows, bar)
        return result

    def lookup_chunks(
        self,
        chunks: Iterable[Kind],
        *,
        index: str | None = None,
        reference: Rows | None = None,
        on: On | None = None,
        **options: Any,
    ) -> Iterator[Kind]:
        """Like lookup(), for an input of any length: it holds one chunk at a time.

        With `one_to_one` it holds them all, since each answer depends on every row.
        """
        return Lookup(index, reference, on, options).run(self.connection, chunks)

    def explain(
        self,
        values: Mapping[str, Any],
        *,
        index: str | None = None,
        reference: Rows | None = None,
        on: On | None = None,
        row: object = None,
        **options: Any,
    ) -> list[Explanation]:
        """Why the input with these `values` gets each of its matches, the best first.

        With `row` it explains that reference row, however unlikely it is. Give a key of a stored
        index, or a pair (column, value).
        """
        column, value = row if isinstance(row, tuple) else ("", row)
        against = None if row is None else RowChoice(column=str(column), value=cells.text(value))
        return Lookup(index, reference, on, options).explain(self.connection, values, against)

    def suggest(
        self,
        text: str,
        *,
        index: str,
        limit: int | None = None,
        columns: str | Iterable[str] = (),
        filters: Mapping[str, object] | None = None,
        into: type = list,
    ) -> Any:
        """The best rows for `text` that is still being typed. See Entities for `into`.

        `columns` are the fuzzy columns to search, and `filters` has values of exact ones.
        """
        request = SuggestRequest(
            index=index,
            text=text,
            limit=limit,
            columns=map(str, listed(columns)),
            filters={str(name): cells.text(value) or "" for name, value in (filters or {}).items()},
        )
        (reply,) = self.connection.ask(SuggestResponse, [request])
        found = reply.matches
        made = text_columns(reply.header, [cells.with_nulls(one.row, one.nulls) for one in found])
        if any(one.entity for one in found):
            made.append(Made("_Entity", int, [one.entity for one in found]))
        return new_table(into, [*made, Made("_score", float, [one.score for one in found])])

    @overload
    def group(
        self,
        rows: Kind,
        *,
        on: On | None = None,
        index: str | None = None,
        pairs: Literal[False] = False,
        **options: Any,
    ) -> Kind: ...
    @overload
    def group(
        self,
        rows: Kind,
        *,
        on: On | None = None,
        index: str | None = None,
        pairs: Literal[True],
        **options: Any,
    ) -> tuple[Kind, Kind]: ...
    def group(
        self,
        rows: Any,
        *,
        on: On | None = None,
        index: str | None = None,
        pairs: bool = False,
        progress: bool | None = False,
        **options: Any,
    ) -> Any:
        """Each row with its group, in the columns of `akin group`, and with its options.

        With `index`, that stored index gives the compared columns, their kinds and the tuning.
        With `pairs`, it gives two tables: that one, and the pairs of rows that were scored.
        """
        with Progress(progress) as bar:
            return Group(on, options, index).run(self.connection, rows, pairs=pairs, progress=bar)


def _is_on(setting: str) -> bool:
    return (variable(setting) or "0").lower() not in ("0", "false", "no", "off")
