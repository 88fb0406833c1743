"""The OpenAPI description, for reading."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from flask import Response, request

from kb.core import limits
from service.backend import Backend
from service.http.responses import STATUS
from service.pages.rendering import render

_Schema = dict[str, Any]


@dataclass(frozen=True)
class _Route:
    path: str
    methods: list[str]
    summary: str
    parameters: list[_Schema]
    media_types: list[str]
    fields: list[tuple[str, str]]
    example: str | None
    takes_list: bool


def page(describe: Callable[[], _Schema], backend: Backend) -> Response:
    """The page /api, from the description that `describe` returns."""
    routes = []
    for path, methods in describe()["paths"].items():
        operation = methods.get("get") or methods["post"]
        content = operation["responses"]["200"]["content"]
        schema = content.get("application/json", {}).get("schema", {})
        routes.append(
            _Route(
                path=path,
                methods=[name.upper() for name in methods],
                summary=operation["summary"],
                parameters=operation["parameters"],
                media_types=[kind.partition(";")[0] for kind in content],
                fields=list(_fields(schema)),
                example=operation.get("x-example"),
                takes_list="text/plain" in operation.get("requestBody", {}).get("content", {}),
            )
        )
    return render(
        "api.html",
        routes=routes,
        codes=STATUS,
        limits=limits,
        settings=backend.settings,
        site=request.host_url.rstrip("/"),
    )


def _fields(schema: _Schema, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Every field however deep, as in `basis.kind` or `tables[].columns[].name`."""
    for each in schema.get("anyOf", ()):
        yield from _fields(each, prefix)
    if "items" in schema:
        yield from _fields(schema["items"], f"{prefix}[]")
    if isinstance(values := schema.get("additionalProperties"), dict):
        yield from _fields(values, f"{prefix}.*")
    for name, each in schema.get("properties", {}).items():
        full = f"{prefix}.{name}".removeprefix(".")
        yield full, _kind(each)
        yield from _fields(each, full)


def _kind(schema: _Schema) -> str:
    """A JSON schema's type, in words.

    >>> _kind({"anyOf": [{"type": "array", "items": {"enum": ["N", "P"]}}, {"type": "null"}]})
    'list of ("N" or "P") or null'
    """
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(f'"{each}"' for each in schema["enum"])
    if "items" in schema:
        inner = _kind(schema["items"])
        return f"list of ({inner})" if " or " in inner else f"list of {inner}"
    kind = schema.get("type", "anything")
    return str(kind[0] if isinstance(kind, list) else kind).replace("array", "list")
