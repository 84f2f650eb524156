"""The Reconciliation Service API 0.2."""

import json
import urllib.parse

import pytest
from web import HTTP, Reply, Web

SERVICE = "/reconcile/birds"
TYPES = [{"id": "birds", "name": "birds"}]


def ask(web: Web, service: str = SERVICE, **form: object) -> Reply:
    body = urllib.parse.urlencode({name: json.dumps(value) for name, value in form.items()})
    return web.post(service, body, Content_Type="application/x-www-form-urlencoded")


def found(web: Web, query: dict, service: str = SERVICE) -> list[tuple[str, bool]]:
    candidates = ask(web, service, queries={"q0": query}).json()["q0"]["result"]
    return [(candidate["id"], candidate["match"]) for candidate in candidates]


def follow(web: Web, service: dict, query: str) -> dict:
    url = service["service_url"] + service["service_path"]
    return web.get(f"{url.removeprefix(web.url)}?{query}").json()


def test_a_batch_of_queries(web: Web) -> None:
    queries = {
        "a": {
            "query": "heron tols",
            "type": "birds",
            "limit": 1,
            "properties": [{"pid": "city", "v": "leeds"}],
        },
        "b": {"query": "qwyx"},
    }
    results = ask(web, queries=queries).json()
    (heron,) = results["a"]["result"]
    features = {feature["id"]: feature["value"] for feature in heron.pop("features")}
    assert heron.pop("score") == pytest.approx(100 * features["confidence"])
    assert heron == {
        "id": "1",
        "name": "Heron Tools",
        "description": "Leeds",
        "type": TYPES,
        "match": True,
    }
    assert results["b"] == {"result": []}
    by_get = web.get(SERVICE + "?" + urllib.parse.urlencode({"queries": json.dumps(queries)}))
    assert by_get.body == ask(web, queries=queries).body


def test_properties_tell_namesakes_apart(web: Web) -> None:
    rows = [
        {"id": "a/1", "first": "Mina", "last": "Okafor", "city": "Leeds", "year": 1990},
        {"id": "a/2", "first": "Mina", "last": "Okafor", "city": "Dundee", "year": 1985},
    ]
    web.create("namesakes", rows, ["first+last", "city"])

    def candidates(text: str, **properties: object) -> list[tuple[str, bool]]:
        given = [{"pid": name, "v": value} for name, value in properties.items()]
        return found(web, {"query": text, "properties": given}, "/reconcile/namesakes")

    assert sorted(candidates("Mina Okafor")) == [("a/1", False), ("a/2", False)]
    assert candidates("Mina Okafor", city="Dundee")[0] == ("a/2", True)
    assert candidates("Mina", last="Okafor", city=[{"id": "Q1", "name": "Leeds"}, "Hull"])[0] == (
        "a/1",
        True,
    )
    assert [key for key, _ in candidates("Mina Okafor", year=1985)] == ["a/2"]
    assert candidates("a/2")[0] == ("a/2", False)


def test_the_manifest_leads_to_each_service(web: Web) -> None:
    manifest = web.get(SERVICE).json()
    assert "0.2" in manifest["versions"]
    assert manifest["defaultTypes"] == TYPES
    assert {"name", "identifierSpace", "schemaSpace"} <= set(manifest)
    assert "authentication" not in manifest

    suggest = manifest["suggest"]
    assert [
        one["name"]
        for one in follow(web, suggest["entity"], "prefix=tern+fr&spell=always")["result"]
    ] == ["Tern Freight"]
    assert follow(web, suggest["entity"], "prefix=tern+fr&cursor=1")["result"] == []
    assert follow(web, suggest["entity"], "prefix=3")["result"][0]["name"] == "한빛전자"
    assert follow(web, suggest["property"], "prefix=Ci")["result"] == [
        {"id": "city", "name": "city"}
    ]
    assert follow(web, suggest["type"], "prefix=b")["result"] == TYPES
    proposal = follow(web, manifest["extend"]["propose_properties"], "type=birds&limit=2")
    assert [one["id"] for one in proposal.pop("properties")] == ["id", "name"]
    assert proposal == {"type": "birds", "limit": 2}

    page = web.get(manifest["preview"]["url"].replace("{{id}}", "2").removeprefix(web.url))
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    assert "<td>&lt;b&gt;&amp;&quot;&#39;" in page.body.decode()
    assert page.headers["Content-Security-Policy"].endswith("frame-ancestors 'self'")


def test_an_allowed_site_may_frame_a_preview(serve) -> None:
    web = Web(serve(*HTTP, "--http-origins", "http://127.0.0.1:3333"))
    web.create("birds", [{"id": "a&b c", "name": "Heron"}], ["name"])
    page = web.get(
        SERVICE + "/preview?id=a%26b%20c", Sec_Fetch_Site="same-site", Sec_Fetch_Mode="navigate"
    )
    assert b"Heron" in page.body
    assert page.headers["Content-Security-Policy"].endswith("'self' http://127.0.0.1:3333")


def test_extension_gives_the_columns_of_rows(web: Web) -> None:
    asked = {"ids": ["3", "1", "gone"], "properties": [{"id": "city"}, {"id": "note"}]}
    assert ask(web, extend=asked).json() == {
        "meta": [{"id": "city", "name": "city"}, {"id": "note", "name": "note"}],
        "rows": {
            "3": {"city": [{"str": "경주시"}], "note": []},
            "1": {"city": [{"str": "Leeds"}], "note": []},
            "gone": {"city": [], "note": []},
        },
    }


def test_wrong_requests(web: Web) -> None:
    wrong = {"query": "a", "properties": [{"pid": "citty", "v": "b"}]}
    assert 'Did you mean "city"?' in ask(web, queries={"q0": wrong}).error(400)
    assert "queries: q0: give an object" in ask(web, queries={"q0": {}}).error(400)
    assert "limit" in ask(web, queries={"q0": {"query": "a", "limit": 0}}).error(400)
    assert "at most 1000" in ask(web, queries={n: {"query": "a"} for n in range(1001)}).error(413)
    assert "queries, or extend" in ask(web, query="a").error(400)
    assert "ids" in ask(web, extend=[]).error(400)
    assert web.get(SERVICE + "/preview?id=9").error(404)
    assert web.get("/reconcile/none").error(404)
