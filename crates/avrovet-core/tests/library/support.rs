use avrovet_core::{
    Finding, History, Listing, Mode, Policy, Report, Review, Schema, Source, Subject, Witnesses,
};

/// A whole schema, or else the fields of a record `R`. Single quotes stand for double ones.
pub(crate) fn source(text: &str) -> Source {
    let text = text.replace('\'', "\"");
    if text.is_empty() || text.starts_with("{\"name\"") {
        Source::new(
            "test.avsc",
            format!(r#"{{"type": "record", "name": "R", "fields": [{text}]}}"#),
        )
    } else {
        Source::new("test.avsc", text)
    }
}

pub(crate) fn schema(text: &str) -> Schema {
    Schema::parse(&source(text)).unwrap()
}

pub(crate) fn policy(mode: Mode, adjust: impl FnOnce(&mut Policy)) -> Policy {
    let mut policy = Policy::default();
    policy.mode = mode;
    adjust(&mut policy);
    policy
}

pub(crate) fn history(released: &[&str]) -> History {
    let mut history = History::new();
    for (position, text) in released.iter().enumerate() {
        history.push((position + 1).to_string(), schema(text));
    }
    history
}

pub(crate) fn review(released: &[&str], proposal: &str, policy: &Policy) -> Review {
    Subject::new("test", source(proposal)).check(&history(released), policy).unwrap()
}

pub(crate) fn report(review: Review) -> Report {
    let mut listing = Listing::default();
    listing.witnesses = Witnesses::All;
    Report::new(vec![review], &listing)
}

/// `critical missing-default R.id`, for each finding above `low`.
pub(crate) fn outline(review: Review) -> Vec<String> {
    let report = report(review);
    let notable =
        report.findings().iter().filter(|finding| finding.severity() > avrovet_core::Severity::Low);
    notable
        .map(|finding: &Finding| {
            format!("{} {} {}", finding.severity(), finding.rule().id(), finding.path())
        })
        .collect()
}

pub(crate) fn backward(old: &str, new: &str) -> Review {
    review(&[old], new, &Policy::default())
}

pub(crate) fn decimal(precision: u32, scale: u32) -> String {
    format!(
        "{{'type': 'bytes', 'logicalType': 'decimal', 'precision': {precision}, 'scale': {scale}}}"
    )
}
