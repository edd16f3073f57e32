//! Reports with and without shapes, on random schemas.

use std::cell::Cell;

use crate::{
    AliasPolicy, Format, History, Listing, Mode, Policy, Reader, Report, Schema, Source, Subject,
    Witnesses,
};

thread_local! {
    /// For the schemas that this thread parses.
    pub(super) static IS_OFF: Cell<bool> = const { Cell::new(false) };
}

fn parse(text: &str) -> Option<Schema> {
    Schema::parse(&Source::new("old.avsc", text)).ok()
}

fn report(old: &str, new: &str, policy: &Policy) -> Option<String> {
    let mut history = History::new();
    history.push("1", parse(old)?);
    let review = Subject::new("test", Source::new("new.avsc", new)).check(&history, policy).ok()?;
    let listing = Listing { witnesses: Witnesses::All, advisory: true, ..Listing::default() };
    let report = Report::new(vec![review], &listing);
    Some(report.render(Format::Json) + &report.render(Format::Text))
}

#[test]
fn passing_over_twins_changes_no_report() {
    let mut with_twins = 0;
    for seed in 0..1_200 {
        let make =
            if seed % 4 == 0 { avrovet_testgen::hostile::pair } else { avrovet_testgen::pair };
        let (old, new) = make(seed);
        let mut policy = Policy { mode: Mode::Full, ..Policy::default() };
        policy.aliases = AliasPolicy::ALL[seed as usize % AliasPolicy::ALL.len()];
        if seed % 5 == 0 {
            policy.readers = Reader::ALL.into();
        }
        let [without, with] = [true, false].map(|is_off| {
            IS_OFF.set(is_off);
            report(&old, &new, &policy)
        });
        assert_eq!(with, without, "{seed}");
        if let Some((old, new)) = parse(&old).zip(parse(&new)) {
            let has_twin = |ty: crate::schema::Type<'_>| {
                new.named(ty.full_name()).is_some_and(|other| ty.is_twin_of(other))
            };
            with_twins += usize::from(old.types().any(has_twin));
        }
    }
    assert!(with_twins > 200, "{with_twins}");
}
