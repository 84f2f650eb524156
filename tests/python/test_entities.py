"""Entities, decisions, pairs and suggestions, with the columns and results of the command."""

import getpass

import pandas
import pytest
from programs import as_printed, command, firms, orders, write_csv

import akin

PEOPLE = [
    {"id": 1, "name": "Tern Freight", "city": "Leeds", "seen": "2024-01-05", "from": "web"},
    {"id": 2, "name": "TERN FREIGHT", "city": "Leeds", "seen": "2024-03-01", "from": "crm"},
    {"id": 3, "name": "Heron Tools", "city": "Bristol", "seen": None, "from": "web"},
    {"id": 4, "name": "Avocet Bakery", "city": "Dundee", "seen": None, "from": "web"},
]
ON = ["name", "city"]
FIRMS = firms(60)
ORDERS = orders(FIRMS, 200)


@pytest.fixture
def own(serve):
    """A client of a new server with the index "people", which has entities."""
    with akin.Client(serve().address) as client:
        client.admin.create(
            "people", PEOPLE, key="id", on=ON, entities=True, keep={"seen": "newest:seen"}
        )
        yield client


def assert_printed(client, rows, *arguments):
    printed = command(*arguments, "--server", client.connection.settings.servers[0])
    assert list(rows[0]) == list(printed[0])
    assert as_printed(rows) == printed


def entity_of(client):
    return {int(row["id"]): row["_Entity"] for row in client.entities.rows("people")}


def test_rows_merged_rows_and_the_log(own):
    entities = entity_of(own)
    assert entities[1] == entities[2] != entities[3]
    assert_printed(own, own.entities.rows("people"), "entities", "people")
    merged = own.entities.merged("people", keep={"name": "preferred:from:crm,web"})
    assert (merged[0]["_size"], merged[0]["name"], merged[0]["seen"]) == (
        2,
        "TERN FREIGHT",
        "2024-03-01",
    )
    assert_printed(
        own, merged, "entities", "people", "--merge", "--keep", "name=preferred:from:crm,web"
    )
    assert own.entities.get("people", key=2) == own.entities.get("people", entities[2])

    version = own.admin.get("people").version
    own.admin.change("people", upsert=[{**PEOPLE[2], "id": 5}], remove=4)
    log = own.entities.log("people", since=version)
    assert {(event["_Key"], event["_Event"], event["_Entity"]) for event in log} == {
        ("5", "joined", entities[3]),
        ("4", "ended", None),
    }
    assert_printed(own, log, "entities", "people", "--since", version)
    with pytest.raises(akin.Error, match="keep: give"):
        own.entities.merged("people", keep="newest")


def test_a_rebuild_keeps_entities_and_their_rules_unless_told(own):
    rebuilt = own.admin.rebuild("people", on="name").definition
    assert rebuilt.entities and [rule.by for rule in rebuilt.merge_rules] == ["seen"]
    own.admin.create("plain", PEOPLE, key="id", on=ON)
    assert own.admin.rebuild("plain", entities=True, keep="longest").entity_count == 3


def test_a_lookup_gives_the_entity(own, tmp_path):
    inputs = [{"name": "Tern Frieght", "city": "Leeds"}, {"name": "Qwyx", "city": "Zzz"}]
    found = own.lookup(inputs, index="people")
    assert [row["_Entity"] for row in found] == [entity_of(own)[1], None]
    assert_printed(
        own, found, "lookup", write_csv(tmp_path / "in.csv", inputs), "--index", "people"
    )
    assert own.lookup(pandas.DataFrame(inputs), index="people")["_Entity"].dtype == "Int64"


def test_decisions_are_followed_listed_and_taken_back(own):
    same = {"_Key": 3, "_Other_key": 4.0, "_Decision": " Same"}
    assert own.entities.decide("people", [same], who="Kim").stored == 1
    assert entity_of(own)[3] == entity_of(own)[4]
    assert_printed(own, own.entities.decisions("people"), "decisions", "people")
    listed = own.entities.decisions("people", into=pandas.DataFrame)
    assert listed[["_Decision", "_Who"]].values.tolist() == [["same", "Kim"]]
    assert own.entities.decide("people", listed.assign(_Decision="forget")).forgotten == 1
    assert entity_of(own)[3] != entity_of(own)[4]


