"""`check --data` on a Spark cluster. The driver and the executors need the same release of avrovet."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from . import _native
from ._errors import AvrovetError
from ._lake import scan_files
from ._request import AnyPath, CheckOptions, Schema, Versions, expect_keywords, request
from ._results import Report

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, Row, SparkSession
    from typing_extensions import Unpack

__all__ = ["check"]

# Messages in one call of the native module.
_BATCH = 2_000


def check(
    spark: SparkSession,
    new: Schema,
    data: AnyPath | Sequence[AnyPath] | DataFrame,
    *,
    against: Versions | None = None,
    column: str | None = None,
    writer: Schema | None = None,
    schema_registry: str | None = None,
    framing: str = "auto",
    **options: Unpack[CheckOptions],
) -> Report:
    """Reads stored records through a proposal on the executors, and gives the report of `check --data`.

    `data` is a folder, file or glob of containers in any storage that Spark reads, or a list of those.

    Or it is a DataFrame with Kafka messages in the binary `column`: by default `value`, or `key` if the
    subject is a key. Their writers' schemas come from the URL `schema_registry`, or else from `registry`,
    or are all `writer`. The columns `partition`, `offset` and `headers` count if it has them.

    The other keywords are those of `avrovet.check`. Raises `AvrovetError` if the job cannot be done, or
    if there is no record. Spark's own errors pass through.
    """
    expect_keywords(options, CheckOptions.__optional_keys__)
    asked = request(new, against, options)
    planned = _native.plan_scan(asked)
    if planned[0] is None:
        return Report(*planned[1])
    plan = planned[0]
    if isinstance(data, str | os.PathLike):
        tally = scan_files(spark, plan, [data])
    elif isinstance(data, Sequence):
        tally = scan_files(spark, plan, data)
    else:
        registry = schema_registry or options.get("registry")
        if writer is None and registry is None:
            raise AvrovetError("a message does not carry its schema; give `schema_registry` or `writer`")
        refs = {"refs": options.get("refs")}
        text = None if writer is None else _native.bundle(request(writer, None, refs, "<writer>"))
        access = () if registry is None else _native.plan_access(asked, registry)
        tally = _scan_messages(data, column, _ScannerFactory(plan, framing, text, *access))
    return Report(*_native.check(asked, tally))


@dataclass(frozen=True)
class _ScannerFactory:
    """What travels to the executors. The URL holds no credential."""

    plan: str
    framing: str
    writer: str | None
    registry: str | None = None
    credentials: str = field(default="{}", repr=False)

    def __call__(self) -> _native.Scanner:
        return _native.Scanner(self.plan, self.framing, self.writer, self.registry, self.credentials)


def _scan_messages(frame: DataFrame, column: str | None, new_scanner: _ScannerFactory) -> str:
    total = new_scanner()
    column = column or total.part()
    types = dict(frame.dtypes)
    if types.get(column) != "binary":
        found = ", ".join(f"{name} ({kind})" for name, kind in frame.dtypes)
        raise AvrovetError(
            f"the DataFrame has no binary column `{column}`, only {found}; name one with `column`"
        )
    has_places = all(types.get(name) in ("int", "bigint") for name in ("partition", "offset"))
    has_headers = types.get("headers") == "array<struct<key:string,value:binary>>"
    places = ("`partition`", "`offset`") if has_places else ("null", "null")
    value = "`" + column.replace("`", "``") + "`"
    messages = frame.selectExpr(*places, value, "headers" if has_headers else "null")
    for outcome in messages.rdd.mapPartitionsWithIndex(partial(_count_messages, new_scanner)).collect():
        if isinstance(outcome, tuple):
            raise AvrovetError(*outcome)
        total.add_tally(outcome)
    by_position = "" if has_places else ", by Spark's partitions and rows"
    total.note_coverage(f"the column `{column}` of a DataFrame{by_position}")
    return total.tally()


def _count_messages(
    new_scanner: _ScannerFactory, index: int, rows: Iterable[Row]
) -> Iterator[str | tuple[str, str]]:
    """Gives a tally, or an error's message and kind. Spark would repeat a task that raised, and bury the cause."""
    messages = (
        (
            index if partition is None else partition,
            position if offset is None else offset,
            value,
            [(key, content) for key, content in headers or [] if key is not None and content is not None],
        )
        for position, (partition, offset, value, headers) in enumerate(rows)
    )
    try:
        scanner = new_scanner()
        while batch := list(islice(messages, _BATCH)):
            scanner.add_messages(batch)
    except AvrovetError as error:
        yield str(error), error.kind
    else:
        yield scanner.tally()
