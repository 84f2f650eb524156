"""Polars and Arrow tables give what lists of dicts do, and come back as their own sort."""

from datetime import date
from decimal import Decimal

import polars
import pyarrow
import pytest
from programs import AKIN, firms, orders

import akin

FIRMS = firms(50)
ORDERS = orders(FIRMS, 80)
TYPED = pyarrow.table(
    {
        "name": ["Tern Freight", None, "Tern Frieght"],
        "weight": pyarrow.array([0.1, 12, None], pyarrow.float32()),
        "big": [2**62 + 1, None, 3],
        "price": [Decimal("1.50"), None, Decimal("2.25")],
        "day": [date(2024, 3, 9), None, None],
        "tags": [["a"], [], None],
    }
)
SORTS = {
    polars.DataFrame: polars.from_arrow,
    pyarrow.Table: lambda table: table,
    pyarrow.RecordBatch: lambda table: table.to_batches()[0],
}


@pytest.fixture(autouse=True)
def program(monkeypatch):
    monkeypatch.setenv("AKIN_PROGRAM", str(AKIN))


@pytest.fixture(params=SORTS, ids=lambda sort: sort.__name__)
def sort(request):
    return request.param


def table(sort, rows):
    return SORTS[sort](pyarrow.Table.from_pylist(rows))


def records(sort, result):
    assert type(result) is sort
    return result.to_dicts() if sort is polars.DataFrame else result.to_pylist()


@pytest.mark.parametrize("options", [{}, {"max_matches": 3, "min_confidence": 0, "rest": True}])
def test_lookup(sort, options):
    options = {"on": ["name", ("town", "city")], **options}
    found = akin.lookup(table(sort, ORDERS), reference=table(sort, FIRMS), **options)
    assert records(sort, found) == akin.lookup(ORDERS, reference=FIRMS, **options)


@pytest.mark.parametrize("merge", [False, True])
def test_group_and_its_pairs(sort, merge):
    options = {"on": ["name", "town"], "merge": merge, "pairs": True}
    results = akin.group(table(sort, ORDERS), **options)
    assert tuple(records(sort, result) for result in results) == akin.group(ORDERS, **options)


def test_columns_keep_their_types(sort):
    typed = SORTS[sort](TYPED)
    names = TYPED.column_names
    assert akin.group(typed, on="name").select(names).equals(typed)
    found = akin.lookup(typed, reference=typed, on="name")
    assert found.select(names).equals(typed)
    first = records(sort, found)[0]
    assert [first[f"ref_{name}"] for name in names[1:5]] == [
        "0.1",
        str(2**62 + 1),
        "1.50",
        "2024-03-09",
    ]
    assert akin.lookup(typed[:0], reference=typed, on="name").schema == found.schema


def test_the_queue_goes_out_and_comes_back(sort):
    with akin.LocalClient() as client:
        client.admin.create("orders", table(sort, ORDERS), key="order", on="name", entities=True)
        for listing in (client.entities.rows, client.entities.log, client.entities.review):
            assert records(sort, listing("orders", into=sort)) == listing("orders")
        answers = table(sort, [{"_Key": 10, "_Other_key": 1, "_Decision": "same"}])
        assert client.entities.decide("orders", answers).stored == 1
        decisions = client.entities.decisions("orders", into=sort)
        assert client.entities.decide("orders", decisions).unchanged == 1


def test_a_lazy_frame_is_told_what_to_do():
    with pytest.raises(TypeError, match="collect"):
        akin.group(polars.LazyFrame(FIRMS), on="name")
