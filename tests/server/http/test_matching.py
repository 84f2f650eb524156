"""Lookups, suggestions and groupings, with rows that are keyed by column."""

import json
import urllib.parse

import pytest
from programs import command, firms, orders, write_csv
from web import BIRDS, LINES, Web, as_lines

LOOKUP = "/v1/indexes/birds/lookup"
HERON = {"name": "heron tols", "city": "leeds"}
INPUTS = [{"name": row["name"], "city": row["town"]} for row in orders(firms(200), 300)]


def test_rows_come_back_untouched(web: Web) -> None:
    rows = [{"city": bird["city"], " NAME": bird["name"]} for bird in BIRDS]
    reply = web.post(LOOKUP, {"rows": rows}).json()
    assert [answer["matches"][0]["row"] for answer in reply["answers"]] == BIRDS
    assert reply["answers"][0] == {
        "verdict": "match",
        "matches": [
            {
                "row": BIRDS[0],
                "similarity": 1,
                "confidence": 1,
                "verdict": "match",
                "column_similarities": {"name": 1, "city": 1},
            }
        ],
    }
    assert (reply["header"], reply["version"]) == (list(BIRDS[0]), 1)


@pytest.mark.parametrize(
    "flags, options",
    [
        ("", {}),
        ("--max-matches 3 --min-confidence 0", {"max_matches": 3, "min_confidence": 0}),
        (
            "--accept 0.999 --column-threshold name=0.9",
            {"accept": 0.999, "column_threshold": {"name": 0.9}},
        ),
    ],
)
def test_answers_are_those_of_grpc(web: Web, tmp_path, flags: str, options: dict) -> None:
    table = write_csv(tmp_path / "inputs.csv", INPUTS)
    printed = command(
        "lookup", table, "--index", "firms", "--server", web.server.address, *flags.split()
    )
    expected = [
        (row["ref_id"], float(row["_Similarity"]), float(row["_Confidence"]), row["_Verdict"])
        for row in printed
        if row["ref_id"]
    ]
    assert len(expected) > 100

    answers = web.post("/v1/indexes/firms/lookup", {"rows": INPUTS, "options": options}).json()[
        "answers"
    ]
    assert expected == [
        (match["row"]["id"], match["similarity"], match["confidence"], match["verdict"])
        for answer in answers
        for match in answer["matches"]
    ]
    query = urllib.parse.urlencode({name: json.dumps(value) for name, value in options.items()})
    in_bulk = web.post_lines(f"/v1/indexes/firms/lookup?{query}", INPUTS)
    assert (in_bulk.lines(), in_bulk.headers["Akin-Version"]) == (answers, "1")


def test_groups_are_those_of_grpc(web: Web, tmp_path) -> None:
    table = write_csv(tmp_path / "inputs.csv", INPUTS)
    printed = command("group", table, "--on", "name,city", "--server", web.server.address)
    reply = web.post(
        "/v1/group", {"definition": {"columns": ["name", "city"]}, "rows": INPUTS}
    ).json()
    assert [(member["key_out"], member["confidence"]) for member in reply["members"]] == [
        (int(row["_key_out"]), float(row["_Confidence"])) for row in printed
    ]
    assert (
        list(reply["kinds"]) == list(reply["members"][0]["column_similarities"]) == ["name", "city"]
    )
    assert web.post_lines("/v1/group?columns=name&columns=city", INPUTS).lines() == reply["members"]


def test_a_grouping_merges_by_an_index(web: Web) -> None:
    rows = [{"firm": "Heron Tools", "city": "Leeds", "fax": fax} for fax in (None, None)]
    asked = {"index": "birds", "input_columns": {"name": "firm"}, "trial_thresholds": [0.5, 1]}
    reply = web.post("/v1/group?merge", asked | {"rows": rows}).json()
    assert reply["groups"] == [{"key_out": 1, "size": 2, "row": rows[0]}]
    assert (list(reply["kinds"]), reply["trial_groups"]) == (["firm", "city"], [1, 1])


def test_numbers_keep_their_digits(web: Web) -> None:
    typed = ["12345678901234567890123", "1.10", "-0", "1E5", "9007199254740993", "true"]
    rows = ",".join(f'{{"id": {text}, "name": "n{i}"}}' for i, text in enumerate(typed))
    web.post("/v1/indexes?name=digits&key=id&columns=name", f'{{"rows": [{rows}]}}').json()
    asked = [{"name": f"n{i}"} for i in range(len(typed))]
    answers = web.post("/v1/indexes/digits/lookup", {"rows": asked}).json()["answers"]
    assert [answer["matches"][0]["row"]["id"] for answer in answers] == typed


def test_a_joined_column_takes_its_parts_or_the_whole(web: Web) -> None:
    people = [{"id": "1", "first": "Mina", "last": "Okafor", "alias": "Momo Star"}]
    web.create("people", people, ["first+last|alias"])
    path = "/v1/indexes/people/lookup"
    rows = [
        {"last": "Okafor", "first": "Mina"},
        {"alias": "Momo Star"},
        {"first+last|alias": "Mina Okafor"},
    ]
    assert [answer["verdict"] for answer in web.post(path, {"rows": rows}).json()["answers"]] == [
        "match"
    ] * 3
    assert 'it has no "last"' in web.post(path, {"rows": [{"first": "Mina"}]}).error(400)
    assert "all of its parts" in web.post(path, {"rows": [{"first": "A", "alias": "B"}]}).error(400)


