"""ETags on stored answers, and the shortcut that answers a lookup without Flask."""

import shutil

import pytest

from loaders.loader import loader_for
from loaders.runner.build import build

STORED = "/api/v1/sylver?position=4,5,11"


@pytest.mark.parametrize(
    "address",
    [STORED, "/api/v1/groups?group=8.3", "/api/v1/misere?form=*", "/api/v1/nim?heaps=1,2"],
)
def test_a_stored_answer_that_the_client_holds_is_not_sent_again(client, address):
    first = client.get(address)
    tag = first.headers["ETag"]
    assert client.head(address).headers["ETag"] == tag
    for held in tag, f"W/{tag}", f'"other", {tag}', "*":
        again = client.get(address, headers={"If-None-Match": held})
        assert (again.status_code, again.data, again.headers["ETag"]) == (304, b"", tag)
    assert client.get(address, headers={"If-None-Match": '"other"'}).data == first.data


def test_computed_answers_errors_and_posts_have_no_tag(client):
    hard = client.get("/api/v1/sylver?position=100,101,1001&budget=0")
    posted = client.post(STORED, headers={"If-None-Match": "*"})
    assert (hard.status_code, posted.status_code) == (200, 200)
    for response in hard, posted, client.get("/api/v1/sylver?position=x"):
        assert "ETag" not in response.headers


def test_a_tag_changes_just_when_its_answer_does(client_of, tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "kb")
    client = client_of(folder)
    held = {"If-None-Match": client.get(STORED).headers["ETag"]}
    build(folder, loader_for("sylver"), {"genus": 8}, rebuild=True)
    assert client.get(STORED, headers=held).status_code == 304
    # The answer is now read from the enders, and its basis says so.
    build(folder, loader_for("sylver"), {"genus": 3}, rebuild=True)
    assert client.get(STORED, headers=held).status_code == 200


@pytest.mark.parametrize(
    "query",
    [
        "position=4+5%2011",
        "position=%E2%9F%A84,5%E2%9F%A9&&x",
        "position=⟨4,5⟩",
        "position=4,5&position=4,5",
        "position=4,5&position=4,7",
        "position=4%FF5",
        "position=4%",
        "position=4;5",
        "position",
        "position=4,5&budget=soon",
        "",
    ],
)
def test_the_shortcut_reads_an_address_as_flask_does(client, query):
    short, long = (client.open(f"/api/v1/sylver?{query}", method=each) for each in ("GET", "POST"))
    assert (short.status, short.content_type, short.data) == (
        long.status,
        long.content_type,
        long.data,
    )
