"""Each limit is tried at its value and just past it."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from kb.registry import LOOKUPS
from tests import capped

KB = 1024


@pytest.fixture(scope="module")
def post(tiny):
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, capped.start, (tiny,)) as process:
        yield lambda route, data: process.submit(capped.post, route, data).result(timeout=120)
        process.submit(capped.stop).result()


def refused(answer):
    status, body = answer
    return (status, body["error"]["code"]) == (413, "too_large")


@pytest.mark.parametrize("lookup", LOOKUPS.values(), ids=lambda lookup: lookup.route)
def test_a_lookups_text_may_have_64_kb(post, lookup):
    name, text = next(iter(lookup.example.items()))
    assert post(lookup.route, lookup.example | {name: text.ljust(64 * KB)})[0] == 200
    assert refused(post(lookup.route, lookup.example | {name: text.ljust(64 * KB + 1)}))


@pytest.mark.parametrize("route", ["sql", "export"])
def test_a_query_may_have_64_kb(post, route):
    def query(size):
        return {"sql": ("SELECT 1 IN (" + "2," * 32_000 + "1)").ljust(size)}

    assert post(route, query(64 * KB))[0] == 200
    assert refused(post(route, query(64 * KB + 1)))


@pytest.mark.parametrize(("route", "name"), [("sylver", "position"), ("nim", "heaps")])
@pytest.mark.parametrize("least", [1000, 10**9, 10**60])
def test_a_position_may_have_1000_numbers(post, route, name, least):
    def numbers(count):
        return {name: " ".join(str(least + i) for i in range(count))}

    status, answer = post(route, numbers(1000))
    assert status == 200
    assert least > 1000 or route == "nim" or answer["frobenius"] == 999
    assert refused(post(route, numbers(1001)))


@pytest.mark.parametrize(("route", "name"), [("sylver", "position"), ("nim", "heaps")])
def test_a_number_may_have_1000_digits(post, route, name):
    status, answer = post(route, {name: f"{10**999} {10**999 + 1}"})
    assert (status, answer["outcome"]) == (200, "N")
    many = " ".join(str(10**999 + 7**i) for i in range(65))
    assert post(route, {name: many})[0] == 200
    assert refused(post(route, {name: f"{10**1000} 7"}))


@pytest.mark.parametrize(("opening", "closing"), [("{", "|*}"), ("(", ")"), ("{*,", "|0,1}")])
def test_a_form_may_be_nested_200_deep(post, opening, closing):
    assert post("misere", {"form": opening * 200 + "0" + closing * 200})[0] == 200
    assert refused(post("misere", {"form": opening * 201 + "0" + closing * 201}))


def test_a_batch_may_have_100000_lines(post):
    status, text = post("batch/sylver", b"4 5 11\n" * 100_000)
    assert (status, text.count('"{4,5,11}"')) == (200, 100_000)
    assert refused(post("batch/sylver", b"4 5 11\n" * 100_001))


@pytest.mark.parametrize("filler", [b"#", b"4,", b"(", b'"', b'="";'])
def test_a_batch_may_have_20_mb(post, filler):
    body = (filler * (20 * KB * KB // len(filler)))[: 20 * KB * KB - 4].ljust(20 * KB * KB - 4)
    status, text = post("batch/sylver", body + b"\n2 3")
    assert status == 200
    assert text.splitlines()[-1].startswith('2,2 3,"{2,3}"')
    assert refused(post("batch/sylver", body + b"\n2 3\n"))


def test_a_page_may_have_100000_rows(post):
    status, page = post("sql", {"sql": "FROM range(100001)", "limit": "100000"})
    assert (status, len(page["rows"]), page["truncated"]) == (200, 100_000, True)
    assert refused(post("sql", {"sql": "FROM range(100001)", "limit": "100001"}))
    for count, truncated in (1000, False), (1001, True):
        _, page = post("sql", {"sql": f"FROM range({count})"})
        assert (len(page["rows"]), page["truncated"]) == (1000, truncated)


def test_10000_legal_moves_are_listed(post):
    """{2,2k+1} has k legal moves."""
    assert len(post("sylver", {"position": "2 20001"})[1]["legal_moves"]) == 10_000
    assert post("sylver", {"position": "2 20003"})[1]["legal_moves"] is None


def test_an_integer_past_2_to_the_53_is_a_string(post):
    assert post("nim", {"heaps": f"{2**53} {2**53 + 1}"})[1]["heaps"] == [2**53, str(2**53 + 1)]


def test_a_budget_is_lowered_to_the_servers_cap(post):
    status, answer = post("sylver", {"position": "16", "budget": "1e9"})
    assert (status, answer["outcome"]) == (200, None)


def test_a_query_gets_1_gb(post):
    def text_of(megabytes):
        return {"sql": f"SELECT length(repeat('x', n)) FROM (VALUES ({megabytes << 20})) t(n)"}

    assert post("sql", text_of(250))[1]["rows"] == [[250 << 20]]
    assert post("sql", text_of(1500))[1]["error"]["code"] == "over_budget"


def test_a_query_gets_10_seconds(post):
    _, body = post("sql", {"sql": "SELECT sleep_ms(86400000)"})
    assert "time limit of 10 s" in body["error"]["message"]
    assert post("sql", {"sql": "SELECT 1"})[1]["rows"] == [[1]]
