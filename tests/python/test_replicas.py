"""Balancing, retries, and a lookup whose replica dies."""

import socket
import threading

import grpc
import pytest
from programs import eventually, firms, orders

import akin

FIRMS = firms(200)


def replica(serve, on=("name", "city")):
    server = serve()
    with akin.Client(server.address) as client:
        client.admin.create("firms", FIRMS, key="id", on=list(on))
    return server


def test_calls_take_turns(serve):
    pair = [replica(serve), replica(serve)]
    with akin.Client([server.address for server in pair]) as client:

        def both_have_answered():
            client.lookup(FIRMS[:1], index="firms")
            return all(server.answers() for server in pair)

        eventually(both_have_answered)
        before = [server.answers() for server in pair]
        for _ in range(10):
            client.lookup(FIRMS[:1], index="firms")
        assert [server.answers() for server in pair] == [count + 5 for count in before]
        with pytest.raises(akin.Error, match="only one of the replicas"):
            client.admin.drop("firms")


def test_a_name_with_several_addresses_takes_no_change(serve, monkeypatch):
    port = int(replica(serve).address.rpartition(":")[2])
    found = [(socket.AF_INET, 0, 0, "", ("127.0.0.1", port))]
    found.append((socket.AF_INET6, 0, 0, "", ("::1", port, 0, 0)))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    with akin.Client(f"localhost:{port}") as client:
        assert client.admin.change("firms", remove=1).difference.removed == 1
        found.append((socket.AF_INET, 0, 0, "", ("127.0.0.2", port)))
        with pytest.raises(akin.Error, match="only one of the replicas"):
            client.admin.change("firms", remove=2)
        assert client.admin.get("firms").row_count == 199


@pytest.mark.parametrize("where", [{"index": "firms"}, {"reference": FIRMS}])
def test_killing_a_replica_loses_and_repeats_no_row(serve, client, where, monkeypatch):
    monkeypatch.setattr(akin.cells, "BATCH_BYTES", 1000)
    rows = orders(FIRMS, 2000)
    options = {"on": ["name", ("town", "city")], "max_matches": 2, "threshold": 0.3, **where}
    expected = client.lookup(rows, **options)
    pair = [replica(serve), replica(serve)]
    survivors = []
    batches = akin.wire.batches

    def killing(cells, owner):
        for number, batch in enumerate(batches(cells, owner)):
            if owner == "the input" and number == 20:  # Of about 60, with some under way.
                survivor, victim = sorted(pair, key=lambda server: server.answers())
                assert survivor.answers() == 0 < victim.answers()
                victim.kill()
                survivors.append(survivor)
            yield batch

    monkeypatch.setattr(akin.wire, "batches", killing)
    with akin.Client(",".join(server.address for server in pair)) as balanced:
        assert balanced.lookup(rows, **options) == expected
    assert 0 < survivors[0].answers() < len(rows)


def test_a_lookup_waits_for_its_only_server_to_return(serve):
    first = replica(serve)
    with akin.Client(first.address, retry_seconds=120) as client:
        long = [{"name": "x" * 70_000, "city": ""}]
        results = client.lookup_chunks([FIRMS[:5], FIRMS[5:7], long], index="firms")
        next(results)
        first.kill()
        place = {"data_dir": first.data_dir, "listen": first.address}
        restart = threading.Timer(0.3, serve, kwargs=place)
        restart.start()
        assert [row["ref_id"] for row in next(results)] == ["6", "7"]
        restart.join()
        with pytest.raises(akin.Error, match="input row 8"):
            next(results)


def test_a_lookup_does_not_resume_on_another_definition(serve):
    pair = [replica(serve), replica(serve, on=["city", "name"])]
    with akin.Client([server.address for server in pair]) as client:
        results = client.lookup_chunks([FIRMS, FIRMS], index="firms")
        next(results)
        max(pair, key=lambda server: server.answers()).kill()
        with pytest.raises(akin.Error, match="defined differently"):
            next(results)


def test_grouping_goes_to_the_replica_that_is_left(serve):
    pair = [serve(), serve()]
    with akin.Client([server.address for server in pair]) as client:
        expected = client.group(FIRMS, on="name")
        pair[0].kill()
        assert [client.group(FIRMS, on="name") for _ in pair] == [expected, expected]


def test_patience_and_deadlines_end(serve):
    server = serve()
    server.kill()
    with pytest.raises(akin.Error, match=f"no answer from {server.address}") as failure:
        akin.Client(server.address, retry_seconds=0.2).group(FIRMS, on="name")
    assert failure.value.code == grpc.StatusCode.UNAVAILABLE
    with pytest.raises(akin.Error) as failure:
        akin.Client(server.address, retry_seconds=600, timeout=0.2).lookup(FIRMS, index="firms")
    assert failure.value.code == grpc.StatusCode.DEADLINE_EXCEEDED


def test_a_lookup_that_is_abandoned_ends_its_call(serve):
    server = replica(serve)
    with akin.Client(server.address) as client:
        results = client.lookup_chunks([FIRMS, FIRMS], index="firms")
        next(results)
        assert server.metric("akin_calls_running") == 1
        del results
        eventually(lambda: server.metric("akin_calls_running") == 0)


def test_one_to_one_starts_again_with_every_row(serve, client, monkeypatch):
    monkeypatch.setattr(akin.cells, "BATCH_BYTES", 1000)
    rows = orders(FIRMS, 500)
    options = {"index": "firms", "on": {"town": "city"}, "one_to_one": True}
    expected = client.lookup(rows, **options)
    pair = [replica(serve), replica(serve)]

    def chunks():
        yield rows[:250]
        max(pair, key=lambda server: server.metric("akin_calls_running")).kill()
        yield rows[250:]

    with akin.Client([server.address for server in pair]) as balanced:
        assert list(balanced.lookup_chunks(chunks(), **options)) == [expected[:250], expected[250:]]
        with pytest.raises(akin.Error, match="only one of the replicas"):
            balanced.lookup(rows, index="firms", keep_reviews=True)


@pytest.mark.parametrize("on", [["city", "name"], ["name"], ["name", "city", "id"]])
def test_a_small_lookup_follows_an_index_that_was_made_anew(serve, on):
    server = replica(serve)
    with akin.Client(server.address) as client, akin.Client(server.address) as other:
        assert client.lookup(FIRMS[:3], index="firms") == client.lookup(FIRMS[:3], index="firms")
        other.admin.drop("firms")
        other.admin.create("firms", FIRMS, key="id", on=on)
        assert client.lookup(FIRMS[:3], index="firms") == other.lookup(FIRMS[:3], index="firms")
