//! All that a script can read of a result, a Rust program can read through types.

use avrovet_core::{
    Accepted, Decoder, Diff, Direction, Finding, Fingerprints, Format, Framing, Hint, History,
    Listing, Location, Mode, Report, Review, Rule, SchemaId, Severity, Source, Subject, TypeKind,
    Witnesses,
};
use serde_json::{Value, json};

use crate::support::*;

/// The JSON leaves out what is absent.
fn without_nulls(mut value: Value, keys: &[&str]) -> Value {
    value
        .as_object_mut()
        .unwrap()
        .retain(|key, member| !(member.is_null() && keys.contains(&key.as_str())));
    value
}

fn location(location: &Location) -> Value {
    json!({
        "file": location.file(), "line": location.line(), "column": location.column(),
        "end_line": location.end_line(), "end_column": location.end_column(),
    })
}

fn fingerprints(digests: &Fingerprints) -> Value {
    json!({"crc64": format!("{:016x}", digests.crc64()), "md5": hex::encode(digests.md5()), "sha256": hex::encode(digests.sha256())})
}

fn finding(finding: &Finding) -> Value {
    let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let witness = finding.witness().map(|witness| {
        let mut all = json!({
            "value": parsed(witness.value()), "hex": witness.hex(), "outcome": witness.outcome(),
            "version": witness.version(), "summary": witness.summary(), "reader": witness.reader(),
        });
        if let Some(read_as) = witness.read_as() {
            all["read_as"] = parsed(read_as);
        }
        if let Some(other) = witness.other_failure() {
            all["other_failure"] = other.into();
        }
        if witness.only_with_conversions() {
            all["only_with_conversions"] = true.into();
        }
        all
    });
    let fix = finding.fix().map(|fix| {
        let edits: Value = fix.edits().iter().map(|edit| json!({"location": location(&edit.location), "text": edit.text})).collect();
        without_nulls(json!({"title": fix.title(), "safety": fix.safety(), "risk": fix.risk(), "edits": edits}), &["risk"])
    });
    let accepted = finding
        .accepted()
        .map(|accepted| json!({"reason": accepted.reason, "severity": accepted.severity}));
    let all = json!({
        "rule": finding.rule().id(), "key": finding.key(), "severity": finding.severity(), "direction": finding.direction(),
        "versions": finding.versions(), "subjects": finding.subjects(), "path": finding.path(),
        "location": location(finding.location()), "message": finding.message(), "action": finding.action(),
        "witness": witness, "no_witness": finding.no_witness(), "fix": fix, "accepted": accepted, "accept": finding.accept_entry(),
        "consumers": Vec::from_iter(finding.consumers()), "readers": finding.readers(), "gap": finding.is_gap().then_some(true),
    });
    without_nulls(all, &["readers", "gap", "witness", "no_witness", "fix", "accepted", "accept"])
}

fn subject(review: &Review) -> Value {
    let answer = review.registry().unwrap();
    let server = answer.server.as_ref().unwrap();
    let request = review.request();
    let diff = review.diff().map(|diff| diff.limit(3));
    let changes: Vec<_> = diff.iter().flat_map(|diff| diff.changes()).take(3).collect();
    let is_unchanged = review.status() == Some(avrovet_core::SubjectStatus::Unchanged);
    let deployment = diff
        .as_ref()
        .map(|diff| diff.deployment())
        .or(is_unchanged.then_some(avrovet_core::Deployment::Either));
    let areas: Value = review.areas().iter().map(|area| json!({"area": area.area, "status": area.status, "evidence": area.evidence, "action": area.action})).collect();
    let history: Value = review.history().iter().map(|own| json!({"version": own.version, "file": own.file, "backward": own.backward, "forward": own.forward})).collect();
    json!({
        "subject": review.subject().name(), "file": review.subject().source().name(), "verdict": review.verdict(),
        "target": review.policy().target, "fingerprints": review.fingerprints().as_ref().map(fingerprints),
        "mode": review.policy().mode, "status": review.status(), "moved_from": review.moved_from(),
        "registry": {
            "accepts": answer.accepts, "kinds": answer.kinds, "release": answer.release, "reason": answer.reason,
            "in_doubt": review.is_registry_in_doubt(),
            "server": {"accepts": server.accepts, "messages": server.messages},
            "request": request.command, "request_body": request.body, "request_note": request.note,
        },
        "passing_modes": review.passing_modes(), "areas": areas, "history": history, "notes": review.notes(),
        "changes": changes, "unlisted_changes": diff.as_ref().map_or(0, |diff| diff.unlisted()),
        "deployment": deployment, "blockers": review.blocker_count(), "readers": review.readers(), "consumers": review.consumers(),
    })
}

