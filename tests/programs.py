"""The akin program, as a command and as a server, and tables to give it."""

import csv
import io
import os
import random
import re
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("AKIN_BUILD", ROOT / "build"))
AKIN = BUILD / "akin"


def run(*command: object, **options) -> str:
    """The standard output of a program that must succeed."""
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def command(*arguments: object) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(run(AKIN, *arguments))))


def write_csv(path: Path, rows: list[dict]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def as_printed(rows: list[dict]) -> list[dict[str, str]]:
    """As the command writes them to a file."""

    def text(value: object) -> str:
        return f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)

    return [{name: text(value) for name, value in row.items()} for row in rows]


def eventually(probe: Callable[[], object]):
    deadline = time.monotonic() + 120
    while not (result := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class Server:
    """`akin serve` on loopback. It is ready when it has been made."""

    def __init__(self, *flags: object, data_dir: Path, listen: str = "127.0.0.1:0"):
        self.data_dir = data_dir
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        places = ["--data-dir", data_dir, "--listen", listen, "--metrics-listen", "127.0.0.1:0"]
        self.process = subprocess.Popen([AKIN, "serve", *places, *flags], stderr=self._log)
        try:
            eventually(lambda: '"ready"' in self.log() or self.process.poll() is not None)
            assert self.process.poll() is None, self.log()
        except BaseException:
            self.kill()
            raise
        self.address = self.logged("address")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
        self._log.close()

    def log(self) -> str:
        return Path(self._log.name).read_text()

    def logged(self, field: str) -> str:
        return re.search(f'"{field}":"([^"]+)"', self.log())[1]

    def metric(self, start: str) -> float:
        """The sum of the samples whose lines start so."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.logged('metrics')}/metrics") as page:
            lines = page.read().decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(start))

    def answers(self) -> float:
        return self.metric("akin_answers_total")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


TOWNS = ["Leeds", "Bristol", "Norwich", "Dundee", "São Paulo", "경주시"]


def firms(count: int) -> list[dict]:
    """Invented, and always the same."""
    dice = random.Random(1)

    def word() -> str:
        return "".join(dice.choice("bdfgklmnprstv") + dice.choice("aeiou") for _ in range(4))

    return [
        {"id": n, "name": f"{word()} {word()} Ltd".title(), "city": dice.choice(TOWNS)}
        for n in range(1, count + 1)
    ]


def orders(reference: list[dict], count: int) -> list[dict]:
    """Copies of those rows as people type them, and a tenth that mean none of them."""
    dice = random.Random(2)
    rows = []
    for n in range(1, count + 1):
        firm = dice.choice(reference)
        slip = dice.randrange(len(firm["name"]))
        name = firm["name"][:slip] + firm["name"][slip + 1 :] + dice.choice(["", "", " Unit 4"])
        town = dice.choice([str, str.upper, str.lower])(firm["city"])
        rows.append({"order": n, "name": name if n % 10 else f"Qwyx {n}", "town": town})
    return rows
