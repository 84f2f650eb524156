"""Splink on one thread, given only the columns: splink_peer.py TASK OUTPUT.

It blocks on every two columns whose agreement is rare enough, and learns its weights by EM.
"""

import json
import sys
from itertools import combinations
from pathlib import Path

import duckdb
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

MOST_PAIRS_FOR_EACH_ROW = 5


def blocking_keys(database, table, columns):
    """The strictest first."""
    (rows,) = database.sql(f"select count(*) from {table}").fetchone()
    pairs = {}
    for a, b in combinations(columns, 2):
        sizes = (
            f'select count(*) n from {table} where "{a}" || "{b}" is not null group by "{a}", "{b}"'
        )
        (pairs[a, b],) = database.sql(f"select sum(n * (n - 1) / 2) from ({sizes})").fetchone()
    return [
        key for key in sorted(pairs, key=pairs.get) if pairs[key] <= MOST_PAIRS_FOR_EACH_ROW * rows
    ]


def main(folder, output):
    spec = json.loads((folder / "task.json").read_text(encoding="utf-8"))
    columns, is_lookup = spec["columns"], spec["kind"] == "lookup"
    files = {"a": "input", "b": "reference"} if is_lookup else {"a": "input"}
    database = duckdb.connect(config={"threads": 1})
    for table, file in files.items():
        database.read_csv(str(folder / f"{file}.csv"), all_varchar=True).create(table)
    keys = blocking_keys(database, max(files), columns)

    settings = SettingsCreator(
        link_type="link_only" if is_lookup else "dedupe_only",
        unique_id_column_name="id",
        blocking_rules_to_generate_predictions=[block_on(*key) for key in keys],
        comparisons=[cl.JaroWinklerAtThresholds(column, [0.92, 0.8]) for column in columns],
    )
    linker = Linker(list(files), settings, DuckDBAPI(database), input_table_aliases=list(files))
    linker.training.estimate_probability_two_random_records_match([block_on(*keys[0])], recall=0.3)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for key in keys[:3]:
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(*key))
    pairs = linker.inference.predict(threshold_match_probability=0.01)

    if is_lookup:
        best = f"""select id_l, arg_max(id_r, match_weight) ref_id, max(match_probability) p
                   from {pairs.physical_name} group by id_l"""
        query = (
            f"select id, ref_id, coalesce(p, 0) _Confidence from a left join ({best}) on id = id_l"
        )
    else:
        groups = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, 0.9)
        query = f"select id, cluster_id _key_out from {groups.physical_name}"
    database.sql(query).write_csv(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
