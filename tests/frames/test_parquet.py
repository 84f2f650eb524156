"""Parquet through the command, against what Arrow writes and reads."""

import json
import os
import subprocess
from datetime import date, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from programs import AKIN, command, run

LONG = Decimal("-12345678901234567890.01")
TYPED = pa.table(
    {
        "name": ["Tern Freight", "Heron Tools", "Tern Frieght"],
        "zip": ["007", "", None],
        "small": pa.array([1, None, -3], pa.int16()),
        "unsigned": pa.array([2**64 - 1, 0, None], pa.uint64()),
        "price": pa.array([Decimal("1.50"), None, LONG], pa.decimal128(24, 2)),
        "single": pa.array([0.1, None, float("inf")], pa.float32()),
        "double": [0.1 + 0.2, 1e300, None],
        "active": [True, False, None],
        "day": [date(2024, 3, 9), None, date(1, 1, 1)],
        "clock": [time(1, 2, 3, 4), None, None],
        "nanos": pa.array([1, 2, None], pa.timestamp("ns")),
        "instant": pa.array([1, 2, None], pa.timestamp("us", "UTC")),
        "bytes": [b"\xff\\x41", b"", None],
        "list": [[1, None], [], None],
        "struct": [{"a\"') BLOB": LONG, "BLOB": b"\xff", "on": date(2024, 1, 2)}, None, None],
        "map": pa.array([[(1, "a")], [], None], pa.map_(pa.int32(), pa.string())),
        "x\"); select '": ["a\0b\n.quit", "'); --", "솔"],
        "c0": ["null", "[1]", '"'],
    }
)


def failure(*arguments: object, **environment: str) -> str:
    done = subprocess.run(
        [AKIN, *arguments],
        capture_output=True,
        text=True,
        check=False,
        env=os.environ | environment,
    )
    assert done.returncode not in (0, -6, -11), done.stderr
    return done.stderr


@pytest.fixture
def typed(tmp_path):
    # DuckDB would take this name for a pattern, and the folder for a column.
    path = tmp_path / "year=2024" / "it's [a]*.parquet"
    path.parent.mkdir()
    with path.open("wb") as file:
        pq.write_table(TYPED, file)
    return path


def test_columns_pass_through_with_their_types(typed, tmp_path):
    run(AKIN, "group", typed, "--on", "name", "-o", tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet")
    for name in TYPED.column_names:
        assert written[name].equals(TYPED[name]), name
    assert (written["_key_in"].type, written["_score"].type) == (pa.int64(), pa.float64())


def test_a_job_keeps_the_types(typed, tmp_path):
    steps = [{"split": [{"when": "name = 'Heron Tools'"}, {"steps": [{"write": "out.parquet"}]}]}]
    (tmp_path / "job.yaml").write_text(json.dumps({"read": str(typed), "steps": steps}))
    run(AKIN, "cleanse", tmp_path / "job.yaml")
    assert pq.read_table(tmp_path / "out.parquet").equals(TYPED.take([0, 2]))


def test_values_become_json(typed, tmp_path):
    run(AKIN, "group", typed, "--on", "name", "-o", tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    first, second, third = (json.loads(line, parse_float=Decimal) for line in lines)
    assert [row["zip"] for row in (first, second, third)] == ["007", "", None]
    assert (first["small"], first["active"], first["list"]) == (1, True, [1, None])
    assert (first["day"], first["instant"]) == ("2024-03-09", "1970-01-01 00:00:00.000001+00")
    assert (str(first["price"]), third["price"]) == ("1.50", LONG)


def test_json_gets_types_that_hold_its_values(tmp_path):
    (tmp_path / "in.jsonl").write_text(
        '{"name":"a","n":1,"x":0.5,"long":12345678901234567890.5,"ok":true,"any":{"b":[1]}}\n'
        '{"name":"007","n":null,"x":2,"long":1,"ok":false,"any":"text"}\n'
    )
    run(AKIN, "group", tmp_path / "in.jsonl", "--on", "name", "-o", tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert written["name"] == ["a", "007"]
    assert (
        repr([written[name] for name in ("n", "x", "ok")])
        == "[[1, None], [0.5, 2.0], [True, False]]"
    )
    assert written["long"] == [Decimal("12345678901234567890.5"), 1]
    assert list(map(json.loads, written["any"])) == [{"b": [1]}, "text"]


def test_it_is_the_source_of_an_index(tmp_path):
    source, place = tmp_path / "firms.parquet", ["--data-dir", tmp_path / "data"]
    pq.write_table(pa.table({"id": [1], "name": ["Tern Freight"]}), source)
    run(AKIN, "index", "create", "f", "--reference", source, "--key", "id", "--on", "name", *place)
    pq.write_table(pa.table({"id": [1, 2], "name": ["Tern Freight", "Heron Tools"]}), source)
    run(AKIN, "index", "sync", "f", *place)
    assert [row["ref_id"] for row in command("lookup", source, "--index", "f", *place)] == [
        "1",
        "2",
    ]


def test_a_table_with_no_rows_keeps_its_columns(tmp_path):
    pq.write_table(TYPED.slice(0, 0), tmp_path / "in.parquet")
    run(AKIN, "group", tmp_path / "in.parquet", "--on", "name", "-o", tmp_path / "out.parquet")
    assert (
        pq.read_table(tmp_path / "out.parquet").select(TYPED.column_names).equals(TYPED.slice(0, 0))
    )


def test_a_file_that_is_cut_off_is_refused(typed, tmp_path):
    typed.write_bytes(typed.read_bytes()[:-20])
    assert "is not cut off" in failure("group", typed, "--on", "name", "-o", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_missing_program_is_named_with_its_cure(typed, tmp_path):
    (tmp_path / "in.csv").write_text("name\nTern\n")
    for tables in ([typed], [tmp_path / "in.csv", "-o", tmp_path / "out.parquet"]):
        assert "duckdb-cli" in failure("group", *tables, "--on", "name", PATH=str(tmp_path))
    assert not (tmp_path / "out.parquet").exists()
