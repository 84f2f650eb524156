"""Every route under /v1, with each request and reply held to /openapi.json."""

import json
import re
import urllib.parse
from typing import Any

import jsonschema
from programs import firms, orders, write_csv
from web import BIRDS, HTTP, LINES, Reply, Web

from akin.v1 import admin_pb2, entities_pb2, matching_pb2

INDEX = "/v1/indexes/birds"


class DocumentedWeb(Web):
    def __init__(self, *arguments: Any):
        super().__init__(*arguments)
        self.document = super().call("GET", "/openapi.json").json()
        self.unused = {
            (path, verb) for path, verbs in self.document["paths"].items() for verb in verbs
        }

    def check(self, value: object, schema: dict) -> None:
        whole = schema | {"components": self.document["components"]}
        jsonschema.Draft202012Validator(whole).validate(value)

    def call(self, method: str, path: str, body: Any = None, **headers: str) -> Reply:
        url = urllib.parse.urlsplit(path)
        paths = self.document["paths"]
        (template,) = (
            one for one in paths if re.fullmatch(re.sub("{.*?}", "[^/]+", one), url.path)
        )
        operation = paths[template][method.lower()]
        names = {one["name"] for one in operation["parameters"] if one["in"] == "query"}
        assert set(urllib.parse.parse_qs(url.query)) <= names
        if isinstance(body, dict):
            self.check(body, operation["requestBody"]["content"]["application/json"]["schema"])

        reply = super().call(method, path, body, **headers)
        response = operation["responses"]["200" if reply.status == 200 else "default"]
        if schema := response["content"][reply.headers["Content-Type"]].get("schema"):
            for line in reply.body.splitlines():
                self.check(json.loads(line), schema)
        if reply.status == 200:
            self.unused.discard((template, method.lower()))
        return reply

    def create(self, name: str, rows: list[dict], columns: list, **definition: object) -> None:
        super().create(name, rows, [{"name": column} for column in columns], **definition)


def keys(web: Web, name: str = "birds") -> list[str]:
    return sorted(
        row["row"]["id"] for row in web.get(f"/v1/indexes/{name}/entities").json()["rows"]
    )


def match(web: Web) -> None:
    assert web.get("/v1/me").json()["right"] == "admin"
    assert list(web.get(INDEX + "/columns").json()["kinds"]) == ["name", "city"]
    row = {"name": "heron tols 7", "city": None}
    options = {"explain": True, "rest": True, "max_matches": 3, "min_confidence": 0}
    answer = web.post(INDEX + "/lookup", {"rows": [row], "options": options}).json()["answers"][0]
    assert answer["matches"][0]["rest"] == {"name": "7", "city": ""}
    assert web.post_lines(INDEX + "/lookup?max_matches=1", [row]).lines()[0]["matches"][0]["entity"]
    assert web.get(INDEX + "/suggest?q=ter").json()["matches"][0]["row"] == BIRDS[1]
    asked = {
        "definition": {"columns": [{"name": "name", "kind": "organisation"}]},
        "rows": BIRDS * 2,
    }
    grouped = web.post("/v1/group", asked).json()
    assert [member["key_out"] for member in grouped["members"]] == [1, 2, 3] * 2
    assert grouped["kinds"] == {"name": "organisation"}


def change(web: Web) -> None:
    new = {"note": None, "city": "Hull", "name": "Gannet Glass", "id": 4}
    changed = web.post(INDEX + "/rows", {"rows": [new], "removals": ["1"]}).json()
    assert changed["difference"] == {"inserted": 1, "updated": 0, "removed": 1, "unchanged": 0}
    assert 'no column "note"' in web.post(
        INDEX + "/rows", {"rows": [{"id": 5, "name": "a", "city": "b"}]}
    ).error(400)
    assert 'reference row 2: it has no "note"' in web.post_lines(
        INDEX + "/rows", [new | {"id": 5}, {"id": 6}]
    ).error(400)
    assert web.post(INDEX + "/rows", {"removals": ["2"]}).json()["index"]["pending_changes"] > 0
    assert keys(web) == ["3", "4"]
    assert web.post(INDEX + "/compact").json()["index"]["pending_changes"] == 0
    assert web.post(INDEX + "/sync", {"rows": []}).error(400)
    assert web.post_lines(INDEX + "/sync", BIRDS).json()["difference"]["inserted"] == 2
    assert keys(web) == ["1", "2", "3"]
    assert web.post(INDEX + "/verify").json()["repairs"] == []


