"""The same columns and results as the command."""

import pandas
import pytest
from programs import as_printed, command, firms, orders, write_csv

import akin

FIRMS = firms(200)
ORDERS = orders(FIRMS, 300)


def assert_same(ours, printed):
    if isinstance(ours, pandas.DataFrame):
        ours = ours.to_dict("records")
    assert list(ours[0]) == list(printed[0])
    assert as_printed(ours) == printed


@pytest.mark.parametrize("kind", [list, pandas.DataFrame])
@pytest.mark.parametrize(
    "flags, options",
    [
        ("", {}),
        ("--max-matches 3 --min-confidence 0", {"max_matches": 3, "min_confidence": 0}),
        ("--exact town --rest --accept 0.99", {"exact": "town", "rest": True, "accept": 0.99}),
        (
            "--weight name=3 --column-threshold town=1 --distinguish city=case --threshold 0.7",
            {
                "weight": {"name": 3},
                "column_threshold": {"town": 1},
                "distinguish": {"city": "case"},
                "threshold": 0.7,
            },
        ),
        (
            "--numerals name=trailing --synonyms companies --delimiters a --ignore-symbols name",
            {
                "numerals": {"name": "trailing"},
                "synonyms": "companies",
                "delimiters": "a",
                "ignore_symbols": ["name"],
            },
        ),
    ],
)
def test_lookup_in_a_table(client, tmp_path, kind, flags, options):
    printed = command(
        *["lookup", write_csv(tmp_path / "orders.csv", ORDERS), "--on", "name,town=city"],
        *["--reference", write_csv(tmp_path / "firms.csv", FIRMS), *flags.split()],
    )
    on = ["name", ("town", "city")]
    assert_same(client.lookup(kind(ORDERS), reference=kind(FIRMS), on=on, **options), printed)


def test_lookup_in_a_stored_index(client, server, tmp_path):
    printed = command(
        *["lookup", write_csv(tmp_path / "orders.csv", ORDERS), "--on", "TOWN=City"],
        *["--index", "firms", "--server", server.address],
    )
    assert {"match", "none"} <= {row["_Verdict"] for row in printed}
    assert_same(client.lookup(ORDERS, index="firms", on={"TOWN": "City"}), printed)


@pytest.mark.parametrize("kind", [list, pandas.DataFrame])
@pytest.mark.parametrize(
    "flags, options",
    [
        ("", {}),
        ("--threshold 0.8 --exact town", {"threshold": 0.8, "exact": ["town"]}),
        (
            "--merge --canonical highest --canonical-column order",
            {"merge": True, "canonical": "highest", "canonical_column": "order"},
        ),
    ],
)
def test_group(client, tmp_path, kind, flags, options):
    table = write_csv(tmp_path / "orders.csv", ORDERS)
    printed = command("group", table, "--on", "Name,town", *flags.split())
    assert_same(client.group(kind(ORDERS), on=["Name", "town"], **options), printed)


def test_a_result_is_a_valid_input(client, tmp_path):
    once = as_printed(client.group(ORDERS, on="name"))
    with pytest.warns(UserWarning) as warned:
        twice = client.group(once, on="name")
    assert any('"_score" is now "_score_1"' in str(warning.message) for warning in warned)
    assert_same(twice, command("group", write_csv(tmp_path / "once.csv", once), "--on", "name"))


def test_chunks_give_the_same_as_the_whole(client):
    chunks = [ORDERS[:7], [], ORDERS[7:]]
    results = list(client.lookup_chunks(iter(chunks), index="firms", on={"town": "city"}))
    assert [len(result) for result in results] == [len(chunk) for chunk in chunks]
    assert results[0] + results[2] == client.lookup(ORDERS, index="firms", on={"town": "city"})


def test_a_table_may_pass_the_size_of_a_message(client):
    rows = [{"name": firm["name"], "notes": "x" * 100_000} for firm in FIRMS]
    found = client.lookup(rows, reference=rows, on="name")
    assert [(row["ref_name"], row["ref_notes"]) for row in found] == [
        (row["name"], row["notes"]) for row in rows
    ]


def test_synonyms_of_ones_own(client):
    def similarity(**options):
        rows, reference = [{"name": "Bob Tern"}], [{"name": "Robert Tern"}]
        return client.lookup(rows, reference=reference, on="name", **options)[0]["_Similarity"]

    assert similarity(synonyms=[["Bob", "Robert"]]) > similarity()


@pytest.mark.parametrize(
    "options, message",
    [
        ({"on": "name"}, "either `index` or `reference`"),
        ({"index": "firm"}, 'Did you mean "firms"'),
        ({"index": "firms"}, 'the input has no column "city". Its columns are: order, name, town'),
        ({"index": "firms", "on": "name"}, "the index compares name, city"),
        ({"index": "firms", "on": {"town": "cty"}}, 'Did you mean "city"'),
        ({"index": "firms", "exact": "city"}, "exact is part of a stored index"),
        ({"index": "firms", "threshold": 80}, "threshold"),
        ({"index": "firms", "max_matches": "all"}, "max_matches: 'all' does not fit"),
        ({"reference": FIRMS}, "name the columns to compare"),
        ({"reference": FIRMS, "on": "nmae"}, 'the reference has no column "nmae". Did you mean'),
        ({"reference": FIRMS, "on": "name", "exact": "city"}, 'exact: `on` has no column "city"'),
        ({"reference": FIRMS, "on": "name", "weight": 2}, "weight: give a dict"),
        ({"reference": FIRMS, "on": "name", "numerals": {"name": "x"}}, "one of both, leading"),
    ],
)
def test_a_mistake_is_named(client, options, message):
    with pytest.raises(akin.Error, match=message):
        client.lookup(ORDERS, **options)


def test_an_unknown_option_is_a_type_error(client):
    with pytest.raises(TypeError, match='"treshold". Did you mean "threshold"'):
        client.group(ORDERS, on="name", treshold=0.5)