@pytest.mark.parametrize(
    "wrong, message",
    [
        ({"_Decision": "sane"}, 'row 3 .*Did you mean "same"'),
        ({"_Other_key": 99}, "row 3"),
        ({"_Other_key": None}, "row 3 .*_Other_key is blank"),
        ({"_Key": None}, "row 3 .*_Key is blank"),
    ],
)
def test_a_wrong_decision_is_named_and_changes_nothing(own, wrong, message):
    sound = {"_Key": 3, "_Other_key": 4, "_Decision": "same"}
    with pytest.raises(akin.Error, match=message):
        own.entities.decide("people", [{**sound, "_Decision": None}, sound, {**sound, **wrong}])
    assert own.entities.decisions("people") == []


def test_kept_reviews_go_out_as_a_frame_and_come_back(own):
    own.admin.create("firms", FIRMS, key="id", on=ON)
    inputs = [{"firm": FIRMS[0]["name"][:8], "city": ""}]
    options = {"index": "firms", "on": {"firm": "name"}, "min_confidence": 0, "accept": 1}
    (found,) = own.lookup(inputs, keep_reviews=True, **options)
    assert found["_Verdict"] == "review"
    assert_printed(own, own.entities.review("firms"), "review", "firms")
    queue = own.entities.review("firms", into=pandas.DataFrame)
    queue["_Decision"] = "same"
    assert own.entities.decide("firms", queue).stored == 1
    assert own.entities.review("firms") == []
    assert own.entities.decisions("firms")[0]["_Who"] == getpass.getuser()
    assert own.lookup(inputs, **options)[0]["_Verdict"] == "match"

    assert own.entities.decide("firms", [{**found, "_Decision": "forget"}]).forgotten == 1
    assert own.lookup(inputs, **options) == [found]


def test_the_queue_of_an_index_with_entities(own):
    own.admin.create("orders", ORDERS, key="order", on=["name", "town"], entities=True)
    assert_printed(own, own.entities.review("orders", limit=5), "review", "orders", "--limit", 5)


def test_tuning_by_decisions(own):
    own.admin.create("firms", FIRMS, key="id", on=ON)
    found = own.lookup(ORDERS, index="firms", on={"town": "city"}, min_confidence=0)
    words = {"match": "same", "review": "different"}
    own.entities.decide(
        "firms", [{**row, "_Decision": words.get(row["_Verdict"])} for row in found]
    )
    own.admin.tune_by_decisions("firms")
    assert own.admin.get("firms").tuned


def test_one_to_one_spans_all_batches_and_chunks(client, tmp_path, monkeypatch):
    monkeypatch.setattr(akin.cells, "BATCH_BYTES", 200)
    options = {"index": "firms", "on": {"town": "city"}, "one_to_one": True}
    found = client.lookup(ORDERS, **options)
    given = [row["ref_id"] for row in found if row["ref_id"]]
    assert 40 < len(given) == len(set(given))
    arguments = ["--index", "firms", "--on", "town=city", "--one-to-one"]
    assert_printed(client, found, "lookup", write_csv(tmp_path / "in.csv", ORDERS), *arguments)
    chunks = client.lookup_chunks([ORDERS[:70], [], ORDERS[70:]], **options)
    assert list(chunks) == [found[:70], [], found[70:]]


def test_pairs(client, tmp_path):
    grouped, pairs = client.group(ORDERS, on=["name", "town"], pairs=True)
    assert grouped == client.group(ORDERS, on=["name", "town"])
    table = write_csv(tmp_path / "in.csv", ORDERS)
    arguments = ["--on", "name,town", "-o", tmp_path / "out.csv", "--pairs", "-"]
    assert_printed(client, pairs, "group", table, *arguments)


def test_suggest(own):
    found = own.suggest("her", index="people")
    assert found[0]["name"] == "Heron Tools"
    assert_printed(own, found, "suggest", "people", "her")
    assert own.suggest("bristol", index="people", columns="name") == []
