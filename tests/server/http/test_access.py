"""Who may call: tokens, TLS, local users, and the pages of other sites."""

import os
import shutil
import ssl
import subprocess
from pathlib import Path

import pytest
from programs import AKIN, eventually, run
from web import BIRDS, HTTP, Web

LOOKUP = "/v1/indexes/birds/lookup"
ROWS = {"rows": [{"name": "Heron Tools", "city": "Leeds"}]}
SITE = "http://127.0.0.1:3333"
RIGHTS = ["matching", "review", "admin"]


def token(right: str) -> str:
    return f"a-token-for-{right}-alone"


def test_each_token_has_its_right(serve, tmp_path: Path) -> None:
    for right in RIGHTS:
        (tmp_path / right).write_text(token(right))
    (tmp_path / "akin.yaml").write_text("\n".join(f"{right}_tokens: {right}" for right in RIGHTS))
    server = serve(*HTTP, "--config", tmp_path / "akin.yaml")
    Web(server, token("admin")).create("birds", BIRDS, ["name", "city"])
    for level, right in enumerate(RIGHTS):
        web = Web(server, token(right))
        assert web.get("/v1/me").json()["right"] == right
        replies = (
            web.post(LOOKUP, ROWS),
            web.get("/v1/indexes/birds/decisions"),
            web.get("/v1/indexes/birds/backup"),
        )
        assert [reply.status for reply in replies] == [200] * (level + 1) + [403] * (2 - level)

    for stranger in Web(server), Web(server, token("nobody")):
        for path in (
            "/v1/me",
            "/openapi.json",
            "/v1/indexes/birds/columns",
            "/v1/indexes/none/suggest",
            "/reconcile/birds/preview?id=1",
        ):
            reply = stranger.get(path)
            assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert stranger.post(LOOKUP, ROWS).error(401)
    assert Web(server).get("/reconcile/none").json()["authentication"]["scheme"] == "bearer"
    assert Web(server, token("nobody")).get("/reconcile/birds").error(401)

    assert server.metric('akin_calls_total{code="OK",method="Lookup"') == 3
    assert server.metric('akin_calls_total{code="PERMISSION_DENIED"') == 3
    eventually(lambda: '"method":"BackUpIndex","code":"PERMISSION_DENIED"' in server.log())
    assert "a-token" not in server.log()


def test_tls_with_client_certificates(serve, certificates: Path, tmp_path: Path) -> None:
    for name in "tls.crt", "tls.key":
        shutil.copy(certificates / name, tmp_path)
    crt, key = certificates / "tls.crt", certificates / "tls.key"
    flags = (
        "--tls-cert",
        tmp_path / "tls.crt",
        "--tls-key",
        tmp_path / "tls.key",
        "--tls-client-ca",
        crt,
    )
    server = serve(*HTTP, *flags)
    context = ssl.create_default_context(cafile=crt)
    web = Web(server, tls=context)
    with pytest.raises(OSError):
        web.get("/v1/me")
    with pytest.raises(OSError):
        Web(server).get("/v1/me")

    context.load_cert_chain(crt, key)
    web.create("birds", BIRDS, ["name", "city"])
    assert len(web.post_lines(LOOKUP, ROWS["rows"] * 5000).lines()) == 5000
    assert web.get("/reconcile/birds").json()["schemaSpace"].startswith("https://localhost:")
    assert web.get("/v1/me", Origin=f"http://localhost:{web.port}").error(403)
    decision = {"type": "same", "input": ROWS["rows"][0], "other_key": "1"}
    web.post("/v1/indexes/birds/decisions", {"decisions": [decision]}).json()
    assert web.get("/v1/indexes/birds/decisions").json()["decisions"][0]["who"] == "localhost"

    (tmp_path / "tls.crt").write_text("half of a renewal")
    assert web.get("/v1/me").json()
    renewal = (
        "req -x509 -key tls.key -subj /CN=renewed -addext subjectAltName=DNS:localhost -out tls.crt"
    )
    run("openssl", *renewal.split(), cwd=tmp_path)
    with pytest.raises(ssl.SSLCertVerificationError):
        web.get("/v1/me")
    context.load_verify_locations(tmp_path / "tls.crt")
    assert web.get("/v1/me").json()


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can run a command as another user.")
def test_with_no_tokens_other_users_are_refused(web: Web) -> None:
    for path in "/v1/indexes", "/v1/me", "/reconcile/birds", "/reconcile/birds/preview?id=1":
        said = run("curl", "-q", "--silent", "--noproxy", "*", web.url + path, user=65534)
        assert "only the user who started it" in said


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--http", "0.0.0.0:0"], "beyond loopback"),
        (["--http", "a:b"], "--http: cannot listen"),
        (["--http-origins", "*"], "give each site in full"),
        (["--http-origins", SITE + "/project"], "give each site in full"),
    ],
)
def test_unsafe_settings_are_refused(tmp_path: Path, flags: list[str], message: str) -> None:
    command = [AKIN, "serve", "--data-dir", tmp_path, "--listen", "127.0.0.1:0", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=100)
    assert done.returncode != 0
    assert message in done.stderr


def test_other_sites_can_neither_read_nor_change(web: Web) -> None:
    for origin in SITE, "null", f"http://127.0.0.1:{web.port}.example":
        for method in "GET", "DELETE", "OPTIONS":
            reply = web.call(method, "/v1/indexes/birds", Origin=origin)
            assert "--http-origins" in reply.error(403)
            assert "Access-Control-Allow-Origin" not in reply.headers
    renamed = f"rebound.example:{web.port}"
    assert "--http-hosts" in web.get("/v1/indexes", Host=renamed, Origin=f"http://{renamed}").error(
        403
    )
    for path, mode in (
        ("/reconcile/birds?callback=f", "no-cors"),
        ("/v1/indexes/birds/backup", "navigate"),
    ):
        assert web.get(path, Sec_Fetch_Site="cross-site", Sec_Fetch_Mode=mode).error(403)

    own = web.get("/v1/indexes/birds", Origin=web.url, Sec_Fetch_Site="same-origin")
    assert own.json()["index"]["row_count"] == 3
    assert own.headers["X-Content-Type-Options"] == "nosniff"
    assert web.get("/v1/me", Host=f"LOCALHOST:{web.port}").json()


def test_the_configuration_allows_origins_and_names(serve, tmp_path: Path) -> None:
    settings = f"http: 127.0.0.1:0\nhttp_origins: [{SITE}/, 'HTTPS://App.example:443']\nhttp_hosts: akin.example"
    (tmp_path / "akin.yaml").write_text(settings)
    web = Web(serve("--config", tmp_path / "akin.yaml"))
    for origin in SITE, "https://app.example":
        asked = web.call("OPTIONS", LOOKUP, Origin=origin, Access_Control_Request_Method="POST")
        assert (asked.status, asked.headers["Access-Control-Allow-Origin"]) == (204, origin)
        assert "Authorization" in asked.headers["Access-Control-Allow-Headers"]
        assert (
            web.post(LOOKUP, ROWS, Origin=origin).headers["Access-Control-Allow-Origin"] == origin
        )
    assert web.get("/v1/me", Origin="http://127.0.0.1:3334").error(403)
    assert web.get("/v1/me", Host="akin.example").json()
    assert web.get("/v1/me", Host="akin.example.org").error(403)
