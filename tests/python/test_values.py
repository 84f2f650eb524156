"""How Python's values are compared, and that they come back as they were."""

import sys
from datetime import date, datetime
from decimal import Decimal

import numpy
import pandas
import pytest
from pandas.testing import assert_frame_equal
from programs import run

import akin
from akin.cells import text


@pytest.mark.parametrize(
    "value, expected",
    [
        *[(gap, None) for gap in (None, float("nan"), pandas.NA, pandas.NaT, Decimal("NaN"))],
        (numpy.float32("nan"), None),
        ("", ""),
        ("nan", "nan"),
        (12.0, "12"),
        (numpy.float32(12), "12"),
        (numpy.float32(0.1), "0.1"),
        (12.5, "12.5"),
        (float("inf"), "inf"),
        (2**63 - 1, "9223372036854775807"),
        (numpy.int64(2**63 - 1), "9223372036854775807"),
        (Decimal("1.2E+3"), "1200"),
        (Decimal("12.50"), "12.50"),
        (date(2024, 2, 29), "2024-02-29"),
        (pandas.Timestamp("2024-02-29"), "2024-02-29"),
        (datetime.fromisoformat("2024-02-29T08:30"), "2024-02-29 08:30:00"),
        (numpy.datetime64("NaT"), None),
        (numpy.datetime64("2024-02-29T00:00:00.000000000"), "2024-02-29"),
        (datetime.fromisoformat("2024-02-29T08:30+09:00"), "2024-02-28 23:30:00+00:00"),
        (pandas.Timedelta(days=10), "864000"),
        (numpy.timedelta64(2, "m"), "120"),
        ("서울".encode(), "서울"),
    ],
)
def test_text(value, expected):
    assert text(value) == expected


def typed_frame():
    return pandas.DataFrame(
        {
            "name": ["Tern Freight", "Heron Tools", "Tern Frieght", None],
            "zip": [12, 34, 12, None],
            "big": pandas.array([2**62 + 1, None, 3, 4], dtype="Int64"),
            "kind": pandas.Categorical(["a", "b", "a", None]),
            "seen": pandas.to_datetime(["2024-01-01", None, "2024-03-01", "2024-04-01"], utc=True),
            7: [[1], {}, (), Decimal(1)],
        },
        index=pandas.MultiIndex.from_tuples(
            [("x", 9), ("x", 9), ("y", 2), ("a", 1)], names=["p", "q"]
        ),
    )


REFERENCE = [
    {"name": "Tern Freight", "zip": "12", "phone": None},
    {"name": "Tern Freight Ltd", "zip": "12", "phone": ""},
    {"name": "Heron Tools", "zip": "34", "phone": "007"},
]


def test_lookup_keeps_a_frames_index_values_and_types(client):
    frame = typed_frame()
    found = client.lookup(frame, reference=REFERENCE, on=["name", "zip"], exact="zip")
    assert_frame_equal(found.iloc[:, :6], typed_frame())
    assert_frame_equal(frame, typed_frame())
    assert found["ref_zip"].tolist() == ["12", "34", "12", None]
    assert found["ref_phone"].tolist() == [None, "007", None, None]


def test_several_matches_repeat_the_index(client):
    frame = typed_frame().iloc[2:]
    found = client.lookup(frame, reference=REFERENCE, on="name", max_matches=2, threshold=0.5)
    assert_frame_equal(found.iloc[:, :6], frame.iloc[[0, 0, 1]])
    assert found["ref_phone"].tolist() == [None, "", None]


def test_group_keeps_a_frames_index_values_and_types(client):
    frame = typed_frame()
    grouped = client.group(frame, on=["name", "zip"], threshold=0.8)
    assert_frame_equal(grouped.iloc[:, 3:9], frame)
    assert grouped["_key_out"].iloc[0] == grouped["_key_out"].iloc[2]
    assert grouped["zip_clean"].dtype == frame["zip"].dtype


def test_merging_fills_blanks_with_the_members_own_values(client):
    rows = [
        {"name": "Tern Freight", "rank": 2, "since": None, "fax": None},
        {"name": "TERN FREIGHT", "rank": 1, "since": date(2020, 1, 2)},
    ]
    merged = client.group(rows, on="name", merge=True, canonical="highest", canonical_column="rank")
    assert merged == [{"_key_out": 1, "_size": 2, **rows[0], "since": date(2020, 1, 2)}]


def test_a_merged_value_comes_from_its_own_group(client):
    rows = [{0: "a", 1: None, 2: 9}, {0: "a", 1: 7, 2: 1}, {0: "zzzz", 1: "7", 2: 1}]
    merged = client.group(rows, on=0, merge=True, canonical="highest", canonical_column=2)
    assert [row[1] for row in merged] == [7, "7"]


def test_synonyms_may_be_the_rows_of_a_table(client):
    synonyms = [{"word": "zebra", "other": "horse", "third": None}]
    found = client.lookup([{"a": "zebra"}], reference=[{"a": "horse"}], on="a", synonyms=synonyms)
    assert found[0]["ref_a"] == "horse"


@pytest.mark.parametrize("rows", [pandas.DataFrame({"id": [1]}), [{"id": 1}], [(1, "Tern")]])
def test_whole_rows_are_not_taken_for_keys(client, rows):
    with pytest.raises(akin.Error, match="keys alone"):
        client.admin.change("firms", remove=rows)


def test_empty_tables(client):
    assert client.lookup([], index="firms") == []
    assert client.group([], on="name") == []
    assert client.lookup([{"name": "Tern"}], reference=[], on="name")[0]["_Verdict"] == "none"
    frame = typed_frame()
    for call in (client.group, lambda rows, on: client.lookup(rows, reference=REFERENCE, on=on)):
        assert_frame_equal(call(frame.iloc[:0], on="name"), call(frame, on="name").iloc[:0])


def test_what_is_no_table_is_refused(client):
    with pytest.raises(TypeError, match="a list of dicts or a pandas DataFrame"):
        client.group({"name": ["Tern"]}, on="name")
    with pytest.raises(akin.Error, match='2 columns named "a"'):
        client.group(pandas.DataFrame([[1, 2]], columns=["a", "a"]), on="a")
    with pytest.raises(akin.Error, match="row 2 of the input is not valid Unicode"):
        client.group([{"name": "a"}, {"name": "\udcb0"}], on="name")


def test_pandas_is_not_needed(server):
    script = (
        "import sys, akin\n"
        f"rows = akin.Client('{server.address}').group([{{'name': 'Tern'}}], on='name')\n"
        "print(rows[0]['name_clean'], 'pandas' in sys.modules)"
    )
    assert run(sys.executable, "-c", script) == "Tern False\n"
