"""A spoiled reply ends in the whole dataset or in an error, never in a smaller dataset."""

import json
import socket
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from wikimedia_servers import Reply

from ravel.errors import RavelError
from ravel.sources.wikidata import service
from ravel.sources.wikidata.pull import pull

JAVA = b"\nSPARQL-QUERY: queryStr=SELECT\njava.util.concurrent.TimeoutException"


def api_error(code, *headers):
    return lambda real: Reply(200, json.dumps({"error": {"code": code, "info": "Not now."}}).encode(), headers)


FAULTS = {
    "429": lambda real: Reply(429, b"slow down", (("Retry-After", "0"),)),
    "500": lambda real: Reply(500, JAVA),
    "504": lambda real: Reply(504, b'{"head": {}, "results": {"bindings": []}}'),
    "cut JSON": lambda real: real._replace(body=real.body[:-8] + JAVA),
    "cut connection": lambda real: Reply(200, real.body[:-8], (("Content-Length", len(real.body)),)),
    "HTML": lambda real: Reply(200, b"<html>Our servers are resting.</html>", (("Content-Type", "text/html"),)),
    "other JSON": lambda real: Reply(200, b"{}"),
    "maxlag": api_error("maxlag"),
}
STEPS = {
    "items": lambda seen: "Q8502" in seen.params.get("query", ""),
    "values": lambda seen: "P17" in seen.params.get("query", ""),
    "intros": lambda seen: "exintro" in seen.params,
    "search": lambda seen: "srsearch" in seen.params,
}


def content(tables):
    return [
        table.drop(columns="date").astype(str).fillna("").values.tolist()
        for table in (tables.entities, tables.templates)
    ]


@pytest.fixture(scope="module")
def reference():
    return []


@pytest.fixture
def whole(reference, mountains, settings, proxy):
    """What an undisturbed pull gives."""
    if not reference:
        reference += content(pull(mountains, settings(snapshot="undisturbed")))
        proxy.seen.clear()
    return reference


@pytest.fixture
def clock(monkeypatch):
    """The product's clock, on which only sleeping takes time."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(service, "time", Clock())
    return service.time


@pytest.mark.parametrize("fault", FAULTS)
def test_each_request_may_fail_once(mountains, settings, proxy, whole, fault):
    proxy.spoil = lambda seen, forward: FAULTS[fault](forward()) if len(proxy.seen) % 2 else None
    assert content(pull(mountains, settings())) == whole


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_is_an_error_and_is_not_cached(mountains, settings, proxy, whole, fault):
    for step in STEPS.values():
        proxy.spoil = lambda seen, forward, step=step: FAULTS[fault](forward()) if step(seen) else None
        with pytest.raises(RavelError, match=r"gave up: http://127\.0\.0\.1.* resume"):
            pull(mountains, settings())
        assert step(proxy.seen[-1])
    proxy.spoil = lambda seen, forward: None
    assert content(pull(mountains, settings())) == whole


@pytest.mark.parametrize("step", STEPS)
def test_403_stops_at_once(mountains, settings, proxy, step):
    proxy.spoil = lambda seen, forward: Reply(403, b"banned") if STEPS[step](seen) else None
    with pytest.raises(RavelError, match=r"403.*contact"):
        pull(mountains, settings(endpoints=[f"{proxy.url}/sparql"] * 2))
    assert [seen for seen in proxy.seen if STEPS[step](seen)] == proxy.seen[-1:]


def test_a_rejected_search_is_not_an_empty_one(mountains, settings, proxy):
    proxy.spoil = lambda seen, forward: api_error("search-text-disabled")(None) if STEPS["search"](seen) else None
    with pytest.raises(RavelError, match="search-text-disabled"):
        pull(mountains, settings())


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("items", lambda: Reply(429, b"", (("Retry-After", "900"),))),
        ("values", lambda: Reply(500, b"", (("Retry-After", "900"),))),
        ("intros", lambda: Reply(429, b"", (("Retry-After", format_datetime(datetime.now(UTC) + timedelta(0, 999))),))),
        ("search", lambda: api_error("maxlag", ("Retry-After", "900"))(None)),
    ],
)
def test_retry_after_is_honoured(mountains, settings, proxy, clock, step, reply):
    times = []

    def spoil(seen, forward):
        if STEPS[step](seen):
            times.append(clock.now)
            return reply() if len(times) == 1 else None
        return None

    proxy.spoil = spoil
    pull(mountains, settings())
    assert 899.9 < times[1] - times[0] < 1000


def test_requests_keep_their_distance_and_carry_the_contact(mountains, settings, proxy, clock):
    times = {"sparql": [], "api.php": []}
    proxy.spoil = lambda seen, forward: times[seen.service].append(clock.now)
    pull(mountains, settings(requests_per_minute=30))
    for sent in times.values():
        assert {sent[index] - sent[index - 1] for index in range(1, len(sent))} == {2}
    assert all("tester@example.org" in seen.agent for seen in proxy.seen)


@pytest.mark.parametrize("fault", ["504", "500", "cut JSON", "silence"])
def test_a_batch_that_times_out_is_halved(mountains, settings, proxy, whole, fault):
    sizes, finished = [], threading.Event()

    def spoil(seen, forward):
        if STEPS["values"](seen):
            sizes.append(seen.params["query"].count("/entity/Q"))
            if sizes[-1] > 2 and fault == "silence":
                finished.wait(60)
            elif sizes[-1] > 2:
                return FAULTS[fault](forward())
        return None

    proxy.spoil = spoil
    pulled = pull(mountains, settings(timeout=2 if fault == "silence" else 60))
    finished.set()
    assert content(pulled) == whole
    assert sizes == [4, 2, 2]


def test_the_next_endpoint_takes_over(mountains, settings, proxy, whole):
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    proxy.spoil = lambda seen, forward: Reply(404, b"moved") if seen.service == "retired" else None
    endpoints = [f"http://127.0.0.1:{closed.getsockname()[1]}/sparql", f"{proxy.url}/retired", f"{proxy.url}/sparql"]
    with closed:
        assert content(pull(mountains, settings(endpoints=endpoints))) == whole
    assert sum(seen.service == "retired" for seen in proxy.seen) == 2


def test_only_a_new_snapshot_pulls_again(mountains, settings, proxy):
    first = pull(mountains, settings())
    asked = len(proxy.seen)
    again = pull(mountains, settings(batch_size=1, contact="other@example.org"))
    assert len(proxy.seen) == asked
    assert content(again) == content(first) and again.notes == first.notes
    pull(mountains, settings(snapshot="../2030/01"))
    assert proxy.seen[asked:] == proxy.seen[:asked]
    assert len(list(settings().cache.iterdir())) == 2


def test_a_damaged_cache_is_named(mountains, settings):
    settings().cache.mkdir()
    (settings().cache / "first.sqlite").write_text("not a database, though long enough to be taken for one")
    with pytest.raises(RavelError, match="cannot use snapshot 'first'"):
        pull(mountains, settings())
