"""Two executors and two servers give what one machine does."""

import os
import sys
from collections import defaultdict
from datetime import date
from decimal import Decimal

import pytest
from programs import TOWNS, Server, firms, orders
from pyspark.sql import SparkSession

import akin
import akin.spark

FIRMS = firms(1000)
ORDERS = orders(FIRMS, 6000)
# Blanks of every kind are equal in an exact column, and so are these spellings.
ORDERS += [
    {"order": 9000 + n, "name": "Tern Freight", "town": town}
    for n, town in enumerate([None, "", " ", "Sao Paulo", "ＳÃＯ PAULO"])
]
ON = ["name", ("town", "city")]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    os.environ["SPARK_WORKER_DIR"] = str(tmp_path_factory.mktemp("workers"))
    settings = {
        "spark.ui.enabled": False,
        "spark.sql.shuffle.partitions": 4,
        "spark.sql.execution.arrow.maxRecordsPerBatch": 400,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.executorEnv.PYTHONPATH": os.environ["PYTHONPATH"],
    }
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
    with builder.getOrCreate() as session:
        yield session


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with (
        Server(data_dir=tmp_path_factory.mktemp("data")) as first,
        Server(data_dir=tmp_path_factory.mktemp("data")) as second,
    ):
        for server in (first, second):
            akin.Client(server.address).admin.create("firms", FIRMS, key="id", on=["name", "city"])
        yield first, second


@pytest.fixture
def client(pair):
    return akin.Client([server.address for server in pair])


@pytest.fixture
def alone(pair):
    return akin.Client(pair[0].address)


@pytest.fixture
def frame(spark):
    rows = [tuple(row.values()) for row in ORDERS]
    return spark.createDataFrame(rows, "order long, name string, town string").repartition(8)


def collected(frame):
    return sorted((row.asDict() for row in frame.collect()), key=lambda row: row["order"])


def without_keys(rows):
    """Each row names its canonical row by that row's own number."""
    order = {row["_key_in"]: row["order"] for row in rows}
    assert len(order) == len(rows)
    return [{**row, "_key_in": None, "_key_out": order[row["_key_out"]]} for row in rows]


def test_lookup(client, alone, pair, frame):
    before = [server.answers() for server in pair]
    found = akin.spark.lookup(client, frame, index="firms", on=ON, max_matches=2, rest=True)
    rows = collected(found)
    assert all(server.answers() > count for server, count in zip(pair, before))
    expected = alone.lookup(ORDERS, index="firms", on=ON, max_matches=2, rest=True)
    assert found.columns == list(expected[0])
    assert rows == expected


def test_lookup_in_another_frame(spark, client, alone, frame):
    reference = spark.createDataFrame([tuple(row.values()) for row in FIRMS], list(FIRMS[0]))
    found = akin.spark.lookup(client, frame, reference=reference, on=ON)
    assert collected(found) == alone.lookup(ORDERS, reference=FIRMS, on=ON)


def test_a_table_of_one_part_is_grouped_as_on_one_machine(client, alone, frame):
    options = {"on": ["name", "town"], "exact": "town"}
    grouped = collected(akin.spark.group(client, frame, **options))
    assert without_keys(grouped) == without_keys(alone.group(ORDERS, **options))


