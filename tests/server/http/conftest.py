from collections.abc import Iterator

import pytest
from programs import Server, firms
from web import BIRDS, HTTP, Web


@pytest.fixture(scope="session")
def web(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Web]:
    """Its server has the indexes "birds" and "firms", which no test changes."""
    with Server(*HTTP, data_dir=tmp_path_factory.mktemp("data")) as server:
        web = Web(server)
        web.create("birds", BIRDS, ["name", "city"])
        web.create("firms", firms(200), ["name", "city"])
        yield web
