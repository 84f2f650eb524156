"""What akin sends to SQL Server through FreeTDS, and what it makes of the answers."""

import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from programs import AKIN
from tds_mock import Error, Reply, Rows, Statement, TdsMock, Value

Copy = Callable[[str, str], subprocess.CompletedProcess[str]]


def texts(*rows: list[Value]) -> Reply:
    return [Rows({f"c{i}": "nvarchar" for i in range(len(rows[0]))}, rows)]


def identity(statement: Statement) -> Reply:
    catalog, _, schema, name = statement.values
    return texts([f"{catalog or 'shop'} {schema or 'dbo'}.{name}"])


@pytest.fixture
def server() -> Iterator[TdsMock]:
    with TdsMock() as mock:
        mock.on("WHERE 1 = 0", [Error(208, "Invalid object name.")])
        mock.on("@@SERVERNAME", identity)
        mock.on(r"count\(\*\)", [Rows({"": "int"}, [[0]])])
        mock.on("^INSERT", [1])
        yield mock


def add_table(server: TdsMock, quoted: str, columns: dict[str, str], *details: list[Value]) -> None:
    """Each of `details` has a name, type, length, scale, default and code page."""
    server.on(f"FROM {quoted} WHERE 1 = 0", [Rows(columns)])
    if details:
        server.on("sys.columns", texts(*details))


@pytest.fixture
def copy(tmp_path: Path) -> Copy:
    """Runs a job that copies a table, or the text of a CSV file."""

    def copy(source: str, destination: str) -> subprocess.CompletedProcess[str]:
        if "\n" in source:
            (tmp_path / "in.csv").write_text(source)
            source = "in.csv"
        job = tmp_path / "job.yaml"
        job.write_text(json.dumps({"read": source, "steps": [{"write": destination}]}))
        return subprocess.run([AKIN, "cleanse", job], capture_output=True, text=True, check=False)

    return copy


def output(run: subprocess.CompletedProcess[str]) -> str:
    assert run.returncode == 0, run.stderr
    return run.stdout


def refusal(run: subprocess.CompletedProcess[str], server: TdsMock) -> str:
    assert run.returncode != 0
    assert not server.sent("COMMIT")
    return run.stderr


def inserted(server: TdsMock) -> list[list[Value]]:
    return [statement.values for statement in server.sent("^INSERT")]


def test_a_new_table_keeps_every_digit(server: TdsMock, copy: Copy) -> None:
    server.on("^SELECT price", [Rows({"price": "decimal"}, [["12345678901234567.8901"]])])
    server.on("^CREATE", lambda _: add_table(server, '"t"', {"price": "decimal"}) or [])
    output(copy(f"{server.address}#(SELECT price FROM p)", f"{server.address}#t"))
    assert '"price" decimal(38, 4)' in server.sent("^CREATE")[0].sql
    assert inserted(server) == [["12345678901234567.8901"]]
    assert server.sent("COMMIT")


def test_dates_are_sent_so_that_every_language_reads_them_alike(
    server: TdsMock, copy: Copy
) -> None:
    add_table(server, '"t"', {"d": "datetime"}, ["d", "datetime", None, 3, None, None])
    dates = {
        "2024-03-09 14:30:00": "2024-03-09T14:30:00",
        "2024-03-09": "2024-03-09T00:00:00",
        "2024/3/9 4:30": "2024-03-09T04:30:00",
        "2024-03-09 14:30:00.1200000": "2024-03-09T14:30:00.120",
        "2024-03-09 2:30 PM": "20240309 2:30 PM",
        "09/03/2024": "09/03/2024",
    }
    output(copy("\n".join(["d", *dates]), f"{server.address}#t"))
    assert inserted(server) == [[sent] for sent in dates.values()]


@pytest.mark.parametrize(
    ("kind", "details", "value", "reason"),
    [
        ("nvarchar", ["varchar", 9, 0, None, 1252], "서울", "code page 1252"),
        ("decimal", ["money", None, 4, None, None], "0.00005", "round"),
        ("datetime", ["datetime", None, 3, None, None], "2024-03-09 23:59:59.999", "round"),
        ("bit", ["bit", None, 0, None, None], "2", "neither 0 nor 1"),
    ],
)
def test_a_value_that_the_server_would_change_is_refused(
    server: TdsMock, copy: Copy, kind: str, details: list[Value], value: str, reason: str
) -> None:
    add_table(server, '"t"', {"a": kind}, ["a", *details])
    assert reason in refusal(copy(f"a\n{value}\n", f"{server.address}#t"), server)


def test_text_that_a_code_page_has_is_sent(server: TdsMock, copy: Copy) -> None:
    add_table(server, '"t"', {"a": "nvarchar"}, ["a", "varchar", 9, 0, None, 949])
    output(copy("a\n똠방\n", f"{server.address}#t"))
    assert inserted(server) == [["똠방"]]


def test_on_delete_set_default_is_a_cascade(server: TdsMock, copy: Copy) -> None:
    add_table(server, '"t"', {"a": "int"})
    server.on("delete_referential_action <> 0", texts(["dbo", "child"]))
    assert "also change dbo.child" in refusal(copy("a\n1\n", f"{server.address}#t"), server)
    assert not server.sent("^DELETE")