#[test]
fn a_report_is_rebuilt_from_its_accessors() {
    let mut keys_seen = String::new();
    for (old, new) in (0..300).map(avrovet_testgen::pair) {
        if avrovet_core::Schema::parse(&source(&old)).is_err() {
            continue;
        }
        let path = "R.id";
        let accepted = Accepted::new("test", Rule::find("type-mismatch").unwrap(), path, "Known");
        let mut review =
            review(&[&old], &new, &policy(Mode::Full, |policy| policy.accepted.push(accepted)));
        review.confirm(true, vec!["Fine".into()]);
        review.set_moved_from("old.avsc");
        review.note("A note.");
        let mut listing = Listing::default();
        listing.witnesses = Witnesses::All;
        listing.request = true;
        listing.limit = Some(3);
        let report = Report::new(vec![review], &listing);
        let counts: Value = Severity::ALL
            .iter()
            .map(|&severity| (severity.as_str(), report.count(severity)))
            .collect();
        let coverage = report.coverage();
        let rebuilt = json!({
            "format_version": 1, "verdict": report.verdict(), "headline": report.headline(), "counts": counts,
            "subjects": report.reviews().iter().map(subject).collect::<Value>(),
            "findings": report.findings().iter().map(finding).collect::<Value>(),
            "unlisted": report.unlisted(), "unchecked_fixes": report.unchecked_fixes(), "note": report.note(),
            "coverage": {"judged": coverage.judged, "left_out": coverage.left_out, "gaps": coverage.gaps},
        });
        assert_eq!(rebuilt, serde_json::from_str::<Value>(&report.render(Format::Json)).unwrap());
        keys_seen += &rebuilt.to_string();
    }
    for key in ["read_as", "no_witness", "edits", "risk", "accept"] {
        assert!(keys_seen.contains(&format!("\"{key}\":")), "{key}");
    }
}

#[test]
fn a_diff_is_rebuilt_from_its_accessors() {
    let old = schema("{'name': 'a', 'type': 'long'}, {'name': 'b', 'type': 'int'}");
    let diff = Diff::new(&old, &schema("{'name': 'a', 'type': 'int', 'default': 'x'}")).unwrap();
    let side = |side: &avrovet_core::Side| json!({"file": side.file, "fingerprints": side.fingerprints.as_ref().map(fingerprints)});
    let change = |change: &avrovet_core::Change| {
        let all = json!({
            "kind": change.kind(), "path": change.path(), "message": change.message(), "breaks": change.breaks(),
            "impact": change.impact(), "effects": change.effects(), "file": change.file(),
            "old_location": change.old_location().map(location), "new_location": change.new_location().map(location),
        });
        without_nulls(all, &["file"])
    };
    let rebuilt = json!({
        "format_version": 1, "old": side(diff.sides().0), "new": side(diff.sides().1),
        "backward": diff.is_compatible(Direction::Backward), "forward": diff.is_compatible(Direction::Forward),
        "invalid": diff.invalid().iter().map(finding).collect::<Value>(), "registry_note": diff.registry_note(),
        "deployment": diff.deployment(), "deployment_note": diff.deployment_note(), "fingerprint_note": diff.fingerprint_note(),
        "holds_for": diff.holds_for(), "holds_for_note": diff.holds_for_note(),
        "summary": diff.summary(), "changes": diff.changes().iter().map(change).collect::<Value>(), "unlisted": diff.unlisted(),
    });
    assert_eq!(
        rebuilt,
        serde_json::from_str::<Value>(&diff.render(Format::Json).unwrap()).unwrap()
    );
}