def test_parts_give_the_groups_of_one_machine_at_a_threshold(client, alone, frame):
    options = {"on": ["name", "town"], "exact": "town", "threshold": 0.8}
    grouped = collected(akin.spark.group(client, frame, part_rows=1, **options))
    assert len({row["_key_in"] // 10**10 for row in grouped}) == len(TOWNS) + 1

    def groups(rows):
        members = defaultdict(list)
        for row in rows:
            members[row["_key_out"]].append(row["order"])
        return sorted(members.values())

    assert groups(grouped) == groups(alone.group(ORDERS, **options))


def test_each_part_is_learned_as_on_one_machine_whatever_the_partitions(client, alone, frame):
    options = {"on": ["name", "town"], "exact": "town"}
    grouped = collected(akin.spark.group(client, frame, part_rows=2000, **options))
    assert (
        collected(akin.spark.group(client, frame.coalesce(1), part_rows=2000, **options)) == grouped
    )
    parts = defaultdict(list)
    for row in grouped:
        parts[row["_key_in"] // 10**10].append(row)
    assert len(parts) > 2
    for rows in parts.values():
        inputs = [{name: row[name] for name in frame.columns} for row in rows]
        assert without_keys(rows) == without_keys(alone.group(inputs, **options))


def test_types_and_odd_names_survive(spark, client):
    schema = (
        "order long, `firm.name` string, part int, cost decimal(8,2), day date, tags array<int>"
    )
    rows = [
        (2**62 + 1, "Tern Freight", 7, Decimal("1.50"), date(2024, 2, 29), [1, None]),
        (2**62 + 2, "TERN FREIGHT", 7, None, None, None),
        (2**62 + 3, "Tern Freight", None, None, None, []),
    ]
    frame = spark.createDataFrame(rows, schema)
    options = {"on": ["firm.name", "part"], "exact": "part"}
    reference = [{"firm.name": "Tern Freight", "part": "7"}]
    found = akin.spark.lookup(client, frame, reference=reference, **options)
    assert found.dtypes[:6] == frame.dtypes
    assert [tuple(row.values())[:6] for row in collected(found)] == rows
    assert [row["ref_part"] for row in collected(found)] == ["7", "7", None]
    merged = akin.spark.group(client, frame, merge=True, **options)
    assert merged.dtypes[2:] == frame.dtypes
    assert [(row["_size"], row["cost"]) for row in collected(merged)] == [(2, 1.5), (1, None)]
    assert akin.spark.group(client, frame.limit(0), **options).count() == 0


def test_joined_columns_and_details(spark, client, alone):
    homes = [{"order": n, "road": "서울 마포구 물빛로", "no": f"{n} 3층"} for n in range(1, 61)]
    reference = [{"home": f"서울특별시 마포구 물빛로 {n}"} for n in range(1, 61)]
    frame = spark.createDataFrame([tuple(row.values()) for row in homes], list(homes[0]))
    options = {"reference": reference, "on": {"road+no": "home"}, "detail": True}
    found = collected(akin.spark.lookup(client, frame, **options))
    assert {row["_Detail_home"] for row in found} == {"3층"}
    assert found == alone.lookup(homes, **options)

    options = {"on": ["no+order", "road", "road+no"], "exact": ["no+order", "road"]}
    grouped = collected(akin.spark.group(client, frame, **options))
    assert without_keys(grouped) == without_keys(alone.group(homes, **options))
    with pytest.raises(akin.Error, match="not joined"):
        akin.spark.group(client, frame, on="road+no", exact="road+no")


def test_kinds_reach_every_task(client, alone, frame):
    options = {"on": ["name", "town"], "exact": "town"}
    kind = {"kind": {"name": "code"}}
    grouped = without_keys(collected(akin.spark.group(client, frame, **options, **kind)))
    assert grouped == without_keys(alone.group(ORDERS, **options, **kind))
    assert grouped != without_keys(alone.group(ORDERS, **options))


def test_a_lookup_gives_the_entity(alone, frame):
    alone.admin.create("grouped", FIRMS, key="id", on=["name", "city"], entities=True)
    found = collected(akin.spark.lookup(alone, frame, index="grouped", on=ON))
    assert found == alone.lookup(ORDERS, index="grouped", on=ON)
    assert {row["_Entity"] is None for row in found} == {True, False}


def test_what_parts_would_break_is_refused(client, frame):
    for option in ("one_to_one", "keep_reviews"):
        with pytest.raises(akin.Error, match=f"{option} is not for Spark"):
            akin.spark.lookup(client, frame, index="firms", on=ON, **{option: True})
    with pytest.raises(akin.Error, match="pairs is not for Spark"):
        akin.spark.group(client, frame, on="town", exact="town", pairs=True)


def test_mistakes_are_found_before_any_task_runs(client, frame):
    with pytest.raises(akin.Error, match='no column "city"'):
        akin.spark.lookup(client, frame, index="firms")
    with pytest.raises(akin.Error, match="spread by an exact column"):
        akin.spark.group(client, frame, on="name")
