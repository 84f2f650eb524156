"""What the tests in Python share: real servers, and the command to compare results with."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from programs import Server

for name in [name for name in os.environ if name.startswith("AKIN_") and name != "AKIN_BUILD"]:
    del os.environ[name]


@pytest.fixture
def serve(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Server]]:
    """Starts servers with the given flags, and stops them after the test."""
    with ExitStack() as running:
        yield lambda *flags, **where: running.enter_context(
            Server(*flags, **{"data_dir": tmp_path_factory.mktemp("data"), **where})
        )


@pytest.fixture(scope="session")
def certificates(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with tls.crt and tls.key, for the name localhost, signed by themselves."""
    folder = tmp_path_factory.mktemp("tls")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    files = "-addext subjectAltName=DNS:localhost -keyout tls.key -out tls.crt"
    subprocess.run(["openssl", *request.split(), *files.split()], cwd=folder, check=True)
    return folder