#[test]
fn an_edit_is_applied_by_its_range() {
    let proposal = source(
        "{'name': 'é', 'type': 'int', 'default': 0}, {'name': 'b', 'type': ['null', 'int']}",
    );
    let review = Subject::new("test", proposal.clone())
        .check(&history(&[""]), &policy(Mode::Backward, |_| {}))
        .unwrap();
    let report = report(review);
    let edit = report.findings().iter().find_map(Finding::fix).unwrap().edits().remove(0);
    let mut text = proposal.text().to_owned();
    text.replace_range(edit.location.range().unwrap(), &edit.text);
    assert!(text.ends_with(r#"["null", "int"], "default": null}]}"#), "{text}");
}

#[test]
fn a_view_shows_each_part_of_a_schema() {
    let fields = format!(
        "{{'name': 'next', 'aliases': ['after'], 'doc': 'On', 'order': 'IGNORE', 'x': [1, 2], 'type': ['null', 'R'], 'default': null}},
        {{'name': 'totals', 'type': {{'type': 'map', 'values': {}}}}},
        {{'name': 'size', 'type': {{'type': 'enum', 'name': 'a.Size', 'aliases': ['Old'], 'symbols': ['S', 'M'], 'default': 'S'}}}},
        {{'name': 'id', 'type': {{'type': 'fixed', 'name': 'Id', 'size': 4, 'logicalType': 'uuid'}}}}",
        decimal(9, 2)
    );
    let schema = schema(&fields);
    let [next, totals, size, id] = schema.view().fields().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(
        (next.doc().as_deref(), next.order().as_str(), next.default().as_deref()),
        (Some("On"), "ignore", Some("null"))
    );
    assert!(next.aliases().eq(["after"]) && next.properties().eq([("x".into(), "[1,2]".into())]));
    assert_eq!(
        next.ty().branches().last().unwrap().field("id").unwrap().location().line(),
        Some(4)
    );
    let total = totals.ty().items().unwrap();
    assert_eq!(
        (total.kind(), total.logical_type().as_deref(), total.precision_and_scale()),
        (TypeKind::Bytes, Some("decimal"), Some((9, 2)))
    );
    assert_eq!((size.ty().full_name(), size.ty().default_symbol()), (Some("a.Size"), Some("S")));
    assert!(size.ty().symbols().eq(["S", "M"]) && size.ty().aliases().eq(["a.Old"]));
    assert!(size.ty().field("S").is_none() && size.ty().items().is_none());
    assert_eq!((id.ty().size(), id.ty().logical_type()), (Some(4), None));
}

#[test]
fn one_decoder_reads_many_messages_and_looks_each_schema_up_once() {
    let mut asked = Vec::new();
    let lookup = |id| {
        asked.push(id);
        Ok(schema(if id == SchemaId::Number(1) { "'int'" } else { "'string'" }))
    };
    let mut decoder = Decoder::new().framing(Framing::Confluent).lookup(lookup).for_messages();
    let mut json = Vec::new();
    let messages: [&[u8]; 4] =
        [b"\0\0\0\0\x01\x02", b"\0\0\0\0\x02\x08a", b"\0\0\0\0\x02\x02a", b"\0\0\0\0\x01\x04"];
    let ids = messages.map(|message| {
        decoder.decode(message, &mut json).ok().and_then(|decoded| decoded.schema_id)
    });
    drop(decoder);
    assert_eq!(ids, [Some(1), None, Some(2), Some(1)].map(|id| id.map(SchemaId::Number)));
    assert_eq!(json, b"1\n\"a\"\n2\n");
    assert_eq!(asked, [1, 2].map(SchemaId::Number));
}

#[test]
fn a_warning_belongs_to_the_message_that_called_for_it() {
    let reader = schema("{'type': 'string', 'logicalType': 'uuid'}");
    let mut decoder = Decoder::new().writer(&schema("'string'")).reader(&reader).for_messages();
    let messages: [&[u8]; 2] = [b"\x02a", b"\x121-1-1-1-1"];
    assert_eq!(
        messages.map(|message| decoder.decode(message, std::io::sink()).unwrap().warnings.len()),
        [1, 0]
    );
}

#[test]
fn a_front_end_words_the_hints_in_findings_notes_and_errors() {
    let wording = |hint| Some(format!("<{hint:?}>"));
    let mut history = History::new();
    history.note_with_hint("Look. ", Hint::AskRegistry);
    let review = Subject::new("test", source("'Missing'"))
        .check(&history, &policy(Mode::Full, |_| {}))
        .unwrap();
    let report = report(review).worded(wording);
    assert_eq!(
        (report.findings()[0].hint(), report.findings()[0].action()),
        (Some(Hint::ShareType), "<ShareType>")
    );
    assert_eq!(report.reviews()[0].notes(), ["Look. <AskRegistry>"]);
    let error = Decoder::new()
        .writer(&schema("'int'"))
        .decode(&[0, 0, 0, 0, 1, 2, 2][..], std::io::sink())
        .unwrap_err();
    let message = error.at("here").worded(|_| Some("first".into())).worded(wording).to_string();
    assert!(
        message.starts_with("here: byte 1")
            && message.contains("(<Sequence>). The bytes")
            && message.ends_with("<Framing(Confluent)>"),
        "{message}"
    );
    assert!(
        avrovet_core::Schema::parse(&Source::new("a", "\"B\""))
            .unwrap_err()
            .worded(wording)
            .render_findings()
            .contains("<ShareType>")
    );
}
