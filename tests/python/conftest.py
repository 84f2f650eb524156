from collections.abc import Iterator

import pytest
from programs import Server, firms

import akin


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """It has the index "firms", which no test changes."""
    with Server(data_dir=tmp_path_factory.mktemp("data")) as server:
        with akin.Client(server.address) as client:
            client.admin.create("firms", firms(200), key="id", on=["name", "city"])
        yield server


@pytest.fixture
def client(server: Server) -> Iterator[akin.Client]:
    with akin.Client(server.address) as client:
        yield client
