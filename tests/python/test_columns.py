"""Joined columns, kinds, details and explanations, as the command has them."""

import pandas
import pytest
from programs import as_printed, command, write_csv

import akin
from akin.v1.table_pb2 import KIND_ADDRESS, KIND_EMAIL, KIND_TEXT

HOMES = [
    {
        "id": str(n),
        "city": "서울특별시 마포구",
        "road": "물빛로",
        "no": str(n),
        "lot": f"솔내동 {n}00",
    }
    for n in range(1, 61)
]
WHOLE = "city+road+no|city+lot"
TYPED = [
    {"home": "서울 마포구 물빛로 7 101동 1203호", "old": ""},
    {"home": "", "old": "서울 마포구 솔내동 900"},
    {"home": "zzzz", "old": ""},
]


@pytest.mark.parametrize("kind", [list, pandas.DataFrame])
@pytest.mark.parametrize(
    "inputs, reference, on, flags, options",
    [
        (TYPED, HOMES, ("home|old", WHOLE), "--detail --rest", {"detail": True, "rest": True}),
        (TYPED, HOMES, ("home", WHOLE), "--kind home=text", {"kind": {"home": "text"}}),
        (HOMES, TYPED, ("city+road+no", "home"), "--weight home=2", {"weight": {"home": 2}}),
    ],
)
def test_lookup(client, tmp_path, kind, inputs, reference, on, flags, options):
    printed = command(
        *["lookup", write_csv(tmp_path / "in.csv", inputs), "--on", "=".join(on)],
        *["--reference", write_csv(tmp_path / "ref.csv", reference), *flags.split()],
    )
    ours = client.lookup(kind(inputs), reference=kind(reference), on=[on], **options)
    ours = ours if kind is list else ours.to_dict("records")
    assert list(ours[0]) == list(printed[0])
    assert as_printed(ours) == printed


@pytest.mark.parametrize("on", [(WHOLE, WHOLE), ("home", WHOLE), ("road+no", "road")])
def test_group(client, tmp_path, on):
    printed = command("group", write_csv(tmp_path / "in.csv", HOMES), "--on", "=".join(on))
    ours = client.group(HOMES, on=[on])
    assert list(ours[0]) == list(printed[0])
    assert as_printed(ours) == printed


@pytest.mark.parametrize("on", [("lot", "road+no"), ("road", "no"), ("road+no", "city+lot")])
def test_grouping_has_one_table(client, on):
    with pytest.raises(akin.Error, match="grouping has one table"):
        client.group(HOMES, on=[on])


def test_a_stored_index_gives_details_and_explains(serve):
    with akin.Client(serve().address) as client:
        assert client.admin.create("homes", HOMES, key="id", on=WHOLE).kinds == [KIND_ADDRESS]
        found = client.lookup(TYPED, index="homes", on={"home|old": WHOLE}, detail=True)
        assert [(row["ref_id"], row["_Detail_home|old"]) for row in found] == [
            ("7", "101동 1203호"),
            ("9", ""),
            (None, ""),
        ]
        # This input has only one of the alternatives.
        (row,) = client.lookup([{"city": "서울 마포구", "lot": "솔내동 500"}], index="homes")
        assert (row["ref_id"], row["_Similarity_city+lot"] > 0) == ("5", True)

        typed, on = {"home": "서울 마포구 물빛로 55"}, {"home": WHOLE}
        (best,) = client.explain(typed, index="homes", on=on)
        assert best.row == HOMES[54]
        (other,) = client.explain(typed, index="homes", on=on, row=23)
        assert (other.row["id"], other.verdict) == ("23", "review")
        assert other.reasons[0] == "house numbers differ: 55, 23"
        assert other.evidence.rival.row[0] == "55"
        assert client.explain(typed, reference=HOMES, on=on, row=("no", "23")) == [other]
        with pytest.raises(akin.Error, match="no row"):
            client.explain(typed, index="homes", on=on, row=99)


def test_a_detected_kind_is_not_pinned_by_a_rebuild(serve):
    mails = [{"id": n, "a": f"user{n}@example.com", "b": f"{n}@example.org"} for n in range(60)]
    with akin.Client(serve().address) as client:
        admin = client.admin
        assert admin.create("x", [], key="id", on="a|b").definition.header == ["id", "a", "b"]
        assert admin.change("x", upsert=mails).index.kinds == [KIND_EMAIL]
        homes = [{"id": n, "a": f"서울 마포구 물빛로 {n}", "b": ""} for n in range(1, 61)]
        assert admin.rebuild("x", homes, weight={"a|b": 2}).kinds == [KIND_ADDRESS]
        assert admin.rebuild("x", kind={"a|b": "text"}).kinds == [KIND_TEXT]
        with pytest.raises(akin.Error, match="recognised as an address"):
            client.lookup(homes, index="x", detail=True)


def test_a_missing_part_is_named(client):
    with pytest.raises(akin.Error, match='reference has no column "raod". Did you mean "road"'):
        client.lookup(TYPED, reference=HOMES, on={"home": "city+raod"})
    with pytest.raises(akin.Error, match='the input has no column "new"'):
        client.lookup(TYPED, reference=HOMES, on={"home|new": WHOLE})
