"""Every file of a data lake, through Spark. The native scan says which of them are data."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import AvrovetError
from ._request import AnyPath

if TYPE_CHECKING:
    from pyspark.sql import Row, SparkSession

# Of a file that Spark passes over, the most that the driver reads itself.
_DRIVER_BYTES = 256 << 20


def scan_files(spark: SparkSession, plan: str, paths: Sequence[AnyPath]) -> str:
    """Gives the tally.

    Spark passes over empty and hidden files, and over those that a stream's `_spark_metadata` lacks. So
    Hadoop lists the files, and each is read by the first of three ways that delivers it.
    """
    storage = _Storage(spark)
    roots = [status for path in paths for status in storage.matches(os.fspath(path))]
    folders = [_name_of(status) for status in roots if status.isDirectory()]
    pending = {_name_of(status): status for root in roots for status in storage.files_in(root)}
    total = _native.Scanner(plan)

    def scan_on_executors(statuses: Sequence[Any]) -> None:
        literal = [re.sub(r"[\\{}\[\]*?]", r"\\\g<0>", status.getPath().toString()) for status in statuses]
        files = spark.read.load(literal, "binaryFile", recursiveFileLookup=True).select("path", "content")
        for tally, names in files.rdd.mapPartitions(partial(_count_files, plan, folders)).collect():
            total.add_tally(tally)
            for name in names:
                pending.pop(name, None)

    outermost = {_name_of(root): root for root in roots if _in_folder(_name_of(root), folders) is None}
    scan_on_executors(list(outermost.values()))
    if passed_over := [status for status in pending.values() if status.getLen() > 0]:
        scan_on_executors(passed_over)
    for name, status in pending.items():
        if status.getLen() > _DRIVER_BYTES:
            total.add_unread(name, "Spark passes over it, and it is too large for the driver")
        else:
            total.add_file(name, _in_folder(name, folders), storage.read(status))
    return total.tally()


class _Storage:
    """Hadoop's file systems, as the session has set them up. A status is a `FileStatus` in the JVM."""

    def __init__(self, spark: SparkSession) -> None:
        jvm: Any = spark._jvm
        self._path = jvm.org.apache.hadoop.fs.Path
        self._settings = spark._jsparkSession.sessionState().newHadoopConf()

    def matches(self, pattern: str) -> list[Any]:
        path = self._path(pattern)
        if not (statuses := path.getFileSystem(self._settings).globStatus(path)):
            raise AvrovetError(f"cannot read the data: nothing is at {_without_user(pattern)}", "project")
        return list(statuses)

    def files_in(self, root: Any) -> Iterator[Any]:
        files = root.getPath().getFileSystem(self._settings).listFiles(root.getPath(), True)
        while files.hasNext():
            yield files.next()

    def read(self, status: Any) -> bytes:
        stream = status.getPath().getFileSystem(self._settings).open(status.getPath())
        try:
            return bytes(stream.readAllBytes())
        finally:
            stream.close()


def _count_files(plan: str, folders: list[str], rows: Iterable[Row]) -> Iterator[tuple[str, list[str]]]:
    """Gives the tally, and the names of the files."""
    scanner = _native.Scanner(plan)
    names = []
    for path, content in rows:
        names.append(_plain(path))
        scanner.add_file(names[-1], _in_folder(names[-1], folders), content)
    yield scanner.tally(), names


def _in_folder(name: str, folders: list[str]) -> str | None:
    starts = (folder.rstrip("/") + "/" for folder in folders)
    return next((name.removeprefix(start) for start in starts if name.startswith(start)), None)


def _name_of(status: Any) -> str:
    return _plain(status.getPath().toString())


def _plain(path: str) -> str:
    return "/" + path.removeprefix("file:").lstrip("/") if path.startswith("file:") else _without_user(path)


def _without_user(url: str) -> str:
    """Without a password, as in `s3a://KEY:SECRET@bucket`. Azure's `container@account` has none, and stays."""
    return re.sub(r"://[^/@:]*:[^@]*@", "://", url, count=1)
