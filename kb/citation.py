"""How to cite cgtkb, from CITATION.cff, and the terms on which its results may be used."""

import os
import tomllib
from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from kb.core import resources
from kb.text.latex import escaped

# The environment variable that holds the address of a public instance.
URL_VARIABLE = "CGTKB_URL"


@cache
def _cff() -> Any:
    import yaml

    return yaml.safe_load(resources.read("CITATION.cff"))


def bibtex(key: str = "cgtkb", note: str = "", path: str = "") -> str:
    """Return a BibTeX entry. It has the `url` of `path` if the instance has a public address.

    >>> print(bibtex())  # doctest: +ELLIPSIS
    @misc{cgtkb,
      author = {{The cgtkb contributors}},
      title = {{cgtkb: a knowledge base of combinatorial games}},
    ...
    """
    cff, url = _cff(), os.environ.get(URL_VARIABLE, "").strip().rstrip("/")
    fields = {
        "author": " and ".join(f"{{{escaped(each['name'])}}}" for each in cff["authors"]),
        "title": f"{{{escaped(cff['title'])}}}",
        "howpublished": f"Software, version {cff['version']}",
        "year": str(cff["date-released"].year),
        # BibTeX would count a brace in an address.
        "url": url and (url + path).replace("{", "%7B").replace("}", "%7D"),
        "note": escaped(note),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key},\n{lines}}}\n"


def terms(sources: Collection[str]) -> str:
    """Return the terms of use of a result, given the tables and SQL functions that it reads."""
    stated = tomllib.loads(resources.read("data/terms.toml"))
    others = [
        each["terms"]
        for each in stated["elsewhere"]
        if any(fnmatchcase(name, pattern) for name in sources for pattern in each["in"])
    ]
    return "\n".join([stated["own"], *others])
