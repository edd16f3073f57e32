use avrovet_core::{
    Declarations, Declared, Finding, History, Listing, Mode, Policy, Report, Review, Schema,
    SharedTypes, Source, Subject, Witnesses,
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

pub(crate) fn read_by(readers: &[avrovet_core::Reader]) -> Policy {
    policy(Mode::Backward, |policy| policy.readers = readers.into())
}

/// Judges bare messages of `writer`, in hex, as the stored data of the review's subject.
pub(crate) fn with_data(mut review: Review, writer: &str, values: &[&str]) -> Review {
    let scan = review.scan().unwrap();
    let mut messages = scan.messages().writer(&schema(writer)).framing(avrovet_core::Framing::Bare);
    for (offset, value) in (0..).zip(values) {
        let place = avrovet_core::Place::Topic { partition: 0, offset };
        messages.add(&place, Some(&hex::decode(value).unwrap()), &[]).unwrap();
    }
    review.judge_data(messages.finish()).unwrap();
    review
}

pub(crate) fn decimal(precision: u32, scale: u32) -> String {
    format!(
        "{{'type': 'bytes', 'logicalType': 'decimal', 'precision': {precision}, 'scale': {scale}}}"
    )
}

/// The first file, which may import the others.
pub(crate) fn declarations(files: &[(&str, &str)]) -> Declarations {
    let source = |wanted: &str| {
        files.iter().find(|(name, _)| *name == wanted).map(|(name, text)| Source::new(*name, *text))
    };
    Declarations::read(&source(files[0].0).unwrap(), &mut |_, path| Ok(source(path))).unwrap()
}

/// Of each subject and the messages of `new`: a check against `old`, or else a validation.
pub(crate) fn file_reviews(
    old: Option<&Declarations>,
    new: &Declarations,
    policy: &Policy,
) -> Vec<Review> {
    let shared = SharedTypes::default();
    let review = |declared: Declared| {
        let mut history = History::new();
        if let Some(released) = old.and_then(|old| old.counterpart(&declared, &shared)) {
            history.push("1", released.schema().unwrap());
        }
        let subject = Subject::of(declared.subject_name("shop"), declared);
        if old.is_some() { subject.check(&history, policy) } else { subject.validate(policy) }
            .unwrap()
    };
    let has_messages = old.into_iter().chain([new]).any(|file| file.messages().is_some());
    let messages = new.message_list().filter(|_| has_messages);
    new.subjects(&shared).into_iter().chain(messages).map(review).collect()
}

pub(crate) fn idl(text: &str) -> Declarations {
    declarations(&[("shop.avdl", text)])
}

/// `critical unresolved-name shop.avdl:2:3`, for each finding above `low`.
pub(crate) fn places(reviews: Vec<Review>) -> Vec<String> {
    let report = Report::new(reviews, &Listing::default());
    let notable =
        report.findings().iter().filter(|finding| finding.severity() > avrovet_core::Severity::Low);
    notable
        .map(|finding| {
            format!("{} {} {}", finding.severity(), finding.rule().id(), finding.location())
        })
        .collect()
}

/// A test's own thread has less stack than the library asks for.
pub(crate) fn with_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(if cfg!(debug_assertions) { 32 << 20 } else { 8 << 20 })
        .spawn(test)
        .unwrap()
        .join()
        .unwrap();
}
