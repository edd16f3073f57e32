"""The package's functions. Each releases the GIL while it works."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _native
from ._request import (
    AnyPath,
    CheckOptions,
    ProjectOptions,
    Schema,
    ValidateOptions,
    Versions,
    expect_keywords,
    request,
)
from ._results import Diff, Fingerprint, Plan, Report

if TYPE_CHECKING:
    from typing_extensions import Unpack


def check(
    new: Schema,
    against: Versions | None = None,
    *,
    data: AnyPath | Sequence[AnyPath] | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """Checks a proposal against its released versions, oldest first, as `avrovet check` does.

    In place of `against`, give `history`, `git` or `registry`. `data` names container files or folders
    of them, whose records are then counted. The policy is set by `mode`, `readers`, `target`, `aliases`,
    `logical_types` and `fail_on`, which win over the nearest `avrovet.toml`. `consumers` maps names to the
    schemas that they read with, and `renames` lists fields that are renamed, as in `Order.zip=postcode`.

    Raises `AvrovetError` if the job cannot be done.
    """
    expect_keywords(options, CheckOptions.__optional_keys__)
    return Report(*_native.check(request(new, against, {**options, "data": data})))


def assert_compatible(
    new: Schema,
    against: Versions | None = None,
    *,
    data: AnyPath | Sequence[AnyPath] | None = None,
    **options: Unpack[CheckOptions],
) -> None:
    """Like `check`, but raises `AssertionError`, with the text of the report, unless the proposal passes."""
    __tracebackhide__ = True  # pytest then points at the test's own line.
    report = check(new, against, data=data, **options)
    if not report:
        raise AssertionError(str(report))


def plan(new: Schema, against: Versions | None = None, **options: Unpack[CheckOptions]) -> Plan:
    """The checked releases that reach a proposal, as `avrovet plan` gives them. It takes the keywords of `check`.

    Raises `AvrovetError` if no steps can help, as when the proposal is invalid.
    """
    expect_keywords(options, CheckOptions.__optional_keys__)
    return Plan(*_native.plan(request(new, against, options)))


def validate(schema: Schema, **options: Unpack[ValidateOptions]) -> Report:
    """Finds every fault in a schema, or in a folder of them.

    Raises `AvrovetError` if a file cannot be read. A schema that cannot be parsed gives a report.
    """
    expect_keywords(options, ValidateOptions.__optional_keys__)
    return Report(*_native.validate(request(schema, None, options, "<schema>")))


def diff(old: Schema, new: Schema, **options: Unpack[ProjectOptions]) -> Diff:
    """Lists what changed between two schemas.

    Raises `AvrovetError` if one of them cannot be read or parsed.
    """
    expect_keywords(options, ProjectOptions.__optional_keys__)
    return Diff(*_native.diff(request(new, [old], options)))


def fingerprint(schema: Schema, **options: Unpack[ProjectOptions]) -> Fingerprint:
    """Gives a schema's Parsing Canonical Form and its digests.

    Raises `AvrovetError` if it cannot be read or parsed.
    """
    expect_keywords(options, ProjectOptions.__optional_keys__)
    return Fingerprint(**json.loads(_native.fingerprint(request(schema, None, options, "<schema>"))))