@pytest.mark.parametrize(
    "body, message",
    [
        ({"rows": [HERON, {"nmae": "a", "city": "b"}]}, 'row 2: "nmae" is not one of the columns'),
        ({"rows": [{"name": "a", "citty": "b"}]}, 'Did you mean "city"?'),
        ({"rows": [{"name": "a"}]}, 'input row 1: it has no "city"'),
        ({"rows": [["a", "b"]]}, "keyed by column"),
        ({"rows": [{"name": ["a"], "city": "b"}]}, 'give "name" as text'),
        ({"rows": [HERON | {"Name": "b"}]}, '"name" twice'),
        ({"rows": HERON}, "rows: give a list"),
        ({}, "rows: give a list"),
        ({"rows": [], "index": "firms"}, "the path names the index"),
        ({"rows": [], "options": {"maxMatches": 2}}, 'Did you mean "max_matches"?'),
        ({"rows": [], "options": {"max_matches": -1}}, "options: max_matches: give a count"),
        ({"rows": [], "options": {"max_matches": 0}}, "max_matches: give 1 to 1000, not 0."),
        ({"rows": [HERON] * 10_001}, "give at most 10000, or use JSON Lines"),
        ('{"rows": [{"name": 007}]}', "at byte 21"),
        ('{"rows": []} {}', "not valid JSON"),
        ('{"rows": []}\0{}', "not valid JSON"),
        ('{"rows": [{"name": "한빛"}]}'.encode("cp949"), "Send it in UTF-8"),
        ('{"rows": [{"name": "\\ud800"}]}', "not valid JSON"),
        ("[" * 100_000, "nested over 32 deep"),
    ],
    ids=range(19),
)
def test_a_wrong_body_is_named(web: Web, body: object, message: str) -> None:
    assert message in web.post(LOOKUP, body).error(400)


def test_errors_have_the_status_and_the_message_of_the_service(web: Web) -> None:
    missing = web.post("/v1/indexes/brids/lookup", {"rows": [HERON]})
    assert 'Did you mean "birds"?' in missing.error(404)
    assert json.loads(missing.body)["error"]["code"] == "NOT_FOUND"
    assert 'no field "limit"' in web.post(LOOKUP + "?limit=2", {"rows": []}).error(400)
    assert "%25" in web.get("/v1/indexes/birds/suggest?q=100%").error(400)
    assert "UTF-8" in web.get("/v1/indexes/%FF").error(400)
    assert "/openapi.json" in web.get("/v2").error(404)
    assert web.get(LOOKUP).error(405) == "this path takes only POST."


def test_lines_may_be_saved_in_any_usual_way(web: Web) -> None:
    line = json.dumps(HERON).encode()
    saved = b"\xef\xbb\xbf" + line + b"\r\n\r\n  \n" + line
    in_pieces = (saved[i : i + 1] for i in range(len(saved)))
    expected = web.post(LOOKUP, {"rows": [HERON, HERON]}).json()["answers"]
    for body in saved, in_pieces:
        assert web.post(LOOKUP, body, Content_Type="application/jsonl").lines() == expected
    assert web.post_lines(LOOKUP, []).lines() == []
    assert "line 3: it is not valid" in web.post(
        LOOKUP, line + b"\n\n{\n", Content_Type=LINES
    ).error(400)


def test_each_line_is_answered_as_it_comes_and_a_late_error_is_the_last(web: Web) -> None:
    connection = web.connect()
    connection.putrequest("POST", LOOKUP)
    connection.putheader("Content-Type", LINES)
    connection.putheader("Transfer-Encoding", "chunked")
    connection.endheaders()

    def send(row: dict) -> None:
        line = as_lines([row])
        connection.send(b"%x\r\n%s\r\n" % (len(line), line))

    send(HERON)
    response = connection.getresponse()
    assert json.loads(response.readline())["matches"][0]["row"] == BIRDS[0]
    send({"name": "tern"})
    assert 'input row 2: it has no "city"' in json.loads(response.read())["error"]["message"]


def test_a_client_may_send_everything_before_it_reads(web: Web) -> None:
    """Both directions hold more than the sockets' buffers."""
    web.create("wide", [{"id": "1", "name": "Heron", "text": "x" * 20_000}], ["name"])
    body = (b'{"name": "Heron"}' + b" " * 20_000 + b"\n") * 1000
    assert len(web.post("/v1/indexes/wide/lookup", body, Content_Type=LINES).lines()) == 1000


def test_suggestions(web: Web) -> None:
    reply = web.get(
        "/v1/indexes/birds/suggest?limit=1&columns=name&q=" + urllib.parse.quote("한비")
    )
    assert [match["row"] for match in reply.json()["matches"]] == [BIRDS[2]]
    web.create("by-city", BIRDS, ["name", {"name": "city", "exact": True}])
    for city, rows in ("Leeds", [BIRDS[0]]), ("Bristol", []):
        reply = web.get(f"/v1/indexes/by-city/suggest?q=hero&filters.city={city}")
        assert [match["row"] for match in reply.json()["matches"]] == rows
