//! Work that is done once and used again gives the report that doing it anew gives.
//! `schema/shape/tests.rs` has the same for types that are passed over.

use avrovet_core::{
    Declarations, Declared, Diff, Format, History, Listing, Mode, Report, Review, Schema,
    SharedTypes, Source, Subject, Witnesses,
};

use crate::support::*;

fn declared(text: &str) -> Declared {
    Declarations::of_json(Source::new("test.avsc", text))
        .subjects(&SharedTypes::default())
        .remove(0)
}

/// Released texts that can be parsed, oldest first, and a proposal.
fn histories() -> impl Iterator<Item = (u64, Vec<String>, String)> {
    let all = (0..400).map(|seed| {
        let (old, new) = avrovet_testgen::pair(seed);
        let mut released = vec![avrovet_testgen::pair(seed + 1).1, new.clone(), old];
        released.retain(|text| declared(text).schema().is_ok());
        released.drain(..released.len().min(seed as usize % 3));
        (seed, released, new)
    });
    all.filter(|(_, released, _)| !released.is_empty())
}

fn json(review: Review) -> String {
    let mut listing = Listing::default();
    (listing.witnesses, listing.advisory) = (Witnesses::All, true);
    Report::new(vec![review], &listing).render(Format::Json)
}

fn kept(released: &[String]) -> History {
    history(&Vec::from_iter(released.iter().map(String::as_str)))
}

#[test]
fn an_audit_of_packed_versions_that_it_lets_go_is_that_of_versions_in_memory() {
    let mut with_witnesses = 0;
    for (seed, released, new) in histories() {
        let mut packed = History::new();
        for (text, label) in released.iter().zip(1..) {
            let version = declared(text).packed_beside(&declared(&new)).unwrap();
            packed.push_briefly(format!("{label}"), version.schema().unwrap());
        }
        let policy = policy(Mode::FullTransitive, |_| {});
        let audit = |history| {
            json(Subject::of("test", declared(&new)).audit(history, &policy, None).unwrap())
        };
        let whole = kept(&released);
        let expected = audit(&whole);
        assert_eq!(audit(&packed), expected, "{seed}");
        with_witnesses += usize::from(expected.contains("\"hex\""));
    }
    assert!(with_witnesses > 100, "{with_witnesses}");
}

#[test]
fn a_packed_text_is_the_text() {
    let long = format!("{{\"doc\": \"{}\"}}", "Größe 東京 ".repeat(20_000));
    let texts = ["", "\"int\"", "\r\n\u{feff}", &long, &long[..long.len() - 2]];
    for (text, newer) in texts.iter().flat_map(|text| texts.map(|newer| (text, newer))) {
        let packed = declared(text).packed_beside(&declared(newer)).unwrap();
        assert_eq!(packed.declarations().file().text(), *text);
    }
}

#[test]
fn the_diff_of_a_review_is_the_diff_of_its_two_schemas() {
    for seed in 0..400 {
        let (old, new) = avrovet_testgen::pair(seed);
        let parse = |text: &str| Schema::parse(&source(text)).ok();
        let Some((old_schema, new_schema)) = parse(&old).zip(parse(&new)) else { continue };
        let anew = Diff::new(&old_schema, &new_schema).unwrap().render(Format::Json).unwrap();
        for mode in [Mode::Backward, Mode::Full] {
            let diff = review(&[&old], &new, &policy(mode, |_| {})).diff();
            assert_eq!(diff.is_none(), old_schema.is_identical(&new_schema), "{seed}");
            assert!(diff.is_none_or(|diff| diff.render(Format::Json).unwrap() == anew), "{seed}");
        }
    }
}

#[test]
fn the_passing_modes_are_those_under_which_the_registry_accepts_whatever_was_compared() {
    for (seed, mut released, new) in histories() {
        released.retain(|text| *text != new);
        let history = kept(&released);
        let check = |mode| {
            Subject::of("test", declared(&new)).check(&history, &policy(mode, |_| {})).unwrap()
        };
        let reviews: Vec<Review> = Mode::ALL.iter().copied().map(check).collect();
        let accepted = reviews.iter().filter(|review| review.registry_accepts() == Some(true));
        let modes: Vec<Mode> = accepted.map(|review| review.policy().mode).collect();
        if reviews[0].status() == Some(avrovet_core::SubjectStatus::Changed) {
            assert!(reviews.iter().all(|review| review.passing_modes() == modes), "{seed}");
        }
    }
}
