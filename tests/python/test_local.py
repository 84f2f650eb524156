"""Lookup and grouping with no server to start."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import grpc
import pandas
import pytest
from pandas.testing import assert_frame_equal
from programs import AKIN, command, eventually, firms, orders, write_csv

import akin

FIRMS = firms(100)
ORDERS = orders(FIRMS, 150)


@pytest.fixture(autouse=True)
def program(monkeypatch):
    monkeypatch.setenv("AKIN_PROGRAM", str(AKIN))


def processes_using(folder: Path) -> list[int]:
    """A private server and its companion both have their folder among their arguments."""
    found = []
    for arguments in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if bytes(folder / "akin-") in arguments.read_bytes():
                found.append(int(arguments.parent.name))
        except OSError:
            continue  # It has just ended.
    return found


def notebook(script: str, folder: Path) -> subprocess.Popen:
    """An interpreter with a process group of its own, as under a terminal or Jupyter."""
    start = (
        "import akin, os, signal, sys\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    )
    return subprocess.Popen(
        [sys.executable, "-u", "-c", f"{start}rows = [{{'name': 'Tern'}}]\n{script}"],
        env=os.environ | {"TMPDIR": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_it_gives_what_a_server_does(client, monkeypatch, capsys):
    for setting in ("AKIN_SERVER", "AKIN_TLS", "AKIN_TOKEN", "AKIN_CONFIG"):
        monkeypatch.setenv(setting, "for another server")
    frame, options = pandas.DataFrame(ORDERS), {"reference": FIRMS, "on": "name", "rest": True}
    assert_frame_equal(akin.lookup(frame, **options), client.lookup(frame, **options))
    assert akin.group(ORDERS, on="name") == client.group(ORDERS, on="name")
    assert capsys.readouterr() == ("", "")


def test_it_shows_its_progress(capsys):
    akin.lookup(ORDERS, reference=FIRMS, on="name", progress=True)
    assert f"looking up [{'#' * 24}] 150 of 150 rows" in capsys.readouterr().err
    akin.group(ORDERS, on="name", progress=True)
    assert "grouping 150 rows" in capsys.readouterr().err


def test_it_serves_nobody_else():
    with akin.LocalClient() as local, akin.Client(local.connection.settings.servers) as other:
        with pytest.raises(akin.Error) as refusal:
            other.group(FIRMS, on="name")
        assert refusal.value.code == grpc.StatusCode.UNAUTHENTICATED


def test_its_indexes_can_last(tmp_path):
    with akin.LocalClient(tmp_path / "data") as local:
        local.admin.create("firms", FIRMS, key="id", on="name")
        with pytest.raises(akin.Error, match="did not start.*data"):
            akin.LocalClient(tmp_path / "data")
    with pytest.raises(akin.Error, match="has ended"):
        local.admin.get("firms")
    with akin.LocalClient(tmp_path / "data") as local:
        assert local.lookup(FIRMS[:1], index="firms")[0]["ref_id"] == "1"
    one = write_csv(tmp_path / "one.csv", FIRMS[:1])
    assert (
        command("lookup", one, "--index", "firms", "--data-dir", tmp_path / "data")[0]["ref_id"]
        == "1"
    )


def test_a_missing_program_is_named_with_its_cure(monkeypatch, tmp_path):
    monkeypatch.delenv("AKIN_PROGRAM")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(akin.Error, match='"akin" was not found. Install'):
        akin.LocalClient()


@pytest.mark.parametrize("killed", [False, True])
def test_it_ends_with_the_interpreter_and_leaves_nothing(tmp_path, killed):
    with notebook(
        "akin.group(rows, on='name'); print('done'); sys.stdin.read()", tmp_path
    ) as python:
        assert python.stdout.readline() == "done\n"
        assert processes_using(tmp_path)
        assert [folder.stat().st_mode & 0o777 for folder in tmp_path.iterdir()] == [0o700]
        if killed:
            python.kill()
    eventually(lambda: not processes_using(tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_ends_a_call_and_the_next_one_works(tmp_path):
    script = """
akin.group(rows, on='name')
print('started')
sys.stdin.readline()
try:
    print('calling')
    akin.lookup(rows, reference=rows, on='name', progress=True)
except KeyboardInterrupt:
    print('interrupted')
for _ in range(2):
    sys.stdin.readline()
    print(akin.group(rows, on='name')[0]['name_clean'])
"""
    with notebook(script, tmp_path) as python:

        def go_on() -> str:
            print(file=python.stdin, flush=True)
            return python.stdout.readline()

        assert python.stdout.readline() == "started\n"
        first = processes_using(tmp_path)
        server = os.getpgid(first[0])
        os.kill(server, signal.SIGSTOP)  # So that the call cannot end by itself.
        assert go_on() == "calling\n"
        os.killpg(python.pid, signal.SIGINT)
        assert python.stdout.readline() == "interrupted\n"
        os.kill(server, signal.SIGCONT)
        assert go_on() == "Tern\n"
        assert processes_using(tmp_path) == first

        os.kill(server, signal.SIGKILL)
        status = Path(f"/proc/{server}/status")
        eventually(lambda: "zombie" in (text := status.read_text()) and "Threads:\t1\n" in text)
        assert go_on() == "Tern\n"
