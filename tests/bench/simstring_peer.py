"""SimString on a lookup task of one column: simstring_peer.py TASK SCRATCH_FILE. Prints JSON.

It searches by the cosine of bigrams, with spaces removed, and lowers the threshold for the inputs
that found nothing. Only its own program is timed, and not the choice among what it finds.
"""

import json
import math
import os
import resource
import subprocess
import sys
from itertools import islice, pairwise
from pathlib import Path

sys.dont_write_bytecode = True
from run import rows_of

SAMPLE = 5_000


def simstring(lines, *options):
    """Gives its output, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(
        ["simstring", "--unicode", "--quiet", *options],
        input="".join(f"{line}\n" for line in lines),
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        encoding="utf-8",
        capture_output=True,
        check=True,
    ).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def closest(query, candidates):
    def cosine(text):
        return len(set(pairwise(query)) & set(pairwise(text))) / math.sqrt(len(text))

    return max(candidates, key=cosine)


def main(folder, database):
    (column,) = json.loads((folder / "task.json").read_text(encoding="utf-8"))["columns"]

    def texts(table):
        return ((row["id"], "".join(row[column].split())) for row in rows_of(folder / table))

    reference = {text: key for key, text in texts("reference.csv")}
    inputs = dict(islice(texts("input.csv"), SAMPLE))
    _, building = simstring(reference, "--build", "--ngram=2", f"--database={database}")

    answers, searching = {}, 0
    for threshold in (0.8, 0.65, 0.5):
        open_texts = {text for text in inputs.values() if text not in answers}
        options = f"--database={database}", f"--threshold={threshold}", "-e"
        output, seconds = simstring(open_texts, *options)
        searching += seconds
        for line in output.replace("\n\t", "\t").splitlines():
            query, *candidates = line.split("\t")
            if candidates:
                answers[query] = reference[closest(query, candidates)]

    truth = [tuple(row.values()) for row in rows_of(folder / "truth.csv")]
    hits = [answers.get(inputs[key]) == wanted for key, wanted in truth if key in inputs]
    figures = {
        "build_cpu_s": round(building, 2),
        "lookups_per_cpu_s": round(len(inputs) / searching),
        "top1": round(sum(hits) / len(hits), 4),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] + ".db")
