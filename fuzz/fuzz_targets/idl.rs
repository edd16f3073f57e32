//! IDL and the file that it imports, with a form feed between them: every fault has a place, and
//! the two can be checked against each other, diffed and fixed.
#![no_main]

use avrovet_core::{
    Declarations, Fix, Format, History, Listing, Mode, Policy, Report, Review, Safety, SharedTypes,
    Source, Subject,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (main, other) = text.split_once('\u{c}').unwrap_or((text, ""));
    let other = Source::new("other", other);
    let read = |source: &Source| Declarations::read(source, &mut |_, _| Ok(Some(other.clone())));
    let (Ok(new), Ok(old)) = (read(&Source::new("main.avdl", main)), read(&other)) else { return };
    let shared = SharedTypes::default();
    let mut policy = Policy::default();
    policy.mode = Mode::Full;
    let reviews = || {
        let review = |declared| {
            let mut history = History::new();
            if let Some(Ok(released)) = old.counterpart(&declared, &shared).map(|own| own.schema())
            {
                history.push("1", released);
            }
            Subject::of("fuzz", declared).check(&history, &policy).ok()
        };
        new.subjects(&shared).into_iter().chain(new.messages()).filter_map(review).collect()
    };
    let report = Report::new(reviews(), &Listing::default());
    assert!(report.findings().iter().all(|finding| finding.location().line().is_some()));
    drop(report.render(Format::Text));
    for diff in report.reviews().iter().filter_map(Review::diff) {
        drop(diff.render(Format::Text));
    }
    for fix in Fix::of_files(reviews(), Safety::Guess).iter().filter(|fix| !fix.steps().is_empty())
    {
        assert!(new.is_unreadable() || !read(fix.source()).unwrap().is_unreadable());
    }
});
