"""A client in other processes, and settings that cannot work."""

import pickle
import sys

import pytest
from programs import run

import akin


def test_a_copy_that_is_closed_leaves_the_others_open(client):
    for _ in range(2):
        with pickle.loads(pickle.dumps(client)) as copy:
            assert copy.admin.get("firms").name == "firms"


def test_a_forked_process_is_refused_and_does_not_hang(server):
    script = (
        "import akin, os\n"
        f"akin.Client('{server.address}').close()\n"
        "if os.fork(): os.wait()\n"
        "else:\n"
        f"  try: akin.Client('{server.address}')\n"
        "  except akin.Error as error: print(error, flush=True)\n"
        "  os._exit(0)"
    )
    assert "spawn" in run(sys.executable, "-c", script)


def test_settings_that_cannot_work_are_named(tmp_path):
    with pytest.raises(akin.Error, match="token_file: cannot read") as failure:
        akin.Client(token_file="0123456789abcdef")
    assert "0123" not in str(failure.value)
    (tmp_path / "ca").write_text("not PEM")
    with pytest.raises(akin.Error, match="tls_ca: the file holds no certificate"):
        akin.Client(tls_ca=tmp_path / "ca")
