"""The admin calls."""

from itertools import pairwise

import grpc
import pandas
import pytest
from programs import firms, orders, write_csv

import akin

FIRMS = firms(100)


@pytest.fixture
def client(serve, tmp_path):
    write_csv(tmp_path / "firms.csv", FIRMS)
    (tmp_path / "akin.yaml").write_text("sources: {crm: {table: firms.csv}}")
    with akin.Client(serve("--config", tmp_path / "akin.yaml").address) as client:
        client.admin.create("firms", pandas.DataFrame(FIRMS), key="id", on="name")
        yield client


def key_of(client, name, index="firms"):
    return client.lookup([{"name": name}], index=index, threshold=1)[0]["ref_id"]


def test_create_list_and_drop(client):
    stages = []
    index = client.admin.create(
        "crm", source="crm", key="id", on="name", sync_seconds=600, progress=stages.append
    )
    assert (index.row_count, index.source.name, index.upkeep.sync_seconds) == (100, "crm", 600)
    assert stages
    with pytest.raises(akin.Error) as refusal:
        client.admin.create("crm", FIRMS, key="id", on="name")
    assert refusal.value.code == grpc.StatusCode.ALREADY_EXISTS
    assert [index.name for index in client.admin.indexes()] == ["crm", "firms"]
    client.admin.drop("crm")
    assert [index.name for index in client.admin.indexes()] == ["firms"]


def test_change(client):
    new = {"name": "Tern Freight", "city": None, "id": 500.0}
    difference = client.admin.change("firms", upsert=[new], remove=[1, "2"]).difference
    assert (difference.inserted, difference.removed) == (1, 2)
    assert (key_of(client, "Tern Freight"), key_of(client, FIRMS[0]["name"])) == ("500", None)
    assert client.admin.change("firms", remove=500).difference.removed == 1
    assert client.admin.compact("firms").pending_changes == 0
    assert client.admin.verify("firms").index.row_count == 98


def test_sync(client):
    assert client.admin.sync("firms", FIRMS[:60]).difference.removed == 40
    with pytest.raises(akin.Error) as refusal:
        client.admin.sync("firms", [])
    assert refusal.value.code == grpc.StatusCode.FAILED_PRECONDITION
    assert client.admin.sync("firms", source="crm").difference.inserted == 40
    assert client.admin.sync("firms").difference.unchanged == 100


def test_rebuild_keeps_what_it_is_not_given(client):
    client.admin.rebuild("firms", on=["name", "city"], exact="city", synonyms=[["Ltd", "Limited"]])
    with pytest.raises(akin.Error, match="only 5 rows, and the index has 100"):
        client.admin.rebuild("firms", FIRMS[:5])
    index = client.admin.rebuild("firms", FIRMS[:5], distinguish={"name": "case"}, force=True)
    name, city = index.definition.columns
    assert (index.row_count, len(name.distinguish), city.exact) == (5, 1, True)
    assert len(client.admin.get("firms").definition.synonyms) == 1
    index = client.admin.rebuild("firms", on=["name", "city"], source="crm")
    assert (index.row_count, index.definition.columns[1].exact) == (100, False)


def test_tune(client):
    assert client.admin.tune("firms", client.lookup(orders(FIRMS, 200), index="firms")).index.tuned


def test_tune_pairs_and_group_with_the_index(client):
    # The branches of a firm are to count as one. Firms that follow each other share a word.
    words = [firm["name"].split()[0] for firm in FIRMS]
    rows = [
        {"id": f"{i}{side}", "name": f"{words[i]} {words[50 + i // 4]} {side}"}
        for i in range(40)
        for side in ("North", "South")
    ]
    client.admin.create("branches", rows, key="id", on="name")
    pairs = [
        {"_Key": a["id"], "_Other_key": b["id"], "_Decision": "different" if i % 2 else "same"}
        for i, (a, b) in enumerate(pairwise(rows))
    ]
    pairs.append({"_Key": "0North", "_Other_key": "9North", "_Decision": None})
    tuning = client.admin.tune_pairs("branches", pairs)
    assert (tuning.pair_count, tuning.index.tuned) == (79, True)

    titles = [{"title": row["name"]} for row in rows]
    grouped = client.group(titles, index="branches", on={"title": "name"})
    keys = [row["_key_out"] for row in grouped]
    assert sum(a == b for a, b in zip(keys[::2], keys[1::2])) >= 36
    assert len(set(keys)) >= 38
    assert "_Similarity_title" in grouped[0]
    strict = client.group(
        titles, index="branches", on={"title": "name"}, column_threshold={"title": 1}
    )
    assert len({row["_key_out"] for row in strict}) == 80
    with pytest.raises(akin.Error, match="part of a stored index"):
        client.group(rows, index="branches", kind={"name": "text"})


def test_back_up_and_restore(client, tmp_path):
    backup = tmp_path / "backups" / "firms.akin"
    backup.parent.mkdir()
    assert client.admin.back_up("firms", backup).row_count == 100
    with pytest.raises(akin.Error):
        client.admin.back_up("absent", backup)
    assert list(backup.parent.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o077 == 0
    assert client.admin.restore("copy", backup).row_count == 100
    assert key_of(client, FIRMS[6]["name"], "copy") == "7"


def test_a_backup_replaces_only_a_backup(client, tmp_path):
    before = (tmp_path / "firms.csv").read_text()
    with pytest.raises(akin.Error, match="not a backup"):
        client.admin.back_up("firms", tmp_path / "firms.csv")
    assert (tmp_path / "firms.csv").read_text() == before
    for _ in range(2):
        assert client.admin.back_up("firms", tmp_path / "copy").row_count == 100


def test_an_unfinished_backup_has_no_name_for_a_kill_to_leave(tmp_path):
    def pieces():
        yield b"first "
        assert list(tmp_path.iterdir()) == []
        yield b"last"

    akin.backups.write(tmp_path / "copy", pieces())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"first last"]


def test_a_backup_is_private_where_files_need_names(tmp_path, monkeypatch):
    monkeypatch.delattr("os.O_TMPFILE")
    akin.backups.write(tmp_path / "copy", [b"whole"])
    (file,) = tmp_path.iterdir()
    assert (file.name, file.read_bytes(), file.stat().st_mode & 0o077) == ("copy", b"whole", 0)
