"""The OpenAPI description, derived from the table of routes and from the answers' own types."""

import dataclasses
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import urlencode

from flask import Response

from kb.core.version import __version__
from kb.subject import Parameter
from service.http.responses import STATUS

_Json = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class _Problem:
    code: str
    message: str


@dataclasses.dataclass(frozen=True)
class _Failure:
    error: _Problem


@dataclasses.dataclass(frozen=True)
class Route:
    """A route of the API. Both the application and the description are made from it.

    `view` takes the backend, and the value of `<NAME>` if the path has one; `choices` lists those
    values, if they are fixed. `answer` is the type of a JSON answer, or its schema, and `files` are
    the media types of other answers. With `takes_text`, the body of a POST is a text and not the
    parameters.
    """

    path: str
    summary: str
    view: Callable[..., Response]
    answer: object = None
    parameters: tuple[Parameter, ...] = ()
    methods: tuple[str, ...] = ("GET",)
    files: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    takes_text: bool = False

    @property
    def variable(self) -> str | None:
        """The name between angle brackets in the path."""
        return self.path.partition("<")[2].removesuffix(">") or None

    @property
    def example(self) -> str | None:
        """An address to try, if the route takes GET."""
        if "GET" not in self.methods or (self.variable and not self.choices):
            return None
        if self.variable:
            return self.path.replace(f"<{self.variable}>", self.choices[0])
        shown = [each for i, each in enumerate(self.parameters) if each.required or i == 0]
        query = urlencode({each.name: each.example for each in shown}, safe=",*")
        return f"{self.path}?{query}" if query else self.path


def description(routes: Iterable[Route]) -> _Json:
    """The OpenAPI 3.1 document for these routes."""
    return {
        "openapi": "3.1.0",
        "info": {"title": "cgtkb", "version": __version__},
        "paths": {
            route.path.replace("<", "{").replace(">", "}"): {
                method.lower(): _operation(route, method) for method in route.methods
            }
            for route in routes
        },
        "components": {"schemas": {"Failure": schema(_Failure)}},
    }


def _operation(route: Route, method: str) -> _Json:
    operation: _Json = {"summary": route.summary, "responses": _responses(route)}
    text = {"type": "string"}
    listed = [{**vars(each), "in": "query", "schema": text} for each in route.parameters]
    if method == "POST" and not route.takes_text:
        body = {
            "type": "object",
            "properties": {each.name: text for each in route.parameters},
            "required": [each.name for each in route.parameters if each.required],
        }
        kinds = _json(body) | {"application/x-www-form-urlencoded": {"schema": body}}
        return operation | {"requestBody": {"content": kinds}}
    if name := route.variable:
        variable = Parameter(name, f"which {name}", next(iter(route.choices), name))
        values = {"enum": list(route.choices)} if route.choices else text
        listed.insert(0, {**vars(variable), "in": "path", "schema": values})
    if route.takes_text:
        return operation | {
            "parameters": listed,
            "requestBody": {"content": {"text/plain": {"schema": text}}},
        }
    return operation | {"parameters": listed, "x-example": route.example}


def _responses(route: Route) -> _Json:
    content: _Json = {media_type: {} for media_type in route.files}
    if route.answer:
        content |= _json(route.answer if isinstance(route.answer, dict) else schema(route.answer))
    responses = {"200": {"description": route.summary, "content": content}}
    for status in sorted(set(STATUS.values())):
        codes = " or ".join(code for code in STATUS if STATUS[code] == status)
        failure = _json({"$ref": "#/components/schemas/Failure"})
        responses[str(status)] = {"description": codes, "content": failure}
    return responses


def _json(body: _Json) -> _Json:
    return {"application/json": {"schema": body}}


def schema(kind: Any) -> _Json:
    """The JSON schema of a type, as `kb.text.jsontext` writes it."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if dataclasses.is_dataclass(kind):
        fields = {name: schema(each) for name, each in typing.get_type_hints(kind).items()}
        required = [x.name for x in dataclasses.fields(kind) if not x.metadata.get("optional")]
        return {"type": "object", "properties": fields, "required": required}
    if origin in (typing.Union, types.UnionType):
        return {"anyOf": [schema(each) for each in arguments]}
    if origin is typing.Literal:
        return {"enum": list(arguments)}
    if origin in (list, tuple):
        return {"type": "array", "items": schema(arguments[0])}
    if origin is dict:
        return {"type": "object", "additionalProperties": schema(arguments[1])}
    # An integer beyond 2^53 is a string of digits.
    if kind is int:
        return {"type": ["integer", "string"]}
    names = {str: "string", float: "number", bool: "boolean", types.NoneType: "null"}
    return {"type": names[kind]}
