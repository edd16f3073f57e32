//! The command against a real broker and registry. `cargo xtask live` starts them and runs these.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../command/project.rs"]
mod project;

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use project::*;

fn variable(name: &str) -> String {
    std::env::var(format!("AVROVET_TEST_{name}")).expect("run these tests with `cargo xtask live`")
}

/// Returns the broker's topics and groups.
fn client(request: &Value) -> Value {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kafka/client.py");
    finish(Command::new(variable("PYTHON")).arg(script), request.to_string().as_bytes())
        .exits(0)
        .json()
}

fn schema(symbols: &str) -> String {
    let status = format!(
        r#"{{"name": "status", "type": {{"type": "enum", "name": "Status", "symbols": [{symbols}]}}}}"#
    );
    order(&[ID, &status])
}

fn written() -> String {
    schema(r#""OPEN", "PAUSED""#)
}

fn message(id: i64, status: &str) -> Value {
    json!({"value": {"id": id, "status": status}})
}

fn with(mut message: Value, key: &str, value: impl Into<Value>) -> Value {
    message[key] = value.into();
    message
}

fn batch(messages: impl IntoIterator<Item = Value>) -> Value {
    json!({"schema": written(), "messages": messages.into_iter().collect::<Value>()})
}

struct Topic {
    name: String,
    project: Project,
}

impl Topic {
    fn new(request: Value) -> Self {
        let name = format!("t{}", fastrand::u32(..));
        client(&with(request, "topic", name.clone()));
        let project = Project::new();
        project.write("new.avsc", schema(r#""OPEN""#)).write("old.avsc", written());
        Self { name, project }
    }

    fn run(&self, line: &str) -> Run {
        let registry = variable("REGISTRY");
        self.run_alone(&format!("{line} --registry {registry} --id-kind content"))
    }

    /// Without a registry.
    fn run_alone(&self, line: &str) -> Run {
        self.project.run(&format!("{line} --topic {} --brokers {}", self.name, variable("BROKER")))
    }

    fn ids(&self, flags: &str) -> Vec<i64> {
        let run = self.run(&format!("decode {flags}"));
        let id = |line| serde_json::from_str::<Value>(line).unwrap()["id"].as_i64().unwrap();
        let mut ids: Vec<i64> = run.exits(0).out.lines().map(id).collect();
        ids.sort_unstable();
        ids
    }
}

#[test]
fn every_compression_is_counted_and_nothing_is_left_behind() {
    let batches = ["gzip", "snappy", "lz4", "zstd"].map(|compression| {
        let orders = (0..500)
            .map(|id| message(7_654_000 + id, if id % 100 == 41 { "PAUSED" } else { "OPEN" }));
        let others =
            [json!({"value": null, "key": "gone"}), with(message(1, "PAUSED"), "in_header", true)];
        with(
            batch(orders.chain(others).map(|message| with(message, "partition", 1))),
            "compression",
            compression,
        )
    });
    let topic = Topic::new(json!({"batches": batches}));
    let run = topic.run("check new.avsc --format json");
    let report = run.exits(1).json();
    let counts = "subject data/records data/unreadable data/undecodable data/tombstones data/writers/0/records";
    assert_eq!(
        rows(&report["subjects"], counts),
        [format!("{}-value 2004 24 0 4 2004", topic.name)]
    );
    assert!(report["subjects"][0]["data"]["writers"][0]["id"].is_u64());
    let observed = "versions observed/records observed/first/partition observed/first/offset";
    assert_eq!(rows(&report["findings"], observed), ["[1] 24 1 41"]);
    assert!(!run.out.contains("7654"));
    topic.run("check old.avsc --against old.avsc").prints(0, "partition 1 from offset 0 to 2007");

    let missing = Topic { name: "mistyped".into(), project: Project::new() };
    missing.run("decode").tells(2, "there is no topic `mistyped`");
    let state = client(&json!({})).to_string();
    assert!(!state.contains("mistyped") && !state.contains("avrovet"), "{state}");
}

#[test]
fn aborted_records_are_left_out_and_last_counts_records() {
    let transaction = |ids: [i64; 2], ending| {
        with(batch(ids.map(|id| message(id, "OPEN"))), "transaction", ending)
    };
    let batches = [
        transaction([1, 2], "commit"),
        transaction([3, 4], "commit"),
        transaction([5, 6], "abort"),
    ];
    let topic = Topic::new(json!({"batches": batches}));
    assert_eq!(topic.ids(""), [1, 2, 3, 4]);
    assert_eq!(topic.ids("--last 3"), [2, 3, 4]);
    assert_eq!(topic.ids("--last 5"), [1, 2, 3, 4]);
    topic.run("check new.avsc --last 1").prints(1, "none of 1 stored record");
}

#[test]
fn a_compacted_topic_is_read_across_its_gaps() {
    let keyed = |pairs: &[(i64, &str)]| {
        batch(pairs.iter().map(|&(id, key)| with(message(id, "OPEN"), "key", key)))
    };
    let batches = [keyed(&[(1, "a"), (2, "b"), (3, "c"), (4, "c"), (5, "a")]), keyed(&[(6, "d")])];
    assert_eq!(Topic::new(json!({"batches": batches, "compact": true})).ids(""), [2, 4, 5, 6]);
}

#[test]
fn from_bounds_the_scan_and_no_record_is_an_error() {
    let days = [(1, 1_700_000_000_000_i64), (2, 1_700_100_000_000), (3, 1_700_200_000_000)];
    let topic = Topic::new(
        json!({"batches": [batch(days.map(|(id, at)| with(message(id, "OPEN"), "timestamp", at)))]}),
    );
    assert_eq!(topic.ids("--from 2023-11-15"), [2, 3]);
    assert_eq!(topic.ids("--from 2023-11-16T03:00:01+01:00"), [3]);
    topic.run("check new.avsc --from 1h").tells(2, "no record was found");
}

#[test]
fn a_message_that_does_not_decode_is_named_and_the_rest_is_read() {
    let bad = ["7b7d", "00007fffff0200"].map(|hex| json!({"hex": hex}));
    let messages = [message(1, "OPEN")].into_iter().chain(bad).chain([message(2, "OPEN")]);
    let topic = Topic::new(json!({"batches": [batch(messages)]}));
    let report = topic.run("check old.avsc --format json").exits(1).json();
    assert_eq!(rows(&report["subjects"], "data/records data/undecodable"), ["4 2"]);
    assert_eq!(rows(&report["subjects"][0]["data"]["damage"], "place/offset"), ["1", "2"]);
    topic.run("decode").prints(1, r#"{"id":2,"#).tells(1, "partition 0, offset 2");
}

#[test]
fn tls_and_sasl_come_from_a_properties_file_whose_password_is_never_shown() {
    let topic = Topic::new(json!({"batches": [batch([message(1, "OPEN")])]}));
    let decode = |password: &str| {
        let (broker, authority) = (variable("SECURE_BROKER"), variable("BROKER_CA"));
        let properties = format!(
            "bootstrap.servers={broker}\nsecurity.protocol=SASL_SSL\nssl.ca.location={authority}\nsasl.mechanism=PLAIN\nsasl.username=reader\nsasl.password={password}\n"
        );
        topic.project.write("kafka.properties", utf16(&properties));
        topic.project.run(&format!(
            "decode --topic {} --kafka-config kafka.properties --schema old.avsc",
            topic.name
        ))
    };
    decode("only-for-tests").prints(0, r#"{"id":1,"status":"OPEN"}"#);
    assert!(!decode("hunter2").tells(2, "Authentication failed").err.contains("hunter2"));
}

#[cfg(target_os = "linux")]
#[test]
fn tls_trusts_the_certificate_authorities_of_the_system() {
    let topic = Topic::new(json!({"batches": [batch([message(1, "OPEN")])]}));
    let (broker, authority) = (variable("SECURE_BROKER"), variable("BROKER_CA"));
    let project = &topic.project;
    project.write("kafka.properties", format!(
        "bootstrap.servers={broker}\nsecurity.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.username=reader\nsasl.password=only-for-tests\n"
    ));
    let decode =
        format!("decode --topic {} --kafka-config kafka.properties --schema old.avsc", topic.name);
    project.run(&decode).tells(2, "certificate is not trusted");
    finish(project.avrovet(&decode).env("SSL_CERT_FILE", &authority), b"").prints(0, r#""id":1"#);

    // Only this one process sees a system that trusts the broker.
    project.write("ssl/certs/ca-certificates.crt", std::fs::read(authority).unwrap());
    let line =
        format!("--map-root-user --mount sh -c 'mount --bind ssl /etc/ssl && avrovet {decode}'");
    finish(&mut project.command("unshare", &line), b"").prints(0, r#""id":1"#);
}

#[test]
fn no_damage_to_a_properties_file_prints_a_value() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let brokers = format!("bootstrap.servers={closed}");
    let lines = [
        &*brokers,
        "security.protocol=SASL_SSL",
        "sasl.mechanism=PLAIN",
        "sasl.username=hunter2user",
        "sasl.password=hunter2pw",
    ];
    let joined =
        ["\r", " ", "\t", "", ",", ";", "\\n", "\\\n", "\u{2028}", "\0"].map(|end| lines.join(end));
    let misplaced =
        ["ssl.ca.location", "ssl.key.pem", "sasl.mechanism", "debug", "ssl.cipher.suites", "\n"]
            .map(|key| format!("{}\n{key}=hunter2", lines.join("\n")));
    let project = Project::new();
    project.write("old.avsc", written());
    for text in joined.iter().chain(&misplaced) {
        project.write("k.properties", text);
        let run = project.run(
            "check old.avsc --topic t --schema old.avsc --kafka-config k.properties --format json",
        );
        let said = format!("{}{}", run.exits(2).out, run.err);
        assert!(said.contains("k.properties"), "{said}");
        assert!(!said.contains("hunter2") && !said.contains(&closed.to_string()), "{said}");
    }
}

#[test]
fn records_behind_an_open_transaction_are_a_gap() {
    let open = with(batch([message(2, "OPEN")]), "transaction", "open");
    let topic = Topic::new(
        json!({"batches": [batch([message(1, "OPEN")]), open, batch([message(3, "OPEN")])]}),
    );
    let run = topic.run("check old.avsc --timeout 1");
    run.prints(1, "partition 0 from offset 1 to 2 (a transaction is still open");
    assert!(!run.out.contains("all of the topic"));
    topic.run("decode --timeout 1").tells(1, "from offset 1 to 2 was not read");
    topic
        .project
        .write("k.properties", "isolation.level=read_uncommitted\nmessage.max.bytes=20000000");
    assert_eq!(topic.ids("--kafka-config k.properties"), [1, 2, 3]);
}

#[test]
fn records_that_are_deleted_during_a_read_are_named() {
    let many = with(batch([json!({"hex": "0200", "times": 200_000})]), "batch_size", 500);
    let topic = Topic::new(json!({"batches": [many]}));
    topic.project.write("k.properties", "max.partition.fetch.bytes=2000\nqueued.min.messages=1");
    let line = format!(
        "decode --schema old.avsc --framing bare --kafka-config k.properties --topic {} --brokers {}",
        topic.name,
        variable("BROKER")
    );
    let mut command = topic.project.avrovet(&line);
    let mut reader = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It has started, and cannot get far while nobody takes what it prints.
    reader.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    client(&json!({"trim": topic.name, "before": 199_000}));
    let output = reader.wait_with_output().unwrap();
    let told = String::from_utf8_lossy(&output.stderr);
    assert!(told.contains("to 198999 was not read: they were deleted"), "{told}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_subject_that_is_a_key_is_checked_against_the_keys() {
    let keyed = with(json!({"hex": "7b7d"}), "avro_key", json!({"id": 7, "status": "PAUSED"}));
    let topic = Topic::new(json!({"batches": [batch([keyed, json!({"hex": "7b7d"})])]}));
    topic.project.write("order-key.avsc", schema(r#""OPEN""#));
    let report = topic.run("check order-key.avsc --format json").exits(1).json();
    let counts = "subject data/records data/unreadable data/undecodable";
    assert_eq!(rows(&report["subjects"], counts), [format!("{}-key 1 1 0", topic.name)]);
    assert_eq!(topic.ids(&format!("--subject {}-key", topic.name)), [7]);
}

#[test]
fn several_ids_under_one_schema_are_a_gap() {
    let frames = ["00000000070200", "00000000080200"].map(|hex| json!({"hex": hex}));
    let topic = Topic::new(json!({"batches": [batch(frames)]}));
    topic.run_alone("check old.avsc --schema old.avsc").prints(1, "by the ids 7 and 8");
    topic.run_alone("check old.avsc --schema old.avsc --last 1").exits(0);
}

#[test]
fn json_from_apicurios_serializer_is_unread_and_an_odd_header_does_no_harm() {
    let json =
        with(json!({"hex": "7b7d"}), "headers", json!([["apicurio.value.encoding", "JSON"]]));
    let topic = Topic::new(json!({"batches": [batch([json])], "odd_header": "0200"}));
    let run = topic.run_alone("check old.avsc --schema old.avsc --format json");
    let report = run.exits(1).json();
    assert_eq!(rows(&report["findings"], "rule"), ["unread-data"]);
    assert_eq!(rows(&report["subjects"], "data/records data/undecodable"), ["1 0"]);
    assert_eq!(run.err, "");
}

#[test]
fn a_broker_out_of_reach_is_an_error() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    Project::new()
        .write("old.avsc", written())
        .run(&format!("check old.avsc --topic orders --brokers {closed} --schema old.avsc"))
        .tells(2, "cannot reach Kafka");
}

#[test]
fn a_subject_that_the_registry_lacks_is_a_gap() {
    // Without framing, so that nothing is registered.
    let topic = Topic::new(json!({"batches": [batch([json!({"hex": "0200"})])]}));
    topic.run("check old.avsc --schema old.avsc").prints(1, "high[unknown-history]");
}
