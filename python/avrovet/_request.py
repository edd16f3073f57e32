"""From a call's arguments to the JSON that the native module takes."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from ._errors import AvrovetError

Schema: TypeAlias = Mapping[str, Any] | list[Any] | str | os.PathLike[str]
"""A dict, a list for a union, JSON or IDL text, or the path of a file."""

Versions: TypeAlias = Sequence[Schema] | Mapping[str, Any] | os.PathLike[str]
"""Oldest first. One schema that is no union may stand alone."""

AnyPath: TypeAlias = str | os.PathLike[str]


class ProjectOptions(TypedDict, total=False):
    """What every call takes: the command's `--ref`, `--type` and `--config`."""

    refs: Sequence[AnyPath]
    type_name: str
    config: AnyPath | bool


class ValidateOptions(ProjectOptions, total=False):
    """What `validate` takes."""

    target: str
    readers: Sequence[str]


class Credentials(TypedDict, total=False):
    """How a registry is reached. What is not given comes from the command's environment variables."""

    basic_auth: str
    bearer_token: str
    oauth_token_url: str
    oauth_client_id: str
    oauth_client_secret: str
    oauth_scope: str
    logical_cluster: str
    identity_pool: str
    ca_cert: AnyPath
    client_cert: AnyPath
    client_key: AnyPath
    timeout: int
    retries: int
    id_kind: str


class CheckOptions(ValidateOptions, Credentials, total=False):
    """What `check` takes."""

    history: AnyPath
    git: str
    registry: str
    old_refs: Sequence[AnyPath]
    subject: str
    mode: str
    consumers: Mapping[str, Schema]
    renames: Sequence[str]
    aliases: str
    logical_types: str
    fail_on: str
    show_values: bool


def expect_keywords(options: Mapping[str, object], known: frozenset[str]) -> None:
    """A keyword that another function takes would otherwise be passed over in silence."""
    if unknown := sorted(options.keys() - known):
        raise AvrovetError(
            f"`{unknown[0]}` is no keyword of this function; it takes {', '.join(sorted(known))}"
        )


def request(
    schema: Schema, against: Versions | None, options: Mapping[str, object], name: str = "<new>"
) -> str:
    """`name` is what the report calls the schema, unless it is a file."""
    texts: dict[str, str] = {}

    def path_of(given: Schema, name: str) -> str:
        if isinstance(given, os.PathLike):
            return os.fspath(given)
        texts[name] = _text_of(given, name)
        return name

    members = {key: value for key, value in options.items() if value is not None}
    for key in members.keys() & {"refs", "old_refs", "readers", "renames", "data"}:
        members[key] = _listed(members[key])
    members["credentials"] = {key: members.pop(key) for key in members.keys() & Credentials.__optional_keys__}
    if isinstance(consumers := members.get("consumers"), Mapping):
        members["consumers"] = {key: path_of(own, f"<consumer {key}>") for key, own in consumers.items()}
    members["schema"] = path_of(schema, name)
    if against is not None:
        versions = _listed(against)
        names = (
            ["<old>"] if len(versions) == 1 else [f"<old {number}>" for number in range(1, len(versions) + 1)]
        )
        members["against"] = list(map(path_of, versions, names))
    try:
        # Half a surrogate pair is refused here, where the cause can still be named.
        return (
            json.dumps({**members, "texts": texts}, default=os.fspath, ensure_ascii=False).encode().decode()
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise AvrovetError(f"an argument is no text, path or list of them: {error}") from None


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str | bytes) else [value]


def _text_of(schema: object, name: str) -> str:
    if isinstance(schema, str):
        if schema.lower().endswith((".avsc", ".avdl", ".avpr", ".avro", ".json")) and "\n" not in schema:
            raise AvrovetError(f"a string is the text of a schema; for a file, give pathlib.Path({schema!r})")
        return schema
    if not isinstance(schema, Mapping | list):
        kind = type(schema).__name__
        raise AvrovetError(
            f"{name} is of the type {kind}; a schema is a dict, a list, JSON or IDL text, or a Path"
        )
    try:
        # On lines of their own, so that a finding can point at one.
        return json.dumps(schema, indent=2, ensure_ascii=False, default=_as_dict)
    except (TypeError, ValueError, RecursionError) as error:
        raise AvrovetError(f"{name} cannot be written as JSON: {error}", "schema") from None


def _as_dict(value: object) -> dict[Any, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a value of the type {type(value).__name__}")