@pytest.mark.parametrize(
    ("number", "reason"), [(2628, "too long"), (50000, "a trigger"), (9420, "number is 9420")]
)
def test_an_error_shows_no_value(server: TdsMock, copy: Copy, number: int, reason: str) -> None:
    add_table(server, '"t"', {"a": "nvarchar"})
    server.on("^INSERT", [Error(number, "Truncated value: 's3cret'.")])
    message = refusal(copy("a\ns3cret\n", f"{server.address}#t"), server)
    assert reason in message
    assert "s3cret" not in message


def test_schemas_tell_tables_apart(server: TdsMock, copy: Copy) -> None:
    add_table(server, r'"\w+"."customers"', {"a": "int"})
    server.on('^SELECT "a" FROM', [Rows({"a": "int"}, [[1]])])
    source = f"{server.address}#staging.customers"
    assert "also read" in refusal(copy(source, f"{server.address}#shop.staging.customers"), server)
    output(copy(source, f"{server.address}#dbo.customers"))
    assert [s.sql for s in server.sent("^DELETE")] == ['DELETE FROM "dbo"."customers"']


def test_the_table_behind_a_view_is_kept(server: TdsMock, copy: Copy) -> None:
    add_table(server, '"[tv]"', {"a": "int"})
    server.on('^SELECT "a" FROM', [Rows({"a": "int"}, [[1]])])
    view = texts(["CREATE VIEW v AS SELECT a FROM [dbo].[t] WITH (NOLOCK)"])
    server.on("sys.sql_modules", lambda s: view if s.values[0] == '"v"' else [])
    message = refusal(copy(f"{server.address}#v", f"{server.address}#t"), server)
    assert "holds the rows behind" in message


@pytest.mark.parametrize(
    ("name", "quoted"),
    [("[dbo].[t]", '"dbo"."t"'), ("[orders]", '"orders"'), ("db.dbo.t", '"db"."dbo"."t"')],
)
def test_names(server: TdsMock, copy: Copy, name: str, quoted: str) -> None:
    add_table(server, quoted, {"a": "int"})
    output(copy("a\n1\n", f"{server.address}#{name}"))
    assert server.sent("^INSERT")[0].sql.startswith(f"INSERT INTO {quoted} ")
    assert bool(server.sent('"db".sys.foreign_keys')) == name.startswith("db.")


def test_numbers_read_as_people_write_them(server: TdsMock, copy: Copy) -> None:
    columns = {"f": "float", "r": "real", "d": "decimal", "b": "bit"}
    server.on("^SELECT x", [Rows(columns, [[0.07, 0.07, "-0.5000", 0]])])
    assert output(copy(f"{server.address}#(SELECT x)", "-")).split()[1] == "0.07,0.07,-0.5000,0"


@pytest.mark.parametrize("statement", ["^DELETE", "^INSERT"])
def test_an_error_after_a_triggers_result_is_seen(
    server: TdsMock, copy: Copy, statement: str
) -> None:
    add_table(server, '"t"', {"a": "int"})
    server.on(statement, [1, Rows({"x": "int"}, [[1]]), Error(50000, "No.")])
    assert "a trigger" in refusal(copy("a\n1\n", f"{server.address}#t"), server)


def test_a_procedure_gives_its_rows_or_its_late_error(server: TdsMock, copy: Copy) -> None:
    rows = Rows({"a": "int"}, [[7]])
    server.on("^EXEC good", [3, rows])
    server.on("^EXEC bad", [3, rows, Error(50000, "No.")])
    assert output(copy(f"{server.address}#(EXEC good)", "-")).split() == ["a", "7"]
    assert "raised an error" in refusal(copy(f"{server.address}#(EXEC bad)", "-"), server)


def test_long_text_is_sent_whole_and_not_as_ntext(server: TdsMock, copy: Copy) -> None:
    add_table(server, '"t"', {"a": "nvarchar"})
    text = "긴😀" * 3000
    output(copy(f"a\nshort\n{text}\n", f"{server.address}#t"))
    assert inserted(server) == [["short"], [text]]
    assert server.sent("^INSERT")[1].declared == "@P1 NVARCHAR(MAX)"


def test_an_identity_column_takes_the_numbers_given(server: TdsMock, copy: Copy) -> None:
    add_table(server, '"t"', {"id": "int"}, ["id", "int", None, 0, "identity", None])
    output(copy("id\n7\n", f"{server.address}#t"))
    before, insert, after = server.sent("INSERT")
    assert before == Statement('SET IDENTITY_INSERT "t" ON', [])
    assert insert.values == ["7"]
    assert after == Statement('SET IDENTITY_INSERT "t" OFF', [])


def test_reading_asks_for_a_snapshot(server: TdsMock, copy: Copy) -> None:
    server.on("^SELECT a", [Rows({"a": "int"}, [[7]])])
    output(copy(f"{server.address}#(SELECT a FROM other.dbo.t)", "-"))
    assert not server.sent("SNAPSHOT")
    server.statements.clear()
    output(copy(f"{server.address}#(SELECT a FROM t)", "-"))
    level, _ = server.sent("LEVEL SNAPSHOT|^SELECT a")
    assert "snapshot_isolation_state = 1" in level.sql
    assert level.declared is None
