"""Fills topics with Confluent's own client and serializer. Takes one JSON request on standard input."""

import json
import os
import socket
import struct
import sys
import time

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

BROKER = {"bootstrap.servers": os.environ["AVROVET_TEST_BROKER"]}
REGISTRY = SchemaRegistryClient({"url": os.environ["AVROVET_TEST_REGISTRY"]})
COMPACTION = {"cleanup.policy": "compact", "segment.ms": "100", "min.cleanable.dirty.ratio": "0"}


def send(topic, batch):
    settings = {**BROKER, "compression.type": batch.get("compression", "none"), "linger.ms": 50}
    settings |= {"batch.num.messages": batch.get("batch_size", 10_000), "queue.buffering.max.messages": 0}
    ending = batch.get("transaction")
    transactional = {"transactional.id": topic, "transaction.timeout.ms": 600_000}
    producer = Producer({**settings, **transactional} if ending else settings)
    if ending:
        producer.init_transactions()
        producer.begin_transaction()
    serialize = AvroSerializer(REGISTRY, batch["schema"]) if "schema" in batch else None
    for message in batch["messages"]:
        context = SerializationContext(topic, MessageField.VALUE, [])
        if "hex" in message:
            value = bytes.fromhex(message["hex"])
        else:
            value = message["value"] and serialize(message["value"], context)
        if message.get("in_header"):
            # The client's own header holds a GUID, which this registry does not have.
            context.headers.append(("__value_schema_id", value[:5]))
            value = value[5:]
        key = message.get("key")
        if "avro_key" in message:
            key = serialize(message["avro_key"], SerializationContext(topic, MessageField.KEY, []))
        for _ in range(message.get("times", 1)):
            producer.produce(
                topic,
                value,
                key=key,
                partition=message.get("partition", 0),
                timestamp=message.get("timestamp", 0),
                headers=context.headers + [tuple(header) for header in message.get("headers", [])],
            )
    assert producer.flush(60) == 0
    if ending in ("commit", "abort"):
        (producer.commit_transaction if ending == "commit" else producer.abort_transaction)()


def crc32c(content):
    crc = 0xFFFFFFFF
    for byte in content:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (0x82F63B78 * (crc & 1))
    return crc ^ 0xFFFFFFFF


def send_with_odd_header(topic, value):
    """The header's name is not UTF-8, which the client cannot send. This is version 3 of Produce."""

    def short(content):
        return bytes([2 * len(content)]) + content

    record = short(b"\0\0\0\1" + short(value) + b"\2" + short(b"\xff\xfe") + short(b"x"))
    now = int(time.time() * 1000)
    checked = struct.pack(">hiqqqhii", 0, 0, now, now, -1, -1, -1, 1) + record
    records = struct.pack(">qiibI", 0, len(checked) + 9, -1, 2, crc32c(checked)) + checked
    request = struct.pack(">hhihhhiih", 0, 3, 1, 0, -1, 1, 30_000, 1, len(topic)) + topic.encode()
    request += struct.pack(">iii", 1, 0, len(records)) + records
    host, port = BROKER["bootstrap.servers"].rsplit(":", 1)
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(struct.pack(">i", len(request)) + request)
        answer = connection.makefile("rb").read(24 + len(topic))
    assert answer[-2:] == b"\0\0", answer


def first_offset(topic):
    consumer = Consumer({**BROKER, "group.id": "filler", "enable.auto.commit": False})
    consumer.assign([TopicPartition(topic, 0, 0)])
    return consumer.poll(30).offset()


def main():
    request = json.load(sys.stdin)
    admin = AdminClient(BROKER)
    if topic := request.get("topic"):
        config = {"retention.ms": "-1", **(COMPACTION if request.get("compact") else {})}
        admin.create_topics([NewTopic(topic, 2, config=config)])[topic].result(60)
        for batch in request["batches"]:
            send(topic, batch)
            time.sleep(0.2 if request.get("compact") else 0)
        if value := request.get("odd_header"):
            send_with_odd_header(topic, bytes.fromhex(value))
        deadline = time.time() + 90
        while request.get("compact") and first_offset(topic) == 0:
            assert time.time() < deadline, "the broker did not compact the topic"
            time.sleep(0.5)
    if topic := request.get("trim"):
        for deletion in admin.delete_records([TopicPartition(topic, 0, request["before"])]).values():
            deletion.result(60)
    groups = [group.group_id for group in admin.list_consumer_groups().result(60).valid]
    json.dump({"topics": list(admin.list_topics(timeout=60).topics), "groups": groups}, sys.stdout)


main()
