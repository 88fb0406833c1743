"""The release can be cited, and says on what terms it may be used."""

import html
import re

import kb
from kb import citation


def test_the_citation_file_names_this_version():
    assert f"version {kb.__version__}}}" in citation.bibtex()


def test_a_page_cites_its_own_address_only_on_a_public_instance(client, monkeypatch):
    def cited():
        page = client.get("/misere", query_string={"form": "{0|*}"}).text
        return html.unescape(re.search("@misc.*?</code>", page, re.DOTALL)[0])

    assert "author = {{The cgtkb contributors}}" in cited()
    assert "url" not in cited()
    monkeypatch.setenv("CGTKB_URL", "https://games.example.org/")
    assert "url = {https://games.example.org/misere?form=%7B0%7C" in cited()


def test_the_terms_credit_only_the_data_that_a_query_reads():
    assert "CC0" in citation.terms(["nim_positions"])
    assert "Artistic" not in citation.terms(["sylver_positions"])
    assert "Besche" in citation.terms(["group_answer"])
    assert "Sicherman" in citation.terms(["sylver_known"])
