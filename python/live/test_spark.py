"""Spark with two executor processes. `cargo xtask live` supplies the registry."""

import json
import os
import sys
import urllib.request
from pathlib import Path

import avrovet
import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_SCALA_VERSION="2.13", SPARK_LOCAL_IP="127.0.0.1")
    os.chdir(tmp_path_factory.mktemp("spark"))
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config("spark.ui.enabled", "false")
    session = builder.config("spark.scheduler.minRegisteredResourcesRatio", "1").getOrCreate()
    yield session
    session.stop()


def test_there_are_two_executor_processes(spark):
    # A barrier stage runs all its tasks at once, and each executor has one slot.
    parents = spark.sparkContext.parallelize(range(2), 2).barrier().mapPartitions(lambda _: [os.getppid()])
    assert len(set(parents.collect())) == 2


def test_a_lake_gives_the_report_of_the_command(spark, order, command, command_json, tmp_path):
    lake = tmp_path / "a lake"
    for day, symbols in enumerate([["OPEN"], ["OPEN", "PAUSED"], ["OPEN", "PAUSED", "LOST"]] * 2):
        Path("old.avsc").write_text(json.dumps(order(*symbols)))
        (lake / f"day={day}%3A00").mkdir(parents=True)
        part = lake / f"day={day}%3A00/part-0.avro"
        command(
            "sample", "old.avsc", "--count", "5000", "--seed", str(day), "--codec", "snappy", "--output", part
        )
    (lake / "cut.avro").write_bytes(part.read_bytes()[:-30])
    (lake / "empty.avro").touch()
    (lake / "_SUCCESS").touch()
    (lake / "README.md").write_text("Orders")
    (lake / "_backfill [1]").mkdir()
    for hidden in ["_backfill [1]/part-0.avro", ".part-1.avro", "part-2.avro._COPYING_"]:
        (lake / hidden).write_bytes(part.read_bytes())
    new = tmp_path / "order.avsc"
    new.write_text(json.dumps(order("OPEN")))

    report = avrovet.spark.check(spark, new, data=str(lake)).to_dict()
    assert report == command_json("check", new, "--data", lake)
    counts = report["subjects"][0]["data"]
    assert counts["records"] >= 40_000
    assert counts["unreadable"] > 0
    assert len(counts["damage"]) == 2


def test_kafka_values_are_read_with_the_registrys_schemas(spark, order):
    registry = os.environ["AVROVET_TEST_REGISTRY"]
    body = json.dumps({"schema": json.dumps(order("OPEN", "PAUSED"))}).encode()
    headers = {"Content-Type": "application/vnd.schemaregistry.v1+json"}
    with urllib.request.urlopen(
        urllib.request.Request(f"{registry}/subjects/spark/versions", body, headers)
    ) as answer:
        frame = b"\0" + json.load(answer)["id"].to_bytes(4, "big")
    rows = [(3, offset, frame + bytes([2, 2 * (offset % 100 == 41)])) for offset in range(5000)]
    rows += [(4, 0, None), (4, 1, b"junk")]
    values = spark.createDataFrame(rows, "partition int, offset long, value binary")

    for writers in [{"schema_registry": registry, "id_kind": "content"}, {"writer": order("OPEN", "PAUSED")}]:
        report = avrovet.spark.check(spark, order("OPEN"), values, **writers)
        counts = report.to_dict()["subjects"][0]["data"]
        assert [counts[key] for key in ("unreadable", "tombstones", "undecodable")] == [50, 1, 1]
        [symbol] = [finding for finding in report.findings if finding.rule == "unknown-symbol"]
        assert symbol.observed["first"] == {"partition": 3, "offset": 41}


def test_a_file_that_a_streams_log_lacks_is_read(spark, order, command, tmp_path):
    Path("old.avsc").write_text(json.dumps(order("OPEN", "PAUSED")))
    (tmp_path / "_spark_metadata").mkdir()
    (tmp_path / "_spark_metadata/0").write_text("v1")
    command("sample", "old.avsc", "--count", "70", "--codec", "null", "--output", tmp_path / "backfill.avro")
    report = avrovet.spark.check(spark, order("OPEN"), tmp_path)
    assert report.to_dict()["subjects"][0]["data"]["records"] == 70


def test_executors_send_credentials_and_the_subject_and_a_refusal_is_an_error(spark, order, registry):
    registry.schemas["/schemas/ids/1?subject=:.dev:orders-key"] = order("OPEN", "PAUSED")
    keys = spark.createDataFrame([(b"\0\0\0\0\1\2\2", b"junk")], "key binary, value binary")

    def check(secret):
        url = registry.url.replace("://", f"://key:{secret}@")
        return avrovet.spark.check(
            spark, order("OPEN"), keys, schema_registry=url, subject=":.dev:orders-key"
        )

    assert check("s3cret").to_dict()["subjects"][0]["data"]["unreadable"] == 1
    with pytest.raises(avrovet.AvrovetError, match="HTTP 401") as refusal:
        check("wr0ng")
    assert refusal.value.kind == "registry"
    assert "wr0ng" not in str(refusal.value)


def test_no_data_is_an_error(spark, order, tmp_path):
    with pytest.raises(avrovet.AvrovetError, match="no record"):
        avrovet.spark.check(spark, order("OPEN"), tmp_path)
    with pytest.raises(avrovet.AvrovetError, match="cannot read"):
        avrovet.spark.check(spark, order("OPEN"), tmp_path / "gone")
    with pytest.raises(avrovet.AvrovetError, match="no binary column"):
        avrovet.spark.check(spark, order("OPEN"), spark.range(1), writer=order("OPEN"))
