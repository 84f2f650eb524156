"""TLS and tokens."""

import grpc
import pytest

import akin

ROWS = [{"name": "Tern Freight"}]
MATCHING = "a-token-for-matching"
ADMIN = "a-token-for-the-admin"


@pytest.fixture
def tls(certificates):
    return ["--tls-cert", certificates / "tls.crt", "--tls-key", certificates / "tls.key"]


def by_name(server):
    return server.address.replace("127.0.0.1", "localhost")


def refusal(call, *arguments, **options):
    with pytest.raises(akin.Error) as failure:
        call(*arguments, **options)
    return failure.value.code


def test_tokens_over_tls(serve, tls, certificates, tmp_path, monkeypatch):
    (tmp_path / "matching").write_text(MATCHING)
    (tmp_path / "admin").write_text(ADMIN)
    (tmp_path / "saved").write_text(f"\ufeff# Ours\r\n{ADMIN}\r\n\r\n", encoding="utf-8")
    tokens = ["--matching-tokens", tmp_path / "matching", "--admin-tokens", tmp_path / "admin"]
    address = by_name(serve(*tls, *tokens))
    ca = certificates / "tls.crt"

    matcher = akin.Client(address, tls_ca=ca, token=MATCHING)
    assert matcher.group(ROWS, on="name")[0]["_key_out"] == 1
    assert refusal(matcher.admin.indexes) == grpc.StatusCode.PERMISSION_DENIED
    assert MATCHING not in repr(matcher.connection.settings)
    stranger = akin.Client(address, tls_ca=ca)
    assert refusal(stranger.group, ROWS, on="name") == grpc.StatusCode.UNAUTHENTICATED
    distrustful = akin.Client(address, tls=True, token=ADMIN, retry_seconds=0)
    assert refusal(distrustful.admin.indexes) == grpc.StatusCode.UNAVAILABLE

    monkeypatch.setenv("AKIN_SERVER", address)
    monkeypatch.setenv("AKIN_TLS_CA", str(ca))
    monkeypatch.setenv("AKIN_TOKEN_FILE", str(tmp_path / "saved"))
    assert akin.Client().admin.indexes() == []


def test_mutual_tls_with_replicas(serve, tls, certificates):
    crt, key = certificates / "tls.crt", certificates / "tls.key"
    pair = [serve(*tls, "--tls-client-ca", crt) for _ in range(2)]
    mine = {"tls_ca": crt, "tls_cert": crt, "tls_key": key}
    for client in (
        akin.Client([by_name(server) for server in pair], **mine),
        akin.Client(pair[0].address, tls_server_name="localhost", **mine),
    ):
        assert client.group(ROWS, on="name")[0]["_key_out"] == 1
    nameless = akin.Client(by_name(pair[0]), tls_ca=crt, retry_seconds=0)
    assert refusal(nameless.group, ROWS, on="name") == grpc.StatusCode.UNAVAILABLE


# Each is refused before a channel exists.
@pytest.mark.parametrize(
    "settings, message",
    [
        ({"server": "akin.invalid:7411", "token": ADMIN}, "in plain text"),
        ({"server": "localhost"}, "give HOST:PORT"),
        ({"token": ""}, "token: give one line"),
        ({"tls_ca": "absent.crt"}, "tls_ca: cannot read absent.crt: No such file"),
        ({"tls_cert": __file__}, "both tls_cert and tls_key"),
    ],
)
def test_unsafe_or_broken_settings(settings, message):
    with pytest.raises(akin.Error, match=message):
        akin.Client(**settings)