def decide(web: Web) -> None:
    asked = {"name": "the shop on the corner", "city": None}
    decisions = [
        {"type": "same", "key": "1", "other_key": "2"},
        {"type": "same", "input": asked, "other_key": "3"},
    ]
    before = web.get(INDEX).json()["index"]["version"]
    assert (
        web.post(INDEX + "/decisions", {"who": "mina", "decisions": decisions}).json()["stored"]
        == 2
    )
    stored = web.get(INDEX + "/decisions", Accept=LINES).lines()
    assert {one["who"] for one in stored} == {"mina"}
    assert [one["input"]["name"] for one in stored if "input" in one] == [asked["name"]]
    assert web.post_lines(INDEX + "/decisions", stored).json()["unchanged"] == 2

    entity = web.get(INDEX + "/entity?key=2").json()
    assert entity["rows"] == BIRDS[:2]
    assert web.get(f"{INDEX}/entities/{entity['entity']}").json() == entity
    merged = web.get(INDEX + "/entities?merge=true", Accept=LINES).lines()
    assert sorted(row["size"] for row in merged) == [1, 2]
    assert [
        event["type"] for event in web.get(f"{INDEX}/events?since={before}").json()["events"]
    ] == ["merged"]

    doubtful = {"name": "Heron", "city": "Hull"}
    options = {"keep_reviews": True, "accept": 1, "min_confidence": 0}
    web.post(INDEX + "/lookup", {"rows": [doubtful], "options": options}).json()
    questions = web.get(INDEX + "/questions?limit=5").json()["questions"]
    assert [one["input"] for one in questions if one["type"] == "lookup"] == [doubtful]


def back_up(web: Web) -> None:
    backup = web.get(INDEX + "/backup").body
    assert web.post("/v1/indexes/copy/restore", backup[: len(backup) // 2]).status != 200
    assert web.post("/v1/indexes/copy/restore", backup).json()["index"]["row_count"] == 3
    assert web.post("/v1/indexes/copy/restore", backup).error(409)
    assert keys(web, "copy") == keys(web)
    web.call("DELETE", "/v1/indexes/copy").json()
    assert [index["name"] for index in web.get("/v1/indexes").json()["indexes"]] == ["birds"]


def build(web: Web) -> None:
    definition = {"key": "id", "columns": [{"name": "name"}, {"name": "city"}]}
    asked = {"name": "firms", "definition": definition, "source": {"name": "firms"}}
    *steps, result = web.post("/v1/indexes", asked, Accept=LINES).lines()
    assert "indexing" in [step["progress"]["stage"] for step in steps]
    assert result["index"]["row_count"] == 200
    assert web.post("/v1/indexes/firms/sync").json()["difference"]["unchanged"] == 200
    asked |= {"name": "stolen", "source": {"table": "firms.csv"}}
    assert web.post("/v1/indexes", asked).error(403)

    rows = [{"name": row["name"], "city": row["town"]} for row in orders(firms(200), 100)]
    answers = web.post_lines("/v1/indexes/firms/lookup", rows).lines()
    meant = [answer["matches"][0]["row"]["id"] if answer["matches"] else "" for answer in answers]
    assert web.post("/v1/indexes/firms/tune", {"rows": rows, "keys": meant}).json()["index"][
        "tuned"
    ]

    rebuild = "/v1/indexes/firms/rebuild"
    assert list(web.post(rebuild + "?key=id&columns=name").json()["index"]["kinds"]) == ["name"]
    assert web.post(rebuild, {"rows": firms(150)}).json()["index"]["row_count"] == 150
    assert web.post(rebuild, {"from_source": True}).json()["index"]["row_count"] == 200


def test_each_operation_works_as_documented(serve, tmp_path) -> None:
    write_csv(tmp_path / "firms.csv", firms(200))
    (tmp_path / "akin.yaml").write_text("sources: {firms: firms.csv}")
    web = DocumentedWeb(serve(*HTTP, "--config", tmp_path / "akin.yaml"))
    web.create("birds", BIRDS, ["name", "city"], entities=True)
    for steps in match, change, decide, back_up, build:
        steps(web)
    assert web.unused == set()

    names = [
        one["operationId"] for verbs in web.document["paths"].values() for one in verbs.values()
    ]
    assert len(names) == len(set(names))
    for schema in web.document["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_the_document_has_each_method_of_the_api(web: Web) -> None:
    declared = {
        method.name
        for module in (admin_pb2, entities_pb2, matching_pb2)
        for service in module.DESCRIPTOR.services_by_name.values()
        for method in service.methods
    }
    paths = web.get("/openapi.json").json()["paths"]
    served = {one["operationId"] for verbs in paths.values() for one in verbs.values()}
    assert declared - served == {"StreamLookup"}  # It is Lookup with JSON Lines.
